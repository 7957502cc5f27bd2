//! Boards as SVG: stones on lines for five in a row, and crosses and rings in squares for the rest.

use svg::{
    Document, Node,
    node::element::{Circle, Line, Path, Rectangle, Text},
};

use super::{
    diagram::{Diagram, Square, Symbol},
    picture::Picture,
};
use crate::rules::Colour;

/// The pixels from one cell to the next.
const STEP: usize = 36;
const HALF: usize = STEP / 2;
const WOOD: &str = "#e3bd77";
const GRID: &str = "#5b4524";
const RED: &str = "#d11";
const BLUE: &str = "#16c";

type Pixel = [usize; 2];

/// A flat board of stones, and `line` on it as see-through stones numbered afresh, the first of
/// them being `mover`'s.
pub fn stones_svg(picture: &Picture, mover: Colour, line: &[String]) -> String {
    const LABELS_AT: usize = 14;
    let width = picture.columns.len();
    let at = |x: usize, y: usize| [x, y].map(|along| (along + 1) * STEP + 8);
    let centre = |spot: usize| at(spot % width, spot / width);
    let [left, top] = at(0, 0);
    let [right, bottom] = at(width - 1, picture.rows.len() - 1);
    let mut svg = document([right, bottom].map(|edge| edge + STEP * 2 / 3), WOOD);

    for (column, label) in picture.columns.iter().enumerate() {
        let [x, _] = at(column, 0);
        svg.append(stroke([x, top], [x, bottom], GRID));
        svg.append(text([x, LABELS_AT], label).set("fill", GRID));
    }
    for (row, label) in picture.rows.iter().enumerate() {
        let [_, y] = at(0, row);
        svg.append(stroke([left, y], [right, y], GRID));
        svg.append(text([LABELS_AT, y], label).set("fill", GRID));
    }

    let stone = |spot, colour: Colour| {
        circle(centre(spot), 16).set("fill", ["#1b1b1b", "#fafafa"][colour.index()])
    };
    let number = |spot, colour: Colour, number: usize| {
        text(centre(spot), number.to_string()).set("fill", ["white", "black"][colour.index()])
    };
    for (index, spot) in picture.spots.iter().enumerate() {
        if spot.is_foul {
            svg.append(cross(centre(index), 7, RED).set("stroke-width", 3));
        }
        let Some(colour) = spot.stone else { continue };
        let (rim, rim_width) = if spot.is_last { (RED, 3) } else { ("#333", 1) };
        svg.append(
            stone(index, colour)
                .set("stroke", rim)
                .set("stroke-width", rim_width),
        );
        if let Some(played) = spot.number {
            svg.append(number(index, colour, played));
        }
    }
    for (ply, name) in line.iter().enumerate() {
        // A pass has no spot.
        let Some(index) = picture.spots.iter().position(|spot| spot.name == *name) else {
            continue;
        };
        let colour = Colour::after(mover.index() + ply);
        let ghost = stone(index, colour)
            .set("fill-opacity", ".6")
            .set("stroke", BLUE)
            .set("stroke-width", 2)
            .set("stroke-dasharray", "5 3");
        svg.append(ghost);
        svg.append(number(index, colour, ply + 1));
    }
    format!("{svg}\n")
}

pub fn squares_svg(diagram: &Diagram) -> String {
    let [columns, rows] = diagram.sides();
    let left = |column: usize| (column + 2) * STEP;
    let top = |row: usize| (row + 1 + usize::from(!diagram.titles.is_empty())) * STEP;
    let mut svg = document([left(columns) + HALF, top(rows) + STEP], "white");

    for (column, title) in &diagram.titles {
        svg.append(text([left(*column), HALF], title).set("text-anchor", "start"));
    }
    for (column, label) in diagram.columns.iter().enumerate() {
        svg.append(text([left(column) + HALF, top(0) - HALF], label));
    }
    for (row, label) in diagram.rows.iter().enumerate() {
        svg.append(text([left(0) - 8, top(row) + HALF], label).set("text-anchor", "end"));
    }
    for (index, square) in diagram.squares.iter().enumerate() {
        draw_square(
            &mut svg,
            square,
            [left(index % columns), top(index / columns)],
        );
    }
    if diagram.has_floor {
        let y = top(rows) + 3;
        svg.append(stroke([left(0), y], [left(columns), y], "black").set("stroke-width", 6));
    }
    if let Some(caption) = &diagram.caption {
        svg.append(text([left(0), top(rows) + HALF], caption).set("text-anchor", "start"));
    }
    format!("{svg}\n")
}

fn draw_square(svg: &mut Document, square: &Square, [x, y]: Pixel) {
    let fill = match square.symbol {
        Symbol::Gap => return,
        Symbol::Hint => "#a9e5a9",
        Symbol::Playable => "#e6f0fb",
        _ if square.is_last => "#ffeaa7",
        _ => "white",
    };
    svg.append(
        Rectangle::new()
            .set("x", x)
            .set("y", y)
            .set("width", STEP)
            .set("height", STEP)
            .set("fill", fill)
            .set("stroke", "#888"),
    );
    let centre = [x + HALF, y + HALF];
    match square.symbol {
        Symbol::Stone(Colour::Black) => svg.append(cross(centre, 10, BLUE).set("stroke-width", 4)),
        Symbol::Stone(Colour::White) => svg.append(
            circle(centre, 10)
                .set("fill", "none")
                .set("stroke", "#c50")
                .set("stroke-width", 4),
        ),
        _ => (),
    }
}

fn document([width, height]: Pixel, background: &str) -> Document {
    let background = Rectangle::new()
        .set("width", "100%")
        .set("height", "100%")
        .set("fill", background);
    Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("font-family", "sans-serif")
        .set("font-size", 14)
        .set("text-anchor", "middle")
        .add(background)
}

fn text([x, y]: Pixel, words: impl Into<String>) -> Text {
    Text::new(words).set("x", x).set("y", y).set("dy", ".35em")
}

fn stroke([x1, y1]: Pixel, [x2, y2]: Pixel, colour: &str) -> Line {
    Line::new()
        .set("x1", x1)
        .set("y1", y1)
        .set("x2", x2)
        .set("y2", y2)
        .set("stroke", colour)
}

fn circle([x, y]: Pixel, radius: usize) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius)
}

fn cross([x, y]: Pixel, arm: usize, colour: &str) -> Path {
    let left = x - arm;
    let right = x + arm;
    let top = y - arm;
    let bottom = y + arm;
    Path::new()
        .set(
            "d",
            format!("M{left} {top}L{right} {bottom}M{right} {top}L{left} {bottom}"),
        )
        .set("stroke", colour)
}
