/* Linked into the Windows build in place of R's import libraries. Each import gets an exported
 * slot, which host.cpp fills, and a jump through it. */
#define IMPORT(name)                                                                               \
    void *__imp_##name;                                                                            \
    __declspec(dllexport) void **const slot_##name = &__imp_##name;                                \
    __asm__(".text\n.globl " #name "\n" #name ": jmp *__imp_" #name "(%rip)");
#include "imports.h"
