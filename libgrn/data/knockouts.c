#include "data/knockouts.h"

#include "core/order.h"
#include "core/poll.h"
#include "core/summary.h"

/* The pool's samples: the wild types, then the knock-outs. */
typedef struct {
    int64_t *samples;
    int64_t wildtypes, count;
    int64_t *replicates; /* by gene */
    struct share {
        double *profile, weight;
    } * shares; /* by member: where a knock-out goes */
} sample_pool;

static grn_status gather_pool(grn_pool *pool, const grn_dataset *data, sample_pool *members)
{
    *members = (sample_pool){0};
    GRN_NEW(pool, members->samples, data->samples->count);
    GRN_NEW(pool, members->replicates, data->genes->count);
    for (int64_t s = 0; s < data->samples->count; s++)
        if (data->sample_info[s].wildtype)
            members->samples[members->count++] = s;
    members->wildtypes = members->count;
    for (int64_t s = 0; s < data->samples->count; s++) {
        const grn_sample *info = &data->sample_info[s];
        if (grn_sample_knockout(info) >= 0) {
            members->samples[members->count++] = s;
            members->replicates[info->perturbed[0].gene]++;
        }
    }
    return GRN_OK;
}

grn_status grn_knockouts_allocate(grn_pool *pool, int64_t genes, grn_knockouts *knockouts)
{
    GRN_NEW(pool, knockouts->profiles, genes);
    GRN_NEW(pool, knockouts->median, genes);
    GRN_NEW(pool, knockouts->deviation, genes);
    GRN_NEW(pool, knockouts->wildtype, genes);
    return GRN_OK;
}

static void measure_gene(const grn_dataset *data, const sample_pool *members, int64_t gene,
                         const double *levels, double *values, grn_knockouts *knockouts)
{
    const int64_t count = members->count ? members->count : data->samples->count;
    for (int64_t i = 0; i < count; i++)
        values[i] = levels[members->count ? members->samples[i] : i];
    for (int64_t i = members->wildtypes; i < members->count; i++)
        members->shares[i].profile[gene] += values[i] * members->shares[i].weight;
    knockouts->deviation[gene] = grn_spread_of(values, count).deviation;
    const double wildtype = members->wildtypes ? grn_median(values, members->wildtypes) : 0;
    knockouts->median[gene] = grn_median(values, count);
    knockouts->wildtype[gene] = members->wildtypes ? wildtype : knockouts->median[gene];
}

grn_status grn_knockouts_measure(grn_pool *pool, const grn_dataset *data, grn_knockouts *knockouts)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t genes = data->genes->count;
    sample_pool members;
    GRN_TRY(gather_pool(&scratch, data, &members));
    *knockouts = (grn_knockouts){0};
    GRN_TRY(grn_knockouts_allocate(pool, genes, knockouts));
    for (int64_t gene = 0; gene < genes; gene++) {
        if (members.replicates[gene] > 0)
            GRN_NEW(pool, knockouts->profiles[gene], genes);
    }

    GRN_NEW(&scratch, members.shares, members.count);
    for (int64_t i = members.wildtypes; i < members.count; i++) {
        const int64_t knocked = grn_sample_knockout(&data->sample_info[members.samples[i]]);
        members.shares[i] =
            (struct share){knockouts->profiles[knocked], 1 / (double)members.replicates[knocked]};
    }

    double *buffer, *values;
    GRN_NEW(&scratch, buffer, data->samples->count);
    GRN_NEW(&scratch, values, data->samples->count);
    for (int64_t gene = 0; gene < genes; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        measure_gene(data, &members, gene, grn_dataset_fetch(data, gene, buffer), values,
                     knockouts);
    }
    return GRN_OK;
}
