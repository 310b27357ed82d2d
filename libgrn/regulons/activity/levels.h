/* The values that are scored: counts scaled and logged, and covariates removed. They are made for
 * one block of samples at a time, so the data are never copied. */
#ifndef GRN_REGULONS_ACTIVITY_LEVELS_H
#define GRN_REGULONS_ACTIVITY_LEVELS_H

#include "stats/measurement.h"

typedef struct grn_levels {
    grn_measurement measurement;
    grn_dataset stored; /* a shallow copy, without covariates, of the samples that are scored */
    int64_t *rows;      /* each one's place among the samples that were given */
    bool logged;        /* whether stored values go through grn_measured_level() */
    const grn_covariates *covariates; /* or NULL */
    double *terms;                    /* each gene's fit to those */

    /* Genes are numbered by their place here from now on. */
    int64_t gene_count, *genes; /* in the dataset */
    int64_t *place_of;          /* by the dataset's gene, or -1 */

    int64_t block_size, block_count;
    int32_t *room; /* by sample, how many entries it has at most; NULL unless it is to be ranked */
    int64_t block_entries; /* the most that those come to in any block */
} grn_levels;

typedef struct grn_level_needs {
    bool normalise;    /* look for counts */
    bool ranks;        /* only the order within each sample matters */
    bool silent_genes; /* keep the genes that are 0 throughout */
} grn_level_needs;

/* Logs what is done to counts. `data` must last as long as `pool`. */
GRN_MUST_CHECK grn_status grn_levels_init(grn_pool *pool, const grn_dataset *data,
                                          grn_level_needs needs, grn_levels *levels);

/* One worker's place in the levels. Its samples are numbered from 0. */
typedef struct grn_block_reader {
    grn_pool *pool;
    const grn_levels *levels;
    int64_t first, count;
    int32_t *passed; /* by gene */
    grn_gene_buffer buffer;
    double *made, *small_counts;

    /* After grn_block_transpose(). */
    int64_t *starts, *ends;
    int32_t *genes;
    double *values;
} grn_block_reader;

GRN_MUST_CHECK grn_status grn_block_reader_init(grn_pool *pool, const grn_levels *levels,
                                                grn_block_reader *reader);
void grn_block_select(grn_block_reader *reader, int64_t block);

/* A gene's levels in the block, which last until the next call. Call it once for each. */
grn_const_entries grn_block_gene(grn_block_reader *reader, int64_t gene);

/* Reads every gene, in `order` unless that is NULL, so that the block can be had by sample. */
GRN_MUST_CHECK grn_status grn_block_transpose(grn_block_reader *reader, const int64_t *order);

/* A sample's levels that are not 0, with their genes for indexes, in that order. */
static inline grn_const_entries grn_block_sample(const grn_block_reader *reader, int64_t sample)
{
    const int64_t start = reader->starts[sample];
    return (grn_const_entries){reader->values + start, reader->genes + start,
                               reader->ends[sample] - start};
}

#endif
