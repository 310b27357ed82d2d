/* Small arithmetic on counts and indexes. */
#ifndef GRN_CORE_ARITHMETIC_H
#define GRN_CORE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

#define GRN_COUNT(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))
#define GRN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GRN_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline bool grn_in_range(int64_t index, int64_t count)
{
    return index >= 0 && index < count;
}

/* How many blocks of `size` it takes to hold `count`. */
static inline int64_t grn_blocks(int64_t count, int64_t size)
{
    return (count + size - 1) / size;
}

#endif
