/* Arrays whose type of number is known only at run time, as a caller's are. */
#ifndef GRN_DATA_ARRAYS_H
#define GRN_DATA_ARRAYS_H

#include <grn/dataset.h>

typedef struct grn_array {
    const void *items;
    grn_number_type type;
} grn_array;

/* For an array of one of the two integer types. */
static inline int64_t grn_array_index(grn_array array, int64_t place)
{
    return array.type == GRN_INT32 ? ((const int32_t *)array.items)[place]
                                   : ((const int64_t *)array.items)[place];
}

/* -0 becomes 0, as it would in a sparse matrix. */
static inline double grn_array_value(grn_array array, int64_t place)
{
    if (array.type == GRN_FLOAT64)
        return ((const double *)array.items)[place] + 0.0;
    if (array.type == GRN_FLOAT32)
        return (double)((const float *)array.items)[place] + 0.0;
    return (double)grn_array_index(array, place);
}

static inline int grn_array_item_size(grn_array array)
{
    return array.type == GRN_FLOAT32 || array.type == GRN_INT32 ? 4 : 8;
}

/* A matrix that is stored gene by gene. If it is sparse, indexes rise within a gene. */
typedef struct grn_layout {
    grn_array values, offsets, indexes; /* the last two have no items if it is dense */
    int64_t gene_stride;                /* if it is dense */
} grn_layout;

#endif
