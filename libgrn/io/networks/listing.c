#include "io/networks/listing.h"

#include <math.h>

#include "core/poll.h"
#include "core/text.h"

enum {
    LOOKAHEAD = 32
};

bool grn_sign_parse(const char *text, int8_t *sign)
{
    if ((*text == '?' || *text == '+' || *text == '-') && !text[1])
        *sign = (int8_t)((*text == '+') - (*text == '-'));
    else if (grn_text_is(text,
                         "\xe2\x88\x92|\xe2\x80\x93|represses|repression|repressor|inhibits|"
                         "inhibition|negative|repress|repressing|inhibit|inhibitor|inhibitory"))
        *sign = GRN_SIGN_NEGATIVE;
    else if (grn_text_is(text, "activates|activation|activator|positive|activate|activating|"
                               "stimulates|stimulation"))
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

void grn_listing_set(grn_listing *list, int64_t edge, double value, int8_t sign)
{
    /* A listed self pair is no sign that the other pairs are listed. */
    const int64_t key = list->ends[edge];
    list->lists_zeros =
        list->lists_zeros || (value == 0 && strcmp(list->regulators->items[grn_key_regulator(key)],
                                                   list->targets->items[grn_key_target(key)]) != 0);
    list->values[edge] = fabs(value);
    list->signs[edge] = grn_value_sign(value, sign);
}

grn_status grn_listing_add_pair(grn_listing *list, int64_t regulator, int64_t target, double value,
                                int8_t sign)
{
    if (list->count == list->capacity)
        GRN_TRY(grow(list));
    list->ends[list->count] = grn_pair_key(regulator, target);
    grn_listing_set(list, list->count++, value, sign);
    return GRN_OK;
}

grn_status grn_listing_add(grn_listing *list, const char *regulator, const char *target,
                           double value, int8_t sign)
{
    int64_t from, to;
    GRN_TRY(grn_names_intern(list->regulators, regulator, &from));
    GRN_TRY(grn_names_intern(list->targets, target, &to));
    return grn_listing_add_pair(list, from, to, value, sign);
}

/* Makes a network with room for the listed pairs, and replaces each key by its cell, or by -1 for a
 * gene with itself. Fresh memory costs as much as filling it, so the one array serves throughout.
 */
static grn_status lay_out(grn_pool *pool, grn_listing *list, grn_network **network)
{
    int64_t *ends = list->ends;
    if (grn_dense_is_smaller(list->regulators, list->targets, list->count,
                             list->column_names->count)) {
        GRN_TRY(grn_network_new(pool, list->regulators, list->targets, network));
        for (int64_t i = 0; i < list->count; i++) {
            const int64_t r = grn_key_regulator(ends[i]), t = grn_key_target(ends[i]);
            ends[i] = r == (*network)->self[t] ? -1 : grn_find_cell(*network, r, t);
        }
        return GRN_OK;
    }
    GRN_TRY(
        grn_network_new_sparse(pool, list->regulators, list->targets, ends, list->count, network));
    for (int64_t i = 0; i < list->count; i++)
        if ((*network)->sources[ends[i]] == (*network)->self[(*network)->destinations[ends[i]]])
            ends[i] = -1;
    return list->lists_zeros
               ? grn_network_cover(*network, &(grn_coverage){.partial = true}, NULL, NULL)
               : GRN_OK;
}

static void store_edge(grn_network *network, const grn_listing *list, int64_t index)
{
    const int64_t cell = list->ends[index], columns = list->column_names->count;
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
    GRN_TRY(lay_out(pool, list, &made));
    GRN_TRY(grn_network_add_columns(made, list->column_names));
    grn_pool_move(list->pool, &made->object.pool, list->ends);
    made->listed = list->ends;
    made->edges_only = !list->lists_zeros;
    if (list->lists_zeros)
        grn_network_fill(made, (double)NAN);
    for (int64_t i = 0; i < list->count; i++) {
        GRN_TRY(grn_poll_at(pool->ctx, i));
        const int64_t soon = GRN_MIN(i + LOOKAHEAD, list->count - 1),
                      cell = GRN_MAX(list->ends[soon], 0);
        __builtin_prefetch(&made->scores[cell]);
        if (list->signs[soon] != GRN_SIGN_UNKNOWN)
            __builtin_prefetch(&made->signs[cell]);
        if (list->ends[i] >= 0)
            store_edge(made, list, i);
    }
    *network = made;
    return GRN_OK;
}
