//! The contenders' sources, for work on the engines: `cargo bench -p rngcrush-generators -- xoroshiro128plus`.

use criterion::{Criterion, Throughput};
use rngcrush_core::{BLOCK, PIECE, View};
use rngcrush_math::memory::Buffer;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut words = Buffer::zeroed(BLOCK);
    for entry in rngcrush_generators::contenders() {
        let open = |view| entry.open(1, view).expect("every contender has this view and seed");
        let mut group = criterion.benchmark_group(&entry.name);
        group.bench_function("skip", |bencher| {
            let mut source = open(View::Lsb);
            bencher.iter(|| source.skip(PIECE));
        });
        group.throughput(Throughput::Elements(BLOCK as u64));
        for view in [View::Full, View::LsbBitrev] {
            let mut source = open(view);
            group.bench_function(view.name(), |bencher| bencher.iter(|| source.fill(&mut words)));
        }
    }
    criterion.final_summary();
}
