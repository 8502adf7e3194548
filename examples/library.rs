//! Generators in Rust, tested through the library: a closure, and a `rand_core` generator.
//!
//! Run it with `cargo run --release --example library`.

use rand_pcg::Pcg32;
use rngcrush::batteries::{Crush, Size, describe};
use rngcrush::sources::adapters::rand_core::SeedableRng;
use rngcrush::{Campaign, Error, Plan, Subject, Summary, View, report};

/// Tests both generators on the default seeds.
pub fn summary() -> Result<Summary, Error> {
    let closure = Subject::from_fn("lcg69069", 32, |seed| {
        let mut state = seed as u32;
        move || {
            state = state.wrapping_mul(69069).wrapping_add(1);
            state.into()
        }
    })?;
    let from_rand = Subject::from_rng("rand_pcg::Pcg32", 32, Pcg32::seed_from_u64)?;

    // Birthday spacings and matrix rank. Leave out `only` and the views for the whole battery in every view.
    let battery = Crush::new(Size::Small).only(&[1, 8])?;
    let campaign = Campaign { views: vec![View::Lsb], ..Campaign::default() };
    let plan = Plan::new(battery.into(), vec![closure, from_rand], campaign)?;
    Ok(Summary::new(&plan.run(&|_| ())?))
}

fn main() -> Result<(), Error> {
    print!("{}", report::text::summary(&summary()?, &describe));
    Ok(())
}
