/* One group against its reference, within one stratum. */
#ifndef GRN_REGULONS_CONTRAST_COMPARISON_H
#define GRN_REGULONS_CONTRAST_COMPARISON_H

#include "regulons/contrast/study.h"

enum {
    GRN_GROUP_SIDE,
    GRN_REFERENCE_SIDE,
    GRN_SIDES
};

typedef struct grn_comparison_key {
    int64_t first, end; /* the stratum's pseudobulks */
    int32_t group;
} grn_comparison_key;

/* All that one unit has on one side. Against the rest, that may be several pseudobulks. */
typedef struct grn_observation {
    int side;
    bool paired; /* with the one before, which is the same unit's other side */
    double size;
    const int64_t *pseudobulks;
    int64_t pseudobulk_count;
} grn_observation;

typedef struct grn_comparison {
    const grn_study *study;
    grn_observation *observations;
    int64_t count, units[GRN_SIDES];
} grn_comparison;

/* Pseudobulks of fewer samples than `fewest` are left out. */
GRN_MUST_CHECK grn_status grn_comparison_init(grn_pool *pool, const grn_study *study,
                                              grn_comparison_key key, int64_t fewest,
                                              grn_comparison *comparison);

/* The observation's mean of a variable that has a value for each pseudobulk. */
double grn_observed_mean(const grn_study *study, const grn_observation *observation,
                         const double *variable);

/* The same for summaries, whose supports add up. */
grn_summary grn_observed_summary(const grn_study *study, const grn_observation *observation,
                                 const grn_summary *summaries);

/* Why a comparison has no p-values, or what is wrong with those that it has. */
typedef enum {
    GRN_TESTED,
    GRN_BATCHES_IGNORED,
    GRN_TOO_FEW_UNITS,
    GRN_TOO_FEW_SAMPLES, /* for a correlation across them */
    GRN_CONFOUNDED,
    GRN_NO_FREEDOM,
    GRN_VERDICTS
} grn_verdict;

/* What a comparison finds of one regulator or edge. */
typedef struct grn_finding {
    double effect;         /* NaN leaves it out of the table */
    double error, freedom; /* NaN for no test */
    double clarity; /* the effect in units of some spread, by which untested rows are ranked */
    int32_t units[GRN_SIDES];
} grn_finding;

/* Fills a finding for each feature. It may run on any thread, and `pool` is its scratch. */
typedef grn_status (*grn_compare_fn)(grn_pool *pool, const void *job,
                                     const grn_comparison *comparison, grn_finding *findings,
                                     grn_verdict *verdict);

#endif
