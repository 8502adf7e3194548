//! TestU01 itself, linked when its source is there at build time.
//!
//! It has global state, exits on errors and can loop for ever, so each test runs in a process of its own: a [`Worker`]
//! starts a program that calls [`serve`], feeds it words, and takes back the statistics.

// Without TestU01, the code that talks to it has no caller.
#![cfg_attr(not(linked), allow(dead_code, unused_variables))]

mod call;
mod channel;
#[cfg(linked)]
mod ffi;
mod findings;
mod protocol;
mod server;
mod worker;

pub use call::Call;
pub use protocol::Battery;
use rngcrush_core::ReadError;
pub use server::{serve, time_in_process};
pub use worker::{Planned, Run, Worker};

/// Whether this build contains TestU01.
pub const fn is_linked() -> bool {
    cfg!(linked)
}

const HOW_TO_LINK: &str = if cfg!(unix) {
    "run scripts/vendor-testu01.sh in a checkout (or set TESTU01_SRC to a copy of its source), then build or install again"
} else {
    "that engine needs a Unix system, such as WSL, while the native one runs here"
};

/// Why TestU01 gave no result. None of these says anything about the words.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The worker was built without TestU01.
    #[error("this build does not contain TestU01; {HOW_TO_LINK}")]
    NotLinked,
    /// The input ended or broke.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// TestU01 does not take these parameters.
    #[error("TestU01 refuses {call}: {reason}")]
    Refused {
        /// What it was asked.
        call: Call,
        /// Its own words, where it gave any.
        reason: String,
    },
    /// The worker did not start, died, or answered what it should not.
    #[error("the TestU01 worker {0}")]
    Worker(String),
}
