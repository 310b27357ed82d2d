/* How early each motif's ranking recovers a set of genes. */
#ifndef GRN_REGULONS_MOTIFS_RECOVERY_H
#define GRN_REGULONS_MOTIFS_RECOVERY_H

#include "regulons/motifs/database.h"

/* For one thread, and one set at a time. */
typedef struct grn_recovery_curves {
    grn_pool *pool;
    const grn_rankings *database;
    const grn_hit_index *index;
    int32_t auc_ranks, ranks; /* those that an AUC spans, and those that a curve does */

    /* The set, which the caller fills: genes of the database, and their weights. */
    int64_t *genes;
    double *weights;
    int64_t count;

    double *areas;          /* by motif, before they are scaled */
    double mean, deviation; /* of those */
    double *envelope;       /* by rank: the mean of all motifs' curves, plus two deviations */

    double *heights;   /* by motif */
    int64_t *ends;     /* by rank within a band: the end of its steps */
    int32_t *arrivals; /* by rank: the place in the set of the gene that one motif has there */
    struct grn_curve_step *steps;
    int64_t step_capacity;
} grn_recovery_curves;

/* The first five fields must be set. */
GRN_MUST_CHECK grn_status grn_recovery_prepare(grn_recovery_curves *curves);

/* Scores every motif, for the next two. An NES is 0 if all motifs score the same. */
void grn_recovery_score(grn_recovery_curves *curves);
double grn_recovery_auc(const grn_recovery_curves *curves, int64_t motif);
double grn_recovery_nes(const grn_recovery_curves *curves, int64_t motif);

GRN_MUST_CHECK grn_status grn_recovery_envelope(grn_recovery_curves *curves);

/* Once the envelope is known: the first rank at which the motif's curve is furthest above it. Fills
 * `edge` with the places in the set of the genes up to that rank, in order, and gives their number.
 */
int64_t grn_leading_edge(const grn_recovery_curves *curves, int64_t motif, int64_t *rank_at_max,
                         int64_t *edge);

#endif
