//! The real binary, as users run it.

mod bit_string;
mod calibrate;
mod campaign;
mod emit;
mod harness;
mod hunt;
mod input;
mod install;
mod limits;
mod logs;
mod nist;
mod own_generators;
mod paranoid;
mod practrand;
mod refusals;
mod report;
mod settle;
mod speed;
mod survival;
