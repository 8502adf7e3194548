//! Our verdict on each row: its worst sequence, its proportion and its uniformity.
//!
//! The standard's p-values are discrete and only roughly uniform, so enough sequences of perfect data break its rules.
//! Here a row that looks wrong is compared, by Fisher's exact test, with the same row for a cipher's output. That needs
//! no law at all, and so holds at every length, count and choice of parameters.

use std::collections::BTreeSet;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use rngcrush_core::{FAIL_BELOW, Outcome, PValue, ReadError, SUSPECT_BELOW, Source, Statistic, Stream, Tails};
use rngcrush_math::laws::more_hits_than;

use super::plan::{Plan, Scope};
use super::sequences::Cutter;
use super::tally::Tally;
use super::value::{larger, times};
use super::{Histogram, Test};

/// A comparison that is inconclusive but below this is made again, with more of the cipher.
const PROMISING: f64 = 0.05;

#[derive(Clone, Copy)]
enum Aspect {
    Proportion,
    Uniformity,
}

/// A statistic that the comparison with the cipher has yet to settle.
struct Doubt {
    test: Test,
    row: usize,
    place: usize,
    aspect: Aspect,
    nominal: PValue,
}

/// Each row's statistics. Outside the range of its law a row is "not applicable", unless the bound or the comparison,
/// which do not use that law, prove it a failure.
pub(super) fn judge(plan: &Plan, tallies: &[Tally], threads: usize) -> Result<Vec<Vec<Statistic>>, ReadError> {
    let (mut rows, mut doubts) = (Vec::new(), Vec::new());
    let labels = plan.headings.iter().flat_map(|heading| &heading.labels);
    for (row, ((heading, label), tally)) in plan.rows().zip(labels).zip(tallies).enumerate() {
        let name = |aspect: &str| if heading.labels.len() > 1 { format!("{label} {aspect}") } else { aspect.into() };
        let mut statistics = vec![worst(name("worst sequence"), tally, &heading.scope)];
        let doubtful = if heading.scope == Scope::Judged { SUSPECT_BELOW } else { FAIL_BELOW };
        for (aspect, statistic) in across_sequences(tally, name) {
            if let Some(nominal) = statistic.tail().filter(|tail| tail.value() < doubtful) {
                doubts.push(Doubt { test: heading.test, row, place: statistics.len(), aspect, nominal });
            }
            statistics.push(statistic);
        }
        rows.push(statistics);
    }
    compare_with_cipher(plan, tallies, doubts, &mut rows, threads)?;
    for (heading, statistics) in plan.rows().zip(&mut rows) {
        if let Scope::Shown(reason) = &heading.scope {
            let shown = Statistic { p_corrected: None, ..statistics[0].clone() }.unjudged(reason);
            statistics.retain(|statistic| statistic.outcome == Outcome::Fail);
            statistics.extend(statistics.is_empty().then_some(shown));
        }
    }
    Ok(rows)
}

/// Its value is the sequence's number, and its corrected p-value allows for how many there are.
fn worst(name: String, tally: &Tally, scope: &Scope) -> Statistic {
    let Some((sequence, value)) = tally.worst() else {
        return Statistic::not_applicable(name, scope.reason().unwrap_or(super::walks::TOO_FEW_CYCLES));
    };
    let statistic = Statistic::new(name, sequence as f64, value.p, Tails::Low);
    corrected(statistic, value.least_of(tally.deciding.sequences()))
}

fn corrected(statistic: Statistic, p: PValue) -> Statistic {
    let differs = statistic.p != Some(p);
    statistic.corrected(differs.then_some(p))
}

/// Proportion and uniformity by their nominal laws.
fn across_sequences(tally: &Tally, name: impl Fn(&str) -> String) -> Vec<(Aspect, Statistic)> {
    let Tally { reported, deciding, .. } = tally;
    let proportion = (reported.sequences() > 1).then(|| {
        let statistic = Statistic::new(name("proportion"), reported.passed() as f64, reported.proportion(), Tails::Low);
        (Aspect::Proportion, corrected(statistic, deciding.proportion()))
    });
    let uniformity = reported.uniformity().zip(deciding.uniformity()).map(|((statistic, p), (_, deciding))| {
        (Aspect::Uniformity, corrected(Statistic::new(name("uniformity"), statistic, p, Tails::Low), deciding))
    });
    proportion.into_iter().chain(uniformity).collect()
}

fn compare_with_cipher(
    plan: &Plan,
    tallies: &[Tally],
    mut doubts: Vec<Doubt>,
    rows: &mut [Vec<Statistic>],
    threads: usize,
) -> Result<(), ReadError> {
    let sequences = tallies.iter().map(|tally| tally.deciding.sequences()).max().unwrap_or(0);
    // A few sequences can stand out only against many, which are cheap when they are short.
    let affordable = |bits: u64, most: u64| (bits / plan.length as u64).min(most);
    let many = affordable(1 << 28, 4096);
    // Each look's number of sequences, and the nominal p-value that is worth it.
    let looks = [
        (sequences.max(affordable(1 << 25, 64)), SUSPECT_BELOW),
        ((4 * sequences).max(many), SUSPECT_BELOW),
        ((16 * sequences).max(many), FAIL_BELOW),
    ];
    let (mut stream, mut ignore) = (Stream::new(Box::new(Cipher::new(tallies)), threads), |_: &[u32]| ());
    let mut cutter = Cutter::new(&mut stream, &mut ignore);
    let (mut controls, mut done) = (vec![Histogram::default(); tallies.len()], 0);
    for (size, worthwhile) in looks {
        doubts.retain(|doubt| doubt.nominal.value() < worthwhile);
        let tests: BTreeSet<_> = doubts.iter().map(|doubt| doubt.test).collect();
        if tests.is_empty() {
            break;
        }
        cutter.test((plan, &tests), size - std::mem::replace(&mut done, size), &mut |(values, _)| {
            let pairs = controls.iter_mut().zip(values).filter_map(|(control, value)| Some((control, value?)));
            pairs.for_each(|(control, value)| control.add(value.deciding().value()));
            Ok::<_, ReadError>(())
        })?;
        doubts.retain(|doubt| {
            let (p, note) = doubt.aspect.compare(&tallies[doubt.row].deciding, &controls[doubt.row]);
            let p = larger(times(p, looks.len() as f64), doubt.nominal);
            let statistic = &mut rows[doubt.row][doubt.place];
            *statistic = Statistic { note: Some(note), ..corrected(statistic.clone(), p) };
            (FAIL_BELOW..PROMISING).contains(&p.value())
        });
        let fails = |statistics: &Vec<Statistic>| statistics.iter().any(|statistic| statistic.outcome == Outcome::Fail);
        let failed: BTreeSet<_> =
            plan.rows().zip(&*rows).filter(|(_, row)| fails(row)).map(|(of, _)| of.test).collect();
        doubts.retain(|doubt| !failed.contains(&doubt.test));
    }
    Ok(())
}

impl Aspect {
    /// A bound on the chance that a good source differs so much from the cipher, and the difference in words.
    fn compare(self, ours: &Histogram, cipher: &Histogram) -> (PValue, String) {
        let (size, cipher_size) = (ours.sequences(), cipher.sequences());
        let (hits, cipher_hits, choices, place) = match self {
            Self::Proportion => (ours.low, cipher.low, 1.0, "below 0.01".into()),
            Self::Uniformity => {
                // The set of bins that is most overfull, out of the 1022 that there are.
                let mut bins: Vec<_> = (0..10).collect();
                let share = |&bin: &usize| ours.bins[bin] as f64 / (ours.bins[bin] + cipher.bins[bin]).max(1) as f64;
                bins.sort_by(|a, b| share(b).total_cmp(&share(a)));
                let hits = |row: &Histogram, count: usize| bins[..count].iter().map(|&bin| row.bins[bin]).sum();
                let p =
                    |&count: &usize| more_hits_than((hits(ours, count), size), (hits(cipher, count), cipher_size)).ln();
                let count = (1..10).min_by(|a, b| p(a).total_cmp(&p(b))).expect("there are bins");
                (hits(ours, count), hits(cipher, count), 1022.0, format!("in {count} of the ten bins"))
            }
        };
        let note =
            format!("{hits} of {size} p-values are {place}, against {cipher_hits} of {cipher_size} from a cipher");
        (times(more_hits_than((hits, size), (cipher_hits, cipher_size)), choices), note)
    }
}

/// ChaCha8, keyed by the tallies: the same input meets the same control, and no control is met by every input.
struct Cipher(ChaCha8Rng);

impl Cipher {
    fn new(tallies: &[Tally]) -> Self {
        let counts =
            tallies.iter().flat_map(|tally| tally.deciding.bins.into_iter().chain(tally.worst().map(|(i, _)| i)));
        Self(ChaCha8Rng::seed_from_u64(counts.fold(0, |hash, count| (hash ^ count).wrapping_mul(0x100_0000_01B3))))
    }
}

impl Source for Cipher {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        self.0.fill_bytes(bytemuck::cast_slice_mut(words));
        Ok(words.len())
    }
}
