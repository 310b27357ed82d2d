#include "stats/neighbours.h"

#include "core/best.h"

void grn_find_neighbours(const float *correlations, int64_t length, grn_neighbour *best,
                         int64_t count)
{
    grn_entry room[GRN_MAX_NEIGHBOURS];
    grn_best nearest = grn_best_start(room, count);
    for (int64_t index = 0; index < length; index++)
        grn_best_offer(&nearest, (double)correlations[index], index);
    for (int64_t i = 0, found = grn_best_sort(&nearest); i < found; i++)
        best[i] = (grn_neighbour){(float)room[i].value, (int32_t)room[i].index};
}
