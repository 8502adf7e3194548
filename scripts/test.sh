#!/bin/sh
# Runs every test. Those against real TestU01 need its source: without it they are skipped, which in CI is a failure.
set -eu
cd "$(dirname "$0")/.."

skipped=
if [ -z "${TESTU01_SRC:-}" ] && ! scripts/vendor-testu01.sh; then
    if [ -n "${CI:-}" ]; then
        echo "test.sh: TestU01 could not be had, and CI may not skip the comparisons with it" >&2
        exit 1
    fi
    skipped=yes
fi

# The kernels are too slow to test unoptimised, and this build is the one that users run.
cargo test --release --workspace --locked "$@"

if [ -n "$skipped" ]; then
    cat >&2 <<'NOTICE'

************************************************************************
SKIPPED: every comparison with real TestU01, and --engine testu01.
Run scripts/vendor-testu01.sh TARBALL, or set TESTU01_SRC, to have them.
************************************************************************
NOTICE
fi
