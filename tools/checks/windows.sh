# shellcheck shell=bash disable=SC2016,SC2030,SC2031,SC2154
# The C code as a Windows DLL, run under Wine. R itself stays this machine's: see wine/host.cpp.

mingw() {
    "$prefix/bin/x86_64-w64-mingw32-$1" "${@:2}"
}

# Compiles a copy of src/ with the given flags, by its own Makevars, in the current folder.
compile_for_windows() {
    cp -r "$work/regulanet/src/." .
    # This GCC is patched to avoid aligned moves. The flag gives back those of the GCC in Rtools.
    # MinGW's own isnan() macro trips -Wfloat-conversion.
    quietly make -f Makevars 'SHLIB=$(OBJECTS)' "CC=$prefix/bin/x86_64-w64-mingw32-gcc" \
        "CPPFLAGS=-I. ${c_flags[*]}" 'ALL_CPPFLAGS=$(CPPFLAGS)' 'ALL_CFLAGS=$(CFLAGS)' \
        "CFLAGS=-malign-vector-insn -fopenmp ${warning_flags[*]} -Wno-float-conversion $*"
}

# Only these instructions can fault on a wide vector that is aligned to 16 bytes.
refuse_aligned_moves() {
    mingw objdump -d --no-show-raw-insn ./*/simd/*.o > disassembly
    grep -q '%ymm' disassembly && grep -q '%zmm' disassembly || return
    if grep -E -m 10 'vmov(ap[sd]|dqa|nt).*(\(.*%[yz]mm|%[yz]mm.*\()' disassembly; then
        echo 'These moves need more alignment than Windows gives the stack.'
        return 1
    fi
}

link_for_wine() {
    local objects libraries wine=$root/tools/checks/wine
    mapfile -t objects < <(find . -name '*.o')
    read -ra libraries < <(R CMD config --ldflags)
    # What R defines, and Fortran's names, which end in an underscore.
    nm -D -j --defined-only "$(R RHOME)/lib/libR.so" > defined
    mingw nm -u -j "${objects[@]}" | sed 's/^__imp_//' | sort -u |
        awk 'NR == FNR { r[$0]; next } $0 in r || /^[a-z0-9]+_$/ { print "IMPORT(" $0 ")" }' \
            defined - > imports.h
    mingw gcc -shared -static -fopenmp -I. -o regulanet.dll "$wine/imports.c" \
        "${objects[@]}" -Wl,--export-all-symbols
    g++ -std=c++17 -fPIC -Wall -Werror -I. "${c_flags[@]}" -c "$wine/host.cpp" -o host.obj
    winegcc -o host host.obj "${libraries[@]}" -llapack -lblas
}

replay_under_wine() {
    local build=$PWD
    (cd "$work/regulanet" && R_DEFAULT_PACKAGES=NULL R CMD wine "$build/host.exe.so" \
        "$build/regulanet.dll" --vanilla --no-echo -f tools/checks/replay-calls.R \
        --args '(embedding)' "$calls" foreign)
}

# built for Windows at -O2 and -O0, the C has no aligned moves, and under Wine gives this machine's results
check_windows() {
    need wine wine64 wine64-tools libwine-dev
    need_conda mingw gcc_impl_win-64=14
    record_calls
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
    quietly wineboot --init
    local flags
    for flags in -O2 -O0; do
        echo "With $flags"
        cd "$(mktemp -d -p "$work")" || return
        compile_for_windows "$flags"
        refuse_aligned_moves
        link_for_wine
        replay_under_wine
    done
}
