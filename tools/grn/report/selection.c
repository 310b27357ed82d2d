/* Choosing what fits in the page. */
#include <math.h>
#include <stdlib.h>

#include "findings.h"

static int compare_indexes(const void *first, const void *second)
{
    const int64_t one = *(const int64_t *)first, other = *(const int64_t *)second;
    return (one > other) - (one < other);
}

static int compare_values(const void *first, const void *second, void *user)
{
    const double *const *values = user;
    const double one = fmax((*values)[*(const int64_t *)first], -HUGE_VAL),
                 other = fmax((*values)[*(const int64_t *)second], -HUGE_VAL);
    return one == other ? compare_indexes(first, second) : one < other ? 1 : -1;
}

selection select_largest(const double *values, int64_t count, int64_t most)
{
    const selection chosen = {allocate(count, sizeof(int64_t)), count < most ? count : most};
    for (int64_t i = 0; i < count; i++)
        chosen.items[i] = i;
    qsort_r(chosen.items, (size_t)count, sizeof(int64_t), compare_values, &values);
    qsort(chosen.items, (size_t)chosen.count, sizeof(int64_t), compare_indexes);
    return chosen;
}

int64_t fair_share(const int64_t *sizes, int64_t count, int64_t total)
{
    int64_t low = 1, high = total;
    while (low < high) {
        const int64_t limit = (low + high + 1) / 2;
        int64_t sum = 0;
        for (int64_t i = 0; i < count; i++)
            sum += sizes[i] < limit ? sizes[i] : limit;
        if (sum <= total)
            low = limit;
        else
            high = limit - 1;
    }
    return low;
}
