//! Boards as SVG: stones on lines for five in a row, and crosses and rings in squares for the rest.

use svg::{
    Document, Node,
    node::element::{Circle, Line, Path, Rectangle, Text},
};

use super::diagram::{Diagram, Square, Symbol, labels};
use crate::rules::{Board, Colour, Move, Point, Rows};

/// The pixels from one cell to the next.
const STEP: usize = 36;
const HALF: usize = STEP / 2;
const WOOD: &str = "#e3bd77";
const GRID: &str = "#5b4524";
const RED: &str = "#d11";
const BLUE: &str = "#16c";

type Pixel = [usize; 2];

/// The board with its `moves` numbered, and `line` after them as see-through stones numbered
/// afresh.
pub fn stones_svg(board: &Board, rows: Rows, moves: &[Move], line: &[Move]) -> String {
    const LABELS_AT: usize = 14;
    let size = board.size();
    let at = |x: usize, y: usize| [x, y].map(|along| (along + 1) * STEP + 8);
    let centre = |point: Point| at(point.x.into(), rows.flip_row(size, point.y.into()));
    let ([left, top], [right, bottom]) = (at(0, 0), at(size.width() - 1, size.height() - 1));
    let mut picture = document([right, bottom].map(|edge| edge + STEP * 2 / 3), WOOD);

    for column in 0..size.width() {
        let ([x, _], [label, _]) = (at(column, 0), labels(size.width(), column, 0));
        picture.append(stroke([x, top], [x, bottom], GRID));
        picture.append(text([x, LABELS_AT], label).set("fill", GRID));
    }
    for row in 0..size.height() {
        let ([_, y], [_, label]) = (
            at(0, rows.flip_row(size, row)),
            labels(size.width(), 0, row),
        );
        picture.append(stroke([left, y], [right, y], GRID));
        picture.append(text([LABELS_AT, y], label).set("fill", GRID));
    }
    for point in board.fouls() {
        picture.append(cross(centre(point), 7, RED).set("stroke-width", 3));
    }

    let stone = |point, colour: Colour| {
        circle(centre(point), 16).set("fill", ["#1b1b1b", "#fafafa"][colour.index()])
    };
    let number = |point, colour: Colour, index: usize| {
        text(centre(point), (index + 1).to_string()).set("fill", ["white", "black"][colour.index()])
    };
    for colour in Colour::BOTH {
        for point in board.stones(colour) {
            let (rim, width) = if moves.last() == Some(&point.into()) {
                (RED, 3)
            } else {
                ("#333", 1)
            };
            picture.append(
                stone(point, colour)
                    .set("stroke", rim)
                    .set("stroke-width", width),
            );
            if let Some(index) = moves.iter().position(|&played| played == point.into()) {
                picture.append(number(point, colour, index));
            }
        }
    }
    for (index, &played) in line.iter().enumerate() {
        let Move::Stone(point) = played else { continue };
        let colour = Colour::after(board.to_move().index() + index);
        let ghost = stone(point, colour)
            .set("fill-opacity", ".6")
            .set("stroke", BLUE)
            .set("stroke-width", 2)
            .set("stroke-dasharray", "5 3");
        picture.append(ghost);
        picture.append(number(point, colour, index));
    }
    format!("{picture}\n")
}

pub fn squares_svg(diagram: &Diagram) -> String {
    let [columns, rows] = diagram.sides();
    let left = |column: usize| (column + 2) * STEP;
    let top = |row: usize| (row + 1 + usize::from(!diagram.titles.is_empty())) * STEP;
    let mut picture = document([left(columns) + HALF, top(rows) + STEP], "white");

    for (column, title) in &diagram.titles {
        picture.append(text([left(*column), HALF], title).set("text-anchor", "start"));
    }
    for (column, label) in diagram.columns.iter().enumerate() {
        picture.append(text([left(column) + HALF, top(0) - HALF], label));
    }
    for (row, label) in diagram.rows.iter().enumerate() {
        picture.append(text([left(0) - 8, top(row) + HALF], label).set("text-anchor", "end"));
    }
    for (index, square) in diagram.squares.iter().enumerate() {
        draw_square(
            &mut picture,
            square,
            [left(index % columns), top(index / columns)],
        );
    }
    if diagram.has_floor {
        let y = top(rows) + 3;
        picture.append(stroke([left(0), y], [left(columns), y], "black").set("stroke-width", 6));
    }
    if let Some(caption) = &diagram.caption {
        picture.append(text([left(0), top(rows) + HALF], caption).set("text-anchor", "start"));
    }
    format!("{picture}\n")
}

fn draw_square(picture: &mut Document, square: &Square, [x, y]: Pixel) {
    let fill = match square.symbol {
        Symbol::Gap => return,
        Symbol::Hint => "#a9e5a9",
        Symbol::Playable => "#e6f0fb",
        _ if square.is_last => "#ffeaa7",
        _ => "white",
    };
    picture.append(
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
        Symbol::Stone(Colour::Black) => {
            picture.append(cross(centre, 10, BLUE).set("stroke-width", 4))
        }
        Symbol::Stone(Colour::White) => picture.append(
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
    let (left, right, top, bottom) = (x - arm, x + arm, y - arm, y + arm);
    Path::new()
        .set(
            "d",
            format!("M{left} {top}L{right} {bottom}M{right} {top}L{left} {bottom}"),
        )
        .set("stroke", colour)
}
