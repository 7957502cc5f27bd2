//! Boards of five in a row as SVG. Row 1 is at the top, as in the protocol and in record files.

use super::sheet::labels;
use crate::rules::{Board, Colour, Point};

/// The board with its `moves` numbered, and `line` after them as see-through stones numbered afresh.
pub fn svg(board: &Board, moves: &[Point], line: &[Point]) -> String {
    const STEP: usize = 36;
    let size = board.size();
    let at = |point: Point| {
        (
            (usize::from(point.x) + 1) * STEP + 8,
            (usize::from(point.y) + 1) * STEP + 8,
        )
    };
    let ((left, top), (right, bottom)) = (
        at(Point::new(0, 0)),
        at(Point::new(size.width() as u8 - 1, size.height() as u8 - 1)),
    );
    let text = |(x, y): (usize, usize), fill: &str, text: &str| {
        format!(r#"<text x="{x}" y="{y}" dy=".35em" fill="{fill}">{text}</text>"#)
    };
    let stone = |point, colour: Colour, style: &str| {
        let ((x, y), fill) = (at(point), ["#1b1b1b", "#fafafa"][colour.index()]);
        format!(r#"<circle cx="{x}" cy="{y}" r="16" fill="{fill}" {style}/>"#)
    };
    let ink = |colour: Colour| ["white", "black"][colour.index()];

    let mut parts = Vec::new();
    for point in size.points() {
        let ((x, y), [column, row]) = (
            at(point),
            labels(size.width(), point.x.into(), point.y.into()),
        );
        if point.y == 0 {
            parts.push(format!(
                r##"<path d="M{x} {top}V{bottom}" stroke="#5b4524"/>{}"##,
                text((x, 14), "#5b4524", &column)
            ));
        }
        if point.x == 0 {
            parts.push(format!(
                r##"<path d="M{left} {y}H{right}" stroke="#5b4524"/>{}"##,
                text((14, y), "#5b4524", &row)
            ));
        }
    }
    for (x, y) in board.fouls().map(at) {
        parts.push(format!(
            r##"<path d="M{} {}l14 14m0-14l-14 14" stroke="#d11" stroke-width="3"/>"##,
            x - 7,
            y - 7
        ));
    }
    for colour in Colour::BOTH {
        for point in board.stones(colour) {
            let is_last = moves.last() == Some(&point);
            parts.push(stone(
                point,
                colour,
                if is_last {
                    r##"stroke="#d11" stroke-width="3""##
                } else {
                    r##"stroke="#333""##
                },
            ));
            parts.extend(
                moves
                    .iter()
                    .position(|&played| played == point)
                    .map(|i| text(at(point), ink(colour), &(i + 1).to_string())),
            );
        }
    }
    for (i, &point) in line.iter().enumerate() {
        let colour = Colour::after(board.to_move().index() + i);
        parts.push(stone(
            point,
            colour,
            r##"fill-opacity=".6" stroke="#16c" stroke-width="2" stroke-dasharray="5 3""##,
        ));
        parts.push(text(at(point), ink(colour), &(i + 1).to_string()));
    }
    document(
        [right + STEP * 2 / 3, bottom + STEP * 2 / 3],
        "#e3bd77",
        &parts,
    )
}

/// A whole SVG file around its `parts`.
pub fn document([width, height]: [usize; 2], background: &str, parts: &[String]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" text-anchor="middle">
<rect width="100%" height="100%" fill="{background}"/>
{}
</svg>
"#,
        parts.join("\n")
    )
}
