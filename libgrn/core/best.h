/* Selection of the best k values above 0. Ties go to the lower index, so the order in which values
 * are offered does not matter. */
#ifndef GRN_CORE_BEST_H
#define GRN_CORE_BEST_H

#include <float.h>
#include <math.h>

#include "core/order.h"

typedef struct grn_best {
    double floor;       /* a value below this would not be kept */
    grn_entry *entries; /* a heap with the weakest first, until it is sorted */
    int64_t count, limit;

    /* Optional: `extra_count` further values for each entry, which move with it. */
    double *extras;
    int64_t extra_count;
} grn_best;

/* `room` must hold `limit` entries, or else be enlarged before it is full. */
static inline grn_best grn_best_start(grn_entry *room, int64_t limit)
{
    return (grn_best){
        .floor = limit > 0 ? DBL_TRUE_MIN : HUGE_VAL, .entries = room, .limit = limit};
}

/* Takes a value that is at least `floor`. NULL `extras` are all 0. */
void grn_best_insert(grn_best *best, grn_entry entry, const double *extras);

/* NaN is passed over. */
static inline void grn_best_offer(grn_best *best, double value, int64_t index)
{
    if (value >= best->floor)
        grn_best_insert(best, (grn_entry){value, index}, NULL);
}

/* Puts `entries` best first, and gives their number. Nothing may be offered afterwards. It is for a
 * selection without extras. */
int64_t grn_best_sort(grn_best *best);

#endif
