#include "data/overlay.h"

#include <math.h>

#include "core/poll.h"
#include "data/rows.h"

grn_status grn_network_list_new(grn_pool *pool, const char *variable, grn_network_list **list)
{
    GRN_NEW_OBJECT(pool, *list);
    GRN_NEW_TEXT(&(*list)->object.pool, (*list)->variable, variable);
    return grn_names_new(&(*list)->object.pool, &(*list)->values);
}

grn_status grn_network_list_add(grn_network_list *list, const char *value, grn_network *network)
{
    GRN_GROW(&list->object.pool, list->networks, list->capacity, list->values->count + 1);
    GRN_TRY(grn_pool_hold(&list->object.pool, network));
    list->networks[list->values->count] = network;
    return grn_names_append(list->values, value);
}

static grn_status name_columns(grn_pool *pool, const grn_network_list *list, grn_names **columns)
{
    GRN_TRY(grn_names_new(pool, columns));
    for (int64_t i = 0; i < list->values->count; i++) {
        const size_t size = strlen(list->variable) + strlen(list->values->items[i]) + sizeof "=";
        char *name;
        GRN_NEW(pool, name, (int64_t)size);
        grn_format(pool->ctx, name, size, "%s=%s", list->variable, list->values->items[i]);
        GRN_TRY(grn_names_append(*columns, name));
    }
    return GRN_OK;
}

typedef struct {
    grn_row_reader *reader;
    grn_row row;
    int64_t next; /* entry of the row */
} cursor;

static int64_t next_regulator(const cursor *at)
{
    return at->next < at->row.count ? grn_row_regulator(&at->row, at->next) : INT64_MAX;
}

/* `values` has room for a column of each network. */
static void merge_rows(cursor *cursors, int64_t count, int64_t target, double absent,
                       double *values, grn_sink *sink)
{
    for (;;) {
        int64_t regulator = INT64_MAX;
        for (int64_t i = 0; i < count; i++)
            regulator = GRN_MIN(regulator, next_regulator(&cursors[i]));
        if (regulator == INT64_MAX)
            return;
        double best = (double)NAN;
        int8_t sign = GRN_SIGN_UNKNOWN;
        for (int64_t i = 0; i < count; i++) {
            cursor *at = &cursors[i];
            values[i] = absent;
            if (next_regulator(at) != regulator)
                continue;
            const double score = at->row.scores[at->next];
            const int8_t own_sign = at->row.signs[at->next++];
            values[i] = own_sign < 0 ? -score : score;
            if (isnan(best) || score > best) {
                best = score;
                sign = own_sign;
            }
        }
        grn_sink_put(sink, regulator, target, best, sign, values);
    }
}

grn_status grn_overlay(grn_pool *pool, const grn_network_list *list, bool with_columns,
                       double absent, grn_retention retention, grn_network **overlay)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_network *first = list->networks[0];
    const int64_t count = list->values->count;
    grn_names *columns = NULL;
    grn_sink *sink;
    cursor *cursors;
    double *values;
    if (with_columns)
        GRN_TRY(name_columns(&scratch, list, &columns));
    GRN_TRY(grn_sink_new(&scratch, first->regulators, first->targets, columns, retention, &sink));
    GRN_NEW(&scratch, cursors, count);
    GRN_NEW(&scratch, values, count);
    for (int64_t i = 0; i < count; i++)
        GRN_TRY(grn_row_reader_new(&scratch, list->networks[i], &cursors[i].reader));
    for (int64_t t = 0; t < first->targets->count; t++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < count; i++) {
            cursors[i].next = 0;
            GRN_TRY(grn_read_row(cursors[i].reader, t, &cursors[i].row));
        }
        merge_rows(cursors, count, t, absent, values, sink);
    }
    return grn_sink_finish(pool, sink, overlay);
}
