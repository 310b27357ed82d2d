#include <string.h>

#include "kernels/kernels.h"

extern const grn_kernels grn_kernels_baseline, grn_kernels_avx2, grn_kernels_avx512;

const grn_kernels *grn_kernels_choose(const char *name)
{
    const grn_kernels *usable[3];
    int count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        usable[count++] = &grn_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &grn_kernels_avx2;
#endif
    usable[count++] = &grn_kernels_baseline;

    for (int i = 0; i < count; i++)
        if (!name || !*name || strcmp(name, usable[i]->name) == 0)
            return usable[i];
    return NULL;
}
