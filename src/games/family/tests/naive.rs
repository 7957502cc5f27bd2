//! Every game's rules again, as slowly and plainly as they can be put. It shares nothing with the
//! real ones.

use std::collections::{BTreeMap, BTreeSet};

type At = [i32; 3];
/// The cell that a move leaves, and the cell that it fills with a mark.
type Effect = (Option<At>, Option<(At, char)>);

pub struct Naive {
    name: &'static str,
    sides: At,
    row: i32,
    wraps: bool,
    misere: bool,
    stones_each: usize,
    pub cells: BTreeMap<At, char>,
    moves: usize,
    last: Option<At>,
    pub scored: [BTreeSet<Vec<At>>; 2],
    /// The winner's seat, or "draw".
    pub result: Option<&'static str>,
    pub shifts: usize,
}

fn name([x, y, _]: At) -> String {
    format!("{}{}", char::from(b'a' + x as u8), y + 1)
}

impl Naive {
    pub fn new(title: &'static str) -> Self {
        let words: Vec<&str> = title.split(' ').collect();
        let value = |flag| {
            words
                .iter()
                .position(|&word| word == flag)
                .map(|i| words[i + 1])
        };
        let size: Vec<i32> = value("--size")
            .unwrap_or("4")
            .split('x')
            .map(|side| side.parse().unwrap())
            .collect();
        let (sides, row) = match words[0] {
            "tictactoe" => ([3, 3, 1], 3),
            "mnk" => (
                [size[0], size[1], 1],
                value("--row").unwrap().parse().unwrap(),
            ),
            "cube" => ([size[0]; 3], size[0]),
            "connect4" => ([7, 6, 1], 4),
            "connect6" => ([19, 19, 1], 6),
            "falling" => ([201, 400, 1], 5),
            "infinite" => ([26, 26, 1], 5),
            "gobang" => ([8, 8, 1], 5),
            "crazy" | "silverman" | "silverman-hard" => ([4, 4, 1], 4),
            _ => ([8, 8, 1], 4),
        };
        Self {
            name: words[0],
            sides,
            row,
            wraps: words.contains(&"--wrap"),
            misere: words.contains(&"--misere"),
            stones_each: value("--stones").map_or(12, |count| count.parse().unwrap()),
            cells: BTreeMap::new(),
            moves: 0,
            last: None,
            scored: Default::default(),
            result: None,
            shifts: 0,
        }
    }

    pub fn mover(&self) -> usize {
        if self.name == "connect6" {
            [0, 1, 1, 0][self.moves % 4]
        } else {
            self.moves % 2
        }
    }

    fn is_free(&self, at: At) -> bool {
        (0..3).all(|axis| (0..self.sides[axis]).contains(&at[axis]))
            && !self.cells.contains_key(&at)
    }

    /// Each legal move, by its text.
    pub fn legal(&self) -> BTreeMap<String, Effect> {
        let ([width, height, layers], own) = (self.sides, ['x', 'o'][self.mover()]);
        let place = |text: String, at: At| (text, (None, Some((at, own))));
        let all = (0..width)
            .flat_map(|x| (0..height).flat_map(move |y| (0..layers).map(move |z| [x, y, z])));
        let free = all.filter(|&at| self.is_free(at));
        let tops = (0..width).flat_map(|x| {
            (0..height)
                .map(move |y| [x, y, 0])
                .find(|&at| self.is_free(at))
        });
        match self.name {
            "cube" => free
                .map(|at| place(format!("{}/{}", name(at), at[2] + 1), at))
                .collect(),
            "infinite" => free
                .map(|at| place(format!("{}:{}", at[0] - 1013, at[1] - 13), at))
                .collect(),
            "crazy" => free
                .flat_map(|at| {
                    ['x', 'o']
                        .map(|mark| (format!("{}={mark}", name(at)), (None, Some((at, mark)))))
                })
                .collect(),
            "falling" => tops
                .map(|at| place((at[0] - 100).to_string(), at))
                .collect(),
            "connect4" | "falling8" | "linetris" => {
                let tops: Vec<At> = tops.collect();
                let is_barred = |[x, y, _]: At| {
                    self.misere && tops.len() > 1 && self.last == Some([x, y - 1, 0])
                };
                tops.iter()
                    .filter(|&&at| !is_barred(at))
                    .map(|&at| place(name(at)[..1].into(), at))
                    .collect()
            }
            "circular" | "circular-linetris" => {
                let rests = |[x, y, _]: At, (dx, dy): (i32, i32)| {
                    (1..8).all(|i| !self.is_free([x + i * dx, y + i * dy, 0]))
                };
                let free = free.filter(|&at| {
                    [(1, 0), (-1, 0), (0, 1), (0, -1)]
                        .iter()
                        .any(|&step| rests(at, step))
                });
                free.map(|at| place(name(at), at)).collect()
            }
            "gobang" if self.moves >= 2 * self.stones_each => {
                let mut slides = BTreeMap::new();
                for to in free {
                    for (&from, _) in self.cells.iter().filter(|&(from, &mark)| {
                        mark == own && (0..2).all(|i| (from[i] - to[i]).abs() <= 1)
                    }) {
                        slides.insert(
                            format!("{}-{}", name(from), name(to)),
                            (Some(from), Some((to, own))),
                        );
                    }
                }
                if slides.is_empty() {
                    [("pass".into(), (None, None))].into()
                } else {
                    slides
                }
            }
            _ => free.map(|at| place(name(at), at)).collect(),
        }
    }

    /// The runs of `row` equal marks through a cell, each with whether it is diagonal.
    fn runs(&self, at: At) -> Vec<(Vec<At>, bool)> {
        let mut runs = Vec::new();
        for step in (0..27).map(|n| [n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1]) {
            for back in 0..self.row {
                let cell = |i: i32| {
                    let [x, y, z] = [0, 1, 2].map(|axis| at[axis] + (i - back) * step[axis]);
                    [
                        if self.wraps {
                            x.rem_euclid(self.sides[0])
                        } else {
                            x
                        },
                        y,
                        z,
                    ]
                };
                let run: BTreeSet<At> = (0..self.row).map(cell).collect();
                if run.len() == self.row as usize
                    && run
                        .iter()
                        .all(|cell| self.cells.get(cell) == self.cells.get(&at))
                {
                    runs.push((run.into_iter().collect(), step[0] != 0 && step[1] != 0));
                }
            }
        }
        runs
    }

    pub fn play(&mut self, text: &str) {
        let us = self.mover();
        let (from, to) = self.legal()[text];
        from.inspect(|from| _ = self.cells.remove(from));
        self.cells.extend(to);
        self.last = to.map(|(at, _)| at);
        self.moves += 1;
        let mut runs = self.last.map(|at| self.runs(at)).unwrap_or_default();
        runs.retain(|&(_, is_diagonal)| !(self.name == "silverman-hard" && us == 0 && is_diagonal));
        let seats = ["first", "second"];
        let first_wants_any = self.name == "crazy" || self.name.starts_with("silverman");
        if self.name == "gobang" {
            self.scored[us].extend(runs.into_iter().map(|(run, _)| run));
            let [x, o] = [0, 1].map(|player| self.scored[player].len());
            let leader = if x == o {
                "draw"
            } else {
                seats[usize::from(o > x)]
            };
            self.result = (x >= 10 || o >= 10 || self.moves == 400).then_some(leader);
        } else if !runs.is_empty() {
            self.result = Some(if first_wants_any {
                "first"
            } else {
                seats[us ^ usize::from(self.misere)]
            });
        } else {
            self.shift();
            let is_limited = self.name.ends_with("linetris") || self.name == "falling";
            let is_over = self.cells.len() as i32 == self.sides.iter().product::<i32>()
                || is_limited && self.moves == 400;
            self.result = is_over.then_some(if first_wants_any { "second" } else { "draw" });
        }
    }

    fn shift(&mut self) {
        let edges: &[(usize, i32)] = match self.name {
            "linetris" => &[(1, 0)],
            "circular-linetris" => &[(1, 0), (1, 7), (0, 0), (0, 7)],
            _ => &[],
        };
        while let Some(&(axis, edge)) = edges
            .iter()
            .find(|&&(axis, edge)| self.cells.keys().filter(|at| at[axis] == edge).count() == 8)
        {
            let moved = |mut at: At| {
                at[axis] += if edge == 0 { -1 } else { 1 };
                (0..8).contains(&at[axis]).then_some(at)
            };
            self.cells = self
                .cells
                .iter()
                .flat_map(|(&at, &mark)| Some((moved(at)?, mark)))
                .collect();
            self.last = self.last.and_then(moved);
            self.shifts += 1;
        }
    }
}
