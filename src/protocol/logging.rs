//! The log, which is off unless the environment asks for it.

use std::{env, fs::File, io::Write, time::SystemTime};

use env_logger::{Builder, Target};

/// Sends the log to the file named by `AINTHU_LOG`, or else to stderr if `RUST_LOG` is set.
///
/// The file gets everything down to the `info` level, unless `RUST_LOG` says otherwise. It is
/// appended to, and each line names its process, so several engines can share one.
pub fn init_logging() {
    let filter = env::var("RUST_LOG").ok();
    let mut builder = Builder::new();
    let path = env::var_os("AINTHU_LOG").filter(|path| !path.is_empty());
    let failure = match path.map(|path| File::options().create(true).append(true).open(path)) {
        Some(Ok(file)) => {
            builder.target(Target::Pipe(Box::new(file)));
            None
        }
        // Even a log that cannot be opened is no reason to write to stderr unasked.
        _ if filter.is_none() => return,
        other => other.and_then(Result::err),
    };
    builder.parse_filters(filter.as_deref().unwrap_or("info"));
    builder.format(|out, record| {
        writeln!(
            out,
            "{} {} {:<5} {}",
            humantime::format_rfc3339_millis(SystemTime::now()),
            std::process::id(),
            record.level(),
            record.args()
        )
    });
    // A program that embeds the engine may have a logger already, and then keeps it.
    let _ = builder.try_init();
    if let Some(error) = failure {
        log::error!("cannot open AINTHU_LOG: {error}");
    }
}
