#include "combine/columns.h"

#include "core/poll.h"

/* The names of the inputs' columns, and those of them that come more than once. */
typedef struct {
    grn_names *all, *shared;
} given_names;

static grn_status list_names(grn_pool *pool, const grn_combination *combination, given_names *given)
{
    GRN_TRY(grn_names_new(pool, &given->all));
    GRN_TRY(grn_names_new(pool, &given->shared));
    for (int64_t i = 0; i < combination->count; i++) {
        const char *name;
        for (int64_t c = 0; (name = grn_network_column_name(combination->inputs[i].network, c));
             c++)
            GRN_TRY(grn_names_intern(
                grn_names_find(given->all, name) < 0 ? given->all : given->shared, name, NULL));
    }
    return GRN_OK;
}

/* Adds the input's number to a shared name, as often as it takes to make a new one. */
static grn_status make_distinct(grn_pool *pool, const given_names *given, int64_t input,
                                const char **name)
{
    if (grn_names_find(given->shared, *name) < 0)
        return GRN_OK;
    while (grn_names_find(given->all, *name) >= 0) {
        const size_t size = strlen(*name) + sizeof ".9223372036854775807";
        char *longer;
        GRN_NEW(pool, longer, (int64_t)size);
        grn_format(pool->ctx, longer, size, "%s.%lld", *name, (long long)input + 1);
        *name = longer;
    }
    return grn_names_append(given->all, *name);
}

static grn_status copy_column(grn_context *ctx, const grn_operand *input, const double *from,
                              const grn_network *combined, double *to)
{
    for (int64_t cell = 0; cell < combined->cells; cell++)
        if (combined->scores[cell] > 0)
            to[cell] = (double)NAN;
    for (int64_t old = 0; old < input->network->cells; old++) {
        GRN_TRY(grn_poll_at(ctx, old));
        if (!(input->network->scores[old] > 0))
            continue;
        const int64_t key = grn_operand_key(input, old),
                      cell = grn_find_cell(combined, grn_key_regulator(key), grn_key_target(key));
        if (combined->scores[cell] > 0)
            to[cell] = from[old];
    }
    return GRN_OK;
}

grn_status grn_carry_columns(const grn_combination *combination, grn_network *combined)
{
    GRN_SCRATCH(pool, combination->scratch->ctx);
    given_names given;
    GRN_TRY(list_names(&pool, combination, &given));
    for (int64_t i = 0; i < combination->count; i++) {
        const grn_operand *input = &combination->inputs[i];
        const char *name;
        for (int64_t c = 0; (name = grn_network_column_name(input->network, c)); c++) {
            GRN_SCRATCH(spellings, pool.ctx);
            double *values;
            GRN_TRY(make_distinct(&spellings, &given, i, &name));
            GRN_TRY(grn_network_add_column(combined, name, &values));
            GRN_TRY(copy_column(pool.ctx, input, input->network->columns[c], combined, values));
        }
    }
    return GRN_OK;
}
