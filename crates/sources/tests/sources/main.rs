//! Sources against plain models of what they should give.

mod forms;
mod generators;
mod helpers;
mod long_lines;
mod raw;
mod refusals;
