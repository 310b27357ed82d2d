#include "data/spill.h"

#include "core/poll.h"
#include "data/bins.h"

enum {
    SHORTEST_ROW = 64 /* pairs, below which a write of their own costs more than the bins do */
};

struct grn_spill {
    grn_context *ctx;
    const grn_network *network;
    bool *written; /* by target: whether its row went straight to the file */

    /* A pair is an entry whose index is a signed cell. A bin has `stretch` cells. */
    grn_bins bins;
    int64_t stretch;
    int64_t room; /* in the bins. Only repeated pairs, such as a dry run gives, can use it up. */

    /* The latest pairs, while they share a target, since they may come to most of its row. */
    grn_entry *recent;
    int64_t recent_count, recent_target;
    double *scores;
    int8_t *signs;
};

static int64_t bin_count(const grn_spill *spill)
{
    return grn_blocks(spill->network->cells, spill->stretch);
}

grn_status grn_spill_new(grn_pool *pool, grn_network *network, grn_spill **spill)
{
    const int64_t regulators = network->regulators->count,
                  cells = regulators * network->targets->count;
    grn_spool *file;
    GRN_TRY(grn_spool_new(&network->object.pool, grn_product(cells, GRN_PAIR_BYTES), 1, &file));
    network->cells = cells;
    network->spilled = file;
    grn_spill *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_spill){pool->ctx, network, .stretch = grn_bin_share((double)cells), .room = cells};
    GRN_NEW(pool, made->written, network->targets->count);
    GRN_NEW(pool, made->recent, regulators);
    GRN_NEW(pool, made->scores, regulators);
    GRN_NEW(pool, made->signs, regulators);
    *spill = made;
    return grn_bins_init(pool, bin_count(made), grn_product(cells, sizeof(grn_entry)), true,
                         &made->bins);
}

static grn_status write_cells(const grn_spill *spill, int64_t first, int64_t count,
                              const double *scores, const int8_t *signs)
{
    const grn_network *network = spill->network;
    GRN_TRY(grn_spool_write(spill->ctx, network->spilled, grn_spilled_score(first), scores,
                            grn_spilled_score(count)));
    return grn_spool_write(spill->ctx, network->spilled, grn_spilled_sign(network, first), signs,
                           count);
}

grn_status grn_spill_row(grn_spill *spill, int64_t target, const double *scores,
                         const int8_t *signs)
{
    spill->written[target] = true;
    return write_cells(spill, grn_row_start(spill->network, target),
                       spill->network->regulators->count, scores, signs);
}

/* The arrays start at the cell `first`. */
static void scatter(const grn_entry *pairs, int64_t count, int64_t first, double *scores,
                    int8_t *signs)
{
    for (const grn_entry *pair = pairs; pair < pairs + count; pair++) {
        scores[grn_without_sign(pair->index) - first] = pair->value;
        signs[grn_without_sign(pair->index) - first] = grn_sign_in(pair->index);
    }
}

static grn_status flush_recent(grn_spill *spill)
{
    const int64_t count = spill->recent_count, target = spill->recent_target,
                  regulators = spill->network->regulators->count;
    spill->recent_count = 0;
    if (count >= GRN_MAX(regulators / 2, SHORTEST_ROW) && !spill->written[target]) {
        GRN_ZERO(spill->scores, regulators);
        GRN_ZERO(spill->signs, regulators);
        scatter(spill->recent, count, target * regulators, spill->scores, spill->signs);
        return grn_spill_row(spill, target, spill->scores, spill->signs);
    }
    for (const grn_entry *pair = spill->recent; pair < spill->recent + count; pair++)
        GRN_TRY(grn_bins_add(&spill->bins, grn_without_sign(pair->index) / spill->stretch, pair,
                             sizeof *pair));
    return GRN_OK;
}

grn_status grn_spill_pair(grn_spill *spill, int64_t regulator, int64_t target, double score,
                          int8_t sign)
{
    if (score == 0 || spill->room-- <= 0)
        return GRN_OK;
    if (target != spill->recent_target || spill->recent_count == spill->network->regulators->count)
        GRN_TRY(flush_recent(spill));
    spill->recent_target = target;
    spill->recent[spill->recent_count++] =
        (grn_entry){score, grn_with_sign(grn_row_start(spill->network, target) + regulator, sign)};
    return GRN_OK;
}

grn_status grn_spill_finish(grn_spill *spill)
{
    GRN_TRY(flush_recent(spill));
    GRN_SCRATCH(pool, spill->ctx);
    const grn_network *network = spill->network;
    grn_entry *pairs = NULL;
    int64_t capacity = 0;
    double *scores;
    int8_t *signs;
    GRN_GROW(&pool, pairs, capacity, spill->stretch);
    GRN_NEW(&pool, scores, spill->stretch);
    GRN_NEW(&pool, signs, spill->stretch);
    for (int64_t bin = 0; bin < bin_count(spill); bin++) {
        const int64_t first = bin * spill->stretch,
                      cells = GRN_MIN(spill->stretch, network->cells - first),
                      count = grn_bin_bytes(&spill->bins, bin) / (int64_t)sizeof *pairs;
        if (count == 0)
            continue;
        const void *in_buffer; /* always, since the spool is a file */
        GRN_TRY(grn_poll(pool.ctx));
        GRN_GROW(&pool, pairs, capacity, count);
        GRN_TRY(grn_bins_load(&spill->bins, bin, pairs));
        GRN_TRY(grn_spool_read(pool.ctx, network->spilled, grn_spilled_score(first),
                               grn_spilled_score(cells), scores, &in_buffer));
        GRN_TRY(grn_spool_read(pool.ctx, network->spilled, grn_spilled_sign(network, first), cells,
                               signs, &in_buffer));
        scatter(pairs, count, first, scores, signs);
        GRN_TRY(write_cells(spill, first, cells, scores, signs));
    }
    return GRN_OK;
}

double grn_bytes_of_spill(double regulators, double targets)
{
    const double cells = regulators * targets, stretch = (double)grn_bin_share(cells);
    return grn_bytes_of_bins(ceil(cells / stretch), cells * sizeof(grn_entry), true) +
           (regulators + stretch) * (sizeof(grn_entry) + GRN_PAIR_BYTES) + targets;
}
