#include "combine/operands.h"

#include "core/poll.h"
#include "data/rows.h"

static bool same_names(const grn_names *a, const grn_names *b)
{
    bool same = a->count == b->count;
    for (int64_t i = 0; same && a != b && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

static bool same_shape(const grn_network *a, const grn_network *b)
{
    return same_names(a->regulators, b->regulators) && same_names(a->targets, b->targets);
}

static grn_status find_shape(grn_pool *pool, const grn_network *const *inputs, int64_t count,
                             const grn_network **shape)
{
    bool alike = true;
    for (int64_t i = 1; i < count; i++)
        alike = alike && same_shape(inputs[i], inputs[0]);
    *shape = inputs[0];
    if (alike)
        return GRN_OK;
    grn_names *regulators, *targets;
    grn_network *made;
    GRN_TRY(grn_names_new(pool, &regulators));
    GRN_TRY(grn_names_new(pool, &targets));
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_names_intern_all(regulators, inputs[i]->regulators));
        GRN_TRY(grn_names_intern_all(targets, inputs[i]->targets));
    }
    GRN_TRY(grn_network_new_bare(pool, regulators, targets, &made));
    *shape = made;
    return GRN_OK;
}

static grn_status align(grn_pool *pool, const grn_network *shape, bool pairwise, grn_operand *input)
{
    const grn_network *own = input->network;
    if (same_shape(own, shape)) {
        input->coverage = own->coverage;
        return GRN_OK;
    }
    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *own_regulators;
    GRN_TRY(grn_names_locate(pool, own->regulators, shape->regulators, &input->regulators));
    GRN_TRY(grn_names_locate(pool, own->targets, shape->targets, &input->targets));
    GRN_TRY(grn_names_locate(pool, shape->targets, own->targets, &input->own_targets));
    GRN_TRY(grn_names_locate(&scratch, shape->regulators, own->regulators, &own_regulators));
    /* An edge list covers all of its own pairs, so it may be asked about any place. */
    input->coverage.partial = true;
    return grn_coverage_add(
        pool, &input->coverage, &own->coverage,
        (grn_axis_map){own->edges_only && !pairwise ? NULL : own_regulators,
                       shape->regulators->count},
        (grn_axis_map){own->edges_only ? NULL : input->own_targets, shape->targets->count});
}

grn_status grn_align_operands(grn_combination *combination, const grn_network *const *inputs,
                              int64_t count, bool pairwise)
{
    GRN_TRY(find_shape(combination->scratch, inputs, count, &combination->shape));
    GRN_NEW(combination->scratch, combination->inputs, count);
    combination->count = count;
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll(combination->scratch->ctx));
        combination->inputs[i].network = inputs[i];
        GRN_TRY(align(combination->scratch, combination->shape, pairwise, &combination->inputs[i]));
    }
    return GRN_OK;
}

int64_t grn_operand_key(const grn_operand *input, int64_t cell)
{
    const int64_t r = grn_cell_regulator(input->network, cell),
                  t = grn_cell_target(input->network, cell);
    return input->regulators ? grn_pair_key(input->regulators[r], input->targets[t])
                             : grn_pair_key(r, t);
}

grn_status grn_union_of_operands(grn_pool *pool, const grn_combination *combination,
                                 bool first_decides, grn_network **network)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_names *regulators = combination->shape->regulators,
                    *targets = combination->shape->targets;
    const grn_operand *first = combination->inputs, *end = first + combination->count;
    int64_t *keys, count = 0;
    for (const grn_operand *input = first; input < end; input++)
        count += input->network->cells;
    GRN_NEW(&scratch, keys, count);
    count = 0;
    for (const grn_operand *input = first; input < end; input++) {
        for (int64_t cell = 0; cell < input->network->cells; cell++) {
            GRN_TRY(grn_poll_at(pool->ctx, count));
            keys[count++] = grn_operand_key(input, cell);
        }
    }
    GRN_TRY(grn_network_new_sparse(pool, regulators, targets, keys, count, network));
    grn_coverage scored = {.partial = true};
    for (const grn_operand *input = first; input < (first_decides ? first + 1 : end); input++)
        GRN_TRY(grn_coverage_add(&scratch, &scored, &input->coverage,
                                 (grn_axis_map){NULL, regulators->count},
                                 (grn_axis_map){NULL, targets->count}));
    return grn_network_cover(*network, &scored, NULL, NULL);
}

typedef struct {
    const grn_network *network;
    grn_pair_counts *counts;
} counting;

static grn_status count_row(void *user, int64_t target, const grn_row *row)
{
    const counting *job = user;
    /* Each sum carries into the sign bit only for a NaN, or only for what is not 0. Unlike
     * comparisons of doubles, that vectorises for any processor. */
    uint64_t unscored = 0, nonzero = 0;
    for (int64_t i = 0; i < row->count; i++) {
        const uint64_t bits = grn_bits_of(fabs(row->scores[i]));
        unscored += (bits + (UINT64_C(1) << 52)) >> 63;
        nonzero += (bits + INT64_MAX) >> 63;
    }
    job->counts->scored -= (int64_t)unscored;
    job->counts->edges += (int64_t)(nonzero - unscored);
    /* Those that are stored were also counted among the pairs that are not covered. */
    for (int64_t i = 0; job->network->coverage.partial && i < row->count; i++)
        job->counts->scored +=
            isnan(grn_unstored_score(job->network, row->regulators[i], target)) != 0;
    return GRN_OK;
}

grn_status grn_count_pairs(const grn_combination *combination, const grn_operand *input,
                           grn_pair_counts *counts)
{
    GRN_SCRATCH(pool, combination->scratch->ctx);
    const grn_network *shape = combination->shape;
    const int64_t regulators = shape->regulators->count, targets = shape->targets->count;
    int64_t *uncovered, all = regulators * targets;
    for (int64_t t = 0; t < targets; t++)
        all -= shape->self[t] >= 0;
    *counts = (grn_pair_counts){.all = all, .scored = all};
    GRN_TRY(
        grn_count_uncovered(&pool, &input->coverage, regulators, targets, shape->self, &uncovered));
    for (int64_t r = 0; r < regulators; r++)
        counts->scored -= uncovered[r];
    return grn_visit_rows(pool.ctx, input->network, NULL, count_row,
                          &(counting){input->network, counts});
}

grn_status grn_replace_scores(const grn_combination *combination, grn_operand *input,
                              grn_replace_fn replace, void *user, double zero)
{
    GRN_SCRATCH(pool, combination->scratch->ctx);
    int64_t *order = NULL; /* in which its targets will be combined */
    if (input->own_targets)
        GRN_NEW(&pool, order, input->network->targets->count);
    for (int64_t t = 0, count = 0; order && t < combination->shape->targets->count; t++)
        if (input->own_targets[t] >= 0)
            order[count++] = input->own_targets[t];
    input->zero_replacement = zero;
    GRN_TRY(grn_bands_new(combination->scratch, input->network, 0, combination->resident, order,
                          &input->replacements));
    return grn_bands_replace(input->replacements, replace, user);
}
