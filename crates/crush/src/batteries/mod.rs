//! The batteries, as tables. The parameters are L'Ecuyer and Simard's (TestU01 1.2.3, `bbattery`).

mod alphabit;
mod big_crush;
mod bit_string;
mod crush;
mod rabbit;
mod small_crush;

pub use big_crush::BIG_CRUSH;
pub use bit_string::{BitBattery, BitTest};
pub use crush::CRUSH;
pub use small_crush::SMALL_CRUSH;
