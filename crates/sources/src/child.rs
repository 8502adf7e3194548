//! Child processes that cannot outlive this one, and whose last words are kept.

use std::io::{self, Read};
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::os::Group;

/// How much of a child's standard error is kept.
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 10;

/// A running program. It and the processes that it starts are killed when this is dropped, or this process ends.
pub struct Child {
    process: process::Child,
    _group: Group,
    tail: Arc<Mutex<Vec<u8>>>,
    listener: JoinHandle<()>,
}

impl Child {
    /// Starts `command`, and takes over its standard error.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (_group, mut process) = Group::spawn(command.stderr(Stdio::piped()))?;
        let (tail, stderr) = (Arc::default(), process.stderr.take().expect("stderr is piped"));
        let kept = Arc::clone(&tail);
        let listener = thread::spawn(move || keep_tail(stderr, &kept));
        Ok(Self { process, _group, tail, listener })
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
        // The program may have left its group.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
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
