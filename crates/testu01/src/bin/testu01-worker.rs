//! A worker and nothing else, for this crate's tests.

fn main() -> std::io::Result<()> {
    rngcrush_testu01::serve()
}
