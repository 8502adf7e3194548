//! Agreement with sts 2.1.2, and how the input is cut.

use rngcrush_core::testing::{from_fn, good, good_word, read_once};
use rngcrush_core::{Outcome, ReadError, Source, TestResult};
use rngcrush_math::simd::for_each_level;
use rngcrush_suites::nist::{Extent, Request, report};

use crate::{request, run};

/// SplitMix64 from the seed 12345678, as little-endian words.
fn splitmix64() -> Box<dyn Source> {
    from_fn(|index| {
        let z = (index / 2 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(12_345_678);
        let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ z >> 31) >> (index % 2 * 32)) as u32
    })
}

#[test]
fn p_values_are_those_of_nists_program() {
    for_each_level(|level| assert_eq!(rngcrush_suites::reference::nist(), Ok(395), "at {level}"));
}

/// The expected values are SciPy's, with class chances from exact integer counts.
#[test]
fn corrected_p_values_use_the_exact_laws() {
    let (_, results) = run(&request(1_000_000, 1), good(2), Extent::Endless, 1);
    let corrected = |result: &TestResult| Some((result.test.clone(), result.statistics[0].p_corrected?.value()));
    let found: Vec<_> = results.iter().filter_map(corrected).collect();
    let expected = [
        ("LongestRun", 0.386707817),
        ("FFT", 0.921625004),
        ("OverlappingTemplate", 0.145698501),
        ("LinearComplexity", 0.935069137),
    ];
    assert_eq!(found.len(), expected.len());
    for ((test, p), (name, expected)) in found.into_iter().zip(expected) {
        assert!(test == name && (p - expected).abs() < 1e-8, "{test}: {p}");
    }
}

#[test]
fn runs_keeps_nists_zero_but_is_not_judged_on_it() {
    // One bit in 48 is forced to 1, which is some six standard deviations too many ones.
    let biased = from_fn(|index| good_word(1, index) | u32::from(index % 3 > 0));
    let (_, results) = run(&request(90_000, 1), biased, Extent::Endless, 1);
    let runs = &results.iter().find(|result| result.test == "Runs").unwrap().statistics[0];
    assert_eq!((runs.p.unwrap().value(), runs.outcome), (0.0, Outcome::Pass));
}

/// Lines of the report of sts 2.1.2 on the same bits, but for the uniformity of 65 sequences, where it prints 0.484646.
#[test]
fn the_report_is_nists() {
    let (finding, _) = run(&request(1_000_000, 100), splitmix64(), Extent::Endless, 2);
    let report = report("bits", &finding.assessment);
    assert_eq!(report.lines().count(), 208);
    for line in [
        "  8   7  11  10   9  11   8  13  15   8  0.759756    100/100     Frequency",
        "  4   6   8   7  11   4   9   4   6   6  0.589182     64/65      RandomExcursions",
        "  8   8  11   7  12  12  10   9  10  13  0.935716     97/100     Serial",
        "  8  14   9   9  16  11   5  11   8   9  0.437274     98/100     LinearComplexity",
        "is approximately = 61 for a sample size = 65 binary sequences.",
    ] {
        assert!(report.lines().any(|ours| ours == line), "{line}");
    }
}

#[test]
fn rows_that_do_not_apply_say_why_and_have_no_star() {
    let (finding, _) = run(&request(1000, 2000), good(1), Extent::Endless, 1);
    let report = report("bits", &finding.assessment);
    for test in ["Universal", "Rank", "ApproximateEntropy", "RandomExcursions"] {
        let line = report.lines().find(|line| line.contains(test)).unwrap();
        assert!(line.contains("(not applicable: needs") && !line.contains('*'), "{line}");
    }
}

/// The bits of `good(7)` from bit `start`, each byte from its top, which end within a word after `length` of them.
struct Bits {
    start: u64,
    length: u64,
}

impl Bits {
    fn word(&self) -> u32 {
        let [first, second] = [0, 1].map(|next| u64::from(good_word(7, self.start / 32 + next).swap_bytes()));
        let word = ((first << 32 | second) << (self.start % 32) >> 32) as u32;
        (word & !u32::MAX.unbounded_shr(self.length.min(32) as u32)).swap_bytes()
    }
}

impl Source for Bits {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let count = words.len().min(self.length as usize / 32);
        for word in &mut words[..count] {
            *word = self.word();
            (self.start, self.length) = (self.start + 32, self.length - 32);
        }
        Ok(count)
    }

    fn leftover(&self) -> (u32, u32) {
        (self.word(), self.length as u32)
    }
}

#[test]
fn sequences_lie_end_to_end_down_to_the_last_bit() {
    let by_length = Request { length: Some(1037), ..Request::default() };
    let whole = || Box::new(Bits { start: 0, length: 131 * 1037 + 2 });
    let (finding, results) = run(&by_length, whole(), Extent::Unknown, 3);
    assert_eq!((finding.assessment.sequences, finding.assessment.left_over), (131, Some(2)));
    assert_eq!(run(&by_length, whole(), Extent::Bits(131 * 1037 + 2), 1).0, finding);
    for sequence in [0, 1, 64, 130] {
        let (_, alone) =
            run(&Request::default(), Box::new(Bits { start: sequence * 1037, length: 1037 }), Extent::Unknown, 1);
        let within = results.iter().filter(|result| result.sequence == sequence);
        assert!(within.map(|result| &result.statistics).eq(alone.iter().map(|result| &result.statistics)));
    }
}

#[test]
fn the_shape_suits_the_input() {
    let shape = |length, sequences, extent| Request { length, sequences, ..Request::default() }.shape(extent);
    assert_eq!(shape(None, None, Extent::Endless), (1_000_000, 100));
    assert_eq!(shape(None, None, Extent::Bits(2_500_000)), (1_000_000, 2));
    assert_eq!(shape(None, None, Extent::Bits(4321)), (4321, 1));
    assert_eq!(shape(None, Some(10), Extent::Bits(2_500_000)), (250_000, 10));
    assert_eq!(shape(Some(1000), None, Extent::Bits(2_500_999)), (1000, 2500));
    assert_eq!(shape(None, None, Extent::Unknown), (1_000_000, 1073));
}

#[test]
fn missing_sequences_are_not_run() {
    for (request, words, tested) in [(request(1000, 5), 100, 3), (Request::default(), 3, 0), (Request::default(), 0, 0)]
    {
        for extent in [Extent::Unknown, Extent::Bits(32 * words)] {
            let (finding, _) = run(&request, read_once(good(1), words), extent, 2);
            let last = &finding.results.last().unwrap().statistics[0];
            assert_eq!((finding.assessment.sequences, last.outcome), (tested, Outcome::NotRun));
            assert!(last.note.as_ref().unwrap().ends_with(&format!("the input has {}", 32 * words)));
        }
    }
}
