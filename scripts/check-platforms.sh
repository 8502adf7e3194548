#!/usr/bin/env bash
# Type-checks the libraries and programs for other platforms. Nothing is linked or run.
#
#   scripts/check-platforms.sh [TARGET...]    macOS on Arm and Windows on x86-64 by default
#
# If the toolchain lacks a target, one that has them all comes from conda-forge, into target/.
set -euo pipefail
cd "$(dirname "$0")/.."

# conda-forge has this version for both default targets.
version=1.96.0
[ $# -gt 0 ] || set -- aarch64-apple-darwin x86_64-pc-windows-msvc
targets=("$@")

has_targets() {
    local target
    for target in "${targets[@]}"; do
        [ -d "$1/lib/rustlib/$target" ] || return 1
    done
}

if ! has_targets "$(rustc --print sysroot)"; then
    toolchain=$PWD/target/toolchain-$version
    if ! has_targets "$toolchain"; then
        if ! command -v micromamba >/dev/null; then
            echo "check-platforms: run 'rustup target add $*', or install micromamba" >&2
            exit 1
        fi
        packages=(rust "rust-std-$(rustc --print host-tuple)" "${targets[@]/#/rust-std-}")
        micromamba create -q -y --no-deps -p "$toolchain" -c conda-forge "${packages[@]/%/=$version}"
    fi
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$PWD/target/platforms
fi

# TestU01 would need a C compiler for each target.
TESTU01_SRC=none RUSTFLAGS='-D warnings' cargo check --locked --workspace "${targets[@]/#/--target=}"
