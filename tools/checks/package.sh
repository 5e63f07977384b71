# shellcheck shell=bash disable=SC2016,SC2030,SC2031,SC2154
# Checks that build and install the package as its users and CRAN do.

build_tarball() {
    cd "$work" || return
    quietly R CMD build "$@" regulanet
}

# Fails on any error, warning or note. What needs the network is turned off or sent to an empty
# local repository, so that the result is the same everywhere.
run_as_cran() {
    unset NOT_CRAN
    mkdir -p "$work/empty/src/contrib"
    touch "$work/empty/src/contrib/PACKAGES"
    cat > "$work/Rprofile" << EOF
options(repos = sapply(c("CRAN", "BioCsoft", "BioCann", "BioCexp"), \(name) "file://$work/empty"))
EOF
    build_tarball
    # Debian's flags add 1.7 MB of debugging symbols, which would count in the installed size.
    _R_SHLIB_STRIP_=true R_STRIP_SHARED_LIB='strip --strip-debug' \
        R_PROFILE_USER=$work/Rprofile R_CRAN_WEB=file://$work/empty R_RD4PDF=times,hyper \
        _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
        R CMD check --as-cran "$@" regulanet_*.tar.gz
    grep -qx 'Status: OK' regulanet.Rcheck/00check.log
}

need_check_tools() {
    need pandoc qpdf tidy texinfo texlive-latex-base texlive-latex-recommended \
        texlive-fonts-recommended
    need_r Imports Suggests
}

# R CMD check --as-cran, without the tests, which tools/test.R runs
check_cran() {
    need_check_tools
    run_as_cran --no-tests
}

# R CMD check --as-cran, built with clang
check_clang() {
    need_check_tools
    need clang libomp-dev
    use_makevars 'CC = clang'
    run_as_cran
}

# R CMD check --as-cran, with no suggested package but those that run tests and vignettes
check_no_suggests() {
    need_check_tools
    _R_CHECK_DEPENDS_ONLY_=true run_as_cran
}

# R CMD check --as-cran on the current R and packages of conda-forge, which has no Bioconductor
check_current_r() {
    need_check_tools
    local packages
    # conda-forge lacks SomaDataIO too.
    mapfile -t packages < <(Rscript -e 'source("tools/setup.R")' \
        -e 'packages <- setdiff(names(requirements(c("Imports", "Suggests"))), "SomaDataIO")' \
        -e 'writeLines(paste0("r-", tolower(intersect(packages, rownames(available.packages())))))')
    need_conda r r-base r-matrix r-mass r-v8 "${packages[@]}"
    export PATH=$prefix/bin:$PATH R_LIBS='' R_LIBS_USER=$work/none _R_CHECK_FORCE_SUGGESTS_=false
    # The check would note conda's own -march and the like.
    _R_CHECK_COMPILATION_FLAGS_KNOWN_=$(R CMD config CFLAGS) run_as_cran
}

# the tests pass with Debian's versions of the imports, which are the oldest supported
check_oldest() {
    need_r Imports Suggests
    export R_LIBS='' R_LIBS_USER=$work/none
    install_copy
    run_tests
}

# the tests pass in a build without OpenMP
check_no_openmp() {
    need_r Imports Suggests
    use_makevars 'SHLIB_OPENMP_CFLAGS ='
    install_copy
    Rscript -e 'stopifnot(!regulanet::regulanet_info()$openmp)'
    run_tests
}

# installed from the tarball, and by remotes::install_git() from the last commit, the main job runs
check_install() {
    need r-cran-remotes
    need_r Imports
    build_tarball --no-build-vignettes
    mkdir from-tarball from-git
    quietly R CMD INSTALL -l from-tarball regulanet_*.tar.gz
    quietly Rscript -e 'remotes::install_git(commandArgs(TRUE), lib = "from-git", git = "external",
        dependencies = FALSE, upgrade = "never", force = TRUE)' "file://$root"
    local library
    for library in from-tarball from-git; do
        Rscript -e 'library(regulanet, lib.loc = commandArgs(TRUE))' \
            -e 'path <- system.file("extdata", "alzheimer_csf.csv.gz", package = "regulanet")' \
            -e 'regulanet(read_expression(path), "diagnosis")' "$library"
    done
}

# prints the tests' coverage of R and C, and lists the lines that they miss
check_coverage() {
    need r-cran-covr
    need_r Imports Suggests
    cd "$work/regulanet" || return
    Rscript -e 'coverage <- covr::package_coverage()' \
        -e 'missed <- subset(covr::tally_coverage(coverage), value == 0)' \
        -e 'lines <- tapply(missed$line, missed$filename, toString)' \
        -e 'writeLines(paste0(names(lines), ": ", lines))' \
        -e 'print(coverage)'
}

# the pkgdown site builds, with every help page in its index
check_site() {
    need_check_tools
    need r-cran-pkgdown
    install_copy
    cd "$work/regulanet" || return
    # The home page's links to CRAN and the scripts' downloads need the network.
    quietly Rscript -e 'options(pkgdown.internet = FALSE)' \
        -e 'pkgdown::build_site(install = FALSE, new_process = FALSE)'
}
