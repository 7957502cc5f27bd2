//! The engine: the Gomocup protocol on stdin and stdout.

use std::io::{BufReader, stdin, stdout};

fn main() {
    ainthu::init_logging();
    // Some managers read stderr as if it were a reply, so a panic may speak only to the log.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    if let Err(error) = ainthu::Session::new(BufReader::new(stdin()), stdout()).run() {
        log::error!("{error:#}");
    }
}
