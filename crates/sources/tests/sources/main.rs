//! Sources against plain models of what they should give.

mod borderline;
mod forms;
mod generators;
mod helpers;
mod inputs;
mod long_lines;
mod options;
mod raw;
mod refusals;
mod tables;
mod wide;
