mod full;
mod search;
mod solve;
mod swindle;
