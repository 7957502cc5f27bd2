//! The engine's threads, each with a worker for the chosen evaluator.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Options, memory};
use crate::{
    eval::{
        Classic, Evaluator, EvaluatorKind, Linear, Network, NetworkV1, NetworkV1Weights,
        NetworkWeights, StoredNetwork, Weights,
    },
    patterns::{Geometry, Position},
    rules::{Board, Rule, Size},
    search::{Threads, Worker},
};

/// Everything that workers are built for. A change in any of it calls for new ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setup {
    size: Size,
    rule: Rule,
    evaluator: EvaluatorKind,
    /// The classic evaluator's seed, or the checksum of the others' weights.
    source: u64,
    threads: usize,
    /// Under a limit on memory, the network must go when its workers do.
    shares_network: bool,
}

impl Setup {
    pub fn new(options: &Options, weights: &Weights, board: &Board) -> Self {
        let network_fits =
            weights.has_network() && (weights.version() > 1 || NetworkV1::suits(board));
        let evaluator = match options.evaluator {
            EvaluatorKind::Network if !network_fits => EvaluatorKind::Linear,
            kind => kind,
        };
        let source = if evaluator == EvaluatorKind::Classic {
            options.seed
        } else {
            weights.checksum().into()
        };
        Self {
            size: board.size(),
            rule: board.rule(),
            evaluator,
            source,
            threads: memory::affordable_threads(options, board.size()),
            shares_network: options.max_memory.is_none(),
        }
    }

    fn network(self, weights: &Weights) -> Option<Arc<NetworkWeights>> {
        if self.shares_network {
            weights.shared_network(self.rule)
        } else {
            weights.network(self.rule).map(Arc::new)
        }
    }
}

/// The search is compiled twice: for the network, with no dynamic call in it, and for the rest.
pub enum Workers {
    Network(Vec<Worker<Network>>),
    Other(Vec<Worker<Box<dyn Evaluator>>>),
}

pub struct WorkerPool {
    pub setup: Setup,
    pub workers: Workers,
    /// `None` for one thread, which then is the caller's.
    pub threads: Option<ThreadPool>,
}

impl WorkerPool {
    pub fn new(setup: Setup, weights: &Weights, board: &Board) -> Self {
        let threads = (setup.threads > 1)
            .then(|| start_threads(setup.threads))
            .flatten();
        let count = if threads.is_some() { setup.threads } else { 1 };
        let other = |evaluator: &dyn Fn() -> Box<dyn Evaluator>| {
            Workers::Other(build_workers(board, count, evaluator))
        };
        let workers = match setup.evaluator {
            EvaluatorKind::Classic => other(&|| Box::new(Classic::new(setup.source))),
            EvaluatorKind::Linear => {
                let weights = Arc::new(weights.linear());
                other(&|| Box::new(Linear::new(weights.clone())))
            }
            EvaluatorKind::Network => match setup.network(weights) {
                None => {
                    let Some(StoredNetwork::V1(stored)) = weights.stored_network() else {
                        unreachable!("the setup found a network");
                    };
                    let weights = Arc::new(NetworkV1Weights::new(setup.rule, &stored));
                    other(&|| Box::new(NetworkV1::new(weights.clone(), setup.size)))
                }
                Some(weights) => {
                    let network = || Network::new(weights.clone(), setup.size);
                    Workers::Network(build_workers(board, count, network))
                }
            },
        };
        Self {
            setup,
            workers,
            threads,
        }
    }

    /// Shares out the memory for rated move lists.
    pub fn resize_lists(&mut self, bytes: usize) {
        fn share<E: Evaluator>(workers: &mut [Worker<E>], bytes: usize) {
            let each = bytes / workers.len();
            workers.iter_mut().for_each(|it| it.resize_lists(each));
        }
        match &mut self.workers {
            Workers::Network(workers) => share(workers, bytes),
            Workers::Other(workers) => share(workers, bytes),
        }
    }

    pub fn count(&self) -> usize {
        self.threads
            .as_ref()
            .map_or(1, ThreadPool::current_num_threads)
    }
}

/// Loads a board into whichever workers a pool has, and runs the same generic code on them.
macro_rules! with_threads {
    ($pool:expr, $board:expr, $fresh:expr, |$threads:ident| $body:expr) => {{
        use $crate::engine::pool::{Workers, load};
        let pool = $pool.threads.as_ref();
        match &mut $pool.workers {
            Workers::Network(workers) => {
                let $threads = &mut load(workers, pool, $board, $fresh);
                $body
            }
            Workers::Other(workers) => {
                let $threads = &mut load(workers, pool, $board, $fresh);
                $body
            }
        }
    }};
}
pub(super) use with_threads;

pub fn load<'a, E: Evaluator>(
    workers: &'a mut [Worker<E>],
    pool: Option<&'a ThreadPool>,
    board: &Board,
    fresh: bool,
) -> Threads<'a, E> {
    for worker in workers.iter_mut() {
        worker.load(board, fresh);
    }
    Threads { workers, pool }
}

fn start_threads(count: usize) -> Option<ThreadPool> {
    let pool = ThreadPoolBuilder::new()
        .num_threads(count)
        .stack_size(memory::STACK)
        .build();
    pool.inspect_err(|error| log::warn!("searching on one thread: {error}"))
        .ok()
}

fn build_workers<E: Evaluator>(
    board: &Board,
    count: usize,
    evaluator: impl Fn() -> E,
) -> Vec<Worker<E>> {
    let geometry = Arc::new(Geometry::new(board.size()));
    (0..count)
        .map(|_| Worker::new(Position::sharing(board, geometry.clone()), evaluator()))
        .collect()
}
