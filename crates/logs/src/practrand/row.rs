//! One row of a checkpoint: a statistic and PractRand's word for it.

use rngcrush_core::{Outcome, PValue, Statistic, Tails};
use rngcrush_report::OVERALL;

use crate::probability;

/// PractRand's words, worst first, and what we make of each. For a suspect one, the chance that a good source's
/// checkpoint has any row as bad.
const EVALUATIONS: [(&str, Outcome, Option<f64>); 8] = [
    ("FAIL", Outcome::Fail, None),
    ("VERY SUSPICIOUS", Outcome::Suspect, Some(1e-6)),
    ("very suspicious", Outcome::Suspect, Some(1e-4)),
    ("suspicious", Outcome::Suspect, Some(1e-3)),
    ("mildly suspicious", Outcome::Pass, None),
    ("unusual", Outcome::Pass, None),
    ("normalish", Outcome::Pass, None),
    ("normal", Outcome::Pass, None),
];

#[derive(Clone, Debug)]
pub(super) struct Row {
    name: String,
    raw: Option<f64>,
    p: Option<PValue>,
    /// Its place in [`EVALUATIONS`].
    pub rank: usize,
}

impl Row {
    /// Reads a single-spaced line. Only the name and the word are needed, so every table format serves.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim_end_matches(['!', ' ']);
        let matches =
            EVALUATIONS.iter().enumerate().filter_map(|(rank, (word, ..))| Some((line.strip_suffix(word)?, rank)));
        let (rest, rank) = matches.min_by_key(|(rest, _)| rest.len())?;
        let name_end = ["R=", "R>", "R<", " "].iter().filter_map(|end| rest.find(end)).min()?;
        let (name, columns) = rest.split_at(name_end);
        let (raw, p) = columns.split_once(['p', '"']).unwrap_or((columns, ""));
        let raw =
            raw.trim().strip_prefix("R=").and_then(|raw| raw.trim().parse().ok()).filter(|raw: &f64| raw.is_finite());
        let p = p.split_once('=').and_then(|(_, p)| probability(p.split_whitespace().next()?));
        (name != "metatest").then(|| Self { name: name.into(), raw, p, rank })
    }

    /// The test that it belongs to: `BRank` of `[Low1/64]BRank(12):256(2)`.
    pub fn test(&self) -> &str {
        let unfolded = self.name.rsplit(']').next().unwrap_or_default();
        unfolded.split(|c: char| !c.is_ascii_alphanumeric()).find(|part| !part.is_empty()).unwrap_or(&self.name)
    }

    /// Judged by the word alone: 0.96 prints some failures with p = 1, and no threshold on p gives its verdicts.
    pub fn statistic(&self, length: &str) -> Statistic {
        let (word, outcome, chance) = EVALUATIONS[self.rank];
        Statistic {
            name: self.name.clone(),
            value: self.raw,
            p: self.p,
            p_corrected: chance.map(PValue::new),
            tails: Tails::Both,
            outcome,
            note: Some(format!("{}: {word} at {length}", self.name)),
            counts: Vec::new(),
        }
    }

    pub fn failed(&self) -> bool {
        EVALUATIONS[self.rank].1 == Outcome::Fail
    }
}

/// What a failure of one of PractRand's tests says about a generator; empty for a test that is not known here.
pub fn meaning(test: &str) -> &'static str {
    match test {
        OVERALL => "any of its tests; the seeds differ in which",
        "BCFN" => "the weights of distant blocks depend on each other",
        "BDayS2" => "values lie on a lattice",
        "BRank" => "bits obey a linear recurrence",
        "DC6" | "DC7" => "the weights of neighbouring words depend on each other",
        "FPF" => "some short bit patterns come too often",
        "Gap" => "values recur at the wrong distances",
        "mod3n" => "sums of bytes modulo 3 follow a pattern, as in add-and-rotate designs",
        "TMFn" => "outputs a power of two apart are related, as in a congruential generator",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::single_spaced;

    /// The spellings are those of RNG_test 0.93 and 0.96.
    #[test]
    fn every_spelling_is_read() {
        for (line, expected) in [
            ("DC6-9x1Bytes-1   R= +14.6  p =  1.3e-7   very suspicious  ", "DC6 Some(14.6) 1.3e-7 suspect"),
            ("BRank(12):score:256(10) R= +5222  p~=  1    FAIL !!!!!!!!  ", "BRank Some(5222.0) 1 fail"),
            ("[Low1/64]FPF-14+6/16:all R=-153.5  p =1-1.7e-114   FAIL !!!!!", "FPF Some(-153.5) 1 - 1.7e-114 fail"),
            ("Gap-16:B  R>+99999  p = 0   FAIL", "Gap None 0 fail"),
            ("[Low4/16]mod3n(0):(0,9-0)  R=  +9.1  p =  2.0e-5   mildly suspicious", "mod3n Some(9.1) 2.0e-5 pass"),
            (
                "[Low1/8][Low1/8]BCFN(2+0,13-9,T)R=+426119 p~=  1e-1073  VERY SUSPICIOUS",
                "BCFN Some(426119.0) 1e-1073 suspect",
            ),
            ("FPF/16:all  R=  +3.4  p~= 0.2   normalish", "FPF Some(3.4) 0.2000 pass"),
            ("BCFN(2+0):!  R=  +1.0    \"fail\"   FAIL !", "BCFN Some(1.0) - fail"),
            ("Gap-16:A  R=  -0.4  p = 0.600  W= 1.2 S=0  normal", "Gap Some(-0.4) 0.6000 pass"),
        ] {
            let row = Row::parse(&single_spaced(line)).unwrap();
            let Statistic { value, p, outcome, .. } = row.statistic("1 KiB");
            let p = p.map_or("-".into(), |p| p.to_string());
            assert_eq!(format!("{} {value:?} {p} {outcome}", row.test()), expected);
        }
        for line in ["Test Name Raw Processed Evaluation", "metatest score: 5.0, evaluated as: suspicious", "FAIL"] {
            assert!(Row::parse(line).is_none(), "{line}");
        }
    }
}
