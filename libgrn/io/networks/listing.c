#include "io/networks/listing.h"

#include <math.h>

#include "core/text.h"
#include "exec/executor.h"

enum {
    LOOKAHEAD = 32
};

bool grn_sign_parse(const char *text, int8_t *sign)
{
    if ((*text == '?' || *text == '+' || *text == '-') && !text[1])
        *sign = (int8_t)((*text == '+') - (*text == '-'));
    else if (grn_text_is(text, "\xe2\x88\x92|\xe2\x80\x93|represses|repression|repressor|inhibits|"
                               "inhibition|negative"))
        *sign = GRN_SIGN_NEGATIVE;
    else if (grn_text_is(text, "activates|activation|activator|positive"))
        *sign = GRN_SIGN_POSITIVE;
    else if (grn_text_is(text, "+-|-+|+/-|regulates|unknown|dual"))
        *sign = GRN_SIGN_UNKNOWN;
    else
        return false;
    return true;
}

grn_status grn_listing_start(grn_pool *pool, grn_listing *list)
{
    *list = (grn_listing){.pool = pool};
    GRN_NEW(pool, list->ends, 0);
    GRN_TRY(grn_names_new(pool, &list->regulators));
    GRN_TRY(grn_names_new(pool, &list->targets));
    return grn_names_new(pool, &list->column_names);
}

static grn_status grow(grn_listing *list)
{
    int64_t values = list->capacity, signs = list->capacity,
            columns = list->capacity * list->column_names->count;
    GRN_TRY(grn_check_budget(list->pool->ctx, "listed edges", list->count, 1,
                             (int64_t)sizeof *list->ends + GRN_PAIR_BYTES +
                                 list->column_names->count * (int64_t)sizeof *list->columns));
    GRN_GROW(list->pool, list->ends, list->capacity, list->count + 1);
    GRN_GROW(list->pool, list->values, values, list->capacity);
    GRN_GROW(list->pool, list->signs, signs, list->capacity);
    GRN_GROW(list->pool, list->columns, columns,
             grn_product(list->capacity, list->column_names->count));
    return GRN_OK;
}

grn_status grn_listing_add(grn_listing *list, const char *regulator, const char *target,
                           double value, int8_t sign)
{
    int64_t from, to;
    GRN_TRY(grn_names_intern(list->regulators, regulator, &from));
    GRN_TRY(grn_names_intern(list->targets, target, &to));
    if (list->count == list->capacity)
        GRN_TRY(grow(list));
    /* A listed self pair is no sign that the other pairs are listed. */
    list->lists_zeros |= value == 0 && strcmp(regulator, target) != 0;
    list->ends[list->count] = to << 32 | from;
    list->values[list->count] = fabs(value);
    list->signs[list->count++] = grn_value_sign(value, sign);
    return GRN_OK;
}

static int64_t cell_of(const grn_listing *list, int64_t index)
{
    return (list->ends[index] >> 32) * list->regulators->count + (list->ends[index] & INT32_MAX);
}

static void store_edge(grn_network *network, const grn_listing *list, int64_t index)
{
    if ((list->ends[index] & INT32_MAX) == network->self[list->ends[index] >> 32])
        return;
    const int64_t cell = cell_of(list, index), columns = list->column_names->count;
    const double old_score = network->scores[cell], score = list->values[index];
    if (list->lists_zeros ? isnan(old_score) : old_score == 0) {
        network->listed[network->listed_count++] = cell;
        for (int64_t i = 0; i < columns; i++)
            network->columns[i][cell] = list->columns[index * columns + i];
    }
    if (old_score > 0) {
        network->scores[cell] = fmax(old_score, score);
        if (score > 0 && network->signs[cell] != list->signs[index])
            network->signs[cell] = GRN_SIGN_UNKNOWN;
        return;
    }
    network->scores[cell] = score;
    if (list->signs[index] != GRN_SIGN_UNKNOWN) /* most lists leave the signs' pages untouched */
        network->signs[cell] = list->signs[index];
}

grn_status grn_listing_finish(grn_pool *pool, grn_listing *list, grn_network **network)
{
    grn_network *made;
    double *values;
    GRN_TRY(grn_network_new(pool, list->regulators, list->targets, &made));
    for (int64_t i = 0; i < list->column_names->count; i++)
        GRN_TRY(grn_network_add_column(made, list->column_names->items[i], &values));
    /* Fresh memory costs as much as filling it, so cells take the place of the ends they came from.
     */
    grn_pool_move(list->pool, &made->object.pool, list->ends);
    made->listed = list->ends;
    made->edges_only = !list->lists_zeros;
    if (list->lists_zeros)
        grn_network_fill(made, (double)NAN);
    for (int64_t i = 0; i < list->count; i++) {
        GRN_TRY(grn_poll_at(pool->ctx, i));
        const int64_t soon = GRN_MIN(i + LOOKAHEAD, list->count - 1);
        __builtin_prefetch(&made->scores[cell_of(list, soon)]);
        if (list->signs[soon] != GRN_SIGN_UNKNOWN)
            __builtin_prefetch(&made->signs[cell_of(list, soon)]);
        store_edge(made, list, i);
    }
    *network = made;
    return GRN_OK;
}

grn_status grn_network_from_edges(grn_context *context, int64_t count,
                                  const char *const *regulator_names,
                                  const char *const *target_names, const double *scores,
                                  const int8_t *signs, grn_network **network)
{
    GRN_REQUIRE_IN(context, count > 0 && regulator_names && target_names && network);
    GRN_SCRATCH(pool, context);
    grn_listing list;
    grn_network *made;
    GRN_TRY(grn_listing_start(&pool, &list));
    for (int64_t i = 0; i < count; i++) {
        const char *regulator = regulator_names[i], *target = target_names[i];
        const double score = scores ? scores[i] : 1;
        const int8_t sign = (int8_t)(signs ? signs[i] : GRN_SIGN_UNKNOWN);
        GRN_REQUIRE_IN(context, regulator && target);
        if (!*regulator || !*target || !isfinite(score) || sign < -1 || sign > 1)
            return GRN_FAIL(context, GRN_ERROR_DATA,
                            "the edge from '%s' to '%s' needs two names, a finite score, and a "
                            "sign of -1, 0 or 1",
                            regulator, target);
        GRN_TRY(grn_listing_add(&list, regulator, target, score, sign));
    }
    GRN_TRY(grn_listing_finish(&pool, &list, &made));
    *network = grn_retain(made);
    return GRN_OK;
}
