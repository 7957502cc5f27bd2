//! A person against the engine, in any game. It reads and prints nothing itself.

mod choices;
mod dialogue;
mod human_game;

pub use dialogue::Dialogue;
pub use human_game::HumanGame;
