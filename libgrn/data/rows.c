#include "data/rows.h"

#include "core/poll.h"

struct grn_row_reader {
    grn_context *ctx;
    const grn_network *network;

    /* Room for a whole row, unless the network is dense. */
    double *scores;
    int8_t *signs;
};

grn_status grn_row_reader_new(grn_pool *pool, const grn_network *network, grn_row_reader **reader)
{
    grn_row_reader *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_row_reader){.ctx = pool->ctx, .network = network};
    if (network->starts || network->spilled) {
        GRN_NEW(pool, made->scores, network->regulators->count);
        GRN_NEW(pool, made->signs, network->regulators->count);
    }
    *reader = made;
    return GRN_OK;
}

grn_status grn_read_row(grn_row_reader *reader, int64_t target, grn_row *row)
{
    const grn_network *network = reader->network;
    const int64_t first = grn_row_start(network, target);
    *row = (grn_row){.count = grn_row_start(network, target + 1) - first, .first_cell = first};
    if (!network->spilled) {
        row->scores = network->scores + first;
        row->signs = network->signs + first;
        row->regulators = network->sources ? network->sources + first : NULL;
        return GRN_OK;
    }
    const void *scores, *signs;
    GRN_TRY(grn_spool_read(reader->ctx, network->spilled, grn_spilled_score(first),
                           grn_spilled_score(row->count), reader->scores, &scores));
    GRN_TRY(grn_spool_read(reader->ctx, network->spilled, grn_spilled_sign(network, first),
                           row->count, reader->signs, &signs));
    row->scores = scores;
    row->signs = signs;
    return GRN_OK;
}

grn_status grn_read_whole_row(grn_row_reader *reader, int64_t target, grn_row *row)
{
    GRN_TRY(grn_read_row(reader, target, row));
    if (!row->regulators)
        return GRN_OK;
    const int64_t regulators = reader->network->regulators->count;
    for (int64_t r = 0; r < regulators; r++)
        reader->scores[r] = grn_unstored_score(reader->network, r, target);
    GRN_ZERO(reader->signs, regulators);
    for (int64_t i = 0; i < row->count; i++) {
        reader->scores[row->regulators[i]] = row->scores[i];
        reader->signs[row->regulators[i]] = row->signs[i];
    }
    *row = (grn_row){reader->scores, reader->signs, NULL, regulators, row->first_cell};
    return GRN_OK;
}

grn_status grn_visit_rows(grn_context *ctx, const grn_network *network, const int64_t *order,
                          grn_row_fn visit, void *user)
{
    GRN_SCRATCH(pool, ctx);
    grn_row_reader *reader;
    GRN_TRY(grn_row_reader_new(&pool, network, &reader));
    for (int64_t i = 0; i < network->targets->count; i++) {
        const int64_t t = order ? order[i] : i;
        grn_row row;
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(grn_read_row(reader, t, &row));
        GRN_TRY(visit(user, t, &row));
    }
    return GRN_OK;
}
