/* Divides items into classes that agree in every one of some flags, so that pairs of items can be
 * counted a pair of classes at a time. */
#ifndef GRN_DATA_CLASSES_H
#define GRN_DATA_CLASSES_H

#include "core/pool.h"

typedef struct grn_classes {
    int64_t items, count;
    int64_t *class_of;         /* by item */
    int64_t *sizes, *examples; /* by class: how many items it has, and one of them */
    int64_t *renumbered;
} grn_classes;

/* All start in one class. */
GRN_MUST_CHECK grn_status grn_classes_init(grn_pool *pool, int64_t items, grn_classes *classes);

/* An item's flag, where `places` gives each item's place among the flags, or -1 for false. NULL
 * `places` are the items themselves, and NULL `flags` are all true. */
static inline bool grn_flag_at(const bool *flags, const int64_t *places, int64_t item)
{
    const int64_t place = places ? places[item] : item;
    return place >= 0 && (!flags || flags[place]);
}

void grn_classes_split(grn_classes *classes, const bool *flags, const int64_t *places);

#endif
