/* A record is the offset of each block and of its end, then the blocks. A block is a header, its
 * targets' equations, its terms, its scores and one more, and its codes. */
#include "pipeline/packing.h"

#include <float.h>
#include <math.h>

#include "core/poll.h"
#include "data/rows.h"

enum {
    BLOCK_PAIRS = 1024
};

typedef struct {
    int64_t equations, terms, scores;
    double tau;
} block_header;

int64_t grn_packing_block_targets(const grn_dataset *data)
{
    return grn_blocks(BLOCK_PAIRS, data->regulators.count);
}

int64_t grn_packing_targets_in(const grn_dataset *data, int64_t block)
{
    const int64_t step = grn_packing_block_targets(data);
    return GRN_MIN(step, data->targets.count - block * step);
}

static int64_t block_size(block_header header, int64_t cells)
{
    const int64_t bytes = (int64_t)sizeof header +
                          header.equations * (int64_t)sizeof(grn_equation) +
                          header.terms * (int64_t)sizeof(grn_packed_term) +
                          (header.scores + 1) * (int64_t)sizeof(float) + grn_blocks(cells, 4);
    return grn_blocks(bytes, sizeof(double)) * (int64_t)sizeof(double);
}

struct grn_packer {
    grn_pool *pool;
    const grn_dataset *data;
    const grn_model *model; /* or NULL */
    grn_row_reader *reader;
    int64_t *regulator_of; /* by gene */
    int64_t blocks, largest_block;
    block_header *headers;
    int64_t *offsets;
};

static grn_status measure_block(const grn_packer *from, int64_t block, int64_t first_term,
                                block_header *header)
{
    const grn_model *model = from->model;
    const int64_t first = block * grn_packing_block_targets(from->data),
                  end = first + grn_packing_targets_in(from->data, block);
    for (int64_t t = first; t < end; t++) {
        grn_row row;
        int64_t count = 0;
        GRN_TRY(grn_read_whole_row(from->reader, t, &row));
        for (int64_t r = 0; r < row.count; r++)
            count += row.scores[r] != 0;
        header->scores += count;
    }
    if (!model)
        return GRN_OK;
    header->tau = model->tau;
    header->equations = end - first;
    for (int64_t i = first_term;
         i < model->term_count && model->terms[i].target <= from->data->targets.genes[end - 1]; i++)
        header->terms++;
    return GRN_OK;
}

grn_status grn_packer_new(grn_pool *pool, const grn_dataset *data, const grn_outcome *outcome,
                          grn_packer **packer, int64_t *size)
{
    const int64_t blocks = grn_blocks(data->targets.count, grn_packing_block_targets(data));
    grn_packer *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_packer){.pool = pool, .data = data, .model = outcome->model, .blocks = blocks};
    GRN_TRY(grn_row_reader_new(pool, outcome->network, &made->reader));
    GRN_NEW(pool, made->headers, blocks);
    GRN_NEW(pool, made->offsets, blocks + 1);
    GRN_NEW(pool, made->regulator_of, data->genes->count);
    for (int64_t r = 0; r < data->regulators.count; r++)
        made->regulator_of[data->regulators.genes[r]] = r;

    made->offsets[0] = (blocks + 1) * (int64_t)sizeof *made->offsets;
    for (int64_t block = 0, term = 0; block < blocks; term += made->headers[block++].terms) {
        GRN_TRY(grn_poll(pool->ctx));
        GRN_TRY(measure_block(made, block, term, &made->headers[block]));
        const int64_t bytes = block_size(made->headers[block], grn_packing_targets_in(data, block) *
                                                                   data->regulators.count);
        made->offsets[block + 1] = made->offsets[block] + bytes;
        made->largest_block = GRN_MAX(made->largest_block, bytes);
    }
    *packer = made;
    *size = made->offsets[blocks];
    return GRN_OK;
}

/* `bytes` start as zeros. */
static grn_status fill_block(const grn_packer *from, int64_t block, int64_t first_term, void *bytes)
{
    const grn_dataset *data = from->data;
    const block_header header = from->headers[block];
    const int64_t first = block * grn_packing_block_targets(data);
    block_header *start = bytes;
    grn_equation *equations = (void *)(start + 1);
    grn_packed_term *terms = (void *)(equations + header.equations);
    float *scores = (void *)(terms + header.terms);
    uint8_t *codes = (void *)(scores + header.scores + 1);
    *start = header;
    for (int64_t i = 0; i < header.equations; i++)
        equations[i] = from->model->equations[data->targets.genes[first + i]];
    for (int64_t i = 0, target = 0; i < header.terms; i++) {
        const grn_term *term = &from->model->terms[first_term + i];
        while (data->targets.genes[first + target] < term->target)
            target++;
        terms[i] =
            (grn_packed_term){target * data->regulators.count + from->regulator_of[term->regulator],
                              term->coefficient};
    }
    for (int64_t t = first, cell = 0; t < first + grn_packing_targets_in(data, block); t++) {
        grn_row read;
        GRN_TRY(grn_read_whole_row(from->reader, t, &read));
        const grn_row row = read; /* which the stores below cannot change */
        for (int64_t r = 0; r < row.count; r++, cell++) {
            const double score = row.scores[r];
            *scores = (float)(score > (double)FLT_MAX ? (double)FLT_MAX : score);
            scores += score != 0;
            codes[cell / 4] |= (uint8_t)((score != 0) * (row.signs[r] + 2) << (cell % 4 * 2));
        }
    }
    return GRN_OK;
}

grn_status grn_packer_write(const grn_packer *packer, const grn_spool *to, int64_t position)
{
    grn_context *ctx = packer->pool->ctx;
    const int64_t *offsets = packer->offsets;
    char *bytes;
    GRN_NEW(packer->pool, bytes, packer->largest_block);
    GRN_TRY(grn_spool_write(ctx, to, position, offsets, offsets[0]));
    for (int64_t block = 0, term = 0; block < packer->blocks;
         term += packer->headers[block++].terms) {
        const int64_t size = offsets[block + 1] - offsets[block];
        GRN_TRY(grn_poll(ctx));
        GRN_ZERO(bytes, size);
        GRN_TRY(fill_block(packer, block, term, bytes));
        GRN_TRY(grn_spool_write(ctx, to, position + offsets[block], bytes, size));
    }
    return GRN_OK;
}

static void start_cursor(const block_header *header, grn_packed_block *cursor)
{
    cursor->tau = header->tau;
    cursor->equations = (const void *)(header + 1);
    cursor->terms = (const void *)(cursor->equations + header->equations);
    cursor->terms_end = cursor->terms + header->terms;
    cursor->scores = (const void *)cursor->terms_end;
    cursor->codes = (const void *)(cursor->scores + header->scores + 1);
}

static bool block_is_sound(const grn_dataset *data, bool has_model, int64_t block,
                           const block_header *header, int64_t size)
{
    const int64_t targets = grn_packing_targets_in(data, block),
                  first = block * grn_packing_block_targets(data),
                  cells = targets * data->regulators.count;
    if (size < (int64_t)sizeof *header ||
        (header->equations != targets && (has_model || header->equations != 0)) ||
        !grn_in_range(header->terms, cells + 1) || !grn_in_range(header->scores, cells + 1) ||
        size != block_size(*header, cells))
        return false;
    grn_packed_block cursor;
    start_cursor(header, &cursor);
    const float *last = cursor.scores + header->scores;
    for (int64_t t = first, cell = 0; t < first + targets; t++) {
        for (int64_t r = 0; r < data->regulators.count; r++) {
            int sign;
            const double score = grn_packed_block_next(&cursor, cell++, &sign);
            if (cursor.scores > last || score < 0 || isinf(score) ||
                (data->regulators.genes[r] == data->targets.genes[t] && score != 0))
                return false;
        }
    }
    return cursor.scores == last;
}

bool grn_packed_is_sound(const grn_dataset *data, bool has_model, const void *bytes, int64_t size)
{
    const int64_t blocks = grn_blocks(data->targets.count, grn_packing_block_targets(data));
    const int64_t *offsets = bytes, start = (blocks + 1) * (int64_t)sizeof *offsets;
    bool sound = size >= start && offsets[0] == start && offsets[blocks] == size;
    for (int64_t block = 0; sound && block < blocks; block++)
        sound = offsets[block + 1] > offsets[block] && offsets[block + 1] <= size &&
                block_is_sound(data, has_model, block,
                               (const void *)((const char *)bytes + offsets[block]),
                               offsets[block + 1] - offsets[block]);
    return sound;
}

grn_status grn_packed_block_open(grn_pool *pool, const grn_store *store, int64_t record,
                                 int64_t block, grn_packed_block *cursor)
{
    const void *bytes;
    GRN_TRY(grn_store_get(store, pool, record, block * (int64_t)sizeof(int64_t),
                          2 * sizeof(int64_t), &bytes));
    const int64_t *offsets = bytes;
    GRN_TRY(grn_store_get(store, pool, record, offsets[0], offsets[1] - offsets[0], &bytes));
    start_cursor(bytes, cursor);
    return GRN_OK;
}
