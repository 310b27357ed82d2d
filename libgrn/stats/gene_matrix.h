/* The genes' correlations, as a product that is never formed: Z M Z', where Z is sparse, and M
 * centres a variable, removes depth and covariates from it, and weighs its samples. */
#ifndef GRN_STATS_GENE_MATRIX_H
#define GRN_STATS_GENE_MATRIX_H

#include "stats/design.h"
#include "stats/measurement.h"
#include "stats/responses.h"

typedef struct grn_gene_matrix {
    const grn_measurement *measurement;
    grn_responses rows; /* Z, for the genes that vary */
    int64_t *genes;     /* by row */
    int64_t *row_of;    /* by gene, or -1 */
    double *evidence;   /* by row, from 0 to 1: its correlation with itself */

    double *weights;  /* by sample: how often a resample drew it */
    double *basis[2]; /* the intercept and the depth, orthonormal under the weights, or zeros */
} grn_gene_matrix;

GRN_MUST_CHECK grn_status grn_gene_matrix_init(grn_pool *pool, const grn_measurement *measurement,
                                               const grn_resample *resample,
                                               grn_gene_matrix *matrix);

double grn_gene_matrix_bytes(const grn_dataset *data);

/* Regulators that vary: their rows, and their places among the data's regulators. */
typedef struct grn_matrix_regulators {
    int64_t count, *rows, *places;
} grn_matrix_regulators;

/* Takes about so many of them, by name, or all if `about` is 0. */
GRN_MUST_CHECK grn_status grn_gene_matrix_regulators(grn_pool *pool, const grn_gene_matrix *matrix,
                                                     int64_t about, grn_matrix_regulators *listed);

/* One of the vectors below, with a value for each sample. */
void grn_gene_matrix_residuals(const grn_gene_matrix *matrix, int64_t row, double *variable);

/* Fills [row][sample] with vectors whose products are the correlations, if there is no resample. */
GRN_MUST_CHECK grn_status grn_gene_matrix_expand(grn_context *ctx, const grn_gene_matrix *matrix,
                                                 float *rows);

/* Deals each gene's values out again among samples of like depth. That leaves no relation between
 * genes but what depth and sparsity give. */
GRN_MUST_CHECK grn_status grn_gene_matrix_shuffle(grn_context *ctx, uint64_t seed,
                                                  grn_gene_matrix *matrix);

/* Room for a product with up to GRN_RESPONSE_LANES vectors. */
typedef struct grn_product_room {
    float *vectors, *scratch;
    double *variable;
} grn_product_room;

GRN_MUST_CHECK grn_status grn_product_room_init(grn_pool *pool, const grn_gene_matrix *matrix,
                                                grn_product_room *room);

/* Both fill [vector][row]: with the correlations times these vectors, or those of these rows `with`
 * the matrix's rows, or a copy of some.
 */
void grn_gene_matrix_multiply(const grn_gene_matrix *matrix, grn_rows vectors,
                              const grn_product_room *room, float *products);
void grn_gene_matrix_correlate(const grn_gene_matrix *matrix, const int64_t *rows, int64_t count,
                               const grn_responses *with, const grn_product_room *room,
                               float *products);

/* What a gene's random draws depend on, so that they do not depend on its place. */
uint64_t grn_row_key(const grn_gene_matrix *matrix, int64_t row);

#endif
