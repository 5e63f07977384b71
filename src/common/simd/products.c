#include "common/simd/products.h"

#include "common/simd/begin.h"

/* A block of BLOCK_ROWS by two vectors takes half of the vector registers. */
enum { BLOCK_ROWS = RN_VECTOR_BYTES == 64 ? 8 : 4 };
/* Deep panels are taken in slabs that stay in the nearest caches. */
enum { SLAB_BYTES = 1 << 14 };

#define RN_PRODUCTS RN_KERNEL(rn_products_float)
#define RN_SCALAR float
#define RN_VECTOR vf
#define RN_NAME(operation) vf_##operation
#include "common/simd/products_body.h"

#define RN_PRODUCTS RN_KERNEL(rn_products_double)
#define RN_SCALAR double
#define RN_VECTOR vd
#define RN_NAME(operation) vd_##operation
#include "common/simd/products_body.h"

#include "common/simd/end.h"
