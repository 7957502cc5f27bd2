//! Measures the memory of an engine's process and its descendants.

use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Finding descendants means listing every process, which is too slow to do after every move.
const SURVEY_EVERY: Duration = Duration::from_secs(1);

pub struct MemoryGauge {
    system: System,
    /// The engine's own process, and then its descendants as of the last survey.
    family: Vec<Pid>,
    surveyed: Option<Instant>,
}

impl MemoryGauge {
    pub fn new(process_id: u32) -> Self {
        // Otherwise a file is held open for every process of the machine.
        sysinfo::set_open_files_limit(0);
        Self {
            system: System::new(),
            family: vec![Pid::from_u32(process_id)],
            surveyed: None,
        }
    }

    /// The resident memory now.
    pub fn bytes(&mut self) -> u64 {
        if self.surveyed.is_none_or(|at| at.elapsed() >= SURVEY_EVERY) {
            self.survey();
        }
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.family),
            true,
            without_threads().with_memory(),
        );
        let processes = self
            .family
            .iter()
            .filter_map(|&pid| self.system.process(pid));
        processes.map(|process| process.memory()).sum()
    }

    fn survey(&mut self) {
        self.system
            .refresh_processes_specifics(ProcessesToUpdate::All, true, without_threads());
        self.surveyed = Some(Instant::now());
        self.family.truncate(1);
        let mut visited = 0;
        while let Some(&parent) = self.family.get(visited) {
            for (pid, process) in self.system.processes() {
                // On Windows a parent's id may have been reused, which can make a circle.
                if process.parent() == Some(parent) && !self.family.contains(pid) {
                    self.family.push(*pid);
                }
            }
            visited += 1;
        }
    }
}

/// Threads would be listed as processes, and each would count the same memory again.
fn without_threads() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}
