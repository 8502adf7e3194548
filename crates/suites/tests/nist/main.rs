//! SP 800-22 against NIST's program, and our verdict against good and bad streams.

mod reference;
mod verdict;

use rngcrush_core::{ReadError, Source, Stream, TestResult};
use rngcrush_suites::faults::Layout;
use rngcrush_suites::nist::{Extent, Finding, Request, assess};

fn request(length: u64, sequences: u64) -> Request {
    Request { length: Some(length), sequences: Some(sequences), ..Request::default() }
}

/// The finding and each sequence's results, without their times.
fn run(request: &Request, source: Box<dyn Source>, extent: Extent, threads: usize) -> (Finding, Vec<TestResult>) {
    let mut each = Vec::new();
    let input = (&mut Stream::new(source, threads), extent, Layout::default());
    let finding = assess::<ReadError>(request, input, &mut |sequence| {
        each.extend((sequence.index < 200).then(|| sequence.results()).into_iter().flatten());
        Ok(())
    });
    let mut finding = finding.unwrap();
    finding.results.iter_mut().chain(&mut each).for_each(|result| result.seconds = 0.0);
    (finding, each)
}
