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

use super::game::{Game, HELP};
use crate::{
    rules::Point,
    search::Stop,
    toolbox::{
        draw::{LEFT_MARGIN, Picture},
        jobs,
    },
};

/// How often a wait looks for a signal to end.
const POLL: Duration = Duration::from_millis(50);
/// Lines above the board, and below it.
const ABOVE: usize = 1;
const BELOW: usize = 5;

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
    cursor: Point,
    typed: String,
    /// The cell at the top left, where the board is larger than the terminal.
    corner: Point,
}

pub fn play(game: &mut Game) -> Result<()> {
    let interrupt = jobs::interrupt();
    // A panic's message would vanish with the alternate screen.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report_panic(panic);
    }));
    let _restore = Restore;
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;

    let cursor = game.moves().last().copied().unwrap_or(game.board().size().centre());
    let mut screen = Screen { cursor, typed: String::new(), corner: Point::new(0, 0) };
    let mut early = std::collections::VecDeque::new();
    while !interrupt.is_raised() {
        screen.draw(game)?;
        if game.is_engine_s_turn() {
            while_listening(&mut early, |stop| game.let_engine_play(stop))??;
            continue;
        }
        while early.is_empty() && !interrupt.is_raised() {
            early.extend(listen()?);
        }
        if let Some(command) = early.pop_front().and_then(|event| screen.react(&event, game)) {
            if !while_listening(&mut early, |stop| game.obey(&command, stop))? {
                break;
            }
            screen.cursor = game
                .hint
                .or(command.parse().ok().filter(|&cell| game.board().size().contains(cell)))
                .unwrap_or(screen.cursor);
        }
    }
    Ok(())
}

/// The next event worth a redraw, if one comes soon. In raw mode Ctrl-C is only a key, so it is made a signal here.
fn listen() -> Result<Option<Event>> {
    Ok(match event::poll(POLL)?.then(event::read).transpose()? {
        Some(Event::Key(key))
            if key.modifiers.contains(KeyModifiers::CONTROL)
                && matches!(key.code, KeyCode::Char('c' | 'd')) =>
        {
            jobs::interrupt().raise();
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
        let job = scope.spawn(|| job(jobs::interrupt()));
        std::thread::sleep(POLL / 10);
        while !job.is_finished() {
            early.extend(listen().inspect_err(|_| jobs::interrupt().raise())?);
        }
        job.join().map_err(|_| anyhow::anyhow!("the engine failed"))
    })
}

impl Screen {
    /// Returns a command for the game, if the event completes one.
    fn react(&mut self, event: &Event, game: &Game) -> Option<String> {
        let size = game.board().size();
        match *event {
            Event::Mouse(mouse) => {
                let column = usize::from(mouse.column).checked_sub(LEFT_MARGIN)? / 2;
                let row = usize::from(mouse.row).checked_sub(ABOVE + Picture::header_lines(size))?;
                let [columns, rows] = self.window(game);
                let point = Point::new(columns.into_iter().nth(column)?, rows.into_iter().nth(row)?);
                return Some(point.to_string());
            }
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                let mut step =
                    |direction| self.cursor = size.step(self.cursor, direction, 1).unwrap_or(self.cursor);
                match key.code {
                    KeyCode::Left => step((-1, 0)),
                    KeyCode::Right => step((1, 0)),
                    KeyCode::Up => step((0, -1)),
                    KeyCode::Down => step((0, 1)),
                    KeyCode::Enter | KeyCode::Char(' ') if self.typed.is_empty() => {
                        return Some(self.cursor.to_string());
                    }
                    KeyCode::Char('?') if self.typed.is_empty() => return Some("hint".into()),
                    KeyCode::Enter => return Some(std::mem::take(&mut self.typed)),
                    KeyCode::Backspace => _ = self.typed.pop(),
                    KeyCode::Esc => self.typed.clear(),
                    KeyCode::Char(c) if !c.is_control() => self.typed.push(c),
                    _ => (),
                }
            }
            _ => (),
        }
        None
    }

    /// The part of the board that fits, scrolled no further than it takes to show the cursor.
    fn window(&mut self, game: &Game) -> [std::ops::Range<u8>; 2] {
        let (size, (columns, rows)) = (game.board().size(), terminal_size());
        let fit = |room: usize, side: usize, start: &mut u8, cursor: u8| {
            let shown = room.clamp(1, side) as u8;
            *start = (*start).clamp((cursor + 1).saturating_sub(shown), cursor).min(side as u8 - shown);
            *start..*start + shown
        };
        [
            fit(columns.saturating_sub(LEFT_MARGIN + 1) / 2, size.width(), &mut self.corner.x, self.cursor.x),
            fit(
                rows.saturating_sub(ABOVE + Picture::header_lines(size) + BELOW),
                size.height(),
                &mut self.corner.y,
                self.cursor.y,
            ),
        ]
    }

    fn draw(&mut self, game: &Game) -> Result<()> {
        let last = game.moves().last().copied();
        let picture = Picture {
            cursor: Some(self.cursor),
            hint: game.hint,
            window: self.window(game),
            ..Picture::new(game.board(), last)
        };
        let cut = |text: &str| text.chars().take(terminal_size().0.saturating_sub(1)).collect::<String>();
        let message = if game.message == HELP { "" } else { &game.message };
        let below = [
            "Arrows and Enter, click, or type: h8, hint, undo, save FILE, level N, new, quit",
            "",
            message,
            &game.prompt(),
            &format!("> {}", self.typed),
        ];
        let mut out = stdout().lock();
        for (row, line) in
            (0..).zip([cut(&game.title())].into_iter().chain(picture.lines()).chain(below.map(cut)))
        {
            queue!(out, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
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
