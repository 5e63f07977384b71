/* omp.h must come before R's headers, which define `match` as a macro in some set-ups. */
#include "common/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "ffi.h"

enum { ALIGNMENT = 64 };

static rn_isa widest_isa;
static pid_t unforked_process;

/* Linux marks a process that was forked and has run no program since: the ninth field of
 * /proc/self/stat holds the flags, and the second, a name in brackets, may hold spaces. */
static bool is_forked(void)
{
#ifdef __linux__
    enum { FORKED_WITHOUT_EXEC = 0x40, FLAGS_FIELD = 9 };
    char line[512] = "";
    FILE *const file = fopen("/proc/self/stat", "r");
    if (file == NULL)
        return false;
    const char *field = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    for (int number = 2; field != NULL && number < FLAGS_FIELD; number++)
        field = strchr(field + 1, ' ');
    return field != NULL && (strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC) != 0;
#else
    return false;
#endif
}

void rn_note_host(void)
{
    widest_isa = rn_detect_isa();
    unforked_process = is_forked() ? 0 : getpid();
}

/* Linux gives a large block far sooner in huge pages. It may ignore the advice. */
static void advise_huge_pages(char *const block, const size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)1 << 21, skipped = page - (uintptr_t)block % page;
    if (size >= 2 * page)
        madvise(block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

static void *allocate(const size_t count, const size_t size)
{
    if ((double)count * (double)size > 0x1p50)
        Rf_error("Cannot allocate %.3g bytes.", (double)count * (double)size);
    char *const block = R_alloc(count * size + ALIGNMENT, 1);
    advise_huge_pages(block, count * size);
    return memset(block + (ALIGNMENT - (uintptr_t)block % ALIGNMENT), 0, count * size);
}

rn_context rn_context_from(SEXP engine)
{
    const int *const wanted = rn_indices_from(engine, 2, INT_MAX, "engine");
    const int threads = wanted[0] + 1, isa = wanted[1];
    /* libgomp hangs in a forked child if any package in the parent has used threads. */
    const int limit = getpid() == unforked_process ? rn_thread_limit() : 1;
    return (rn_context){.threads = threads < limit ? threads : limit,
                        .isa = isa < (int)widest_isa ? (rn_isa)isa : widest_isa,
                        .allocate = allocate,
                        .poll = R_CheckUserInterrupt};
}

SEXP ffi_engine_in_use(SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const char *names[] = {"threads", "isa", "widest_isa", "openmp", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    *rn_new_integers_in(result, 0, 1) = context.threads;
    *rn_new_integers_in(result, 1, 1) = (int)context.isa + 1;
    *rn_new_integers_in(result, 2, 1) = (int)widest_isa + 1;
#ifdef _OPENMP
    SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(TRUE));
#else
    SET_VECTOR_ELT(result, 3, Rf_ScalarLogical(FALSE));
#endif
    UNPROTECT(1);
    return result;
}
