#!/usr/bin/env bash
# Runs the named checks, on Debian: bash tools/check.sh lint cran
# With no name, it lists them. Each installs what it needs, which takes root the first time.
# They work on copies in a temporary folder, which is kept if one fails.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck disable=SC2034
root=$PWD
cores=$(nproc)
cache=${REGULANET_CACHE:-$HOME/.cache/regulanet}
export MAKEFLAGS=${MAKEFLAGS:--j$cores} LC_ALL=C.UTF-8 NOT_CRAN=true

need() {
    # Not a pipe: dpkg-query fails on a package that it has never seen, which is the one to install.
    grep -qv ' installed$' <(dpkg-query -W -f '${Status}\n' "$@" 2>&1) || return 0
    # A source that cannot be reached is no reason to stop: the install says what is missing.
    apt-get update -qq || true
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# The R packages in the given fields of DESCRIPTION.
need_r() {
    Rscript -e 'source("tools/setup.R")' \
        -e 'missing <- install_missing(requirements(commandArgs(TRUE)))' \
        -e 'if (length(missing) > 0L) stop("Could not install ", toString(missing))' "$@"
}

# Programs and R packages from conda-forge, in a prefix that is kept between runs.
need_conda() {
    local name=$1
    shift
    prefix=$cache/$name
    local verb=create
    [[ -d $prefix ]] && verb=install
    micromamba "$verb" -y -q -p "$prefix" --override-channels -c conda-forge "$@"
}

# Prints a command's output only if it fails.
quietly() {
    "$@" > "$work/log" 2>&1 || { cat "$work/log"; return 1; }
}

# The checkout's files that git does not ignore, in $work/regulanet.
copy_source() {
    mkdir "$work/regulanet"
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$work/regulanet"
}

# Adds lines to the Makevars of this check's builds.
use_makevars() {
    export R_MAKEVARS_USER=$work/Makevars
    printf '%s\n' "$@" >> "$R_MAKEVARS_USER"
}

# Installs the copy into a library of its own, which R then searches first.
install_copy() {
    mkdir -p "$work/library"
    export R_LIBS=$work/library${R_LIBS:+:$R_LIBS}
    quietly R CMD INSTALL --preclean --no-docs -l "$work/library" "$@" "$work/regulanet"
}

run_tests() {
    (cd "$work/regulanet/tests" && Rscript testthat.R)
}

for file in tools/checks/*.sh; do
    # shellcheck source=/dev/null
    source "$file"
done

if (($# == 0)); then
    awk '/^check_/ { sub(/^check_/, ""); sub(/\(.*/, ""); gsub(/_/, "-"); printf "%-12s%s\n", $0, about }
        { about = substr($0, 3) }' tools/checks/*.sh
    exit
fi

for name in "$@"; do
    declare -F "check_${name//-/_}" > /dev/null || { echo "There is no check called $name."; exit 2; }
done

shared=$(mktemp -d)
for name in "$@"; do
    work=$(mktemp -d -p "$shared")
    echo "== $name, in $work"
    SECONDS=0
    copy_source
    ("check_${name//-/_}")
    rm -rf "$work"
    echo "== $name passed in $SECONDS s"
done
rm -rf "$shared"
