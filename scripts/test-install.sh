#!/usr/bin/env bash
# Installs rngcrush from a path, from git and from the packaged crates, without TestU01 or libclang, and has each
# binary run a test of BigCrush once its source is gone.
#
#   scripts/test-install.sh [OPT_LEVEL]    0 by default, which compiles soonest; users get 3
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$PWD/target/test-install CARGO_PROFILE_RELEASE_OPT_LEVEL=${1:-0}
# Only --path would see .cargo/config.toml; without its flags, the three builds share their dependencies.
export RUSTFLAGS=
export CC=false LIBCLANG_PATH=$work/none
unset TESTU01_SRC

# What a clone would hold if the present changes were committed.
mkdir "$work/source" "$work/crates"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -xm -C "$work/source"
cd "$work/source"
git init -q
git add -A
git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm test

install() {
    echo "test-install: installing ($1)"
    cargo install --quiet --locked --root "$work/$1" "${@:2}"
}
install path --path .
install git --git "file://$work/source" rngcrush

# The unpacked crates stand in for a registry.
rm -rf "$CARGO_TARGET_DIR/package"
cargo package --quiet --locked --workspace --no-verify
version=$(cargo pkgid rngcrush | sed 's/.*[#@]//')
patches=()
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzmf "$crate" -C "$work/crates"
    name=$(basename "$crate" "-$version.crate")
    patches+=(--config "patch.crates-io.$name.path='$work/crates/$name-$version'")
done
cd "$work/crates/rngcrush-$version"
rm -rf "$work/source"
# This points the lock file at them, and keeps the other versions.
cargo fetch --quiet "${patches[@]}"
install packaged --path . "${patches[@]}"
cd "$work"
rm -rf crates

# expect STATUS TEXT COMMAND...
expect() {
    local status=0
    "${@:3}" >output 2>&1 || status=$?
    if [ "$status" != "$1" ] || ! grep -q "$2" output; then
        cat output >&2
        echo "test-install: '${*:3}' should exit with $1 and say '$2', but exits with $status" >&2
        exit 1
    fi
}
for way in path git packaged; do
    expect 1 FAILS $way/bin/rngcrush bigcrush xoroshiro128plus --tests 80 --seed 1 --view lsb-bitrev --fresh
    expect 0 passes $way/bin/rngcrush bigcrush xoroshiro128plus --tests 80 --seed 1 --view msb --fresh
    expect 2 'does not contain TestU01' $way/bin/rngcrush bigcrush pcg32 --engine testu01
    echo "test-install: the binary works ($way)"
done
