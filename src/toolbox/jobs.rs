//! What long jobs share: Ctrl-C, seeded randomness, and a pool of workers.

use std::{
    fs::{File, TryLockError},
    io::{Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use anyhow::{Context, Result, bail};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::search::Stop;

/// Raised by Ctrl-C or a request to terminate, from the first call on. A second one ends the program.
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

/// The random numbers of one item of a job. They do not depend on which worker or shard takes it.
pub fn rng(seed: u64, item: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(item);
    rng
}

/// Hands `items` out in order to `workers` threads, each with a state of its own, until they run
/// out, one fails, or the user interrupts.
pub fn share_out<T, S>(
    workers: usize,
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<()> + Sync,
) -> Result<()> {
    let (items, failed) = (Mutex::new(items), Stop::default());
    let next = || {
        let go_on = !interrupt().is_raised() && !failed.is_raised();
        go_on.then(|| items.lock().expect("a worker panicked").next()).flatten()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build()?;
    let results = pool.broadcast(|_| {
        let mut state = state();
        std::iter::from_fn(next).try_for_each(|item| work(&mut state, item)).inspect_err(|_| failed.raise())
    });
    results.into_iter().collect()
}

/// Opens a job's file for reading and writing, and keeps a second run from doing the same.
pub fn open_exclusively(path: &Path) -> Result<File> {
    let open = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::options().read(true).write(true).create(true).truncate(false).open(path)
    };
    let file = open().with_context(|| format!("cannot write to {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another run is writing to {}", path.display()),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Drops whatever a killed run left after `length` bytes, and prepares to write from there.
pub fn truncate(file: &mut File, length: u64) -> Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::Start(length))?;
    Ok(())
}

/// Writes a file whole or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = std::fs::write(&partial, bytes).and_then(|()| std::fs::rename(&partial, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// The files in a folder that have this extension, in order of name.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let list = || std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut files = list().with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    files.sort();
    Ok(files)
}
