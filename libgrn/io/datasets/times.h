/* Times as people write them: numbers with or without units, clock times and dates. */
#ifndef GRN_IO_DATASETS_TIMES_H
#define GRN_IO_DATASETS_TIMES_H

#include "io/table.h"

typedef struct grn_times {
    double *values;   /* NaN where there is none */
    const char *unit; /* such as "minutes"; or NULL if the numbers are as they were written */
    int64_t faulty;   /* after an error, the row that caused it */
} grn_times;

/* Puts a column on one scale: that of its smallest unit, minutes for clock times, and days from the
 * first for dates. A NULL text has no time. `marks` is the table that the texts came from. An
 * error's message goes on from "the time ...". */
GRN_MUST_CHECK grn_status grn_times_parse(grn_pool *pool, grn_table *marks,
                                          const char *const *texts, int64_t count,
                                          grn_times *times);

#endif
