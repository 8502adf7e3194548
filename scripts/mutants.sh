#!/bin/sh
# Plants one fault at a time with cargo-mutants, and lists those that no test notices.
#
#     scripts/mutants.sh PART [FLAG...]     such as: scripts/mutants.sh laws --shard 0/10
#
# It edits the checkout in place, to keep one build, so leave the files alone meanwhile. It needs cargo-nextest.
set -euf
cd "$(dirname "$0")/.."

part=${1:-}
tests=--lib filter=
case $part in
verdicts) crate=report files='verdict.rs retest.rs pool.rs summary.rs' ;;
store) crate=store files='*.rs' ;;
input) crate=sources files='file/**/*.rs amount.rs bytes.rs numbers.rs' tests=--tests ;;
laws) crate=math files='laws/*.rs p_value.rs' tests=--tests filter='binary(laws) | test(/^(laws|p_value)::/)' ;;
kernels) crate=math files='gf2/rank.rs bits/count.rs bits/longest_run.rs' filter='test(/^(gf2|bits)::/)' ;;
*)
    echo "usage: scripts/mutants.sh verdicts|store|input|laws|kernels [FLAG...]" >&2
    exit 2
    ;;
esac
shift
# Unoptimised, the tests of these would take longer than the builds save.
case $crate in sources | math) export CARGO_PROFILE_MUTANTS_OPT_LEVEL=1 ;; esac

for file in $files; do
    set -- "$@" --file "crates/$crate/src/$file"
done
exec cargo mutants --in-place --shuffle --package "rngcrush-$crate" --cargo-arg="$tests" "$@" -- --filterset "${filter:-all()}"
