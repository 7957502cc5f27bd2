//! The commands but `match`, as one program, since each is slow to link.

#[path = "../common/mod.rs"]
mod common;

mod analyze;
mod autopsy;
mod bench;
mod book;
mod damaged_books;
mod family;
mod learning;
mod opening_rules;
mod openings;
mod outputs;
mod passes;
mod play;
mod preparation;
mod proofs;
mod quiet_proofs;
mod records;
mod review;
mod rows;
mod serve;
mod show;
mod tuning;
mod usage;
mod web;
