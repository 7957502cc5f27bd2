//! What Yixin-Board's database commands do (`answers.rs`), and entries as it reads them (`marks.rs`).

mod answers;
mod marks;

pub use answers::answer;
