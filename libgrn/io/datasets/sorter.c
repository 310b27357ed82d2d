#include "io/datasets/sorter.h"

#include "core/poll.h"

enum {
    MOST_BANDS = 256, /* that the cache serves well */
    LARGEST_SHIFT = 8,
    CACHE_LINE = 64
};

grn_status grn_sorter_start(grn_pool *pool, grn_matrix_buffer *matrix, int64_t most,
                            grn_sorter *sorter)
{
    *sorter = (grn_sorter){.pool = pool, .matrix = matrix};
    while (sorter->shift < LARGEST_SHIFT && matrix->rows >> sorter->shift >= MOST_BANDS)
        sorter->shift++;
    sorter->band_count = grn_blocks(matrix->rows, 1 << sorter->shift);
    GRN_GROW(matrix->pool, matrix->values, matrix->value_capacity, most);
    GRN_GROW(matrix->pool, matrix->indexes, matrix->index_capacity, most);
    GRN_NEW(pool, sorter->bands, sorter->band_count);
    GRN_NEW(pool, sorter->page_bands, most / GRN_PAGE_ENTRIES);
    GRN_NEW(pool, sorter->rows, most);
    return GRN_OK;
}

void grn_sorter_store_page(grn_sorter *sorter, grn_band *band)
{
    const int64_t start = sorter->pages * GRN_PAGE_ENTRIES;
    GRN_COPY(sorter->matrix->values + start, band->values, GRN_PAGE_ENTRIES);
    GRN_COPY(sorter->matrix->indexes + start, band->columns, GRN_PAGE_ENTRIES);
    GRN_COPY(sorter->rows + start, band->rows, GRN_PAGE_ENTRIES);
    sorter->page_bands[sorter->pages++] = band - sorter->bands;
    band->pages++;
    band->waiting = 0;
}

/* Also asks for the page that will be wanted next, since pages are far apart. */
static void swap_pages(grn_pages array, int64_t first, int64_t second, int64_t next)
{
    char spare[GRN_PAGE_ENTRIES * sizeof(double)];
    char *one = array.start + (size_t)first * array.size,
         *other = array.start + (size_t)second * array.size;
    for (size_t byte = 0; byte < array.size; byte += CACHE_LINE)
        __builtin_prefetch(array.start + (size_t)next * array.size + byte, 1, 2);
    memcpy(spare, one, array.size);
    memcpy(one, other, array.size);
    memcpy(other, spare, array.size);
}

grn_status grn_pages_arrange(grn_context *ctx, const grn_pages *arrays, int64_t array_count,
                             int64_t *places, int64_t pages)
{
    for (int64_t page = 0, swaps = 0; page < pages; page++) {
        for (int64_t place; (place = places[page]) != page; swaps++) {
            GRN_TRY(grn_poll_at(ctx, swaps));
            for (int64_t i = 0; i < array_count; i++)
                swap_pages(arrays[i], page, place, places[place]);
            places[page] = places[place];
            places[place] = place;
        }
    }
    return GRN_OK;
}

static grn_status group_pages(grn_sorter *sorter)
{
    int64_t *next, *places = sorter->page_bands;
    GRN_NEW(sorter->pool, next, sorter->band_count);
    for (int64_t band = 1; band < sorter->band_count; band++)
        next[band] = next[band - 1] + sorter->bands[band - 1].pages;
    for (int64_t page = 0; page < sorter->pages; page++)
        places[page] = next[places[page]]++;
    const grn_pages arrays[] = {
        {(char *)sorter->matrix->values, GRN_PAGE_ENTRIES * sizeof(double)},
        {(char *)sorter->matrix->indexes, GRN_PAGE_ENTRIES * sizeof(int32_t)},
        {(char *)sorter->rows, GRN_PAGE_ENTRIES}};
    return grn_pages_arrange(sorter->pool->ctx, arrays, GRN_COUNT(arrays), places, sorter->pages);
}

static int64_t band_size(const grn_band *band)
{
    return band->pages * GRN_PAGE_ENTRIES + band->waiting;
}

/* The band's pages begin at entry `source`, and its rows are to begin at `start`. */
static void sort_band(grn_sorter *sorter, int64_t index, int64_t source, int64_t start,
                      double *values, int32_t *columns)
{
    const grn_band *band = &sorter->bands[index];
    const grn_matrix_buffer *matrix = sorter->matrix;
    const int64_t paged = band->pages * GRN_PAGE_ENTRIES, count = band_size(band);
    uint8_t *rows = sorter->rows + source;
    GRN_COPY(values, matrix->values + source, paged);
    GRN_COPY(columns, matrix->indexes + source, paged);
    GRN_COPY(values + paged, band->values, band->waiting);
    GRN_COPY(columns + paged, band->columns, band->waiting);
    GRN_COPY(rows + paged, band->rows, band->waiting);

    int64_t next[1 << LARGEST_SHIFT] = {0};
    for (int64_t i = 0; i < count; i++)
        next[rows[i]]++;
    const int64_t first = index << sorter->shift;
    for (int64_t row = 0; row < GRN_MIN(1 << sorter->shift, matrix->rows - first); row++) {
        const int64_t size = next[row];
        matrix->offsets[first + row] = next[row] = start;
        start += size;
    }
    for (int64_t i = 0; i < count; i++) {
        const int64_t place = next[rows[i]]++;
        matrix->values[place] = values[i];
        matrix->indexes[place] = columns[i];
    }
}

grn_status grn_sorter_finish(grn_sorter *sorter)
{
    grn_matrix_buffer *matrix = sorter->matrix;
    int64_t largest = 0, end = 0, source = sorter->pages * GRN_PAGE_ENTRIES;
    for (int64_t band = 0; band < sorter->band_count; band++) {
        largest = GRN_MAX(largest, band_size(&sorter->bands[band]));
        end += band_size(&sorter->bands[band]);
    }
    double *values;
    int32_t *columns;
    GRN_TRY(group_pages(sorter));
    GRN_NEW(sorter->pool, values, largest);
    GRN_NEW(sorter->pool, columns, largest);
    GRN_GROW(matrix->pool, matrix->offsets, matrix->offset_capacity, matrix->rows + 1);
    matrix->offsets[matrix->rows] = end;
    /* Last first, since the entries that still wait push each band over the pages after its own. */
    for (int64_t band = sorter->band_count - 1; band >= 0; band--) {
        GRN_TRY(grn_poll(sorter->pool->ctx));
        source -= sorter->bands[band].pages * GRN_PAGE_ENTRIES;
        end -= band_size(&sorter->bands[band]);
        sort_band(sorter, band, source, end, values, columns);
    }
    return grn_sparse_tidy(sorter->pool->ctx, matrix->rows, matrix->columns, matrix->offsets,
                           matrix->indexes, matrix->values);
}
