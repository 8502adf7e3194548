//! What a [`Worker`](crate::Worker) and its child say to each other, over a socket that is the child's stdin.
//!
//! The parent sends one [`Request`]. The child sends [`Header`]s: each asks for words, and the last ends the test.
//! Both are on one machine, so numbers go in its byte order.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use rngcrush_crush::BitBattery;
use serde::{Deserialize, Serialize};

use crate::Call;

/// One of TestU01's batteries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Battery {
    /// 10 tests.
    SmallCrush,
    /// 96 tests.
    Crush,
    /// 106 tests.
    BigCrush,
    /// 26 tests, sized for this many bits.
    Rabbit(u64),
    /// 9 tests, sized for this many bits.
    Alphabit(u64),
}

impl Battery {
    /// `battery`, sized for this many `bits`.
    pub fn for_bits(battery: BitBattery, bits: u64) -> Self {
        match battery {
            BitBattery::Rabbit => Self::Rabbit(bits),
            BitBattery::Alphabit => Self::Alphabit(bits),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    Family(Call),
    /// A dry run reads nothing, and only tells the call.
    Test {
        battery: Battery,
        number: u32,
        dry: bool,
    },
    File {
        battery: Battery,
        path: PathBuf,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub task: Task,
    pub most_seconds: f64,
    pub most_bytes: u64,
}

/// One statistic. `None` stands for TestU01's −1 and for NaN.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    pub value: Option<f64>,
    pub p: Option<f64>,
    pub counts: Vec<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// The last call that was made, if any.
    pub call: Option<Call>,
    /// That call's statistics.
    pub findings: Vec<Finding>,
    /// The p-values as the battery itself reports them.
    pub battery: Vec<Option<f64>>,
    /// TestU01's last warning.
    pub warning: Option<String>,
}

/// The kinds of [`Header`]. The first four are `enum stop` in shim/bridge.h; their body is text.
pub mod kind {
    pub const ABORTED: u64 = 0;
    pub const EXITED: u64 = 1;
    pub const OUT_OF_TIME: u64 = 2;
    pub const TOO_MANY_PAIRS: u64 = 3;
    pub const NOT_LINKED: u64 = 4;
    /// Asks for `words` more words, which come as a body.
    pub const MORE: u64 = 5;
    /// The body is a [`Reply`](super::Reply).
    pub const DONE: u64 = 6;
}

/// The fixed start of the child's every message: a signal handler may have to send one, and so cannot allocate.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub kind: u64,
    pub words: u64,
    pub cpu_nanoseconds: u64,
}

impl Header {
    pub fn send(self, mut channel: impl Write) -> io::Result<()> {
        channel.write_all(bytemuck::cast_slice(&[self.kind, self.words, self.cpu_nanoseconds]))
    }

    pub fn receive(channel: impl Read) -> io::Result<Self> {
        let [kind, words, cpu_nanoseconds] = receive_numbers(channel)?;
        Ok(Self { kind, words, cpu_nanoseconds })
    }
}

fn receive_numbers<const COUNT: usize>(mut channel: impl Read) -> io::Result<[u64; COUNT]> {
    let mut numbers = [0; COUNT];
    channel.read_exact(bytemuck::cast_slice_mut(&mut numbers[..]))?;
    Ok(numbers)
}

pub fn send_body(mut channel: impl Write, body: &[u8]) -> io::Result<()> {
    channel.write_all(&(body.len() as u64).to_ne_bytes())?;
    channel.write_all(body)
}

pub fn receive_body(mut channel: impl Read, body: &mut Vec<u8>) -> io::Result<()> {
    let [length] = receive_numbers(&mut channel)?;
    body.clear();
    if (channel.take(length).read_to_end(body)? as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}
