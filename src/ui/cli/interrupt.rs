//! Ctrl-C, as a [`Stop`] that commands pass down.

use std::sync::OnceLock;

use anyhow::{Result, ensure};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::support::stop::Stop;

/// Raised by Ctrl-C or a request to terminate, from the first call on. A second one ends the
/// program.
pub fn interrupt() -> &'static Stop {
    static STOP: OnceLock<Stop> = OnceLock::new();
    STOP.get_or_init(|| {
        let stop = Stop::default();
        // A hang-up is left alone, so that `nohup` works.
        for signal in [SIGINT, SIGTERM] {
            let second = flag::register_conditional_shutdown(signal, 128 + signal, stop.flag());
            if let Err(error) = second.and_then(|_| flag::register(signal, stop.flag())) {
                log::warn!("Ctrl-C will not stop cleanly: {error}");
            }
        }
        stop
    })
}

/// Fails if a job was stopped from outside, so that whatever ran it knows to run it again.
pub fn check_finished(how_to_go_on: &str) -> Result<()> {
    ensure!(!interrupt().is_raised(), "interrupted: {how_to_go_on}");
    Ok(())
}
