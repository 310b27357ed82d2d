#include "regulons/activity/linear.h"

#include "core/poll.h"
#include "regulons/activity/constants.h"

/* 1 / the length of a variable once it is centred; or `otherwise`, if it is constant. */
static double centred_scale(double sum, double squares, int64_t count, double otherwise)
{
    const double left = squares - sum * sum / (double)count;
    return left > ROUNDING_SHARE * squares ? 1 / sqrt(left) : otherwise;
}

grn_status grn_explain_left_out(grn_context *ctx, const grn_scoring *run, const char *reason,
                                const grn_examples *names)
{
    bool any_left = false;
    for (int64_t column = 0; column < run->members.names->count; column++)
        any_left |= !run->left_out[column];
    if (!any_left)
        return GRN_FAIL(ctx, GRN_ERROR_DATA, "there are only regulons %s: %s", reason, names->text);
    if (names->count)
        grn_log(ctx, GRN_LOG_WARNING, "regulons %s are left out (%lld): %s", reason,
                (long long)names->count, names->text);
    return GRN_OK;
}

grn_status grn_sum_weights(grn_pool *pool, grn_scoring *run, grn_weight_sums *weights)
{
    const grn_links *links = &run->members.by_column;
    const grn_names *names = run->members.names;
    grn_examples flat = {0};
    GRN_NEW(pool, weights->sums, names->count);
    GRN_NEW(pool, weights->scales, names->count);
    for (int64_t column = 0; column < names->count; column++) {
        double sum = 0, squares = 0;
        for (int64_t i = links->starts[column]; i < links->starts[column + 1]; i++) {
            sum += links->items[i].weight;
            squares += links->items[i].weight * links->items[i].weight;
        }
        weights->sums[column] = sum;
        weights->scales[column] = centred_scale(sum, squares, run->levels.gene_count, 0);
        run->left_out[column] = weights->scales[column] == 0;
        if (run->left_out[column])
            grn_examples_add(&flat, names->items[column]);
    }
    return grn_explain_left_out(pool->ctx, run, "that give every gene the same weight", &flat);
}

typedef struct {
    double sum, squares;
} moments;

static void add_sparse(grn_const_entries entries, const grn_link *links, int64_t link_count,
                       int64_t samples, moments *restrict totals, double *restrict products)
{
    for (int64_t i = 0; i < entries.count; i++) {
        totals[entries.indexes[i]].sum += entries.values[i];
        totals[entries.indexes[i]].squares += entries.values[i] * entries.values[i];
    }
    for (const grn_link *link = links; link < links + link_count; link++) {
        double *own = products + link->other * samples;
        const double weight = link->weight;
        for (int64_t i = 0; i < entries.count; i++)
            own[entries.indexes[i]] += weight * entries.values[i];
    }
}

/* Levels are taken from `origins`, so that a large mean costs no digits of the variance. */
static void add_dense(const double *levels, const double *origins, const grn_link *links,
                      int64_t link_count, int64_t samples, moments *restrict totals,
                      double *restrict products)
{
    double shifted[DENSE_BLOCK];
    for (int64_t s = 0; s < samples; s++) {
        shifted[s] = levels[s] - origins[s];
        totals[s].sum += shifted[s];
        totals[s].squares += shifted[s] * shifted[s];
    }
    for (const grn_link *link = links; link < links + link_count; link++) {
        double *own = products + link->other * samples;
        const double weight = link->weight;
        for (int64_t s = 0; s < samples; s++)
            own[s] += weight * shifted[s];
    }
}

grn_status grn_correlate_block(const grn_scoring *run, const grn_weight_sums *weights,
                               grn_block_reader *block, double *correlations)
{
    const grn_links *links = &run->members.by_gene;
    const int64_t genes = run->levels.gene_count, samples = block->count;
    moments totals[SPARSE_BLOCK] = {0};
    double origins[DENSE_BLOCK] = {0}, means[SPARSE_BLOCK], scales[SPARSE_BLOCK];
    for (int64_t gene = 0, next_poll = 0; gene < genes; gene++) {
        if (gene + links->starts[gene] >= next_poll) {
            GRN_TRY(grn_poll(block->pool->ctx));
            next_poll = gene + links->starts[gene] + GRN_POLL_INTERVAL;
        }
        const grn_const_entries entries = grn_block_gene(block, gene);
        const grn_link *own = links->items + links->starts[gene];
        if (entries.indexes) {
            add_sparse(entries, own, grn_link_count(links, gene), samples, totals, correlations);
            continue;
        }
        if (gene == 0)
            GRN_COPY(origins, entries.values, samples);
        add_dense(entries.values, origins, own, grn_link_count(links, gene), samples, totals,
                  correlations);
    }
    for (int64_t s = 0; s < samples; s++) {
        means[s] = totals[s].sum / (double)genes;
        scales[s] = centred_scale(totals[s].sum, totals[s].squares, genes, (double)NAN);
    }
    for (int64_t column = 0; column < run->members.names->count; column++) {
        const double sum = weights->sums[column], scale = weights->scales[column];
        double *own = correlations + column * samples;
        for (int64_t s = 0; s < samples; s++)
            own[s] = (own[s] - sum * means[s]) * scale * scales[s];
    }
    return GRN_OK;
}
