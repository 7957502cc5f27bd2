mod full;
mod search;
mod solve;
