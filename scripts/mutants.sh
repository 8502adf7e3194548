#!/bin/sh
# Plants one fault at a time with cargo-mutants, and lists those that no test notices.
#
#     scripts/mutants.sh PART [FLAG...]     such as: scripts/mutants.sh laws --shard 0/10
#
# It edits the checkout in place, to keep one build, so leave the files alone meanwhile. It needs cargo-nextest.
set -euf
cd "$(dirname "$0")/.."

part=${1:-}
# Each mutant costs a build, so only the tests that bear on it are built, and optimised only where they are slow.
targets=--lib filter='all()' level=0
case $part in
verdicts) crate=report files='verdict.rs retest.rs pool.rs summary.rs' ;;
store) crate=store files='*.rs' ;;
input) crate=sources files='file/**/*.rs amount.rs bytes.rs numbers.rs' targets=--test=sources level=1 ;;
laws) crate=math files='laws/*.rs p_value.rs' targets='--lib --test=laws' filter='binary(laws) | test(/^(laws|p_value)::/)' ;;
kernels) crate=math files='gf2/rank.rs bits/count.rs bits/longest_run.rs' filter='test(/^(gf2::rank|bits::tests)::/)' level=1 ;;
*)
    echo "usage: scripts/mutants.sh verdicts|store|input|laws|kernels [FLAG...]" >&2
    exit 2
    ;;
esac
shift
export CARGO_PROFILE_MUTANTS_OPT_LEVEL=$level
# The tests of input write thousands of files.
[ -d /dev/shm ] && export TMPDIR=/dev/shm

for file in $files; do
    set -- "$@" --file "crates/$crate/src/$file"
done
for target in $targets; do
    set -- "$@" --cargo-arg="$target"
done
exec cargo mutants --in-place --no-shuffle --package "rngcrush-$crate" "$@" -- --filterset "$filter"
