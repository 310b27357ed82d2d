#include <math.h>

#include "combine/combiner.h"
#include "exec/executor.h"

enum {
    QUANTILE
};
static const grn_option_spec OPTIONS[] = {
    [QUANTILE] = {"quantile", GRN_OPTION_REAL, "0.5", "0 to 1",
                  "the quantile of B's scores that a pair must reach"},
    {0},
};

static grn_status score(const grn_combination *combination)
{
    const grn_network *a = combination->inputs[0], *b = combination->inputs[1];
    const int64_t regulators = b->regulators->count;
    double *scores = combination->out->scores;
    int64_t scored = 0;
    for (int64_t t = 0; t < b->targets->count; t++) {
        GRN_TRY(grn_poll(combination->scratch->ctx));
        for (int64_t r = 0; r < regulators; r++)
            if (r != b->self[t] && !isnan(b->scores[t * regulators + r]))
                scores[scored++] = b->scores[t * regulators + r];
    }
    const double cut =
        scored ? grn_quantile(scores, scored, grn_option_real(combination->options, QUANTILE)) : 0;
    GRN_TRY(grn_poll(combination->scratch->ctx));
    for (int64_t cell = 0; cell < a->cells; cell++)
        scores[cell] = a->scores[cell] * (b->scores[cell] < cut ? 0 : 1);
    return GRN_OK;
}

const grn_rule grn_rule_mask = {
    .name = "mask",
    .summary = "Keeps A where B reaches a quantile or is not scored.",
    .options = OPTIONS,
    .pairwise = true,
    .score = score,
};
