#include "stats/activities.h"

#include "core/poll.h"
#include "data/prior.h"
#include "stats/cholesky.h"
#include "stats/scaling.h"

static const double RIDGE = 1e-3; /* so that regulators with the same targets share them */

static double weight_of(const grn_prior_edge *edge)
{
    return edge->sign < 0 ? -1 : 1;
}

grn_status grn_activities(grn_pool *pool, const grn_dataset *data, const double ***activities)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t genes = data->genes->count, samples = data->samples->count;
    grn_prior prior;
    int64_t *unknown_of, unknowns = 0; /* by gene, from 1 */
    GRN_TRY(grn_prior_init(&scratch, data, &prior));
    GRN_NEW(&scratch, unknown_of, genes);
    for (int64_t i = 0; i < prior.starts[genes]; i++)
        if (!unknown_of[prior.edges[i].regulator])
            unknown_of[prior.edges[i].regulator] = ++unknowns;
    if (unknowns == 0)
        return GRN_FAIL(
            pool->ctx, GRN_ERROR_DATA,
            "activity needs a prior network with edges from the regulators; give one with --prior");

    double *normal, *solution, *levels;
    GRN_NEW(&scratch, normal, unknowns * unknowns);
    GRN_NEW(&scratch, levels, samples);
    GRN_NEW(pool, solution, grn_product(unknowns, samples));
    for (int64_t gene = 0; gene < genes; gene++) {
        if (prior.starts[gene] == prior.starts[gene + 1])
            continue;
        GRN_TRY(grn_poll(pool->ctx));
        memmove(levels, grn_dataset_fetch(data, gene, levels), (size_t)samples * sizeof *levels);
        GRN_TRY(grn_scale(pool->ctx, (grn_scaling){.kind = GRN_SCALE_Z_SCORES}, levels, samples));
        const grn_prior_edge *first = prior.edges + prior.starts[gene],
                             *end = prior.edges + prior.starts[gene + 1];
        for (const grn_prior_edge *edge = first; edge < end; edge++) {
            const int64_t row = unknown_of[edge->regulator] - 1;
            for (int64_t s = 0; s < samples; s++)
                solution[row * samples + s] += weight_of(edge) * levels[s];
            for (const grn_prior_edge *other = first; other < end; other++)
                normal[row * unknowns + unknown_of[other->regulator] - 1] +=
                    weight_of(edge) * weight_of(other);
        }
    }
    GRN_TRY(grn_solve_with_ridge(pool->ctx, normal, unknowns, RIDGE, solution, samples));
    GRN_NEW(pool, *activities, genes);
    for (int64_t gene = 0; gene < genes; gene++)
        (*activities)[gene] = unknown_of[gene] ? solution + (unknown_of[gene] - 1) * samples : NULL;
    return GRN_OK;
}
