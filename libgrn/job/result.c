/* What a run gave, and the account of what it could not score. */
#include <math.h>

#include "core/text.h"
#include "job/provenance.h"

static grn_target_status target_status(const grn_dataset *data, const grn_network *network,
                                       const bool *varies, int64_t target)
{
    if (!varies[data->targets.genes[target]])
        return GRN_TARGET_CONSTANT;
    const double *scores = network->scores + target * network->width;
    for (int64_t r = 0; r < data->regulators.count; r++)
        if (r != network->self[target] && varies[data->regulators.genes[r]] &&
            (network->sources || !isnan(scores[r])))
            return GRN_TARGET_SCORED;
    return GRN_TARGET_NO_REGULATORS;
}

static bool has_edges(const grn_network *network)
{
    int64_t cell = 0;
    while (cell < network->cells && !(network->scores[cell] > 0))
        cell++;
    return cell < network->cells;
}

static grn_status account(grn_result *result, const grn_dataset *data, const bool *varies)
{
    grn_context *ctx = result->object.pool.ctx;
    const grn_network *network = result->outcome.network;
    GRN_NEW(&result->object.pool, result->statuses, data->targets.count);
    grn_examples constant = {0}, unregulated = {0};
    for (int64_t gene = 0; gene < data->genes->count; gene++)
        if (!varies[gene])
            grn_examples_add(&constant, data->genes->items[gene]);

    result->complete = true;
    for (int64_t t = 0; t < data->targets.count; t++) {
        result->statuses[t] = target_status(data, network, varies, t);
        result->complete &= result->statuses[t] == GRN_TARGET_SCORED;
        if (result->statuses[t] == GRN_TARGET_NO_REGULATORS)
            grn_examples_add(&unregulated, network->targets->items[t]);
    }

    if (constant.count)
        grn_log(ctx, GRN_LOG_WARNING, "constant genes have no edges (%lld): %s",
                (long long)constant.count, constant.text);
    if (unregulated.count)
        grn_log(ctx, GRN_LOG_WARNING,
                "the network is partial: for some targets no regulator but the target itself could "
                "be scored (%lld): %s",
                (long long)unregulated.count, unregulated.text);
    if (!has_edges(network))
        grn_log(ctx, GRN_LOG_WARNING,
                "the network has no edges; the data may have too few samples, or too few genes "
                "that vary, for this method");
    return GRN_OK;
}

grn_status grn_result_finish(grn_result *result, const grn_dataset *data, const bool *varies,
                             int64_t top, json_t *provenance)
{
    grn_pool *own = &result->object.pool;
    GRN_SCRATCH(pool, own->ctx);
    pool.ctx->listener = grn_provenance_listen;
    pool.ctx->listener_user = provenance;
    const grn_status status = account(result, data, varies);
    pool.ctx->listener = NULL;
    GRN_TRY(status);
    /* Pruning forgets which pairs were not scored. */
    result->complete &= top == 0 || !grn_network_has_unscored(result->outcome.network);
    GRN_TRY(grn_network_prune(&pool, top, &result->outcome.network));
    GRN_TRY(grn_pool_hold(own, result->outcome.network));
    if (result->outcome.model)
        GRN_TRY(grn_pool_hold(own, result->outcome.model));
    return grn_provenance_finish(provenance, result);
}

void grn_result_free(grn_result *result)
{
    grn_release(result);
}

const grn_network *grn_result_network(const grn_result *result)
{
    return result ? result->outcome.network : NULL;
}

int64_t grn_result_time_count(const grn_result *result)
{
    return result ? result->outcome.network->time_count : 0;
}

double grn_result_time(const grn_result *result, int64_t index)
{
    return grn_in_range(index, grn_result_time_count(result))
               ? result->outcome.network->times[index]
               : (double)NAN;
}

grn_status grn_result_network_at(const grn_result *result, int64_t index, grn_network **network)
{
    GRN_REQUIRE(result, grn_in_range(index, grn_result_time_count(result)) && network);
    GRN_SCRATCH(pool, result->object.pool.ctx);
    const grn_network *all = result->outcome.network;
    grn_network *made;
    GRN_TRY(grn_network_new(&pool, all->regulators, all->targets, &made));
    for (int64_t cell = 0; cell < all->cells; cell++)
        if (all->columns[index][cell] != 0)
            grn_network_set(made, grn_cell_regulator(all, cell), grn_cell_target(all, cell),
                            all->columns[index][cell], GRN_SIGN_POSITIVE);
    *network = grn_retain(made);
    return GRN_OK;
}

const grn_model *grn_result_model(const grn_result *result)
{
    return result ? result->outcome.model : NULL;
}

grn_target_status grn_result_target_status(const grn_result *result, int64_t target)
{
    return grn_in_range(target, grn_network_target_count(grn_result_network(result)))
               ? result->statuses[target]
               : GRN_TARGET_UNKNOWN;
}

bool grn_result_is_complete(const grn_result *result)
{
    return result && result->complete && !grn_network_has_unscored(result->outcome.network);
}

const grn_ranker *grn_result_ranker(const grn_result *result)
{
    return result ? result->ranker : NULL;
}

uint64_t grn_result_seed(const grn_result *result)
{
    return result ? result->seed : 0;
}

const char *grn_result_device(const grn_result *result)
{
    return result ? result->device : NULL;
}

const char *grn_result_provenance(const grn_result *result)
{
    return result ? result->provenance : NULL;
}
