#include "methods/posterior/fdr.h"

#include "core/poll.h"
#include "data/bands.h"
#include "data/edges.h"

typedef struct {
    double edges, false_edges;
} tally;

/* Tied edges stand or fall together. */
static double rate_with(tally *so_far, double probability, int64_t ties)
{
    so_far->edges += (double)ties;
    so_far->false_edges += (double)ties * (1 - probability);
    return so_far->false_edges / so_far->edges;
}

typedef struct {
    tally so_far;
    double limit, least;
} cutting;

static grn_status lower_cut(void *user, const grn_entry *runs, int64_t count)
{
    cutting *cut = user;
    for (const grn_entry *run = runs; run < runs + count; run++)
        if (rate_with(&cut->so_far, run->value, run->index) <= cut->limit)
            cut->least = run->value;
    return GRN_OK;
}

grn_status grn_fdr_cut(grn_context *ctx, const grn_network *network, double limit, double *least)
{
    cutting cut = {.limit = limit, .least = HUGE_VAL};
    GRN_TRY(grn_visit_scores(ctx, network, 0, lower_cut, &cut));
    *least = cut.least;
    return GRN_OK;
}

typedef struct {
    grn_context *ctx;
    tally so_far;
    double *rates;               /* by cell */
    const grn_entry *next, *end; /* the kept edges that have no rate yet, best first */
} rating;

static grn_status rate_every_edge(void *user, const grn_entry *edges, int64_t count)
{
    rating *to = user;
    for (int64_t start = 0, end; start < count; start = end) {
        end = grn_tie_end(edges, start, count);
        const double rate = rate_with(&to->so_far, edges[start].value, end - start);
        for (int64_t i = start; i < end; i++) {
            GRN_TRY(grn_poll_at(to->ctx, i));
            to->rates[edges[i].index] = rate;
        }
    }
    return GRN_OK;
}

static grn_status rate_kept_edges(void *user, const grn_entry *runs, int64_t count)
{
    rating *to = user;
    for (const grn_entry *run = runs; run < runs + count; run++) {
        const double rate = rate_with(&to->so_far, run->value, run->index);
        for (; to->next < to->end && to->next->value == run->value; to->next++)
            to->rates[to->next->index] = rate;
    }
    return GRN_OK;
}

grn_status grn_add_fdr(grn_context *ctx, const grn_network *whole, grn_network *kept)
{
    rating to = {.ctx = ctx};
    GRN_TRY(grn_network_add_column(kept, "fdr", &to.rates));
    if (kept == whole)
        return grn_visit_edges(ctx, whole, 0, rate_every_edge, &to);

    GRN_SCRATCH(pool, ctx);
    grn_entry *edges;
    int64_t count = 0;
    GRN_NEW(&pool, edges, kept->cells);
    for (int64_t cell = 0; cell < kept->cells; cell++)
        if (kept->scores[cell] > 0)
            edges[count++] = (grn_entry){kept->scores[cell], cell};
    GRN_TRY(grn_sort_descending(ctx, edges, count));
    to.next = edges;
    to.end = edges + count;
    return count ? grn_visit_scores(ctx, whole, edges[count - 1].value, rate_kept_edges, &to)
                 : GRN_OK;
}
