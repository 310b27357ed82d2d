/* The inside of a dataset. Methods read values only through grn_dataset_fetch(). */
#ifndef GRN_DATA_DATASET_H
#define GRN_DATA_DATASET_H

#include <grn/dataset.h>

#include "data/names.h"

/* Within this limit, no sum of squares in any method can overflow. */
#define GRN_MAX_VALUE 1e30

typedef struct grn_gene_subset {
    const grn_names *names;
    const int64_t *genes; /* in the dataset's order */
    int64_t count;
} grn_gene_subset;

typedef struct grn_perturbed_gene {
    grn_perturbation kind;
    int64_t gene;
} grn_perturbed_gene;

/* A time point is a chain of replicates, and its first sample stands for it. Absent links are -1.
 */
typedef struct grn_sample {
    bool wildtype;
    grn_perturbed_gene *perturbed;
    int64_t perturbed_count, perturbed_capacity;
    int64_t stimulus;

    int64_t series; /* as given to grn_dataset_add_series(), with `time`; otherwise -1 */
    double time;
    int64_t point, next_replicate;
    int64_t previous; /* the time point before, `step` earlier */
    double step;
    bool followed;
} grn_sample;

struct grn_dataset {
    grn_object object;
    const grn_names *genes, *samples;

    /* Gene by gene. If `offsets` is set, values are only those of the samples in `indexes`. */
    double *values;
    int64_t *offsets;
    int32_t *indexes;

    grn_gene_subset all, regulators, targets;
    const grn_network *prior; /* or NULL */
    grn_sample *sample_info;
    grn_names *stimuli;
    int64_t series_count;
    grn_names *sources; /* paths */
};

/* A dataset with no values yet, or with dense ones that are all 0. */
GRN_MUST_CHECK grn_status grn_dataset_new(grn_pool *pool, const grn_names *genes,
                                          const grn_names *samples, grn_dataset **dataset);
GRN_MUST_CHECK grn_status grn_dataset_new_dense(grn_pool *pool, const grn_names *genes,
                                                const grn_names *samples, grn_dataset **dataset);

/* A gene's value in every sample. `buffer` has room for them, and may be what is returned. */
const double *grn_dataset_fetch(const grn_dataset *dataset, int64_t gene, double *buffer);

/* Whether each gene takes more than one value. */
GRN_MUST_CHECK grn_status grn_dataset_varying(grn_pool *pool, const grn_dataset *dataset,
                                              bool **varies);

/* The genes among `listed`. Logs those that are missing, and fails if all are. */
GRN_MUST_CHECK grn_status grn_dataset_match(grn_pool *pool, const grn_dataset *dataset,
                                            const grn_names *listed, const char *role,
                                            grn_gene_subset *subset);

/* The same, for a subset that the dataset keeps. */
static inline grn_status grn_dataset_select(grn_dataset *dataset, const grn_names *listed,
                                            const char *role, grn_gene_subset *subset)
{
    return grn_dataset_match(&dataset->object.pool, dataset, listed, role, subset);
}

/* For each sample, the first time point of its series, and how many steps after that it comes. A
 * sample outside any series is its own origin. */
GRN_MUST_CHECK grn_status grn_dataset_origins(grn_pool *pool, const grn_dataset *data,
                                              int64_t **origins, int64_t **depths);

static inline bool grn_sample_in_series(const grn_sample *sample)
{
    return sample->previous >= 0 || sample->followed;
}

/* The gene that a sample knocks out by itself, or -1. */
static inline int64_t grn_sample_knockout(const grn_sample *info)
{
    return info->perturbed_count == 1 && info->perturbed[0].kind == GRN_KNOCKOUT
               ? info->perturbed[0].gene
               : -1;
}

#endif
