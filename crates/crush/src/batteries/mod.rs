//! The batteries, as tables. The parameters are L'Ecuyer and Simard's (TestU01 1.2.3, `bbattery`).

mod big_crush;
mod crush;
mod small_crush;

pub use big_crush::BIG_CRUSH;
pub use crush::CRUSH;
pub use small_crush::SMALL_CRUSH;
