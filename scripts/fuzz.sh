#!/bin/sh
# Fuzzes the parsers with cargo-fuzz: scripts/fuzz.sh [SECONDS [TARGET...]]
# It stops at a panic, an overflow, an input that takes ten seconds, or 1 GiB of memory, and leaves that input in
# fuzz/artifacts/. The parsers are safe Rust, so no sanitizer is used, and a stable toolchain serves.
set -eu
cd "$(dirname "$0")/.."

seconds=${1:-600}
[ $# -gt 1 ] && shift || set -- input logs records
# Every input goes through a file.
[ -d /dev/shm ] && export TMPDIR=/dev/shm
# cargo-fuzz's own flags replace those of .cargo/config.toml.
export RUSTFLAGS="--cfg disable_dispatch_sse4_2 ${RUSTFLAGS:-}"
# The versions that the product is built with.
[ -f fuzz/Cargo.lock ] || cp Cargo.lock fuzz/

for target; do
    mkdir -p "fuzz/corpus/$target"
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" "fuzz/corpus/$target" "crates/fuzzing/samples/$target" -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 -max_len=4096 -entropic_scale_per_exec_time=1 \
        -dict=fuzz/words.dict -print_final_stats=1
done
