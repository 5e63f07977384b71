#include "classify/simd/published_sigmoid.h"

#include "common/simd/begin.h"

RN_INLINE vd sigmoid_of_square(const vd z, const double beta)
{
    return 1.0 / (1.0 + vd_exp(-beta * (z * z)));
}

void RN_KERNEL(rn_published_sigmoid)(double *const z, const size_t length, const double beta)
{
    size_t i = 0;
    for (; i + VD_LANES <= length; i += VD_LANES)
        vd_store(z + i, sigmoid_of_square(vd_load(z + i), beta));
    if (i == length)
        return;
    vd rest = {0};
    memcpy(&rest, z + i, (length - i) * sizeof(double));
    rest = sigmoid_of_square(rest, beta);
    memcpy(z + i, &rest, (length - i) * sizeof(double));
}

#include "common/simd/end.h"
