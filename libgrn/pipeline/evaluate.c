/* Running a ranker's parts and then the ranker itself. */
#include "data/prior.h"
#include "exec/executor.h"
#include "pipeline/ranker.h"

static grn_status evaluate_part(const grn_run *run, const grn_ranker *ranker, int64_t index,
                                grn_outcome *outcomes)
{
    GRN_SCRATCH(scratch, run->pool->ctx);
    const grn_part *part = &ranker->parts[index];
    const grn_network **inputs;
    int64_t *feeding, count;
    GRN_TRY(grn_ranker_resolve_inputs(&scratch, ranker, index, part->inputs, &feeding, &count));
    GRN_NEW(&scratch, inputs, count);
    for (int64_t i = 0; i < count; i++)
        inputs[i] = outcomes[feeding[i]].network;
    if (part->combiner)
        return grn_combine(run->pool, part->combiner, inputs, count, (grn_retention){0}, false,
                           &outcomes[index].network);
    grn_run fed = *run;
    fed.source = count ? inputs[0] : NULL;
    return grn_evaluate(&fed, part->ranker, &outcomes[index]);
}

grn_status grn_evaluate_once(const grn_run *run, const grn_ranker *ranker, grn_outcome *outcome)
{
    if (!ranker->method->run && ranker->part_count == 0)
        return GRN_FAIL(run->pool->ctx, GRN_ERROR_OPTION,
                        "the pipeline has no parts; add them as NAME=METHOD or NAME=RULE");
    /* The parts' networks go as soon as this ranker has used them. */
    GRN_SCRATCH(scratch, run->pool->ctx);
    grn_run inner = *run;
    inner.pool = &scratch;
    grn_outcome *outcomes, last = {0};
    GRN_NEW(&scratch, outcomes, ranker->part_count);
    for (int64_t i = 0; i < ranker->part_count; i++) {
        GRN_TRY(grn_poll(scratch.ctx));
        GRN_TRY(evaluate_part(&inner, ranker, i, outcomes));
        last =
            (grn_outcome){outcomes[i].network, outcomes[i].model ? outcomes[i].model : last.model};
    }
    if (ranker->method->run) {
        inner.source = last.network ? last.network : run->source;
        GRN_TRY(ranker->method->run(&inner, ranker->options, &last));
    }
    GRN_TRY(grn_pool_hold(run->pool, last.network));
    if (last.model)
        GRN_TRY(grn_pool_hold(run->pool, last.model));
    *outcome = last;
    return GRN_OK;
}

grn_status grn_evaluate(const grn_run *run, const grn_ranker *ranker, grn_outcome *outcome)
{
    for (const grn_fixed *fixed = run->fixed; fixed; fixed = fixed->next) {
        if (fixed->ranker == ranker) {
            *outcome = fixed->outcome;
            return GRN_OK;
        }
    }
    if (grn_ranker_is_resampled(ranker))
        return grn_evaluate_resampled(run, ranker, outcome);
    return grn_evaluate_once(run, ranker, outcome);
}
