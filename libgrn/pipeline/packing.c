/* A record is the offset of each block and of its end, then the blocks. A block is a header, its
 * targets' equations, its terms, its scores and one more, and its codes. */
#include "pipeline/packing.h"

#include <float.h>
#include <math.h>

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

typedef struct {
    const grn_dataset *data;
    const grn_outcome *outcome;
    int64_t *regulator_of; /* by gene */
    int64_t first, end;    /* the block's targets */
    int64_t first_term;
} packer;

static block_header measure_block(const packer *from)
{
    const grn_model *model = from->outcome->model;
    const int64_t regulators = from->data->regulators.count;
    block_header header = {0};
    for (int64_t cell = from->first * regulators; cell < from->end * regulators; cell++)
        header.scores += from->outcome->network->scores[cell] != 0;
    if (!model)
        return header;
    header.tau = model->tau;
    header.equations = from->end - from->first;
    for (int64_t i = from->first_term;
         i < model->term_count &&
         model->terms[i].target <= from->data->targets.genes[from->end - 1];
         i++)
        header.terms++;
    return header;
}

static void write_block(const packer *from, block_header header, void *bytes)
{
    const grn_dataset *data = from->data;
    const grn_model *model = from->outcome->model;
    block_header *start = bytes;
    grn_equation *equations = (void *)(start + 1);
    grn_packed_term *terms = (void *)(equations + header.equations);
    float *scores = (void *)(terms + header.terms);
    uint8_t *codes = (void *)(scores + header.scores + 1);
    *start = header;
    for (int64_t i = 0; i < header.equations; i++)
        equations[i] = model->equations[data->targets.genes[from->first + i]];
    for (int64_t i = 0, target = 0; i < header.terms; i++) {
        const grn_term *term = &model->terms[from->first_term + i];
        while (data->targets.genes[from->first + target] < term->target)
            target++;
        terms[i] =
            (grn_packed_term){target * data->regulators.count + from->regulator_of[term->regulator],
                              term->coefficient};
    }
    const grn_network *network = from->outcome->network;
    const int64_t offset = from->first * data->regulators.count;
    for (int64_t cell = 0; cell < (from->end - from->first) * data->regulators.count; cell++) {
        const double score = network->scores[offset + cell];
        *scores = (float)(score > (double)FLT_MAX ? (double)FLT_MAX : score);
        scores += score != 0;
        codes[cell / 4] |=
            (uint8_t)((score != 0) * (network->signs[offset + cell] + 2) << (cell % 4 * 2));
    }
}

grn_status grn_pack(const grn_dataset *data, const grn_outcome *outcome, grn_worker *worker)
{
    GRN_SCRATCH(pool, worker->pool.ctx);
    const int64_t step = grn_packing_block_targets(data),
                  blocks = grn_blocks(data->targets.count, step);
    packer *parts;
    block_header *headers;
    int64_t *offsets, *regulator_of;
    GRN_NEW(&pool, parts, blocks);
    GRN_NEW(&pool, headers, blocks);
    GRN_NEW(&pool, offsets, blocks + 1);
    GRN_NEW(&pool, regulator_of, data->genes->count);
    for (int64_t r = 0; r < data->regulators.count; r++)
        regulator_of[data->regulators.genes[r]] = r;

    offsets[0] = (blocks + 1) * (int64_t)sizeof *offsets;
    for (int64_t block = 0, term = 0; block < blocks; term += headers[block++].terms) {
        GRN_TRY(grn_poll(pool.ctx));
        parts[block] = (packer){data,
                                outcome,
                                regulator_of,
                                block * step,
                                block * step + grn_packing_targets_in(data, block),
                                term};
        headers[block] = measure_block(&parts[block]);
        offsets[block + 1] =
            offsets[block] + block_size(headers[block], (parts[block].end - parts[block].first) *
                                                            data->regulators.count);
    }
    GRN_TRY(grn_worker_resize(worker, offsets[blocks]));
    memcpy(worker->bytes, offsets, (size_t)offsets[0]);
    for (int64_t block = 0; block < blocks; block++) {
        GRN_TRY(grn_poll(pool.ctx));
        write_block(&parts[block], headers[block], (char *)worker->bytes + offsets[block]);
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
