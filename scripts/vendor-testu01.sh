#!/bin/sh
# Puts TestU01's source, as Debian ships it, into vendor/testu01.
#
#   scripts/vendor-testu01.sh            downloads it with apt, changing nothing on the system
#   scripts/vendor-testu01.sh TARBALL    uses a copy of testu01_1.2.3+ds1.orig.tar.xz
set -eu

tarball_name=testu01_1.2.3+ds1.orig.tar.xz
sha256=b4b6323170d7cbb4fa0e1131cb849edefb4cd1a651093b5d9aa017ad22d198dd
vendor=$(cd "$(dirname "$0")/../vendor" && pwd)

fail() {
    echo "vendor-testu01: $*" >&2
    exit 1
}

# Copies the system's apt sources to $work/parts, asking each for source packages of the
# component that holds TestU01: non-free on Debian, multiverse on Ubuntu.
widen_sources() {
    component=non-free
    if grep -Eqs '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then component=multiverse; fi
    eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
    mkdir "$work/parts"
    index=0
    for file in "${list:-}" "${parts:-}"*.list "${parts:-}"*.sources; do
        [ -f "$file" ] || continue
        index=$((index + 1))
        case $file in
        *.sources)
            sed -E -e 's/^Types:.*/Types: deb-src/' -e "s/^Components:.*/Components: $component/" \
                "$file" >"$work/parts/$index.sources"
            ;;
        *)
            # deb [OPTIONS] URI SUITE COMPONENT...
            sed -En "s/^[[:space:]]*deb[[:space:]]+((\[[^]]*\][[:space:]]+)?[^[:space:][]+[[:space:]]+[^[:space:]]+)[[:space:]]+[a-z].*/deb-src \1 $component/p" \
                "$file" >"$work/parts/$index.list"
            ;;
        esac
    done
}

private_apt() {
    apt-get -qq -oDir::Etc::sourcelist=/dev/null -oDir::Etc::sourceparts="$work/parts" \
        -oDir::State::Lists="$work/lists" -oDir::Cache="$work/cache" "$@"
}

download() {
    command -v apt-get >/dev/null ||
        fail "apt-get is missing. Get $tarball_name from a Debian mirror" \
            "(pool/non-free/t/testu01) and run: $0 PATH/TO/$tarball_name"
    widen_sources
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
    # Third-party sources have no such component; only the download itself has to succeed.
    private_apt update >"$work/log" 2>&1 || true
    (cd "$work" && private_apt source --download-only testu01) >>"$work/log" 2>&1 || {
        cat "$work/log" >&2
        fail "apt could not download the source package testu01"
    }
}

hash_of() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d' ' -f1
}

[ $# -le 1 ] || fail "usage: $0 [TARBALL]"
if [ $# -eq 0 ] && [ "$(cat "$vendor/testu01/.sha256" 2>/dev/null)" = "$sha256" ]; then
    echo "TestU01 is already in $vendor/testu01"
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ $# -eq 1 ] || download
tarball=${1:-$work/$tarball_name}
[ -f "$tarball" ] || fail "$tarball: no such file"
found=$(hash_of "$tarball")
[ "$found" = "$sha256" ] || fail "$tarball has SHA-256 $found, but $tarball_name has $sha256"

mkdir "$work/testu01"
tar -xJmf "$tarball" -C "$work/testu01" --strip-components=1 --no-same-owner
rm -rf "$vendor/testu01"
mv "$work/testu01" "$vendor/testu01"
# Written last, so that an interrupted copy is made again.
echo "$sha256" >"$vendor/testu01/.sha256"
echo "TestU01 is in $vendor/testu01; the next cargo build links it"
