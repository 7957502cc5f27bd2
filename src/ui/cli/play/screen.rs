//! The game on a terminal, with cursor keys and the mouse.

use std::{
    io::{Write, stdout},
    time::Duration,
};

use anyhow::Result;
use crossterm::{
    cursor::{MoveTo, Show},
    event::{
        self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
        MouseButton, MouseEventKind,
    },
    execute, queue,
    style::Print,
    terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen},
};

use crate::{
    study::render::{Diagram, Place, Symbol, Viewport},
    support::stop::Stop,
    ui::{
        cli::{interrupt::interrupt, output::paint},
        terminal::Dialogue,
    },
};

/// How often a wait looks for a signal to end.
const POLL: Duration = Duration::from_millis(50);
/// Lines above the board.
const ABOVE: usize = 1;

fn restore() {
    let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
    let _ = terminal::disable_raw_mode();
}

/// Puts the terminal back when dropped. Signals only raise a flag, so they too end up here.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        restore();
    }
}

struct Screen {
    diagram: Diagram,
    cursor: Place,
    typed: String,
    has_obeyed: bool,
    /// The squares that were last drawn.
    viewport: Viewport,
}

pub fn play(dialogue: &mut Dialogue) -> Result<()> {
    let interrupt = interrupt();
    // A panic's message would vanish with the alternate screen.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report_panic(panic);
    }));
    let _restore = Restore;
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;

    let diagram = dialogue.diagram();
    let cursor = diagram
        .find(|square| square.is_last)
        .unwrap_or(diagram.sides().map(|side| side / 2));
    let mut screen = Screen {
        diagram,
        cursor,
        typed: String::new(),
        has_obeyed: false,
        viewport: Viewport::default(),
    };
    let mut early = std::collections::VecDeque::new();
    while !interrupt.is_raised() {
        screen.draw(dialogue)?;
        if dialogue.turns.is_engine_s_turn() {
            while_listening(&mut early, |stop| dialogue.let_engine_play(stop))??;
            screen.follow(dialogue.diagram(), None);
            continue;
        }
        while early.is_empty() && !interrupt.is_raised() {
            early.extend(listen()?);
        }
        if let Some(command) = early.pop_front().and_then(|event| screen.react(&event)) {
            if !while_listening(&mut early, |stop| dialogue.obey(&command, stop))? {
                break;
            }
            screen.has_obeyed = true;
            screen.follow(dialogue.diagram(), Some(&command));
        }
    }
    Ok(())
}

/// The next event worth a redraw, if one comes soon. In raw mode Ctrl-C is only a key, so it is
/// made a signal here.
fn listen() -> Result<Option<Event>> {
    Ok(match event::poll(POLL)?.then(event::read).transpose()? {
        Some(Event::Key(key))
            if key.modifiers.contains(KeyModifiers::CONTROL)
                && matches!(key.code, KeyCode::Char('c' | 'd')) =>
        {
            interrupt().raise();
            None
        }
        Some(Event::Mouse(mouse)) if mouse.kind != MouseEventKind::Down(MouseButton::Left) => None,
        event => event,
    })
}

/// Runs `job`, which may think for a while, keeping what is typed meanwhile and heeding Ctrl-C.
fn while_listening<T: Send>(
    early: &mut impl Extend<Event>,
    job: impl FnOnce(&Stop) -> T + Send,
) -> Result<T> {
    std::thread::scope(|scope| {
        let job = scope.spawn(|| job(interrupt()));
        std::thread::sleep(POLL / 10);
        while !job.is_finished() {
            early.extend(listen().inspect_err(|_| interrupt().raise())?);
        }
        job.join().map_err(|_| anyhow::anyhow!("the engine failed"))
    })
}

impl Screen {
    /// Takes the new board. The cursor goes to a hint or to the cell that was typed, or else keeps
    /// to its cell, which on an endless board may have moved.
    fn follow(&mut self, diagram: Diagram, typed: Option<&str>) {
        let stayed = [0, 1].map(|axis| self.cursor[axis].min(diagram.sides()[axis] - 1));
        let named = |name: &str| {
            if diagram.at(stayed).name == name {
                Some(stayed)
            } else {
                diagram.find(|square| square.name == name)
            }
        };
        let hint = diagram.find(|square| square.symbol == Symbol::Hint);
        self.cursor = hint
            .or(typed.and_then(named))
            .or(named(&self.diagram.at(self.cursor).name))
            .unwrap_or(stayed);
        self.diagram = diagram;
    }

    /// Types a square's name. Returns the move, unless it still lacks a mark or a second square.
    fn point_at(&mut self, place: Place) -> Option<String> {
        let name = &self.diagram.at(place).name;
        let is_unfinished = name.ends_with(['-', '=']) || name.is_empty();
        if is_unfinished || !self.typed.ends_with('-') {
            self.typed.clear();
        }
        self.typed += name;
        self.cursor = place;
        (!is_unfinished).then(|| std::mem::take(&mut self.typed))
    }

    /// Moves the cursor to the next square along an axis, across the gaps between a cube's layers.
    fn step(&mut self, axis: usize, by: isize) {
        let next = |place: &Place| {
            let mut next = *place;
            next[axis] = place[axis]
                .checked_add_signed(by)
                .filter(|&at| at < self.diagram.sides()[axis])?;
            Some(next)
        };
        let mut places = std::iter::successors(next(&self.cursor), next);
        self.cursor = places
            .find(|&place| self.diagram.at(place).symbol != Symbol::Gap)
            .unwrap_or(self.cursor);
    }

    /// Returns a command for the game, if the event completes one.
    fn react(&mut self, event: &Event) -> Option<String> {
        match *event {
            Event::Mouse(mouse) => {
                let line = usize::from(mouse.row).checked_sub(ABOVE)?;
                let click = [mouse.column.into(), line];
                return self.point_at(self.diagram.square_at(self.viewport.clone(), click)?);
            }
            Event::Key(key) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Left => self.step(0, -1),
                KeyCode::Right => self.step(0, 1),
                KeyCode::Up => self.step(1, -1),
                KeyCode::Down => self.step(1, 1),
                KeyCode::Enter | KeyCode::Char(' ')
                    if self.typed.is_empty()
                        || self.typed.ends_with('-') && !self.typed.contains(' ') =>
                {
                    return self.point_at(self.cursor);
                }
                KeyCode::Char('?') if self.typed.is_empty() => return Some("hint".into()),
                KeyCode::Enter => return Some(std::mem::take(&mut self.typed)),
                KeyCode::Backspace => _ = self.typed.pop(),
                KeyCode::Esc => self.typed.clear(),
                KeyCode::Char(c) if !c.is_control() => self.typed.push(c),
                _ => (),
            },
            _ => (),
        }
        None
    }

    /// Shows as much of the board as fits, scrolled no further than it takes to show the cursor.
    fn scroll(&mut self, room: Place) {
        self.viewport = [0, 1].map(|axis| {
            let side = self.diagram.sides()[axis];
            let cursor = self.cursor[axis];
            let shown = room[axis].clamp(1, side);
            let start = (self.viewport[axis].start)
                .clamp((cursor + 1).saturating_sub(shown), cursor)
                .min(side - shown);
            start..start + shown
        });
    }

    /// Says how much of the board is out of sight, if any is.
    fn out_of_sight(&self) -> String {
        let [xs, ys] = &self.viewport;
        let [width, height] = self.diagram.sides();
        let sides = [
            (ys.start, "up"),
            (height - ys.end, "down"),
            (xs.start, "left"),
            (width - xs.end, "right"),
        ];
        let hidden = sides.iter().filter(|(count, _)| *count > 0);
        let hidden: Vec<String> = hidden.map(|(n, way)| format!("{n} {way}")).collect();
        if hidden.is_empty() {
            String::new()
        } else {
            format!("The board scrolls with the arrows: {}", hidden.join(", "))
        }
    }

    fn draw(&mut self, dialogue: &Dialogue) -> Result<()> {
        let (columns, rows) = terminal_size();
        let width = columns.saturating_sub(1).max(1);
        let cut = |text: &str| text.chars().take(width).collect::<String>();
        let keys = format!(
            "Arrows+Enter, click or type {}, hint, undo, new, help, quit",
            dialogue.examples()
        );
        let message = dialogue.message.clone();
        let prompt = dialogue.prompt();
        // The first message is the help, which the line of keys stands for until it is asked for.
        let message = Some(message).filter(|it| self.has_obeyed || *it != dialogue.help());
        let paragraphs = [
            dialogue.rules(),
            Some(message.unwrap_or_default()),
            Some(prompt),
        ];
        let mut below = vec![cut(&keys)];
        for paragraph in paragraphs.iter().flatten() {
            below.extend(textwrap::wrap(paragraph, width).into_iter().map(Into::into));
        }
        below.push(cut(&format!("> {}", self.typed)));

        let lines = rows.saturating_sub(ABOVE + below.len());
        let room = self.diagram.room_in([columns, lines]);
        let sides = self.diagram.sides();
        // A board that does not fit gives up a line to say so.
        let scrolls = room[0] < sides[0] || room[1] < sides[1];
        let room = [columns, lines.saturating_sub(scrolls.into())];
        self.scroll(self.diagram.room_in(room));
        let board = (self.diagram).lines(self.viewport.clone(), Some(self.cursor), paint);
        let notice = (scrolls || board.len() < lines).then(|| cut(&self.out_of_sight()));
        let above = [cut(&dialogue.title())].into_iter().chain(board);
        let mut out = stdout().lock();
        for (row, line) in (0..).zip(above.chain(notice).chain(below)) {
            queue!(
                out,
                MoveTo(0, row),
                Print(line),
                Clear(ClearType::UntilNewLine)
            )?;
        }
        queue!(out, Clear(ClearType::FromCursorDown))?;
        Ok(out.flush()?)
    }
}

fn terminal_size() -> (usize, usize) {
    terminal::size()
        .ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0)
        .map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
}
