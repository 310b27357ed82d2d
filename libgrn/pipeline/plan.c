/* What a run will hold in memory, and how many threads that leaves room for. */
#include <math.h>

#include "data/edges.h"
#include "pipeline/ranker.h"

/* Bytes for the lists and buffers that any method has, and for what a dataset knows beside values.
 */
static const double EACH_ROW = 150, EACH_GENE = 250, FIXED = 1e6;
/* A combiner may rank each input, and sorts the edges of one or two. */
static const double EACH_INPUT_PAIR = 8, SORTED_PAIR = 48;

void grn_footprint_then(grn_footprint *so_far, grn_footprint next)
{
    so_far->shared = fmax(so_far->shared, so_far->result + next.shared);
    so_far->result += next.result;
    so_far->worker = fmax(so_far->worker, next.worker);
    so_far->optional = fmax(so_far->optional, next.optional);
}

static grn_status plan_part(const grn_run *run, const grn_ranker *ranker, int64_t index,
                            grn_footprint *need)
{
    const grn_part *part = &ranker->parts[index];
    if (part->ranker)
        return grn_plan(run, part->ranker, need);
    GRN_SCRATCH(pool, run->pool->ctx);
    const double pairs = grn_run_pairs(run);
    int64_t *feeding, count;
    GRN_TRY(grn_ranker_resolve_inputs(&pool, ranker, index, part->inputs, &feeding, &count));
    GRN_TRY(grn_combiner_check(pool.ctx, part->combiner, count));
    const double scratch = part->combiner->rule->pairwise
                               ? SORTED_PAIR * pairs
                               : EACH_INPUT_PAIR * (double)count * pairs + grn_sorting_bytes(pairs);
    *need = (grn_footprint){.shared = GRN_PAIR_BYTES * pairs + scratch,
                            .result = GRN_PAIR_BYTES * pairs};
    return GRN_OK;
}

grn_status grn_plan_once(const grn_run *run, const grn_ranker *ranker, grn_footprint *need)
{
    grn_footprint all = {0}, last = {0};
    for (int64_t i = 0; i < ranker->part_count; i++) {
        GRN_TRY(plan_part(run, ranker, i, &last));
        grn_footprint_then(&all, last);
    }
    if (ranker->method->plan) {
        last = (grn_footprint){.result = run->top ? 0 : GRN_PAIR_BYTES * grn_run_pairs(run)};
        GRN_TRY(ranker->method->plan(run, ranker->options, &last));
        last.shared += last.result;
        grn_footprint_then(&all, last);
    }
    *need = all;
    need->result = last.result;
    return GRN_OK;
}

grn_status grn_plan(const grn_run *run, const grn_ranker *ranker, grn_footprint *need)
{
    return (grn_ranker_is_resampled(ranker) ? grn_plan_resampled : grn_plan_once)(run, ranker,
                                                                                  need);
}

static double dataset_bytes(const grn_dataset *data)
{
    const double genes = (double)data->genes->count, samples = (double)data->samples->count;
    return (data->offsets ? 12 * (double)data->offsets[data->genes->count] : 8 * genes * samples) +
           EACH_GENE * genes + EACH_ROW * samples +
           (data->prior ? GRN_PAIR_BYTES * (double)data->prior->cells : 0);
}

grn_status grn_allow(grn_context *ctx, const grn_ranker *ranker, const grn_dataset *data,
                     int64_t top, grn_allowance *allowed)
{
    GRN_SCRATCH(pool, ctx);
    const grn_run run = {
        .pool = &pool, .data = data, .top = grn_ranker_streams(ranker) ? top : 0, .planning = true};
    grn_footprint need;
    GRN_TRY(grn_plan(&run, ranker, &need));
    const double pairs = grn_run_pairs(&run),
                 kept = fmin((double)top * (double)data->targets.count, pairs);
    const double pruned = kept * (sizeof(int32_t) + fmax(need.result / pairs, GRN_PAIR_BYTES));
    const double writing = top ? grn_sorting_bytes(kept) : need.result + grn_sorting_bytes(pairs);
    const double budget = (double)ctx->settings.memory_budget,
                 least = FIXED + dataset_bytes(data) + pruned + fmax(need.shared, writing);
    const double threads = fmax(
        fmin(floor((budget - least) / fmax(need.worker, 1)), (double)ctx->settings.threads), 1);
    const double required = least + threads * need.worker, spare = fmax(budget - required, 0);
    *allowed = (grn_allowance){required + fmin(need.optional, spare), (int64_t)fmin(spare, 0x1p62),
                               (int64_t)threads};
    return GRN_OK;
}
