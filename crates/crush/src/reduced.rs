//! Scale models of the tests of Crush and BigCrush, small enough to be run thousands of times.

use crate::Family;
use crate::goodness::MIN_EXPECTED;

/// Beyond this divisor the laws of some models no longer hold.
pub const MOST_REDUCED: u64 = 1024;

/// Fewer samples would leave most classes of a chi-square test thin.
const LEAST_SAMPLES: f64 = 10_000.0;

impl dyn Family + '_ {
    /// A test of Crush or BigCrush with about 1/`divisor` of its work, for calibration. Unlike a
    /// `fraction`, it has the same statistics and replications, and its tables shrink with its
    /// samples, so that its laws still hold.
    ///
    /// # Panics
    /// Unless `divisor` is from 1 to [`MOST_REDUCED`].
    pub fn reduced(&self, divisor: u64) -> Box<dyn Family> {
        assert!((1..=MOST_REDUCED).contains(&divisor), "no model is {divisor} times smaller");
        let change = |test: &dyn Family, (name, value)| test.with(name, value).expect("the family has that parameter");
        let whole = change(self, ("reps", parameter(self, "reps")));
        let changes = if divisor == 1 { Vec::new() } else { changes(self, divisor as f64) };
        changes.into_iter().fold(whole, |test, next| change(&*test, next))
    }
}

fn parameter(test: &dyn Family, name: &str) -> f64 {
    test.parameters().iter().find(|(known, _)| *known == name).expect("the family has that parameter").1
}

fn changes(test: &dyn Family, divisor: f64) -> Vec<(&'static str, f64)> {
    let (old, halvings) = (|name| parameter(test, name), divisor.log2());
    let cut = |name, least: f64| (name, (old(name) / divisor).round().max(least.min(old(name))));
    let samples = || cut("n", LEAST_SAMPLES);
    let factorial = |t: f64| (1..=t as u32).map(f64::from).product::<f64>();
    let orders = || (2..=old("t") as u32).map(f64::from);
    match test.name() {
        "SerialOver" => smaller_grid(test, halvings, 1.0),
        "Collision" | "CollisionOver" | "BirthdaySpacings" => smaller_grid(test, halvings, 2.0),
        "Permutation" => {
            let is_filled = |t: &f64| factorial(*t) * MIN_EXPECTED <= samples().1;
            vec![samples(), ("t", orders().rfind(is_filled).unwrap_or(2.0))]
        }
        "CollisionPermut" => {
            let is_as_sparse = |t: &f64| samples().1 / factorial(*t) <= old("n") / factorial(old("t"));
            vec![samples(), ("t", orders().find(is_as_sparse).unwrap_or(old("t")))]
        }
        // These two drop more bits, so that ties matter as much as at full size.
        "ClosePairs" => vec![samples(), ("r", old("r") + (2.0 * (old("n") / samples().1).log2() / old("t")).round())],
        "Run" => vec![samples(), ("r", old("r") + (halvings / 2.0).round())],
        // It gives up at a gap as long as the number of gaps.
        "Gap" => vec![cut("n", LEAST_SAMPLES.max(50.0 / (old("beta") - old("alpha"))))],
        "MaxOft" => vec![cut("n", 1.0), cut("d", 2.0)],
        // Each draw fewer about doubles the samples outside the first class.
        "Savir2" => vec![samples(), ("t", old("t") - halvings.round())],
        "SampleMean" => vec![cut("reps", LEAST_SAMPLES)],
        // Coron and Naccache's variance needs these.
        "AppearanceSpacings" => vec![cut("q", 10.0 * old("l").exp2()), cut("k", 33.0 * old("l").exp2())],
        // The law of a square matrix's deficit hardly depends on its side.
        "MatrixRank" => {
            let side = (old("l") * (old("n") / samples().1 / divisor).sqrt()).round().max(old("l").min(30.0));
            vec![samples(), ("l", side), ("k", side)]
        }
        "LinearComp" => vec![cut("n", 120_000.0)],
        // Each k has its own constants, and below 18 they are too rough for ten replications.
        "LempelZiv" => vec![("k", (old("k") - halvings.round()).max(18.0))],
        "Fourier3" => {
            let halvings = (halvings / 2.0).round();
            vec![("reps", (old("reps") / halvings.exp2()).round()), ("k", old("k") - halvings)]
        }
        "LongestHeadRun" => vec![cut("l", LEAST_SAMPLES)],
        "HammingWeight2" => vec![cut("l", 1.0), ("n", cut("l", 1.0).1 * (old("n") / old("l")).floor())],
        _ => vec![samples()],
    }
}

/// Halves the points about so many times, and keeps n^`power` / cells as it is. Whole coordinates go first, since the
/// boxes along an axis decide how overlapping collisions clump.
fn smaller_grid(test: &dyn Family, halvings: f64, power: f64) -> Vec<(&'static str, f64)> {
    let [n, d, t] = ["n", "d", "t"].map(|name| parameter(test, name));
    let wanted_bits = t * d.log2() - power * halvings;
    let new_t = (wanted_bits / d.log2()).ceil().max(2.0);
    let new_d = (wanted_bits / new_t).round().exp2();
    vec![("n", (n * (new_d.powf(new_t) / d.powf(t)).powf(power.recip())).round()), ("d", new_d), ("t", new_t)]
}
