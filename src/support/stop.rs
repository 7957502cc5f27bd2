//! A flag for ending work early.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// Cuts a search short, from another thread or from a callback. The search still returns a move.
///
/// Clones share one flag, and once raised it stays so.
///
/// ```
/// use ainthu::{Board, Engine, Limits, Rule, Size, Stop, parse_points};
///
/// let board = Board::with_moves(Size::STANDARD, Rule::Standard, &parse_points("h8 i9")?)?;
/// let stop = Stop::default();
/// let limits = Limits::default().with_stop(stop.clone());
/// let search = std::thread::spawn(move || Engine::default().search(&board, &limits));
/// stop.raise();
/// println!("{}", search.join().unwrap()?.best());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Stop {
    raised: Arc<AtomicBool>,
    poll: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Stop {
    /// A stop that also raises itself once `poll` returns true. It is for places such as a web
    /// worker, where nothing else runs during a search. A search calls it many times a
    /// millisecond, so it must be quick.
    pub fn when(poll: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self {
            raised: Arc::default(),
            poll: Some(Arc::new(poll)),
        }
    }

    /// Asks every search that has this stop to end.
    pub fn raise(&self) {
        self.raised.store(true, Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        if self.poll.as_ref().is_some_and(|poll| poll()) {
            self.raise();
        }
        self.raised.load(Relaxed)
    }

    /// The flag itself, for a signal handler to set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.raised.clone()
    }
}

impl fmt::Debug for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Stop").field(&self.raised).finish()
    }
}
