//! A process that takes its children with it when it is dropped.

use std::{
    io,
    process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus},
};

pub struct Pipes {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
}

pub struct ProcessTree {
    #[cfg(unix)]
    child: std::process::Child,
    #[cfg(unix)]
    _group: group::ProcessGroup,
    /// In a job object, which ends all of its processes together.
    #[cfg(windows)]
    child: Box<dyn process_wrap::std::ChildWrapper>,
}

impl ProcessTree {
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        let group = group::ProcessGroup::around(&mut command)?;
        let mut child = command.spawn()?;
        let pipes = Pipes {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
        };
        Ok((
            Self {
                child,
                _group: group,
            },
            pipes,
        ))
    }

    #[cfg(windows)]
    pub fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        use process_wrap::std::{CommandWrap, JobObject};

        end_children_with_us()?;
        let mut child = CommandWrap::from(command).wrap(JobObject).spawn()?;
        let pipes = Pipes {
            stdin: child.stdin().take(),
            stdout: child.stdout().take(),
            stderr: child.stderr().take(),
        };
        Ok((Self { child }, pipes))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How the first process exited, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Puts this process in a job object, which all that it starts then belong to as well. Windows
/// ends them when the job's only handle closes, and that happens however we end.
#[cfg(windows)]
fn end_children_with_us() -> io::Result<()> {
    use std::sync::LazyLock;

    use win32job::{ExtendedLimitInfo, Job, JobError};

    static JOB: LazyLock<Result<Job, JobError>> = LazyLock::new(|| {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_current_process()?;
        Ok(job)
    });
    JOB.as_ref().map(|_| ()).map_err(io::Error::other)
}

#[cfg(unix)]
mod group {
    use std::{
        io,
        os::unix::process::CommandExt,
        process::{Child, Command, Stdio},
    };

    /// A process group for one engine, led by a shell that waits on a pipe from us and then kills
    /// the group. The pipe closes however we end, so not even `kill -9` leaves an engine behind,
    /// which a group that we had to signal ourselves would.
    pub struct ProcessGroup(Child);

    impl ProcessGroup {
        pub fn around(engine: &mut Command) -> io::Result<Self> {
            let leader = Command::new("/bin/sh")
                .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .map_err(|error| io::Error::other(format!("cannot start /bin/sh: {error}")))?;
            engine.process_group(leader.id() as i32);
            Ok(Self(leader))
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            // Waiting closes the pipe first.
            let _ = self.0.wait();
        }
    }
}
