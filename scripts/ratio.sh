#!/bin/sh
# Prints, for each test of a battery, how many times faster it is here than in TestU01. See --help.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
[ -n "${TESTU01_SRC:-}" ] || "$root/scripts/vendor-testu01.sh" >&2
(cd "$root" && cargo build --quiet --release -p rngcrush-ratio)
exec "${CARGO_TARGET_DIR:-$root/target}/release/rngcrush-ratio" "$@"
