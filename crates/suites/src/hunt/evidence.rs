//! Bounds on p-values, and the allowances that keep them valid when there are many.

use std::sync::LazyLock;

/// A bound on a p-value, and what lies behind it.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// A good source gives ln t or less with chance at most t. It may be positive.
    pub ln_p: f64,
    /// The bits, and what they did.
    pub finding: String,
}

impl Evidence {
    /// The same, as the most extreme of `tries`.
    pub fn out_of(self, tries: usize) -> Self {
        Self { ln_p: self.ln_p + (tries as f64).ln(), ..self }
    }

    /// The first of the strongest, with no allowance for the choice.
    pub fn strongest(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().min_by(|a, b| a.ln_p.total_cmp(&b.ln_p))
    }
}

/// The logarithm of the allowance for a look after `length` units, among `octaves` doublings.
///
/// A length of b significant bits is one of 2^(b − 2) in its doubling, and these share 1 / (b (b + 1)) of that
/// doubling's budget. So the reciprocals of all the allowances sum to at most 1, and a power of two pays least.
pub fn ln_look_allowance(length: u64, octaves: u32) -> f64 {
    let bits = (length >> length.trailing_zeros()).ilog2() + 1;
    (f64::from(octaves * bits * (bits + 1)) * f64::from(bits.saturating_sub(2)).exp2()).ln()
}

/// The ratios of true to nominal rate that [`Events::ln_p`] tries, with their logarithms.
static RATIOS: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    let near = (1..=18).map(|step| 0.5f64.powi(step)).flat_map(|change| [1.0 - change, 1.0 + change]);
    let far = [1e-30, 1.0 / 16.0, 0.25, 2.0, 3.0, 5.0, 16.0, 256.0, 65536.0, 1e9];
    near.chain(far).map(|ratio| (ratio, ratio.ln())).collect()
});

/// A count of events, each of whose chances was fixed by what came before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Events {
    pub count: u64,
    /// The chances sum to at least this.
    pub least: f64,
    /// And to at most this.
    pub most: f64,
}

impl Events {
    /// For each ratio r, r^count exp((1 − r) × the sum of the chances) is a supermartingale that starts at 1.
    pub fn ln_p(self) -> f64 {
        let ln_gain = |&(ratio, ln_ratio): &(f64, f64)| {
            self.count as f64 * ln_ratio + (1.0 - ratio) * if ratio < 1.0 { self.least } else { self.most }
        };
        (RATIOS.len() as f64).ln() - RATIOS.iter().map(ln_gain).fold(f64::MIN, f64::max)
    }

    /// No ratio gains more than this, which is cheap enough to sift many counts by.
    pub fn ceiling(self) -> f64 {
        let nearest = (self.count as f64).clamp(self.least, self.most);
        (self.count as f64 - nearest).powi(2) / nearest.max(f64::MIN_POSITIVE)
    }
}
