# shellcheck shell=bash disable=SC2016,SC2030,SC2031,SC2154
# Checks that read the source and run none of it.

c_flags=(-Isrc -isystem "$(Rscript -e 'cat(R.home("include"))')")
read -ra c_definitions < <(sed -n 's/^PKG_CPPFLAGS = -I\. //p' src/Makevars)
c_flags+=("${c_definitions[@]}")

# One line for each object: its source and, for a kernel, its instruction set.
c_units() {
    find src -name '*.c' | sort
    printf '%s -DRN_TARGET_AVX2\n' src/*/simd/*.c
    printf '%s -DRN_TARGET_AVX512\n' src/*/simd/*.c
}

warning_flags=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Werror)

# lintr, clang-format and shellcheck on all code
check_lint() {
    need r-cran-lintr clang-format shellcheck
    # lintr knows a method by its generic, which may be imported.
    need_r Imports
    cd "$work/regulanet" || return
    find . -name '*.[ch]' -print0 | xargs -0 clang-format --dry-run --Werror
    # R lets a later definition hide an earlier one silently.
    if grep -ho '^[A-Za-z_.]* <- ' R/*.R tests/testthat/helper*.R | sort | uniq -d | grep .; then
        echo 'These names are defined twice.'
        return 1
    fi
    shellcheck .ci/run tools/*.sh tools/checks/*.sh bench/*.sh
    find . \( -name '*.R' -o -name '*.Rmd' \) -print0 | xargs -0 -P "$cores" -n 40 Rscript \
        -e 'lints <- Filter(length, lapply(commandArgs(TRUE), lintr::lint))' \
        -e 'for (found in lints) print(found)' \
        -e 'quit(status = length(lints) > 0L)'
}

# NAMESPACE, man/, src/Makevars and src/routines.h are what tools/generate.R writes
check_generated() {
    need r-cran-roxygen2
    # roxygen names the page of a link to another package only if that package is installed.
    need_r Imports Suggests
    cp -r "$work/regulanet" "$work/regenerated"
    cd "$work/regenerated" || return
    quietly Rscript tools/generate.R
    diff -ru "$work/regulanet" .
    Rscript bench/constants.R --check
}

# GCC and clang give no warning, as C11 with OpenMP and as C23 without
check_compile() {
    need clang libomp-dev
    local compiler
    for compiler in 'gcc -std=c11 -fopenmp -O2 -S -o /dev/null' 'gcc -std=c2x -fsyntax-only' \
        'clang -std=c11 -fopenmp -fsyntax-only' 'clang -std=c2x -fsyntax-only'; do
        # shellcheck disable=SC2086
        c_units | xargs -P "$cores" -L 1 $compiler "${c_flags[@]}" "${warning_flags[@]}"
    done
}

# clang-tidy finds nothing
check_tidy() {
    need clang-tidy
    find src -name '*.c' -print0 |
        xargs -0 -P "$cores" -I {} clang-tidy --quiet {} -- -std=c11 "${c_flags[@]}" 2>&1 |
        sed '/warnings* generated\.$/d'
}

# actionlint accepts the GitHub workflow
check_workflow() {
    need_conda actionlint actionlint
    "$prefix/bin/actionlint" .github/workflows/*.yaml
}
