//! The child's side.

use std::io;
use std::sync::OnceLock;

use cpu_time::ProcessTime;
use rngcrush_core::{ReadError, Source};
use rngcrush_crush::Family;

use crate::channel::{self, Channel};
use crate::protocol::{Header, Request, Task, kind, receive_body, send_body};
use crate::{Call, Error};

static PARENT: OnceLock<Channel> = OnceLock::new();

/// Does one task for the [`Worker`](crate::Worker) that started this process. The process should then exit.
pub fn serve() -> io::Result<()> {
    let stdin = channel::inherited()?;
    let parent = PARENT.get_or_init(|| stdin);
    let mut body = Vec::new();
    receive_body(parent, &mut body)?;
    let request: Request = serde_json::from_slice(&body)?;
    #[cfg(linked)]
    {
        crate::ffi::rngcrush_guard(request.most_seconds, request.most_bytes);
        let reply = crate::ffi::perform(&request.task, Box::new(FromParent { parent, body }));
        crate::ffi::rngcrush_unguard();
        finish(parent, kind::DONE, crate::ffi::words_read(), &serde_json::to_vec(&reply)?)
    }
    #[cfg(not(linked))]
    finish(parent, kind::NOT_LINKED, 0, &[])
}

/// Runs `family` in this process with no guard, for benchmarks, and gives its CPU seconds.
///
/// The process aborts if `source` ends or TestU01 gives up.
pub fn time_in_process(family: &dyn Family, source: Box<dyn Source>) -> Result<f64, Error> {
    let task = Task::Family(Call::of(family));
    #[cfg(linked)]
    {
        let clock = ProcessTime::now();
        crate::ffi::perform(&task, source);
        Ok(clock.elapsed().as_secs_f64())
    }
    #[cfg(not(linked))]
    Err(Error::NotLinked)
}

fn finish(parent: &Channel, kind: u64, words: u64, body: &[u8]) -> io::Result<()> {
    let cpu_nanoseconds = ProcessTime::now().as_duration().as_nanos() as u64;
    Header { kind, words, cpu_nanoseconds }.send(parent)?;
    send_body(parent, body)
}

/// Ends a test that cannot go on. A signal handler may call this, so in a worker it neither allocates nor locks.
#[cfg(linked)]
pub fn stop(kind: u64, text: &[u8]) -> ! {
    crate::ffi::rngcrush_unguard();
    let Some(parent) = PARENT.get() else { panic!("TestU01 gave up: {}", String::from_utf8_lossy(text)) };
    exit_now(finish(parent, kind, crate::ffi::words_read(), text).is_err().into())
}

fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(status) }
}

struct FromParent {
    parent: &'static Channel,
    body: Vec<u8>,
}

impl Source for FromParent {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let request = Header { kind: kind::MORE, words: words.len() as u64, cpu_nanoseconds: 0 };
        if request.send(self.parent).and_then(|()| receive_body(self.parent, &mut self.body)).is_err() {
            // The parent has gone.
            exit_now(1);
        }
        bytemuck::cast_slice_mut(words)[..self.body.len()].copy_from_slice(&self.body);
        Ok(self.body.len() / size_of::<u32>())
    }
}
