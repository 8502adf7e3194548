#!/bin/sh
# Prints the tables of docs/timings.md: every command, through every kind of source. It takes about two minutes.
set -eu
cd "$(dirname "$0")/.."
exec cargo bench --quiet --bench corners
