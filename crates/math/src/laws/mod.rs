//! Probability laws. Each gives P(X ≥ x) with both tails intact, unless it says otherwise.

mod anderson_darling;
pub mod bounds;
mod continuous;
mod discrete;
mod draws;
mod ones;
mod polya_aeppli;
mod weighted_chi_square;

pub use anderson_darling::anderson_darling;
pub use continuous::{chi_square, gamma, normal};
pub use discrete::{binomial_ln_mass, binomial_masses, discrete, poisson, poisson_at_least};
pub use draws::{binomial_at_least, more_hits_than};
pub use ones::ones_in_a_row_masses;
pub use polya_aeppli::polya_aeppli;
pub use statrs::function::gamma::ln_gamma;
pub use weighted_chi_square::weighted_chi_square;
