#ifndef RN_COMMON_THREADS_H
#define RN_COMMON_THREADS_H

/* Write RN_OMP(parallel for num_threads(n)) for a pragma, so that builds without OpenMP stay
 * free of warnings. */
#ifdef _OPENMP
#include <omp.h>
#define RN_OMP_TEXT(text) _Pragma(#text)
#define RN_OMP(...) RN_OMP_TEXT(omp __VA_ARGS__)
#else
#define RN_OMP(...)
#endif

static inline int rn_thread_number(void)
{
#ifdef _OPENMP
    return omp_get_thread_num();
#else
    return 0;
#endif
}

/* The most threads worth starting. Honours OMP_THREAD_LIMIT. */
static inline int rn_thread_limit(void)
{
#ifdef _OPENMP
    const int limit = omp_get_thread_limit(), processors = omp_get_num_procs();
    return limit < processors ? limit : processors;
#else
    return 1;
#endif
}

#endif
