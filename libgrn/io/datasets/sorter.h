/* Makes a sparse matrix of entries that come in any order, in one pass and a byte more for each.
 *
 * Each band of rows fills a page, and full pages go into the matrix's arrays as they come. At the
 * end the pages are put in order, and each band is sorted by itself. The arrays are never written
 * further than entries have been added, so the entries may come from those same arrays. */
#ifndef GRN_IO_DATASETS_SORTER_H
#define GRN_IO_DATASETS_SORTER_H

#include "io/datasets/matrix_buffer.h"

enum {
    GRN_PAGE_ENTRIES = 512
};

typedef struct grn_band {
    int64_t waiting, pages;
    double values[GRN_PAGE_ENTRIES];
    int32_t columns[GRN_PAGE_ENTRIES];
    uint8_t rows[GRN_PAGE_ENTRIES]; /* within the band */
} grn_band;

typedef struct grn_sorter {
    grn_pool *pool;
    grn_matrix_buffer *matrix;
    int shift; /* from a row to its band */
    grn_band *bands;
    int64_t band_count, pages, *page_bands;
    uint8_t *rows;
} grn_sorter;

/* The matrix has its shape. At most `most` entries may be added. */
GRN_MUST_CHECK grn_status grn_sorter_start(grn_pool *pool, grn_matrix_buffer *matrix, int64_t most,
                                           grn_sorter *sorter);

void grn_sorter_store_page(grn_sorter *sorter, grn_band *band);

/* Entries for one cell add up. */
static inline void grn_sorter_add(grn_sorter *sorter, int64_t row, int64_t column, double value)
{
    grn_band *band = &sorter->bands[row >> sorter->shift];
    const int64_t place = band->waiting;
    band->values[place] = value;
    band->columns[place] = (int32_t)column;
    band->rows[place] = (uint8_t)(row & ((1 << sorter->shift) - 1));
    band->waiting = place + (value != 0);
    if (band->waiting == GRN_PAGE_ENTRIES)
        grn_sorter_store_page(sorter, band);
}

GRN_MUST_CHECK grn_status grn_sorter_finish(grn_sorter *sorter);

/* An array of pages, each of at most GRN_PAGE_ENTRIES reals. */
typedef struct grn_pages {
    char *start;
    size_t size;
} grn_pages;

/* Moves page i of each array to places[i], and overwrites `places`. */
GRN_MUST_CHECK grn_status grn_pages_arrange(grn_context *ctx, const grn_pages *arrays,
                                            int64_t array_count, int64_t *places, int64_t pages);

#endif
