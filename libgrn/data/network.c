#include "data/network.h"

#include "core/poll.h"

grn_status grn_network_new_bare(grn_pool *pool, const grn_names *regulators,
                                const grn_names *targets, grn_network **network)
{
    grn_network *made;
    GRN_NEW_OBJECT(pool, made);
    grn_pool *own = &made->object.pool;
    GRN_TRY(grn_pool_hold(own, regulators));
    GRN_TRY(grn_pool_hold(own, targets));
    made->regulators = regulators;
    made->targets = targets;
    made->width = regulators->count;
    *network = made;
    return grn_names_locate(own, targets, regulators, &made->self);
}

static grn_status add_cells(grn_network *network, int64_t cells)
{
    network->cells = cells;
    GRN_NEW(&network->object.pool, network->scores, cells);
    GRN_NEW(&network->object.pool, network->signs, cells);
    return GRN_OK;
}

grn_status grn_network_new(grn_pool *pool, const grn_names *regulators, const grn_names *targets,
                           grn_network **network)
{
    GRN_TRY(grn_check_budget(pool->ctx, "pairs of a regulator and a target", regulators->count,
                             targets->count, GRN_PAIR_BYTES));
    GRN_TRY(grn_network_new_bare(pool, regulators, targets, network));
    return add_cells(*network, regulators->count * targets->count);
}

/* The places of the keys, in order of regulator. */
static grn_status order_by_regulator(grn_pool *pool, int64_t regulators, const int64_t *keys,
                                     int64_t count, int64_t **order)
{
    int64_t *next;
    GRN_NEW(pool, next, regulators + 1);
    GRN_NEW(pool, *order, count);
    for (int64_t i = 0; i < count; i++)
        next[grn_key_regulator(keys[i]) + 1]++;
    for (int64_t r = 1; r < regulators; r++)
        next[r] += next[r - 1];
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll_at(pool->ctx, i));
        (*order)[next[grn_key_regulator(keys[i])]++] = i;
    }
    return GRN_OK;
}

grn_status grn_network_new_sparse(grn_pool *pool, const grn_names *regulators,
                                  const grn_names *targets, int64_t *keys, int64_t count,
                                  grn_network **network)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_network *made;
    GRN_TRY(grn_network_new_bare(pool, regulators, targets, &made));
    grn_pool *own = &made->object.pool;
    int64_t *order;
    struct {
        int32_t count, last_regulator;
    } * rows;
    GRN_TRY(order_by_regulator(&scratch, regulators->count, keys, count, &order));
    GRN_NEW(&scratch, rows, targets->count);
    GRN_NEW(own, made->starts, targets->count + 1);
    /* The first pass measures the rows, and the second fills them. */
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < count; i++) {
            GRN_TRY(grn_poll_at(pool->ctx, i));
            const int64_t r = grn_key_regulator(keys[order[i]]), t = grn_key_target(keys[order[i]]);
            rows[t].count += rows[t].count == 0 || rows[t].last_regulator != r;
            rows[t].last_regulator = (int32_t)r;
            if (pass == 0)
                continue;
            const int64_t cell = keys[order[i]] = made->starts[t] + rows[t].count - 1;
            made->sources[cell] = (int32_t)r;
            made->destinations[cell] = (int32_t)t;
        }
        if (pass > 0)
            break;
        for (int64_t t = 0; t < targets->count; t++)
            made->starts[t + 1] = made->starts[t] + rows[t].count;
        GRN_ZERO(rows, targets->count);
        GRN_NEW(own, made->sources, made->starts[targets->count]);
        GRN_NEW(own, made->destinations, made->starts[targets->count]);
    }
    grn_pool_clear(&scratch);
    *network = made;
    return add_cells(made, made->starts[targets->count]);
}

grn_status grn_network_add_column(grn_network *network, const char *name, double **values)
{
    grn_pool *own = &network->object.pool;
    if (!network->column_names)
        GRN_TRY(grn_names_new(own, &network->column_names));
    const int64_t column = network->column_names->count;
    GRN_GROW(own, network->columns, network->column_capacity, column + 1);
    GRN_NEW(own, network->columns[column], network->cells);
    *values = network->columns[column];
    return grn_names_append(network->column_names, name);
}

grn_status grn_network_add_columns(grn_network *network, const grn_names *names)
{
    double *values;
    for (int64_t i = 0; names && i < names->count; i++)
        GRN_TRY(grn_network_add_column(network, names->items[i], &values));
    return GRN_OK;
}

void grn_network_fill(grn_network *network, double score)
{
    const int64_t regulators = network->regulators->count;
    for (int64_t t = 0; t < network->targets->count; t++)
        for (int64_t r = 0; r < regulators; r++)
            network->scores[t * regulators + r] = r == network->self[t] ? 0 : score;
}

void grn_network_set(grn_network *network, int64_t regulator, int64_t target, double value,
                     int8_t sign)
{
    if (regulator == network->self[target])
        return;
    const int64_t cell = target * network->regulators->count + regulator;
    network->scores[cell] = fabs(value);
    network->signs[cell] = grn_value_sign(value, sign);
}

grn_status grn_network_from_dense(grn_context *context, int64_t regulators, int64_t targets,
                                  const char *const *regulator_names,
                                  const char *const *target_names, const double *scores,
                                  const int8_t *signs, grn_network **network)
{
    GRN_REQUIRE_IN(context, regulators > 0 && targets > 0 && regulator_names && target_names);
    GRN_REQUIRE_IN(context, scores && network);
    GRN_SCRATCH(pool, context);
    grn_names *from, *to;
    grn_network *made;
    GRN_TRY(grn_names_from(&pool, regulator_names, regulators, NULL, &from));
    GRN_TRY(grn_names_from(&pool, target_names, targets, NULL, &to));
    GRN_TRY(grn_names_check_distinct(context, from, "regulator"));
    GRN_TRY(grn_names_check_distinct(context, to, "target"));
    GRN_TRY(grn_network_new(&pool, from, to, &made));
    for (int64_t i = 0; i < made->cells; i++) {
        const int8_t sign = (int8_t)(signs ? signs[i] : 0);
        if (scores[i] < 0 || isinf(scores[i]) || sign < -1 || sign > 1)
            return GRN_FAIL(context, GRN_ERROR_DATA,
                            "the pair %s, %s needs a finite score of at least 0, or NaN, and a "
                            "sign of -1, 0 or 1",
                            from->items[i / targets], to->items[i % targets]);
        grn_network_set(made, i / targets, i % targets, scores[i], sign);
    }
    *network = grn_retain(made);
    return GRN_OK;
}

void grn_network_free(grn_network *network)
{
    grn_release(network);
}

bool grn_network_has_unscored(const grn_network *network)
{
    uint64_t carries = 0; /* adding 1 to the exponent carries into the sign only for a NaN */
    for (int64_t cell = 0; cell < network->cells; cell++)
        carries |= grn_bits_of(fabs(network->scores[cell])) + (UINT64_C(1) << 52);
    return carries >> 63;
}

grn_status grn_network_genes(grn_pool *pool, const grn_network *network, grn_names **genes)
{
    GRN_TRY(grn_names_new(pool, genes));
    GRN_TRY(grn_names_intern_all(*genes, network->regulators));
    return grn_names_intern_all(*genes, network->targets);
}

int64_t grn_network_regulator_count(const grn_network *network)
{
    return network ? network->regulators->count : 0;
}

int64_t grn_network_target_count(const grn_network *network)
{
    return network ? network->targets->count : 0;
}

const char *grn_network_regulator_name(const grn_network *network, int64_t regulator)
{
    return network ? grn_names_at(network->regulators, regulator) : NULL;
}

const char *grn_network_target_name(const grn_network *network, int64_t target)
{
    return network ? grn_names_at(network->targets, target) : NULL;
}

/* Callers' arrays are by regulator. */
static inline void copy_transposed(const grn_network *network, const void *cells, size_t size,
                                   void *out)
{
    const int64_t targets = network->targets->count;
    for (int64_t t = 0; t < targets; t++) {
        const int64_t first = grn_row_start(network, t), end = grn_row_start(network, t + 1);
        for (int64_t cell = first; cell < end; cell++) {
            const int64_t r = network->sources ? network->sources[cell] : cell - first;
            memcpy((char *)out + (size_t)(r * targets + t) * size,
                   (const char *)cells + (size_t)cell * size, size);
        }
    }
}

static int64_t unstored_room(const grn_network *network)
{
    return network->starts ? network->regulators->count * network->targets->count : 0;
}

grn_status grn_network_copy_scores(const grn_network *network, double *scores)
{
    GRN_REQUIRE(network, scores);
    const int64_t targets = network->targets->count;
    for (int64_t r = 0; network->starts && r < network->regulators->count; r++)
        for (int64_t t = 0; t < targets; t++)
            scores[r * targets + t] = grn_unstored_score(network, r, t);
    copy_transposed(network, network->scores, sizeof *scores, scores);
    return GRN_OK;
}

grn_status grn_network_copy_signs(const grn_network *network, int8_t *signs)
{
    GRN_REQUIRE(network, signs);
    GRN_ZERO(signs, unstored_room(network));
    copy_transposed(network, network->signs, sizeof *signs, signs);
    return GRN_OK;
}

int64_t grn_network_column_count(const grn_network *network)
{
    return network && network->column_names ? network->column_names->count : 0;
}

const char *grn_network_column_name(const grn_network *network, int64_t column)
{
    return network && network->column_names ? grn_names_at(network->column_names, column) : NULL;
}

grn_status grn_network_copy_column(const grn_network *network, int64_t column, double *values)
{
    GRN_REQUIRE(network, values && grn_in_range(column, grn_network_column_count(network)));
    GRN_ZERO(values, unstored_room(network));
    copy_transposed(network, network->columns[column], sizeof *values, values);
    return GRN_OK;
}
