/* Sorts the scores of a network of any storage, by a sample sort: one pass deals them into bands
 * between sampled scores, and each band is then sorted alone. A score that is itself a bound is
 * only counted, so a tie of any size takes no room. */
#ifndef GRN_DATA_BANDS_H
#define GRN_DATA_BANDS_H

#include "data/network.h"

/* Takes the next distinct scores. An entry holds a score, and how many pairs have it. */
typedef grn_status (*grn_scores_fn)(void *user, const grn_entry *runs, int64_t count);

/* Visits the distinct scores that are above 0 and at least `lowest`, largest first. It takes a
 * spilled network too, and reads it once. */
GRN_MUST_CHECK grn_status grn_visit_scores(grn_context *ctx, const grn_network *network,
                                           double lowest, grn_scores_fn visit, void *user);

/* About the most that that takes. */
double grn_bytes_of_visiting_scores(double cells, bool spilled);

typedef struct grn_bands grn_bands;

/* Deals the scores that are above 0 and at least `lowest`, with the targets in `order` as for
 * grn_visit_rows(). They go to a temporary file if the
 * network is in one, or if they may take more than `resident` bytes and that is not 0. */
GRN_MUST_CHECK grn_status grn_bands_new(grn_pool *pool, const grn_network *network, double lowest,
                                        int64_t resident, const int64_t *order, grn_bands **bands);

GRN_MUST_CHECK grn_status grn_bands_visit(grn_bands *bands, grn_scores_fn visit, void *user);

/* Takes the distinct scores as a grn_scores_fn does, and overwrites each with its replacement. */
typedef grn_status (*grn_replace_fn)(void *user, grn_entry *runs, int64_t count);

/* Finds a replacement for every score. From then on the bands are only for grn_bands_translate().
 */
GRN_MUST_CHECK grn_status grn_bands_replace(grn_bands *bands, grn_replace_fn replace, void *user);

/* Gives the replacements of the next scores, which must come in the order in which they were dealt.
 * NaN stays NaN, and any other score that was not dealt gives `otherwise`. */
GRN_MUST_CHECK grn_status grn_bands_translate(grn_bands *bands, const double *scores, int64_t count,
                                              double otherwise, double *replacements);

/* About the most that bands hold, and what visiting or replacing takes for a while. */
double grn_bytes_of_bands(double cells, bool spilled);
double grn_bytes_of_band_sorting(double cells);

#endif
