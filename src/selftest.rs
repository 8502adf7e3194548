//! Shows in seconds that this build computes the right things on this machine, at the SIMD level in force.
//!
//! ```
//! for check in rngcrush::selftest::run()? {
//!     assert!(check.holds, "{}: {}", check.what, check.detail);
//! }
//! # Ok::<(), rngcrush::Error>(())
//! ```

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rngcrush_generators::answers::{self, Answers};
use rngcrush_report::text::counted;
use rngcrush_store::Contents;
use rngcrush_suites::reference;
use serde::Serialize;

use crate::batteries::{BitBattery, BitString, Crush, Hunt, Nist, Paranoid, Size};
use crate::{Battery, Campaign, Error, Plan, Standing, Subject, Summary, View};

/// The seed of every stream here. In testingRNG's published logs it is called 12345678.
pub const SEED: u64 = 2358150214141777;

/// SmallCrush of xoroshiro128plus from [`SEED`] in view `lsb-bitrev`, by Debian's libtestu01 1.2.3: each statistic's
/// test, p-value and first word.
pub const SMALL_CRUSH: [(&str, f64, u64); 15] = [
    ("1", 0.112144, 0),
    ("2", 0.577851, 10000000),
    ("3", 0.333327, 20000000),
    ("4", 0.365426, 71099149),
    ("5", 0.894405, 96699149),
    ("6", 0.198186, 121382133),
    ("6", 0.629243, 121382133),
    ("7", 0.408900, 133382133),
    ("8", 0.017957, 184582133),
    ("9", 0.520807, 191782133),
    ("10", 0.135066, 221782133),
    ("10", 0.391675, 221782133),
    ("10", 0.573389, 221782133),
    ("10", 0.677009, 221782133),
    ("10", 0.804695, 221782133),
];

/// A cipher, which must pass every battery.
const GOOD: &str = "chacha8";

/// One check, and how it came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Checked {
    /// What was checked.
    pub what: String,
    /// Where the expected answer comes from.
    pub against: String,
    /// Whether it came out as expected.
    pub holds: bool,
    /// How much was compared, or what was wrong.
    pub detail: String,
}

/// Why a check does not hold.
type Fault = Box<dyn std::error::Error>;

/// Runs every check. They write no files, and give the same result every time. The error is for a machine with too
/// little memory to run them, which says nothing about the build.
pub fn run() -> Result<Vec<Checked>, Error> {
    known_flaws().into_iter().try_for_each(|(battery, _, view, _)| plan(battery, GOOD, view).map(drop))?;
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    answers::all().into_iter().for_each(|answers| by_source.entry(answers.source).or_default().push(answers));
    let outputs = |(source, answers): (&str, Vec<Answers>)| {
        check("generators' outputs", source, || {
            answers.iter().try_for_each(Answers::check)?;
            Ok(counted(answers.len(), "generator"))
        })
    };
    let mut checks: Vec<_> = by_source.into_iter().map(outputs).collect();
    checks.extend([
        check("generators' blocks", "their single steps", || Ok(counted(answers::check_blocks()?, "generator"))),
        check("smallcrush's p-values", "TestU01 1.2.3", small_crush),
        check("nist's p-values", "NIST's sts 2.1.2", || Ok(counted(reference::nist()?, "p-value"))),
        check("paranoid's p-values", "Google's paranoid_crypto", || Ok(counted(reference::paranoid()?, "p-value"))),
    ]);
    for (battery, bad, view, flaw) in known_flaws() {
        let name = battery.suite().name();
        checks.push(check(&format!("{name} passes {GOOD}"), "a cipher", || verdict(&battery, GOOD, view, false)));
        checks.push(check(&format!("{name} fails {bad}"), flaw, || verdict(&battery, bad, view, true)));
    }
    Ok(checks)
}

fn check(what: &str, against: &str, run: impl FnOnce() -> Result<String, Fault>) -> Checked {
    let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("it panicked".into()));
    let holds = outcome.is_ok();
    Checked {
        what: what.into(),
        against: against.into(),
        holds,
        detail: outcome.unwrap_or_else(|fault| fault.to_string()),
    }
}

/// Each battery at a small size, a generator that it must fail, in which view, and why.
fn known_flaws() -> [(Battery, &'static str, View, &'static str); 7] {
    let valid = "the options are in range";
    let linear_complexity = Crush::new(Size::Big).only(&[80]).expect(valid);
    let hunt = Hunt::default().with_max_bytes(16 << 20).expect(valid);
    [
        (Crush::new(Size::Small).into(), "xorshift32", View::Full, "32 bits of linear state"),
        (linear_complexity.into(), "xoroshiro128plus", View::LsbBitrev, "a linear lowest bit"),
        (BitString::new(BitBattery::Rabbit).into(), "xorshift32", View::Full, "32 bits of linear state"),
        (BitString::new(BitBattery::Alphabit).into(), "nist-xor", View::Full, "a shift register of two taps"),
        (Nist::default().into(), "nist-xor", View::Full, "a shift register of two taps"),
        (Paranoid::from(crate::check::Check::UNIT_TEST).into(), "java", View::Full, "a congruence modulo 2^48"),
        (hunt.into(), "xoroshiro128plus", View::Full, "a linear lowest bit"),
    ]
}

fn plan(battery: Battery, generator: &str, view: View) -> Result<Plan, Error> {
    let campaign = Campaign { views: vec![view], seeds: vec![SEED], ..Campaign::default() };
    Plan::new(battery, vec![Subject::generator(generator)?], campaign)
}

/// One job, which must come to its end.
fn job(battery: Battery, generator: &str, view: View) -> Result<Contents, Fault> {
    let contents = plan(battery, generator, view)?.run(&|_| ())?;
    contents.records[0].shortfall().map_or(Ok(contents), |shortfall| Err(shortfall.into()))
}

fn small_crush() -> Result<String, Fault> {
    let contents = job(Crush::new(Size::Small).into(), "xoroshiro128plus", View::LsbBitrev)?;
    let mut statistics = contents.records[0].statistics();
    for (test, expected, first_word) in SMALL_CRUSH {
        let (result, statistic) = statistics.next().ok_or("statistics are missing")?;
        let p = statistic.p.ok_or_else(|| format!("test {test} gives no p-value"))?.value();
        if result.first_word != first_word {
            return Err(format!("test {test} begins at word {}, not {first_word}", result.first_word).into());
        }
        if (p - expected).abs() >= 1e-4 {
            return Err(format!("test {test} gives p = {p:.6}, not {expected}").into());
        }
    }
    Ok(counted(SMALL_CRUSH.len(), "p-value"))
}

fn verdict(battery: &Battery, generator: &str, view: View, must_fail: bool) -> Result<String, Fault> {
    let contents = job(battery.clone(), generator, view)?;
    let (summary, record) = (Summary::new(&contents), &contents.records[0]);
    let (standing, failing) = (summary.sources[0].standing(), record.count(crate::Outcome::Fail));
    if standing != if must_fail { Standing::Fail } else { Standing::Pass } {
        return Err(format!("the verdict is: {standing}").into());
    }
    Ok(format!("{failing} of {} statistics fail", record.statistics().count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_verdict_or_a_panic_does_not_hold() {
        let rank = Crush::new(Size::Small).only(&[8]).unwrap().into();
        let holds = |generator, must_fail| check("", "", || verdict(&rank, generator, View::Full, must_fail)).holds;
        assert_eq!([holds(GOOD, false), holds("xorshift32", true)], [true; 2]);
        assert_eq!([holds(GOOD, true), holds("xorshift32", false)], [false; 2]);
        assert!(!check("", "", || panic!("planted")).holds);
    }
}
