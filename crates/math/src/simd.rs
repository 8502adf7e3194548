//! The SIMD level that every kernel runs at: the machine's best, unless `RNGCRUSH_SIMD` names another.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

pub use fearless_simd::{self, Level, Simd};

/// The environment variable that forces a level.
pub const VARIABLE: &str = "RNGCRUSH_SIMD";

static LEVELS: LazyLock<Vec<(&str, Level)>> = LazyLock::new(|| {
    #[allow(unused_mut, reason = "only x86 has more levels")]
    let mut levels = vec![("baseline", Level::baseline())];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
        levels.extend(best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
    }
    levels
});

static CHOSEN: LazyLock<AtomicUsize> =
    LazyLock::new(|| AtomicUsize::new(requested().unwrap_or_else(|message| panic!("{message}"))));

fn requested() -> Result<usize, String> {
    let Some(wanted) = std::env::var_os(VARIABLE) else {
        return Ok(LEVELS.len() - 1);
    };
    LEVELS.iter().position(|(name, _)| wanted.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = LEVELS.iter().map(|(name, _)| *name).collect();
        format!("{VARIABLE} is {wanted:?}, but this machine has only {}", names.join(", "))
    })
}

/// Checks [`VARIABLE`], so that a program can report a bad value before a kernel panics on it.
pub fn check_environment() -> Result<(), String> {
    requested().map(drop)
}

/// The level in force.
pub fn level() -> Level {
    LEVELS[CHOSEN.load(Ordering::Relaxed)].1
}

/// The name of the level in force: `baseline`, `avx2` or `avx512`.
pub fn level_name() -> &'static str {
    LEVELS[CHOSEN.load(Ordering::Relaxed)].0
}

/// Calls `check` once at each level that this machine has, with the level's name.
///
/// The level holds for the whole process, so that worker threads follow it. Calls do not nest.
pub fn for_each_level(mut check: impl FnMut(&'static str)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let before = CHOSEN.load(Ordering::Relaxed);
    for (index, (name, _)) in LEVELS.iter().enumerate() {
        CHOSEN.store(index, Ordering::Relaxed);
        check(name);
    }
    CHOSEN.store(before, Ordering::Relaxed);
}

/// Compiles an expression once for each SIMD level, and runs the copy for the level in force.
///
/// What it calls must be `#[inline(always)]`, closures too, or it is compiled for the baseline only.
///
/// ```
/// let words = [1u32, 3, 7];
/// let ones = rngcrush_math::dispatch!(_ => {
///     let mut ones = 0;
///     for word in &words {
///         ones += word.count_ones();
///     }
///     ones
/// });
/// assert_eq!(ones, 6);
/// ```
#[macro_export]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        $crate::simd::fearless_simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}
