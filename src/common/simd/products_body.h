/* Included by products.c once for each kind of product. */

void RN_PRODUCTS(const RN_SCALAR *const a, const size_t n_a, const RN_SCALAR *const b,
                 const size_t n_b, const size_t depth, RN_SCALAR *const out, const size_t stride)
{
    const size_t lanes = RN_VECTOR_BYTES / sizeof(RN_SCALAR);
    const size_t slab = SLAB_BYTES / (RN_PANEL * sizeof(RN_SCALAR));
    for (size_t start = 0; start == 0 || start < depth; start += slab) {
        const size_t length = (depth - start < slab ? depth - start : slab) * RN_PANEL;
        for (size_t j = 0; j < n_b; j += 2 * lanes) {
            const RN_SCALAR *const right = b + rn_packed_at(depth, start, j);
            for (size_t i = 0; i < n_a; i += BLOCK_ROWS) {
                const RN_SCALAR *const left = a + rn_packed_at(depth, start, i);
                RN_SCALAR *const sums = out + i * stride + j;
                RN_VECTOR low[BLOCK_ROWS], high[BLOCK_ROWS];
                RN_UNROLL
                for (size_t r = 0; r < BLOCK_ROWS; r++) {
                    low[r] = start == 0 ? RN_NAME(splat)(0) : RN_NAME(load)(sums + r * stride);
                    high[r] =
                        start == 0 ? RN_NAME(splat)(0) : RN_NAME(load)(sums + r * stride + lanes);
                }
                for (size_t k = 0; k < length; k += RN_PANEL) {
                    const RN_VECTOR right_low = RN_NAME(load)(right + k);
                    const RN_VECTOR right_high = RN_NAME(load)(right + k + lanes);
                    RN_UNROLL
                    for (size_t r = 0; r < BLOCK_ROWS; r++) {
                        const RN_VECTOR factor = RN_NAME(splat)(left[k + r]);
                        low[r] += factor * right_low;
                        high[r] += factor * right_high;
                    }
                }
                RN_UNROLL
                for (size_t r = 0; r < BLOCK_ROWS; r++) {
                    RN_NAME(store)(sums + r * stride, low[r]);
                    RN_NAME(store)(sums + r * stride + lanes, high[r]);
                }
            }
        }
    }
}

#undef RN_PRODUCTS
#undef RN_SCALAR
#undef RN_VECTOR
#undef RN_NAME
