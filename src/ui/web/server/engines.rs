//! The few engines that all tabs share.
//!
//! Their number bounds the memory. It also bounds the connections that searches hold, of which a
//! browser opens only six to one server. When all are busy, a new search *displaces* an old one.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{support::stop::Stop, ui::web::searches::PageEngine};

const ENGINES: usize = 3;
/// In bytes. It has room for the hash tables of the longest analysis.
pub const ENGINE_MEMORY: usize = 320 << 20;

#[derive(Default)]
pub struct Engines {
    /// The one that was lent last is last.
    loans: Mutex<Vec<Loan>>,
}

#[derive(Clone)]
pub struct Loan {
    tab: String,
    pub engine: Arc<Mutex<PageEngine>>,
    /// Raised when the search ends, for whatever reason.
    stop: Stop,
    pub displaced: Stop,
    /// An analysis shows its results as it goes, so it has the least to lose.
    is_analysis: bool,
}

impl Engines {
    /// A tab gets the engine that it had, with its hash tables, unless another has taken that.
    pub fn lend(&self, tab: String, stop: Stop, is_analysis: bool) -> Loan {
        let mut loans = self.loans.lock().unwrap_or_else(PoisonError::into_inner);
        let first = |is_wanted: &dyn Fn(&Loan) -> bool| loans.iter().position(is_wanted);
        let least_needed = || {
            let idle = first(&|it| it.stop.is_raised());
            idle.or(first(&|it| it.is_analysis)).unwrap_or(0)
        };
        let taken = first(&|it| it.tab == tab).or((loans.len() == ENGINES).then(least_needed));
        let engine = taken.map(|at| {
            let old = loans.remove(at);
            old.displaced.raise();
            old.stop.raise();
            old.engine
        });
        let loan = Loan {
            tab,
            engine: engine.unwrap_or_default(),
            stop,
            displaced: Stop::default(),
            is_analysis,
        };
        loans.push(loan.clone());
        loan
    }
}
