/* The genes that correlate most with one gene. */
#ifndef GRN_STATS_NEIGHBOURS_H
#define GRN_STATS_NEIGHBOURS_H

#include <stdint.h>

enum {
    GRN_MAX_NEIGHBOURS = 100
};

typedef struct grn_neighbour {
    float correlation;
    int32_t index;
} grn_neighbour;

/* Fills up to `count` neighbours, best first, from the correlations that are above 0. */
void grn_find_neighbours(const float *correlations, int64_t length, grn_neighbour *best,
                         int64_t count);

#endif
