//! Ainthu, an engine for five in a row: freestyle and standard gomoku, renju and caro.
//!
//! Make a [`Board`], and ask an [`Engine`] for a move within some [`Limits`]:
//!
//! ```
//! use ainthu::{Board, Engine, Limits, Rule, Size};
//!
//! let mut board = Board::new(Size::STANDARD, Rule::Renju);
//! board.play("h8".parse()?)?;
//!
//! let mut engine = Engine::default();
//! let report = engine.search(&board, &Limits::default().with_nodes(20_000))?;
//! println!("{} is worth {}", report.best(), report.evaluation());
//! board.play(report.best())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Ask for fouls | [`Board::foul`], [`Board::fouls`] |
//! | Follow a search | [`Engine::search_with_progress`] |
//! | End one early | [`Stop`] |
//! | Find a forced win | [`Engine::solve`], [`Engine::prove`] |
//! | Check a proof | [`Proof::verify`] |
//! | Speak the Gomocup protocol over any reader and writer | `Session` |
//!
//! No argument makes any of these panic.
//!
//! The default feature, `cli`, is the `ainthu` program and the crates that it needs, and takes in
//! `book`, which gives `Session` its books. Without either the library
//! also builds for `wasm32-unknown-unknown`, where it has one thread and no `Session`.

#![warn(missing_docs)]
// The lower modules have helpers that only the toolbox calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// `docs/architecture.md` says what each part is for, and `tests/layers.rs` what each may import.

// The engine, from the bottom up.
mod support;

mod rules;

mod proof;

mod patterns;

mod eval;

mod prover;

mod search;

mod solver;

mod engine;

#[cfg(not(target_family = "wasm"))]
mod protocol;

// What is built on it.
#[cfg(feature = "records")]
mod study;

#[cfg(feature = "web")]
mod games;

#[cfg(feature = "cli")]
mod lab;

#[cfg(feature = "web")]
mod ui;

#[cfg(test)]
mod testing;

pub use engine::{Engine, Options, SearchError};
pub use proof::{Proof, ProofError};
#[cfg(not(target_family = "wasm"))]
pub use protocol::{Session, init_logging};
pub use rules::{
    Board, Colour, Foul, MoveError, MoveListError, Outcome, ParsePointError, ParseRuleError, Point,
    Rule, Size, SizeError, parse_points,
};
pub use search::{Limits, Line, Report, score::Evaluation};
pub use solver::{Solution, Verdict, WinKind};
pub use support::stop::Stop;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use ui::cli::run as run_toolbox;
