//! The loss after each epoch, as an SVG picture.

use anyhow::Result;
use plotters::prelude::*;

use super::optimiser::Epoch;

const SIZE: (u32, u32) = (840, 300);
const TRAINING: RGBColor = RGBColor(70, 130, 180);
const HELD_OUT: RGBColor = RGBColor(255, 140, 0);

pub fn svg(epochs: &[Epoch]) -> Result<String> {
    let mut text = String::new();
    let picture = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    picture.fill(&WHITE)?;
    let panels = picture.split_evenly((1, 2));
    for (index, title) in ["Value loss", "Policy loss"].into_iter().enumerate() {
        let training: Vec<f64> = epochs.iter().map(|epoch| epoch.training[index]).collect();
        let held_out: Vec<f64> = epochs.iter().map(|epoch| epoch.validation[index]).collect();
        let all = || training.iter().chain(&held_out).copied();
        let low = all().fold(f64::MAX, f64::min);
        let high = all().fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(&panels[index])
            .caption(title, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(56)
            .build_cartesian_2d(1..epochs.len().max(2), low * 0.99..high * 1.01 + 1e-6)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().x_desc("epoch").draw()?;
        for (losses, name, colour) in [
            (&training, "training games", TRAINING),
            (&held_out, "held-out games", HELD_OUT),
        ] {
            let points = (1..).zip(losses.iter().copied());
            chart
                .draw_series(LineSeries::new(points, colour.stroke_width(2)).point_size(2))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour));
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).draw()?;
    }
    picture.present()?;
    drop((panels, picture));
    Ok(text)
}
