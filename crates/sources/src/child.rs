//! Child processes that cannot outlive this one, and whose last words are kept.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How much of a child's standard error is kept.
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 10;

/// Waits for its standard input to close, which the kernel sees to however we end, then kills its process group.
const GUARD: &str = "trap '' HUP INT TERM; read line; kill -s KILL 0";

/// A running program. It and the processes that it starts are killed when this is dropped, or this process ends.
///
/// It runs in a process group of its own, beside a guard. A parent-death signal would miss the program's children.
pub struct Child {
    process: process::Child,
    guard: process::Child,
    tail: Arc<Mutex<Vec<u8>>>,
    listener: JoinHandle<()>,
}

impl Child {
    /// Starts `command`, and takes over its standard error.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut guard = guard.spawn().map_err(|error| io::Error::other(format!("/bin/sh: {error}")))?;
        let spawned = command.stderr(Stdio::piped()).process_group(guard.id().cast_signed()).spawn();
        let mut process = spawned.inspect_err(|_| drop(guard.wait()))?;
        let (tail, stderr) = (Arc::default(), process.stderr.take().expect("stderr is piped"));
        let kept = Arc::clone(&tail);
        let listener = thread::spawn(move || keep_tail(stderr, &kept));
        Ok(Self { process, guard, tail, listener })
    }

    /// The program's standard input, if it is piped and not yet taken.
    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.process.stdin.take()
    }

    /// The program's standard output, if it is piped and not yet taken.
    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.process.stdout.take()
    }

    /// Waits up to `patience` for the program to end, and for the rest of its standard error.
    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.process.try_wait().ok().flatten();
            if (status.is_some() && self.listener.is_finished()) || start.elapsed() >= patience {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// `event`, followed by the last lines of the program's standard error, if it wrote any.
    pub fn explain(&self, event: &str) -> String {
        let tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&tail);
        let lines: Vec<_> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
        match &lines[lines.len().saturating_sub(TAIL_LINES)..] {
            [] => event.into(),
            lines => format!("{event}; its stderr ends with:\n    {}", lines.join("\n    ")),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Waiting closes the guard's input, which sets it off. The program may have left the group, though.
        let _ = self.guard.wait();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// In a worker: takes standard output for itself, and sends whatever else prints there to standard error.
pub fn private_stdout() -> io::Result<File> {
    let private = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(private.into())
}

fn keep_tail(mut stderr: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
