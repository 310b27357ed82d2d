/* What the parts of the page of findings share. */
#ifndef GRN_REPORT_FINDINGS_H
#define GRN_REPORT_FINDINGS_H

#include "report.h"

/* These keep the page to a few megabytes. */
enum {
    MOST_REGULONS = 2000,
    MOST_GROUPS = 60,
    MOST_DRAWN_SAMPLES = 5000,
    MOST_DRAWN_VALUES = 4000000, /* samples x regulons, at a byte each */
    FEWEST_DRAWN_OF_GROUP = 30,
    MOST_MEMBERS = 60000,
    MOST_COMPARISONS = 100,
    MOST_REGULATOR_ROWS = 20000,
    MOST_EDGE_ROWS = 5000
};

enum {
    GROUPINGS = 2
};

/* Indexes of what the page has, out of all that there is. */
typedef struct {
    int64_t *items;
    int64_t count;
} selection;

typedef struct {
    const char *column;
    const grn_grouping *handle;
    selection shown;
    int64_t *of_sample;   /* each sample's group, or -1 */
    double *scaled_means; /* as grn_activity_by_group() gives them */
} sample_groups;

/* selection.c. The `most` indexes with the largest values, in rising order; NaN comes last. */
selection select_largest(const double *values, int64_t count, int64_t most);

/* The largest limit on each of `sizes` that keeps their sum within `total`; at least 1. */
int64_t fair_share(const int64_t *sizes, int64_t count, int64_t total);

/* groups.c. The second gives an object for the page. */
sample_groups find_sample_groups(const grn_activity *activity, const char *column);
json_t *describe_groups(const grn_activity *activity, const sample_groups *groups,
                        selection columns, selection drawn);

/* samples.c. Chooses the samples to draw. Adds their "names", "activities" and "map". */
selection select_samples(int64_t samples, int64_t columns, const sample_groups *groupings,
                         int count);
void describe_samples(json_t *found, const grn_activity *activity, selection columns,
                      selection drawn);

/* components.c. Centres `values`, which has a row of `samples` for each of `rows` and NaN for what
 * is missing, and overwrites it. Gives each sample's x and y, and their shares of the variance. */
void find_components(double *values, int64_t rows, int64_t samples, double *points,
                     double shares[2]);

/* differences.c. Gives an object for the page, with about `most_rows` of the rows. */
json_t *describe_differences(const grn_differences *differences, int64_t most_rows);

#endif
