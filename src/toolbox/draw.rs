//! Boards as text and as SVG. Row 1 is at the top, as in the protocol and in record files.

use std::{io::IsTerminal, ops::Range};

use crossterm::style::Stylize;

use crate::rules::{Board, Colour, Content, Point, Size};

/// Columns of text before the first cell. Each cell then takes two.
pub const LEFT_MARGIN: usize = 5;

/// Whether stdout is a terminal whose user has not asked for no colour.
pub fn wants_colour() -> bool {
    std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Past column z, cells are written `x:y` and both count from 0.
fn has_letters(size: Size) -> bool {
    size.width() <= 26
}

fn labels(size: Size, point: Point) -> [String; 2] {
    match has_letters(size) {
        true => [char::from(b'a' + point.x).into(), (point.y + 1).to_string()],
        false => [point.x.to_string(), point.y.to_string()],
    }
}

/// A board as lines of text. Every mark has a shape of its own, so colour only adds to it.
pub struct Picture<'a> {
    pub board: &'a Board,
    pub last: Option<Point>,
    pub cursor: Option<Point>,
    pub hint: Option<Point>,
    pub colour: bool,
    /// The columns and rows to draw.
    pub window: [Range<u8>; 2],
}

impl<'a> Picture<'a> {
    pub fn new(board: &'a Board, last: Option<Point>) -> Self {
        let window = [0..board.size().width() as u8, 0..board.size().height() as u8];
        Self { board, last, cursor: None, hint: None, colour: wants_colour(), window }
    }

    /// Lines of column labels above the first row.
    pub fn header_lines(size: Size) -> usize {
        if has_letters(size) { 1 } else { 2 }
    }

    pub fn lines(&self) -> Vec<String> {
        let (size, fouls, [columns, rows]) =
            (self.board.size(), self.board.fouls().collect::<Vec<_>>(), self.window.clone());
        let height = Self::header_lines(size);
        let header = (0..height).map(|line| {
            let digit =
                |x| format!(" {}", &format!("{:>height$}", labels(size, Point::new(x, 0))[0])[line..=line]);
            " ".repeat(LEFT_MARGIN - 1) + &columns.clone().map(digit).collect::<String>()
        });
        let row = |y| {
            // What stands between the cell at `x` and the one before it.
            let between = |x: u8| {
                let bracket = |mark: Option<Point>, pair: [char; 2]| {
                    mark.filter(|mark| mark.y == y)
                        .and_then(|mark| pair.get(usize::from(x.checked_sub(mark.x)?)).copied())
                };
                bracket(self.cursor, ['[', ']']).or(bracket(self.last, ['(', ')'])).unwrap_or(' ')
            };
            let cells: String = columns
                .clone()
                .map(|x| format!("{}{}", between(x), self.symbol(Point::new(x, y), &fouls)))
                .collect();
            format!("{:>3} {cells}{}", labels(size, Point::new(0, y))[1], between(columns.end))
                .trim_end()
                .to_string()
        };
        header.chain(rows.map(row)).collect()
    }

    fn symbol(&self, point: Point, fouls: &[Point]) -> String {
        let styled = match self.board.at(point) {
            Content::Stone(Colour::Black) => "X".bold().cyan(),
            Content::Stone(Colour::White) => "O".bold().yellow(),
            Content::Wall => "#".stylize(),
            Content::Empty if self.hint == Some(point) => "?".bold().green(),
            Content::Empty if fouls.contains(&point) => "!".red(),
            Content::Empty => ".".dim(),
        };
        if self.colour { styled.to_string() } else { styled.content().to_string() }
    }
}

/// The board with its `moves` numbered, and `line` after them as see-through stones numbered afresh.
pub fn svg(board: &Board, moves: &[Point], line: &[Point]) -> String {
    const STEP: usize = 36;
    let size = board.size();
    let at = |point: Point| ((usize::from(point.x) + 1) * STEP + 8, (usize::from(point.y) + 1) * STEP + 8);
    let ((left, top), (right, bottom)) =
        (at(Point::new(0, 0)), at(Point::new(size.width() as u8 - 1, size.height() as u8 - 1)));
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
        let ((x, y), [column, row]) = (at(point), labels(size, point));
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
                if is_last { r##"stroke="#d11" stroke-width="3""## } else { r##"stroke="#333""## },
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
    let (width, height) = (right + STEP * 2 / 3, bottom + STEP * 2 / 3);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" text-anchor="middle">
<rect width="100%" height="100%" fill="#e3bd77"/>
{}
</svg>
"##,
        parts.join("\n")
    )
}
