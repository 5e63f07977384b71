# shellcheck shell=bash disable=SC2016,SC2030,SC2031,SC2154
# Checks of the C code as it runs. The slow ones replay a sample of the tests' calls to each entry
# point, with none of the R code in between.

# The sample is made once for each run of check.sh.
record_calls() {
    calls=$shared/calls
    [[ -d $calls ]] && return
    need_r Imports Suggests
    mkdir "$calls"
    (
        work=$work/recording
        mkdir "$work"
        copy_source
        cat tools/checks/record-calls.R >> "$work/regulanet/R/run-engine.R"
        install_copy
        REGULANET_CALLS=$calls quietly run_tests
    )
}

# Makes the memory checkers see where each of the kernels' buffers ends.
use_exact_allocation() {
    use_makevars "CPPFLAGS = -include $root/tools/checks/exact_allocation.h"
}

shared_object() {
    echo "$work/library/regulanet/libs/regulanet.so"
}

# the tests pass under AddressSanitizer and UBSan
check_sanitize() {
    need_r Imports Suggests
    local sanitize='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
    use_makevars "CFLAGS = -g -O1 -fno-omit-frame-pointer $sanitize" "LDFLAGS = $sanitize"
    use_exact_allocation
    install_copy --no-test-load
    LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 run_tests
}

# valgrind finds nothing in the replayed calls
check_valgrind() {
    need valgrind
    record_calls
    use_exact_allocation
    install_copy
    R_DEFAULT_PACKAGES=NULL OMP_WAIT_POLICY=passive R -d 'valgrind --quiet --error-exitcode=1' \
        --no-echo -f tools/checks/replay-calls.R --args "$(shared_object)" "$calls"
}

# the replayed calls give the same results under gctorture()
check_gctorture() {
    record_calls
    install_copy
    Rscript --default-packages=NULL tools/checks/replay-calls.R "$(shared_object)" "$calls" torture
}

# Unpacks Debian's R for arm64 into $sysroot, and leaves this machine's packages as they are.
need_arm64_r() {
    sysroot=$cache/arm64
    [[ -d $sysroot ]] && return
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    touch "$work/apt/status"
    local apt=(apt-get -y -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$work/apt" -o "Dir::State::status=$work/apt/status" -o "Dir::Cache=$work/apt")
    "${apt[@]}" update || true
    quietly "${apt[@]}" install --download-only --no-install-recommends r-base-core
    printf '%s\0' "$work"/apt/archives/*.deb | xargs -0 -I {} dpkg-deb -x {} "$work/sysroot"
    mkdir -p "$cache"
    mv "$work/sysroot" "$sysroot"
}

# the C code compiles for arm64 with no warning, and under qemu gives this machine's results
check_arm64() {
    need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    need_arm64_r
    record_calls
    local libraries=$sysroot/usr/lib/aarch64-linux-gnu
    use_makevars 'CC = aarch64-linux-gnu-gcc' "CFLAGS = -O2 ${warning_flags[*]}" \
        "LAPACK_LIBS = $libraries/lapack/liblapack.so.3" 'BLAS_LIBS =' 'FLIBS =' 'LIBR ='
    install_copy --libs-only --no-test-load
    R_HOME=$sysroot/usr/lib/R R_DEFAULT_PACKAGES=NULL qemu-aarch64 -L "$sysroot" \
        -E "LD_LIBRARY_PATH=$sysroot/usr/lib/R/lib:$libraries/blas:$libraries/lapack" \
        "$sysroot/usr/lib/R/bin/exec/R" --vanilla --no-echo -f tools/checks/replay-calls.R \
        --args "$(shared_object)" "$calls" foreign
}
