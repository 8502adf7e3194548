use std::ops::ControlFlow;

use super::*;
use crate::testing::{from_fn, read_once};

/// Streams of 0, 1, 2, … in every way of reading, each already at word 5.
fn counters(words: u64) -> impl Iterator<Item = Stream> {
    [1, 2, 7].into_iter().flat_map(move |threads| {
        [from_fn(|i| i as u32), read_once(from_fn(|i| i as u32), words)].map(|source| {
            let mut stream = Stream::new(source, threads);
            assert_eq!(stream.read(5).unwrap(), [0, 1, 2, 3, 4]);
            stream
        })
    })
}

fn is_counting(words: &[u32], first: u64) -> bool {
    words.iter().zip(first..).all(|(word, expected)| u64::from(*word) == expected)
}

#[test]
fn pieces_see_every_word_once_and_in_order() {
    for (total, piece, unit, overlap) in [(300_000, 70_002, 3, 2), (9_000_000, 8_500_000, 100_000, 0), (10, 4, 1, 40)] {
        for mut stream in counters(total + 100) {
            let work = |(): &mut (), part: Piece| {
                let first = 5 + part.index() * piece;
                let mut next = first;
                part.for_each(unit, |words| {
                    assert!(is_counting(words, next));
                    assert_eq!((words.len() - overlap) % unit, 0);
                    next += (words.len() - overlap) as u64;
                })?;
                Ok(first..next)
            };
            let (_, ranges) = stream.pieces(Cuts { total, piece, overlap }, || (), work).unwrap();
            assert!(ranges.into_iter().flatten().eq(5..5 + total));
            assert!(is_counting(stream.read(90).unwrap(), 5 + total));
        }
    }
}

#[test]
fn a_scan_stops_at_the_word_it_names() {
    for (last, length) in [(5, 200_000), (1004, 200_000), (123_456, 200_000), (123_456, 123_460)] {
        for mut stream in counters(length) {
            let mut next = 5;
            let find = |(): &mut (), words: &[u32]| words.iter().position(|word| *word == last);
            let absorb = |found: Option<usize>, words: &[u32]| {
                assert!(is_counting(words, next));
                next += words.len() as u64;
                found.map_or(ControlFlow::Continue(()), |at| ControlFlow::Break(at + 1))
            };
            assert_eq!(stream.scan(1000, u64::MAX, || (), find, absorb), Ok(true));
            let rest = (length - u64::from(last) - 1) as usize;
            assert!(is_counting(stream.read(rest).unwrap(), u64::from(last) + 1));
        }
    }
}

#[test]
fn a_scan_gives_up_at_its_cap() {
    for mut stream in counters(100_000) {
        assert_eq!(stream.scan(1000, 20_500, || (), |(), _| (), |(), _| ControlFlow::Continue(())), Ok(false));
        assert_eq!(stream.read(1).unwrap(), [21_005]);
    }
}

#[test]
fn input_that_ends_is_never_padded() {
    for threads in [1, 3] {
        let stream = || Stream::new(read_once(from_fn(|i| i as u32), 2_000_000), threads);
        assert!(stream().samples(1_000_000, 2, || (), |(), _| ()).is_ok());
        assert_eq!(stream().samples(2_000_001, 1, || (), |(), _| ()), Err(ReadError::Ended));
        assert_eq!(stream().skip(2_000_001), Err(ReadError::Ended));
        let scanned = stream().scan(1000, u64::MAX, || (), |(), _| (), |(), _| ControlFlow::Continue(()));
        assert_eq!(scanned, Err(ReadError::Ended));
    }
}

#[test]
#[should_panic(expected = "planted")]
fn a_panic_in_a_scan_does_not_hang_the_other_threads() {
    let summarise = |(): &mut (), words: &[u32]| assert_ne!(words[0], 3000, "planted");
    let _ =
        Stream::new(from_fn(|i| i as u32), 3).scan(1000, u64::MAX, || (), summarise, |(), _| ControlFlow::Continue(()));
}
