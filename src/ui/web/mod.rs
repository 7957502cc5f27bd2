//! The Rust behind the browser board. `docs/web.md` is its manual, and the page is in `web/page`.
//!
//! ```text
//!            server/ (HTTP)                     questions.rs     what is answered at once:
//! page <-->                 <--> messages.rs <-->            view.rs, files.rs, study.rs, book.rs
//!            worker.rs (wasm)                   searches.rs   what needs a search
//! ```
//!
//! The page keeps all the state. A request brings its whole position, so it can be abandoned or
//! sent again at any time, and both back ends answer it with the same code. Only what is too
//! large for that is held for it: many games in `shelf.rs`, and a proof in `defence.rs`.

#[cfg(feature = "cli")]
mod book;
#[cfg(test)]
mod declarations;
mod defence;
mod errors;
mod files;
mod games;
mod lessons;
mod messages;
mod opening;
mod outlook;
mod position;
mod questions;
mod reviewed;
mod searches;
#[cfg(feature = "cli")]
mod server;
mod shelf;
#[cfg(feature = "cli")]
mod standalone;
mod study;
#[cfg(test)]
mod tests;
mod view;
#[cfg(target_family = "wasm")]
mod worker;

pub use questions::Service;
pub use reviewed::Reviewed;
#[cfg(feature = "cli")]
pub use server::Server;
#[cfg(feature = "cli")]
pub use standalone::review_page;
pub use study::Study;
