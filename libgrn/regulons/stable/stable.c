/* The default regulons. An edge is a member if it passes a false discovery rate and is among the
 * best few of its target, both in all the samples and in most random halves of them. */
#include "core/poll.h"
#include "data/prior.h"
#include "io/networks/listing.h"
#include "io/regulons/conversion.h"
#include "regulons/rule.h"
#include "regulons/stable/halves.h"
#include "stats/gsl.h"

enum {
    FDR,
    PER_TARGET,
    STABILITY,
    CORE,
    FEWEST
};

static const grn_option_spec OPTIONS[] = {
    [FDR] = {"fdr", GRN_OPTION_REAL, "0.1", "0 to 1", "the cut that a member's edge must pass"},
    [PER_TARGET] = {"per-target", GRN_OPTION_INT, "10", "1 to 1000000",
                    "a gene is a member only for so many of its best regulators"},
    [STABILITY] = {"min-stability", GRN_OPTION_REAL, "0.7", "0 to 1",
                   "the share of random halves of the samples in which a member must stay one"},
    [CORE] = {"min-core", GRN_OPTION_INT, "10", "0 to 1000000",
              "the fewest members that a regulon must keep if per-target is halved; at most one "
              "for each 200 targets is asked"},
    [FEWEST] = {"min-size", GRN_OPTION_INT, "5", "1 to 1000000", "a regulon's fewest members"},
    {0},
};

enum {
    RIVALS = 2, /* for each place that a target has, so many of its edges compete in the halves */
    TARGETS_FOR_EACH_OF_A_CORE = 200
};
/* A score moves in proportion to its correlation, taken as at least so many standard errors. */
static const double LEAST_CORRELATION = 2;

/* The factor of a score in each half, and then 1 for all the data. */
typedef float changes[GRN_HALVES + 1];

typedef struct {
    int64_t cell;
    double strength; /* what the cut is made on */
    double stability;
    int8_t sign;
    bool member;
} candidate;

typedef struct {
    grn_pool *pool;
    const grn_options *options;
    const grn_network *network;
    const grn_dataset *data;
    const double *rates, *known; /* the network's columns, or NULL */

    candidate *candidates; /* a target's lie together */
    grn_gene_pair *pairs;
    int64_t count, *starts;
    grn_pair_halves halves;
    bool resampled; /* not if the edges rest on perturbations, which correlations do not show */
    double cut;

    double *scores;   /* room for those of one target */
    changes *factors; /* likewise */
} selection;

static bool passes_rate(const selection *job, int64_t cell)
{
    return job->rates[cell] <= grn_option_real(job->options, FDR);
}

/* The score of a target's last rival, or NaN if no edge of it could be a member. */
static double lowest_rival(const selection *job, int64_t target)
{
    const grn_network *network = job->network;
    const int64_t rivals = RIVALS * grn_option_int(job->options, PER_TARGET);
    int64_t count = 0;
    bool any = false;
    for (int64_t cell = grn_row_start(network, target); cell < grn_row_start(network, target + 1);
         cell++)
        if (network->scores[cell] > 0) {
            job->scores[count++] = network->scores[cell];
            any = any || !job->rates || passes_rate(job, cell);
        }
    return any ? grn_select(job->scores, count, GRN_MAX(count - rivals, 0)) : (double)NAN;
}

static grn_status list_candidates(selection *job)
{
    const grn_network *network = job->network;
    int64_t *regulators, *targets, capacity = 0;
    GRN_TRY(grn_names_locate(job->pool, network->regulators, job->data->measured, &regulators));
    GRN_TRY(grn_names_locate(job->pool, network->targets, job->data->measured, &targets));
    GRN_NEW(job->pool, job->scores, network->regulators->count);
    GRN_NEW(job->pool, job->starts, network->targets->count + 1);
    for (int64_t t = 0; t < network->targets->count; t++) {
        GRN_TRY(grn_poll(job->pool->ctx));
        const double lowest = lowest_rival(job, t);
        for (int64_t cell = grn_row_start(network, t); cell < grn_row_start(network, t + 1); cell++)
            if (network->scores[cell] >= lowest) {
                GRN_GROW(job->pool, job->candidates, capacity, job->count + 1);
                job->candidates[job->count++] =
                    (candidate){cell, network->scores[cell], NAN, network->signs[cell], false};
            }
        job->starts[t + 1] = job->count;
    }
    GRN_NEW(job->pool, job->pairs, job->count);
    for (int64_t i = 0; i < job->count; i++)
        job->pairs[i] =
            (grn_gene_pair){regulators[grn_cell_regulator(network, job->candidates[i].cell)],
                            targets[grn_cell_target(network, job->candidates[i].cell)]};
    return GRN_OK;
}

/* For a network with no rates: Benjamini and Hochberg's cut of the candidates' correlations. They
 * were chosen from every pair, and so every pair counts as tested. */
static grn_status cut_correlations(selection *job)
{
    const double tests =
                     (double)job->network->regulators->count * (double)job->network->targets->count,
                 rate = grn_option_real(job->options, FDR),
                 precision = sqrt(fmax((double)job->halves.samples - 4, 0));
    double *sorted;
    GRN_NEW(job->pool, sorted, job->count);
    for (int64_t i = 0; i < job->count; i++) {
        const grn_pair_sums *sums = &job->halves.sums[i];
        sorted[i] = job->candidates[i].strength =
            fmax(job->candidates[i].sign * sums->correlation * sums->evidence, 0);
    }
    GRN_TRY(grn_sort_values_descending(job->pool->ctx, sorted, job->count));
    job->cut = HUGE_VAL;
    for (int64_t i = 0; i < job->count && rate > 0 && precision > 0; i++) {
        const double level = fmin(rate * (double)(i + 1) / tests, 1),
                     needed = tanh(-grn_normal_quantile(level / 2) / precision);
        if (sorted[i] >= needed)
            job->cut = needed;
    }
    return GRN_OK;
}

/* The best score that fails, below all that pass. It is 0 for a list that was cut already. */
static double score_at_cut(const selection *job)
{
    const grn_network *network = job->network;
    double passing = HUGE_VAL, failing = 0;
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (network->scores[cell] > 0 && passes_rate(job, cell))
            passing = fmin(passing, network->scores[cell]);
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (network->scores[cell] < passing)
            failing = fmax(failing, network->scores[cell]);
    return failing;
}

static grn_status find_cut(selection *job)
{
    for (int64_t i = 0; i < job->count; i++)
        if (job->candidates[i].sign == GRN_SIGN_UNKNOWN)
            job->candidates[i].sign =
                job->halves.sums[i].correlation < 0 ? GRN_SIGN_NEGATIVE : GRN_SIGN_POSITIVE;
    if (!job->rates)
        return cut_correlations(job);
    job->cut = score_at_cut(job);
    return GRN_OK;
}

static void find_changes(const selection *job, int64_t place, changes factors)
{
    const double whole = job->halves.sums[place].correlation;
    const float scale = (float)copysign(
        fmax(fabs(whole), LEAST_CORRELATION / sqrt((double)job->halves.samples)), whole);
    grn_correlate_halves(&job->halves, place, factors);
    for (int half = 0; half < GRN_HALVES; half++)
        factors[half] = 1 + (factors[half] - (float)whole) / scale;
    factors[GRN_HALVES] = 1;
}

/* Finds the candidates of a target that pass the cut and take one of so many places. */
static void choose_members(const selection *job, int64_t target, int64_t places)
{
    const int64_t first = job->starts[target], count = job->starts[target + 1] - first;
    const double *own = job->network->scores;
    candidate *edges = job->candidates + first;
    for (int64_t i = 0; i < count; i++)
        edges[i].stability =
            job->resampled && job->halves.sums[first + i].evidence > 0 ? 0 : (double)NAN;
    for (int half = 0; count > 0 && half <= GRN_HALVES; half++) {
        for (int64_t i = 0; i < count; i++)
            job->scores[i] = own[edges[i].cell] * (double)job->factors[i][half];
        const double lowest = grn_select(job->scores, count, GRN_MAX(count - places, 0));
        for (int64_t i = 0; i < count; i++) {
            const double factor = (double)job->factors[i][half];
            edges[i].member =
                own[edges[i].cell] * factor >= lowest && edges[i].strength * factor >= job->cut;
            edges[i].stability += half < GRN_HALVES && edges[i].member;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        edges[i].stability /= GRN_HALVES;
        edges[i].member = edges[i].member && (!job->rates || passes_rate(job, edges[i].cell)) &&
                          !(edges[i].stability < grn_option_real(job->options, STABILITY));
    }
}

/* A regulator's core is the members that it would still have with half of the places. One that
 * only follows a cell type has few, and then gets no members at all. */
static grn_status choose_regulons(selection *job)
{
    const grn_network *network = job->network;
    const int64_t places = grn_option_int(job->options, PER_TARGET),
                  fewest = job->resampled && !job->known
                               ? GRN_MIN(grn_option_int(job->options, CORE),
                                         network->targets->count / TARGETS_FOR_EACH_OF_A_CORE)
                               : 0;
    int64_t *cores;
    GRN_NEW(job->pool, cores, network->regulators->count);
    GRN_NEW(job->pool, job->factors, network->regulators->count);
    for (int64_t t = 0; t < network->targets->count; t++) {
        GRN_TRY(grn_poll(job->pool->ctx));
        for (int64_t i = job->starts[t]; i < job->starts[t + 1]; i++)
            find_changes(job, i, job->factors[i - job->starts[t]]);
        choose_members(job, t, grn_blocks(places, 2));
        for (int64_t i = job->starts[t]; i < job->starts[t + 1]; i++)
            cores[grn_cell_regulator(network, job->candidates[i].cell)] +=
                job->candidates[i].member;
        choose_members(job, t, places);
    }
    for (int64_t i = 0; i < job->count; i++)
        if (cores[grn_cell_regulator(network, job->candidates[i].cell)] < fewest)
            job->candidates[i].member = false;
    return GRN_OK;
}

static grn_status list_member(grn_listing *members, const char *regulator, const char *target,
                              double weight, double stability)
{
    GRN_TRY(grn_listing_add(members, regulator, target, weight, GRN_SIGN_POSITIVE));
    members->columns[members->count - 1] = stability;
    return GRN_OK;
}

static grn_status list_cell(grn_listing *members, const grn_network *network, int64_t cell,
                            double weight, double stability)
{
    return list_member(members, network->regulators->items[grn_cell_regulator(network, cell)],
                       network->targets->items[grn_cell_target(network, cell)], weight, stability);
}

/* Few of a prior's edges can be confirmed in one study, so all are kept, with a weight of 1. The
 * data's own priors are preferred, since a network may hold only the best of their edges. */
static grn_status list_known(const selection *job, grn_listing *members)
{
    const grn_network *network = job->network;
    const char *const *genes = job->data->genes->items;
    grn_prior prior;
    GRN_TRY(grn_prior_init(job->pool, job->data, &prior));
    for (int64_t gene = 0; prior.count > 0 && gene < job->data->genes->count; gene++)
        for (int64_t i = prior.starts[gene]; i < prior.starts[gene + 1]; i++)
            GRN_TRY(list_member(members, genes[prior.edges[i].regulator], genes[gene],
                                prior.edges[i].sign < 0 ? -1 : 1, NAN));
    for (int64_t cell = 0; prior.count == 0 && cell < network->cells; cell++)
        if (job->known[cell] == 1 && network->scores[cell] > 0)
            GRN_TRY(list_cell(members, network, cell, network->signs[cell] < 0 ? -1 : 1, NAN));
    return GRN_OK;
}

static grn_status fill_regulons(const selection *job, grn_regulons *regulons)
{
    const int64_t fewest = grn_option_int(job->options, FEWEST);
    grn_listing members;
    GRN_TRY(grn_listing_start(job->pool, &members));
    GRN_TRY(grn_names_append(members.column_names, "stability"));
    if (job->known)
        GRN_TRY(list_known(job, &members));
    for (const candidate *edge = job->candidates; edge < job->candidates + job->count; edge++)
        if (edge->member && !(job->known && job->known[edge->cell] == 1))
            GRN_TRY(list_cell(&members, job->network, edge->cell,
                              edge->sign * job->network->scores[edge->cell], edge->stability));
    if (members.count > 0) {
        grn_network *chosen;
        int64_t *by_name;
        GRN_TRY(grn_listing_finish(job->pool, &members, &chosen));
        GRN_TRY(grn_names_sorted(job->pool, chosen->regulators, &by_name));
        GRN_TRY(grn_regulons_add_network(regulons, chosen, by_name, fewest));
    }
    if (regulons->names->count > 0)
        return GRN_OK;
    return GRN_FAIL(job->pool->ctx, GRN_ERROR_DATA,
                    "there are no regulons: in these %lld samples no regulator has enough stable "
                    "edges at an fdr of %g; use a known network, or relax the "
                    "rule's options",
                    (long long)job->halves.samples, grn_option_real(job->options, FDR));
}

static grn_status run_stable(const grn_options *options, const grn_network *network,
                             const grn_dataset *data, grn_regulons *regulons)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    selection job = {.pool = &pool,
                     .options = options,
                     .network = network,
                     .data = data,
                     .rates = grn_network_find_column(network, "fdr"),
                     .known = grn_network_find_column(network, "known"),
                     .resampled = !grn_has_perturbations(data)};
    GRN_TRY(list_candidates(&job));
    GRN_TRY(grn_pair_halves_init(&pool, data, job.pairs, job.count, &job.halves));
    GRN_TRY(find_cut(&job));
    GRN_TRY(choose_regulons(&job));
    return fill_regulons(&job, regulons);
}

const grn_regulon_method grn_regulon_rule_stable = {
    .name = "stable",
    .summary = "Signed edges that pass a false discovery rate and stay among their target's best "
               "under resampling.",
    .options = OPTIONS,
    .run = run_stable,
};
