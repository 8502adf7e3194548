//! One string of bits, given afresh to each test.

use std::sync::Arc;

use rngcrush_core::{BLOCK, ReadError, Source, Stream, View};

use crate::{Error, Run, machine};

/// Strings up to this many words are kept in memory even where their source could be opened again.
const MOST_KEPT: u64 = 1 << 24;

/// The first words of a job's stream.
pub struct Replay {
    /// `None` if the subject is opened again for each test.
    kept: Option<Arc<Vec<u32>>>,
    words: u64,
}

impl Replay {
    /// Takes `wanted` words, or as many as there are.
    pub fn new(run: &mut Run, wanted: u64) -> Result<Self, Error> {
        let subject = &*run.job.subject;
        let available = run.job.bits().map(|bits| bits / 32);
        let words = available.map_or(wanted, |available| available.min(wanted));
        let is_long = words > MOST_KEPT;
        if is_long && (available.is_some() || (subject.is_in_process() && run.job.starts_as(run.record))) {
            return Ok(Self { kept: None, words });
        }
        // The system would promise more than it has, and end this process once that is used.
        let mut kept = Vec::new();
        if (is_long && 4 * words > machine::memory() / 2) || kept.try_reserve_exact(words as usize).is_err() {
            return Err(Error::Usage(format!(
                "this source gives its bits only once, and {} of them do not fit in memory; save them to a file",
                32 * words
            )));
        }
        loop {
            let block = run.stream.peek((wanted - kept.len() as u64).min(BLOCK as u64) as usize)?;
            let count = block.len();
            if count == 0 {
                return Ok(Self { words: kept.len() as u64, kept: Some(Arc::new(kept)) });
            }
            kept.extend_from_slice(block);
            run.stream.skip(count as u64)?;
        }
    }

    /// The bytes that a string of `words` words takes, if its source can be opened again.
    pub fn memory(words: u64) -> u64 {
        if words > MOST_KEPT { 0 } else { 4 * words }
    }

    pub fn bits(&self) -> u64 {
        32 * self.words
    }

    /// The string from its start, with each word reordered as in `view`.
    pub fn open(&self, run: &Run, view: View) -> Result<Stream, Error> {
        let source = match &self.kept {
            Some(words) => Box::new(Kept { words: words.clone(), next: 0 }),
            None => {
                let mut source = run.job.subject.open(run.job.seed, run.job.view)?;
                source.skip(run.job.skip)?;
                source
            }
        };
        Ok(Stream::new(Box::new(Prefix { source, view, left: self.words }), 1))
    }
}

#[derive(Clone)]
struct Kept {
    words: Arc<Vec<u32>>,
    next: usize,
}

impl Source for Kept {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let count = words.len().min(self.words.len() - self.next);
        words[..count].copy_from_slice(&self.words[self.next..][..count]);
        self.next += count;
        Ok(count)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.next =
            Some(self.next + count as usize).filter(|&next| next <= self.words.len()).ok_or(ReadError::Ended)?;
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(self.clone()))
    }
}

/// The next `left` words of a source, each reordered as in `view`.
struct Prefix {
    source: Box<dyn Source>,
    view: View,
    left: u64,
}

impl Source for Prefix {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let wanted = self.left.min(words.len() as u64) as usize;
        if self.source.fill(&mut words[..wanted])? < wanted {
            return Err(ReadError::Broken("the input became shorter while it was being tested".into()));
        }
        self.view.reorder(&mut words[..wanted]);
        self.left -= wanted as u64;
        Ok(wanted)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.left = self.left.checked_sub(count).ok_or(ReadError::Ended)?;
        self.source.skip(count)
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { source: self.source.fork()?, ..*self }))
    }
}
