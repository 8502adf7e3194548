//! What this crate's tests share.

use std::io::Write;
use std::sync::Once;

use rngcrush_testu01::{Error, Worker, is_linked};

/// The worker, or `None` after a loud notice if TestU01 is not linked. In CI that is a failure.
pub fn worker() -> Option<Worker> {
    if is_linked() {
        return Some(Worker::new(env!("CARGO_BIN_EXE_testu01-worker"), [""; 0]));
    }
    assert!(std::env::var_os("CI").is_none(), "CI must compare with TestU01, but {}", Error::NotLinked);
    static NOTICE: Once = Once::new();
    // Straight to stderr, since the test runner hides what a passing test prints.
    NOTICE.call_once(|| drop(writeln!(std::io::stderr(), "\n*** SKIPPED, NOT PASSED: {} ***", Error::NotLinked)));
    None
}
