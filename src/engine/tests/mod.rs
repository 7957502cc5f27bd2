mod search;
mod solve;
