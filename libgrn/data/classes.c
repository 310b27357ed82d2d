#include "data/classes.h"

grn_status grn_classes_init(grn_pool *pool, int64_t items, grn_classes *classes)
{
    *classes = (grn_classes){.items = items};
    GRN_NEW(pool, classes->class_of, items);
    GRN_NEW(pool, classes->sizes, items);
    GRN_NEW(pool, classes->examples, items);
    GRN_NEW(pool, classes->renumbered, 2 * items);
    grn_classes_split(classes, NULL, NULL);
    return GRN_OK;
}

void grn_classes_split(grn_classes *classes, const bool *flags, const int64_t *places)
{
    GRN_ZERO(classes->renumbered, 2 * classes->count);
    GRN_ZERO(classes->sizes, classes->count);
    classes->count = 0;
    for (int64_t item = 0; item < classes->items; item++) {
        int64_t *number = /* the new class + 1 */
            &classes->renumbered[2 * classes->class_of[item] + grn_flag_at(flags, places, item)];
        if (*number == 0)
            *number = ++classes->count;
        classes->class_of[item] = *number - 1;
        classes->sizes[*number - 1]++;
        classes->examples[*number - 1] = item;
    }
}
