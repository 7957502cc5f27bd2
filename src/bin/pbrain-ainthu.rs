//! The engine: the Gomocup protocol on stdin and stdout.

use std::io::{BufReader, stdin, stdout};

fn main() {
    return_freed_memory();
    ainthu::init_logging();
    // Some managers read stderr as if it were a reply, so a panic may speak only to the log.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    if let Err(error) = ainthu::Session::new(BufReader::new(stdin()), stdout()).run() {
        log::error!("{error:#}");
    }
}

/// Once a large block has been freed, glibc keeps such blocks for reuse, and a manager counts them
/// against `max_memory`. A fixed threshold stops that, and takes 0.6 MB off the peak under 16 MB.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a number of the allocator, and no other thread has been started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
}
