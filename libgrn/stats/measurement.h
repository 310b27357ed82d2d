/* What a dataset's values measure, and what they owe to the assay rather than to regulation. */
#ifndef GRN_STATS_MEASUREMENT_H
#define GRN_STATS_MEASUREMENT_H

#include <math.h>

#include "core/text.h"
#include "data/dataset.h"

typedef struct grn_measurement {
    const grn_dataset
        *data; /* the samples that were not set aside; the arrays below follow these */
    grn_examples failed, duplicates;
    const char *batches;         /* the annotation that `data` has been adjusted for, or NULL */
    bool normalise;              /* whether counts and batches were looked for */
    const grn_dataset *as_given; /* the same samples without that */

    bool cells;       /* most genes drop out in some of the samples */
    double *detected; /* the genes that each sample has above their lowest value */

    double *evidence; /* by gene, from 0 to 1: how far it is measured well enough to go by */

    double *sizes; /* each sample's depth, where 1 is typical; NULL unless the values are counts */

    /* If the counts are given as logarithms, a value is ln(1 + unit x count) / log_base. */
    double *units; /* by sample, or NULL */
    double log_base;
} grn_measurement;

/* Looks at every gene that the data were read with, and at the values before any covariates are
 * removed. Unless `normalise`, they are not taken for counts, and batches stay. `data` must last as
 * long as `pool`. */
GRN_MUST_CHECK grn_status grn_measure(grn_pool *pool, const grn_dataset *data, bool normalise,
                                      grn_measurement *measurement);

/* The same in two steps, for data as a user gave them: whoever has prepared them has decided what
 * they are. */
GRN_MUST_CHECK grn_status grn_measure_as_given(grn_pool *pool, const grn_dataset *data,
                                               grn_measurement *measurement);
GRN_MUST_CHECK grn_status grn_measure_batches(grn_pool *pool, grn_measurement *measurement);

/* The part of that which scoring each sample by itself needs: whether they are cells, which have
 * failed, and the depths of raw counts. Copies stay, logarithms are not undone, and there is no
 * `evidence`. */
GRN_MUST_CHECK grn_status grn_measure_depths(grn_pool *pool, const grn_dataset *data,
                                             bool normalise, grn_measurement *measurement);

/* The count that a value stands for. */
static inline double grn_measured_count(const grn_measurement *measurement, int64_t sample,
                                        double value)
{
    return measurement->units ? expm1(measurement->log_base * value) / measurement->units[sample]
                              : value;
}

/* ln(1 + count / size) if the values are counts, and otherwise the value. */
double grn_measured_level(const grn_measurement *measurement, int64_t sample, double value);

/* The measurement's data with those levels, from which any covariates are then removed. */
GRN_MUST_CHECK grn_status grn_measured_dataset(grn_pool *pool, const grn_measurement *measurement,
                                               const grn_dataset **measured);

/* What was set aside and how counts are scaled; and which batches are removed. */
void grn_log_measurement(const grn_measurement *measurement);
void grn_log_batches(const grn_measurement *measurement);

/* The log of how much likelier a z-score is if there is an effect, whose z has the sd `spread`. */
double grn_effect_evidence(double z, double spread);

/* A gene's values above its lowest, which for counts is 0 and stays a tie when they are scaled. */
grn_const_entries grn_fetch_detected(const grn_dataset *data, int64_t gene,
                                     const grn_gene_buffer *buffer, double *lowest);

#endif
