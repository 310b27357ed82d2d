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

/* A target's cells so far, as its pairs come in order of regulator. */
typedef struct {
    int32_t count, last_regulator;
} growing_row;

/* Gives the pair's place in its row. */
static int64_t extend_row(growing_row *rows, int64_t key)
{
    growing_row *row = &rows[grn_key_target(key)];
    row->count += row->count == 0 || row->last_regulator != grn_key_regulator(key);
    row->last_regulator = (int32_t)grn_key_regulator(key);
    return row->count - 1;
}

static grn_status lay_out_rows(grn_network *network, int64_t *keys, int64_t count)
{
    grn_pool *own = &network->object.pool;
    GRN_SCRATCH(scratch, own->ctx);
    const int64_t targets = network->targets->count;
    int64_t *order;
    growing_row *rows;
    GRN_TRY(order_by_regulator(&scratch, network->regulators->count, keys, count, &order));
    GRN_NEW(&scratch, rows, targets);
    GRN_NEW(own, network->starts, targets + 1);
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll_at(own->ctx, i));
        extend_row(rows, keys[order[i]]);
    }
    for (int64_t t = 0; t < targets; t++)
        network->starts[t + 1] = network->starts[t] + rows[t].count;
    GRN_NEW(own, network->sources, network->starts[targets]);
    GRN_NEW(own, network->destinations, network->starts[targets]);
    GRN_ZERO(rows, targets);
    for (int64_t i = 0; i < count; i++) {
        GRN_TRY(grn_poll_at(own->ctx, i));
        const int64_t key = keys[order[i]],
                      cell = network->starts[grn_key_target(key)] + extend_row(rows, key);
        network->sources[cell] = (int32_t)grn_key_regulator(key);
        network->destinations[cell] = (int32_t)grn_key_target(key);
        keys[order[i]] = cell;
    }
    return GRN_OK;
}

grn_status grn_network_new_sparse(grn_pool *pool, const grn_names *regulators,
                                  const grn_names *targets, int64_t *keys, int64_t count,
                                  grn_network **network)
{
    GRN_TRY(grn_network_new_bare(pool, regulators, targets, network));
    GRN_TRY(lay_out_rows(*network, keys, count));
    return add_cells(*network, (*network)->starts[targets->count]);
}

grn_status grn_network_cover(grn_network *network, const grn_coverage *coverage,
                             const int64_t *regulators, const int64_t *targets)
{
    grn_pool *own = &network->object.pool;
    GRN_SCRATCH(scratch, own->ctx);
    const int64_t count = network->regulators->count;
    network->coverage.partial = true;
    GRN_TRY(grn_coverage_add(own, &network->coverage, coverage, (grn_axis_map){regulators, count},
                             (grn_axis_map){targets, network->targets->count}));
    int64_t *gaps;
    GRN_TRY(grn_count_uncovered(&scratch, &network->coverage, count, network->targets->count,
                                network->self, &gaps));
    for (int64_t cell = 0; cell < network->cells; cell++)
        gaps[network->sources[cell]] -= isnan(grn_unstored_score(network, network->sources[cell],
                                                                 network->destinations[cell])) != 0;
    for (int64_t r = 0; r < count; r++) {
        if (gaps[r] == 0)
            continue;
        if (!network->has_gaps)
            GRN_NEW(own, network->has_gaps, count);
        network->has_gaps[r] = true;
    }
    return GRN_OK;
}

bool grn_dense_is_smaller(const grn_names *regulators, const grn_names *targets, int64_t cells,
                          int64_t columns)
{
    const double further = (double)columns * sizeof(double);
    return (double)regulators->count * (double)targets->count * (GRN_PAIR_BYTES + further) <=
           (double)cells * (GRN_SPARSE_PAIR_BYTES + further);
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
    for (int64_t cell = 0; cell < network->cells; cell++)
        network->scores[cell] = score;
    for (int64_t t = 0; t < network->targets->count; t++) {
        const int64_t own = network->self[t] < 0 ? -1 : grn_find_cell(network, network->self[t], t);
        if (own >= 0)
            network->scores[own] = 0;
    }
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
    return carries >> 63 || network->has_gaps;
}

grn_status grn_network_genes(grn_pool *pool, const grn_network *network, grn_names **genes)
{
    GRN_TRY(grn_names_new(pool, genes));
    GRN_TRY(grn_names_intern_all(*genes, network->regulators));
    return grn_names_intern_all(*genes, network->targets);
}

bool grn_network_is_sparse(const grn_network *network)
{
    return network && network->starts;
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
