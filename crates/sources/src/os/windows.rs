//! Windows.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::os::windows::fs::FileExt;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::process::{Child, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use win32job::{ExtendedLimitInfo, Job};

/// As much as the standard library lets a child's pipe hold.
const PIPE_BYTES: usize = 64 << 10;
/// How far a program may run ahead of the tests.
const READS_AHEAD: usize = 16;

/// A program and all that it starts, which are killed when this is dropped or this process ends.
///
/// They are in a job object. The program joins it just after its start, so a child of that instant escapes.
pub struct Group {
    _job: Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut program = command.spawn()?;
        match job.assign_process(program.as_raw_handle() as isize) {
            // A program that has ended cannot join, and need not.
            Err(error) if !matches!(program.try_wait(), Ok(Some(_))) => {
                let _ = program.kill();
                Err(error.into())
            }
            _ => Ok((Self { _job: job }, program)),
        }
    }
}

/// A program's output. A read that has waited too long gives [`io::ErrorKind::TimedOut`].
///
/// Such a pipe cannot be waited on with a limit, so a thread reads it.
pub struct PatientPipe {
    reads: Receiver<io::Result<Vec<u8>>>,
    latest: Cursor<Vec<u8>>,
    patience: Duration,
}

impl PatientPipe {
    pub fn new(mut pipe: ChildStdout, patience: Duration) -> Self {
        let (sender, reads) = sync_channel(READS_AHEAD);
        std::thread::spawn(move || {
            let mut buffer = vec![0; PIPE_BYTES];
            let reads = std::iter::repeat_with(|| pipe.read(&mut buffer).map(|count| buffer[..count].to_vec()));
            reads.take_while(|read| !read.as_ref().is_ok_and(Vec::is_empty)).try_for_each(|read| sender.send(read))
        });
        Self { reads, latest: Cursor::default(), patience }
    }
}

impl Read for PatientPipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.latest.position() == self.latest.get_ref().len() as u64 {
            match self.reads.recv_timeout(self.patience) {
                Ok(read) => self.latest = Cursor::new(read?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.latest.read(bytes)
    }
}

/// A standard stream as a file, and so without its buffer.
pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// In a worker: takes standard output for itself, and sends whatever else prints there to standard error.
pub fn private_stdout() -> io::Result<File> {
    let private = duplicate(io::stdout())?;
    // SAFETY: both descriptors are open, and stay so. In a console program this also sets the process's own handle.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::other("standard output cannot be redirected"));
    }
    Ok(private)
}

/// Does nothing: a pipe's size is fixed when it is made.
pub fn enlarge_pipe(_pipe: impl AsHandle) {}

/// Whether the process did not end by its own choice. An exception's code has its top bit set.
pub fn is_crash(status: ExitStatus) -> bool {
    status.code().is_some_and(i32::is_negative)
}

pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
    file.seek_read(bytes, position)
}
