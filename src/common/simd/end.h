/* Closes a kernel file that begin.h opened. */

#if defined(__clang__) && RN_VECTOR_BYTES > 16
#pragma clang attribute pop
#endif
