//! The loss after each epoch, as an SVG picture.

use super::optimiser::Epoch;

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 300.0;
const MARGIN: f64 = 60.0;

pub fn svg(epochs: &[Epoch]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{HEIGHT}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{}{}</svg>
"#,
        2.0 * WIDTH,
        panel(epochs, 0, "Value loss"),
        panel(epochs, 1, "Policy loss")
    )
}

fn panel(epochs: &[Epoch], index: usize, title: &str) -> String {
    let losses = |epoch: &Epoch| [epoch.training[index], epoch.validation[index]];
    let (low, high) = epochs
        .iter()
        .flat_map(losses)
        .fold((f64::MAX, f64::MIN), |(low, high), x| {
            (low.min(x), high.max(x))
        });
    let (right, bottom, count) = (WIDTH - MARGIN / 3.0, HEIGHT - MARGIN, epochs.len());
    let x = |epoch: usize| MARGIN + (right - MARGIN) * epoch as f64 / (count.max(2) - 1) as f64;
    let y = |loss: f64| bottom - (bottom - MARGIN) * (loss - low) / (high - low).max(1e-9);
    let curve = |which: usize, name: &str, colour: &str| {
        let points: String = epochs
            .iter()
            .enumerate()
            .map(|(i, epoch)| format!("{:.1},{:.1} ", x(i), y(losses(epoch)[which])))
            .collect();
        let label = MARGIN + 16.0 * which as f64;
        format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>
<text x="{right}" y="{label}" text-anchor="end" fill="{colour}">{name}</text>"#
        )
    };
    let (left, below) = (MARGIN - 6.0, bottom + 18.0);
    format!(
        r#"<g transform="translate({})">
<text x="{MARGIN}" y="30" font-size="15">{title}</text>
<path d="M{MARGIN} {MARGIN}V{bottom}H{right}" fill="none" stroke="gray"/>
<text x="{left}" y="{MARGIN}" text-anchor="end">{high:.4}</text><text x="{left}" y="{bottom}" text-anchor="end">{low:.4}</text>
<text x="{MARGIN}" y="{below}">epoch 1</text><text x="{right}" y="{below}" text-anchor="end">{count}</text>
{}
{}
</g>
"#,
        WIDTH * index as f64,
        curve(0, "training games", "steelblue"),
        curve(1, "held-out games", "darkorange")
    )
}
