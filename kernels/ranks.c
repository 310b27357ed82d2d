#include <string.h>

#include "kernels/vector.h"

void GRN_KERNEL(count_neighbours)(const double *values, int64_t count, int64_t reach,
                                  int64_t *below, int64_t *above)
{
    longs places = {0};
    for (int lane = 0; lane < DOUBLES; lane++)
        places[lane] = lane;
    for (int64_t first = 0; first < count; first += DOUBLES, places += DOUBLES) {
        const doubles own = *const_double_vectors(values + first);
        longs lower = places, higher = count - 1 - places;
        for (int64_t distance = 1; distance <= reach; distance++) {
            doubles before, after;
            memcpy(&before, values + first - distance, sizeof before);
            memcpy(&after, values + first + distance, sizeof after);
            lower += (before >= own) - (after < own); /* a true comparison is -1 */
            higher += (after <= own) - (before > own);
        }
        memcpy(below + first, &lower, sizeof lower);
        memcpy(above + first, &higher, sizeof higher);
    }
}
