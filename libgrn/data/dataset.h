/* The inside of a dataset. Methods read values only through grn_dataset_fetch(). */
#ifndef GRN_DATA_DATASET_H
#define GRN_DATA_DATASET_H

#include <grn/dataset.h>

#include "data/arrays.h"
#include "data/covariates.h"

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
    int64_t guide; /* among the dataset's guides, or -1 */
} grn_perturbed_gene;

/* A time point is a chain of replicates, and its first sample stands for it. Absent links are -1.
 */
typedef struct grn_sample {
    bool wildtype;
    bool wildtype_if_steady; /* it would be one, were it not in a series */
    grn_perturbed_gene *perturbed;
    int64_t perturbed_count, perturbed_capacity;
    int64_t control_guide; /* a wild type's, among the dataset's guides; otherwise -1 */
    int64_t stimulus;

    int64_t series; /* as given to grn_dataset_add_series(), with `time`; otherwise -1 */
    double time;
    int64_t point, next_replicate;
    int64_t previous; /* the time point before, `step` earlier */
    double step;
    bool followed;
} grn_sample;

/* An account of how data were read. The names are literals. */
typedef struct grn_facts {
    struct grn_fact {
        const char *name, *value;
    } * items;
    int64_t count, capacity;
} grn_facts;

/* Replaces any fact of that name. The format must not depend on the locale. */
GRN_MUST_CHECK grn_status grn_facts_set(grn_pool *pool, grn_facts *facts, const char *name,
                                        const char *format, ...) GRN_PRINTF(4, 5);
GRN_MUST_CHECK grn_status grn_facts_copy(grn_pool *pool, const grn_facts *from, grn_facts *to);

void grn_facts_remove(grn_facts *facts, const char *name);

/* NULL if there is no such fact. */
struct grn_fact *grn_facts_find(const grn_facts *facts, const char *name);

/* What a dataset shows of the values of its base. */
typedef struct grn_view {
    int32_t *genes, *samples; /* the base's number for each; NULL if all are shown */
    int32_t *places;          /* the inverse of `samples`, with -1 for the rest, if it is sparse */
    const grn_covariates *covariates; /* to remove, or NULL */
    int32_t *nonzero; /* with covariates, how many of each gene's values are not 0 */
} grn_view;

enum {
    GRN_AXES = GRN_AXIS_GENES + 1,
    GRN_MOST_PRIORS = 8
};

/* A shallow copy with other regulators or targets may stand for a dataset, but cannot be held. */
struct grn_dataset {
    grn_object object;
    const grn_names *genes, *samples;
    int64_t unmeasured; /* so many of the last genes are not measured, and are 0 throughout */
    const grn_names *measured; /* the genes before those; only they have values stored */

    const grn_dataset *base; /* the one that stores the values: itself, unless it is a view */
    grn_view view;

    /* A base's own values, gene by gene. If `offsets` is set, they are only those of the samples in
     * `indexes`, which rise within a gene, and the rest are 0 or the gene's background. */
    double *values;
    int64_t *offsets;
    int32_t *indexes;
    double *backgrounds;        /* or NULL */
    const grn_layout *borrowed; /* a caller's arrays in place of those, or NULL */

    grn_gene_subset all, regulators, targets;
    const grn_names *listed_regulators; /* with those that are not genes yet; NULL for no list */
    const grn_network *priors[GRN_MOST_PRIORS];
    int64_t prior_count;
    grn_sample *sample_info;
    grn_names *stimuli, *guides;
    int64_t series_count;
    grn_names *sources; /* paths */
    grn_facts facts;
    grn_annotations annotations[GRN_AXES];
    const struct grn_embedding *embedding; /* or NULL */
};

/* The values that are stored for one row of a matrix. */
typedef struct grn_entries {
    double *values;
    const int32_t *indexes; /* NULL if all are stored */
    int64_t count;
} grn_entries;

static inline grn_entries grn_entries_of(double *values, const int64_t *offsets,
                                         const int32_t *indexes, int64_t columns, int64_t row)
{
    if (!offsets)
        return (grn_entries){values + row * columns, NULL, columns};
    return (grn_entries){values + offsets[row], indexes + offsets[row],
                         offsets[row + 1] - offsets[row]};
}

static inline int64_t grn_entries_column(grn_entries entries, int64_t entry)
{
    return entries.indexes ? entries.indexes[entry] : entry;
}

/* The value in one column, in logarithmic time. */
double grn_entries_at(grn_entries entries, int64_t column);

/* For whoever fills a dataset that has values of its own. */
static inline grn_entries grn_dataset_entries(const grn_dataset *dataset, int64_t gene)
{
    return grn_entries_of(dataset->values, dataset->offsets, dataset->indexes,
                          dataset->samples->count, gene);
}

/* Puts each row of a sparse matrix in order, and adds up its repeated entries as they came. */
GRN_MUST_CHECK grn_status grn_sparse_tidy(grn_context *ctx, int64_t rows, int64_t columns,
                                          int64_t *offsets, int32_t *indexes, double *values);

/* The first value that is past the limit or not a number, or -1. */
int64_t grn_first_fault(const double *values, int64_t count);

static inline int64_t grn_entries_fault(grn_entries entries)
{
    return grn_first_fault(entries.values, entries.count);
}

/* Fails if dense values of this shape would not fit in the memory budget. */
GRN_MUST_CHECK grn_status grn_dataset_check_dense(grn_context *ctx, int64_t genes, int64_t samples);

/* A dataset with no values yet, or with dense ones that are all 0. */
GRN_MUST_CHECK grn_status grn_dataset_new(grn_pool *pool, const grn_names *genes,
                                          const grn_names *samples, grn_dataset **dataset);
GRN_MUST_CHECK grn_status grn_dataset_new_dense(grn_pool *pool, const grn_names *genes,
                                                const grn_names *samples, grn_dataset **dataset);

/* A gene's value in every sample. `buffer` has room for them, and may be what is returned. */
const double *grn_dataset_fetch(const grn_dataset *dataset, int64_t gene, double *buffer);

/* The same without the zeros of a sparse gene, in time that follows what is stored. */
typedef struct grn_const_entries {
    const double *values;
    const int32_t *indexes; /* NULL if all are given */
    int64_t count;
} grn_const_entries;

typedef struct grn_gene_buffer {
    double *values;
    int32_t *indexes;
} grn_gene_buffer;

GRN_MUST_CHECK grn_status grn_gene_buffer_init(grn_pool *pool, const grn_dataset *dataset,
                                               grn_gene_buffer *buffer);
grn_const_entries grn_dataset_fetch_entries(const grn_dataset *dataset, int64_t gene,
                                            const grn_gene_buffer *buffer);

/* The same for `count` samples from `first`, numbered from 0, of data with no covariates. `*passed`
 * is 0, or what the gene's last span left there if that ended no later than this one starts. */
grn_const_entries grn_dataset_fetch_span(const grn_dataset *dataset, int64_t gene, int64_t first,
                                         int64_t count, int32_t *passed,
                                         const grn_gene_buffer *buffer);

static inline int64_t grn_entry_sample(grn_const_entries entries, int64_t entry)
{
    return entries.indexes ? entries.indexes[entry] : entry;
}

/* Whether the stored matrix is sparse, and whether what it leaves out is also 0 when fetched. */
bool grn_dataset_has_sparse_base(const grn_dataset *dataset);
bool grn_dataset_has_sparse_entries(const grn_dataset *dataset);

int64_t grn_dataset_count_nonzero(const grn_dataset *dataset, int64_t gene);

/* About the memory that the values and annotations hold, with all that a view's base holds. */
double grn_dataset_bytes(const grn_dataset *dataset);

/* The samples' annotation of this name; failing that, "sample" gives their names. The error lists
 * what there is. */
GRN_MUST_CHECK grn_status grn_dataset_sample_column(grn_pool *pool, const grn_dataset *data,
                                                    const char *name,
                                                    const grn_annotation **column);

/* Whether each gene takes more than one value. */
GRN_MUST_CHECK grn_status grn_dataset_varying(grn_pool *pool, const grn_dataset *dataset,
                                              bool **varies);

/* The genes among `listed`. Logs those that are missing, and fails if all are. */
GRN_MUST_CHECK grn_status grn_dataset_match(grn_pool *pool, const grn_dataset *dataset,
                                            const grn_names *listed, const char *role,
                                            grn_gene_subset *subset);

/* The same, for a subset that the dataset keeps and gives an account of. */
GRN_MUST_CHECK grn_status grn_dataset_select(grn_dataset *dataset, const grn_names *listed,
                                             const char *role, grn_gene_subset *subset);

/* Sets the fact that says how many of a list became regulators or targets. */
GRN_MUST_CHECK grn_status grn_dataset_account_for(grn_dataset *data, const char *role,
                                                  const grn_names *listed,
                                                  const grn_names *matched);

/* grn_dataset_select() for each role. Listed regulators may yet turn out to be perturbed genes that
 * are not measured, and such genes are never targets. */
GRN_MUST_CHECK grn_status grn_dataset_select_regulators(grn_dataset *dataset,
                                                        const grn_names *listed);
GRN_MUST_CHECK grn_status grn_dataset_select_targets(grn_dataset *dataset, const grn_names *listed);

/* For each sample, the first time point of its series, and how many steps after that it comes. A
 * sample outside any series is its own origin. */
GRN_MUST_CHECK grn_status grn_dataset_origins(grn_pool *pool, const grn_dataset *data,
                                              int64_t **origins, int64_t **depths);

/* Describes a selection of samples just as a sheet of only those would: it numbers the series and
 * stimuli that are left, takes steps from times, and marks the wild types that are implied. */
GRN_MUST_CHECK grn_status grn_dataset_stand_alone(grn_dataset *data);

/* By gene: how many samples perturb it. */
GRN_MUST_CHECK grn_status grn_dataset_count_perturbed(grn_pool *pool, const grn_dataset *data,
                                                      int64_t **counts);

/* As grn_dataset_add_perturbation(), with a guide. */
GRN_MUST_CHECK grn_status grn_dataset_perturb(grn_dataset *data, int64_t sample,
                                              grn_perturbed_gene change);

/* Makes a wild type of each sample with `wildtype_if_steady` to which nothing was done. */
void grn_dataset_imply_wildtypes(grn_dataset *data);

static inline bool grn_gene_is_measured(const grn_dataset *data, int64_t gene)
{
    return gene < data->genes->count - data->unmeasured;
}

static inline bool grn_has_perturbations(const grn_dataset *data)
{
    for (int64_t s = 0; s < data->samples->count; s++)
        if (data->sample_info[s].perturbed_count > 0)
            return true;
    return false;
}

/* Whether neither a list nor an experiment has said which genes are regulators. */
static inline bool grn_regulators_are_open(const grn_dataset *data)
{
    return data->regulators.count == data->genes->count && !data->listed_regulators &&
           !grn_has_perturbations(data);
}

static inline bool grn_sample_in_series(const grn_sample *sample)
{
    return sample->previous >= 0 || sample->followed;
}

/* The gene that a sample knocks out by itself, or -1. */
static inline int64_t grn_sample_knockout(const grn_sample *info)
{
    return info->perturbed_count == 1 && info->perturbed[0].kind == GRN_PERTURBATION_KNOCKOUT
               ? info->perturbed[0].gene
               : -1;
}

#endif
