#!/bin/sh
# Runs small jobs under valgrind, through the plug-in path, the C shim and our unsafe code: scripts/memcheck.sh [BINARY]
# It first plants faults in a plug-in, and fails unless they are found.
set -eu
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || cargo build --release --locked
binary=${1:-target/release/rngcrush}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    cat "$work"/logs/* "$work/output" >&2
    echo "memcheck.sh: $1" >&2
    exit 1
}

# A worker's stderr and exit status go to its parent, so each process gets a log. Valgrind hides AVX-512 from them.
trace() {
    rm -rf "$work/logs" && mkdir "$work/logs"
    status=0
    valgrind --trace-children=yes --trace-children-skip='*/sh,*/cat' --error-markers=FAULT --log-file="$work/logs/%p" \
        "$binary" "$@" --threads 2 --fresh --results "$work/results" >"$work/output" 2>&1 || status=$?
}

# clean PROCESS ARGUMENT...: the job passes, a process whose command has the word PROCESS is traced, and none has a fault.
clean() {
    process=$1 && shift
    trace "$@"
    [ $status -eq 0 ] || fail "exit status $status from: $*"
    grep -q "Command: .* $process" "$work"/logs/* || fail "no $process was traced in: $*"
    ! grep -q FAULT "$work"/logs/* || fail "a fault in: $*"
    echo "clean: $*"
}

plugin() {
    sed "$1" examples/plugin.c | cc -O1 -shared -fPIC -I include -I examples -x c - -o "$work/plugin.so"
}

# planted WHAT EDIT: the example plug-in, edited by sed, makes an invalid write.
planted() {
    plugin "$2"
    trace check health --plugin "$work/plugin.so" --seed 1
    grep -h -A1 'Invalid write' "$work"/logs/* | grep -q rngcrush_fill || fail "missed a write past $1"
    echo "caught: a write past $1"
}

planted "the plug-in's own state" 's/malloc(sizeof \*g)/malloc(sizeof *g - 1)/'
planted "our buffer" 's/i < count/i <= count/'

plugin ''
clean plugin-worker check health --plugin "$work/plugin.so" --seed 1 --interleave 2
clean testu01-worker rabbit pcg32 --seed 1 --length 2^15 --engine testu01 --tests MultinomialBitsOver,LinearComp,Fourier3
# Pipes and polling; carry-less products.
"$binary" emit aesctr --bytes 16KiB >"$work/words"
clean rabbit rabbit --cmd "cat $work/words" --length 2^17
# Unchecked loads, and stores past the cache.
clean smallcrush smallcrush aesctr --seed 1 --view lsb --tests 1,6
