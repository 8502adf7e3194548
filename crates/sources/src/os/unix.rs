//! Linux, macOS and the other Unix systems.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

/// Waits for its standard input to close, which the kernel sees to however we end, then kills its process group.
const GUARD: &str = "trap '' HUP INT TERM; read line; kill -s KILL 0";

/// A program and all that it starts, which are killed when this is dropped or this process ends.
///
/// They run in a process group of their own, beside a guard. A parent-death signal would miss the program's children.
pub struct Group {
    guard: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let group = Self { guard: guard.spawn().map_err(|error| io::Error::other(format!("/bin/sh: {error}")))? };
        let program = command.process_group(group.guard.id().cast_signed()).spawn()?;
        Ok((group, program))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the guard's input, which sets it off.
        let _ = self.guard.wait();
    }
}

/// A program's output. A read that has waited too long gives [`io::ErrorKind::TimedOut`].
pub struct PatientPipe {
    pipe: ChildStdout,
    patience: Duration,
}

impl PatientPipe {
    pub fn new(pipe: ChildStdout, patience: Duration) -> Self {
        enlarge_pipe(&pipe);
        // SAFETY: the descriptor is open, and this request takes an integer.
        unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
        Self { pipe, patience }
    }

    fn wait(&self) -> io::Result<()> {
        let mut request = libc::pollfd { fd: self.pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let milliseconds = self.patience.as_millis().try_into().unwrap_or(-1);
        // SAFETY: the pointer is to one request, as the count says.
        match unsafe { libc::poll(&mut request, 1, milliseconds) } {
            0 => Err(io::ErrorKind::TimedOut.into()),
            ..0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

impl Read for PatientPipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.pipe.read(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.wait()?,
                read => return read,
            }
        }
    }
}

/// A standard stream as a file, and so without its buffer.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// In a worker: takes standard output for itself, and sends whatever else prints there to standard error.
pub fn private_stdout() -> io::Result<File> {
    let private = duplicate(io::stdout())?;
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(private)
}

/// Lets a writer run further ahead of its reader. Only Linux can, and only for a pipe.
pub fn enlarge_pipe(pipe: impl AsFd) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and this request takes an integer.
    unsafe {
        libc::fcntl(pipe.as_fd().as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20);
    }
    drop(pipe);
}

/// Whether the process did not end by its own choice.
pub fn is_crash(status: ExitStatus) -> bool {
    status.signal().is_some()
}

pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
    file.read_at(bytes, position)
}
