//! Sources against plain models of what they should give.

mod forms;
mod generators;
mod helpers;
mod raw;
mod refusals;
