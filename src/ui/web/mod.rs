//! The Rust behind the browser board. `docs/web.md` is its manual, and the page is in `web/page`.
//!
//! ```text
//!            server/ (HTTP)                     clerk.rs     what is answered at once:
//! page <-->                 <--> messages.rs <-->            view.rs, files.rs, study.rs, book.rs
//!            worker.rs (wasm)                   thinker.rs   what needs a search
//! ```
//!
//! The page keeps all the state. A request brings its whole position, so it can be abandoned or
//! sent again at any time, and both back ends answer it with the same code.

#[cfg(feature = "cli")]
mod book;
mod clerk;
#[cfg(test)]
mod declarations;
mod files;
mod games;
mod messages;
mod outlook;
mod position;
mod reviewed;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod standalone;
mod study;
#[cfg(test)]
mod tests;
mod thinker;
mod view;
#[cfg(target_family = "wasm")]
mod worker;

pub use clerk::Clerk;
pub use reviewed::Reviewed;
#[cfg(feature = "cli")]
pub use server::Server;
#[cfg(feature = "cli")]
pub use standalone::review_page;
pub use study::Study;
