/* A Wine program that is this machine's R, with a Windows build of the package's C loaded as the
 * DLL "(embedding)". The first argument names that build, and the rest go to R.
 *
 * All that it adds is the change of calling convention, which is derived from R's own headers.
 * imports.h lists what the build needs from R, LAPACK and the BLAS, as IMPORT(name). */
#include <alloca.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include <R.h>
#include <R_ext/Lapack.h>
#include <R_ext/Rdynload.h>
#include <Rembedded.h>
#define CSTACK_DEFNS
#include <Rinterface.h>
#include <Rinternals.h>
#include <Rmath.h>

#define WINDOWS __attribute__((ms_abi))

/* R exports the first but does not declare it, and windows.h clashes with R's headers. */
extern "C" void run_Rmainloop(void);
extern "C" WINDOWS void *LoadLibraryA(const char *path);
extern "C" WINDOWS void ExitProcess(int status);
extern "C" WINDOWS void *GetProcAddress(void *library, const char *name);

/* From Windows to R. */

template <auto function, class Result, class... Arguments>
WINDOWS Result call_r(Arguments... arguments)
{
    return function(arguments...);
}

template <auto variable> void *import(...)
{
    return (void *)variable;
}

template <auto function, class Result, class... Arguments> void *import(Result (*)(Arguments...))
{
    return (void *)call_r<function, Result, Arguments...>;
}

/* A message comes through as its format, without the values. */
template <auto function> WINDOWS void tell_r(const char *const format)
{
    function("%s", format);
}

template <auto function> void *import(void (*)(const char *, ...))
{
    return (void *)tell_r<function>;
}

/* From R to Windows. Both conventions let a caller pass more arguments than are read, so every
 * entry point is treated as if it had the most. */

enum { MOST_ROUTINES = 256, MOST_ARGUMENTS = 16 };

typedef WINDOWS SEXP (*windows_routine)(...);

static R_CallMethodDef routines[MOST_ROUTINES + 1];
static windows_routine entry_points[MOST_ROUTINES];

/* Windows aligns the stack to 16 bytes, and Wine would always give the same remainder by 64. Calls
 * take turns at all four. */
template <class... Arguments>
__attribute__((noinline)) SEXP call_windows(const windows_routine entry_point,
                                            Arguments... arguments)
{
    static size_t n_calls;
    volatile char *const padding = (char *)alloca(16 * (1 + n_calls++ % 4));
    *padding = 0;
    return entry_point(arguments...);
}

template <size_t> using argument = SEXP;

template <size_t routine, size_t... index> SEXP enter(argument<index>... arguments)
{
    return call_windows(entry_points[routine], arguments...);
}

template <size_t routine, size_t... index> DL_FUNC entrance(std::index_sequence<index...>)
{
    return (DL_FUNC)enter<routine, index...>;
}

template <size_t... routine> void list_entrances(std::index_sequence<routine...>)
{
    ((routines[routine].fun = entrance<routine>(std::make_index_sequence<MOST_ARGUMENTS>())), ...);
}

static void require(const bool condition, const char *const complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static WINDOWS int register_routines(DllInfo *const dll, void *, const R_CallMethodDef *const given)
{
    list_entrances(std::make_index_sequence<MOST_ROUTINES>());
    for (size_t i = 0; given[i].name != nullptr; i++) {
        require(i < MOST_ROUTINES && given[i].numArgs <= MOST_ARGUMENTS, "Raise the MOST_ limits.");
        routines[i].name = given[i].name;
        routines[i].numArgs = given[i].numArgs;
        entry_points[i] = (windows_routine)given[i].fun;
    }
    return R_registerRoutines(dll, nullptr, routines, nullptr, nullptr);
}

int main(const int n_arguments, char **const arguments)
{
    void *const library = LoadLibraryA(arguments[1]);
    require(library != nullptr, "Wine cannot load the build.");
    /* R exits without telling Wine. */
    on_exit([](const int status, void *) { ExitProcess(status); }, nullptr);
#define SLOT(name) **(void ***)GetProcAddress(library, "slot_" #name)
#define IMPORT(name) SLOT(name) = import <&name>(&name);
#include "imports.h"
    SLOT(R_registerRoutines) = (void *)register_routines;

    /* Signals are Wine's, and so is the stack, whose size R would misjudge. */
    R_SignalHandlers = 0;
    Rf_initialize_R(n_arguments - 1, arguments + 1);
    R_CStackLimit = (uintptr_t)-1;
    setup_Rmainloop();
    ((WINDOWS void (*)(DllInfo *))GetProcAddress(library, "R_init_regulanet"))(
        R_getEmbeddingDllInfo());
    run_Rmainloop();
}
