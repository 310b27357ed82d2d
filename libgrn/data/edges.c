#include "data/edges.h"

#include <math.h>

#include "core/poll.h"

enum {
    SMALL = 1 << 16, /* cells, up to which all edges are simply sorted */
    SMALLEST_BAND = 1 << 21,
    BANDS = 8,
    BUCKET_SHIFT = 45, /* leaves a score's exponent and seven more bits */
    BUCKETS = 1 << (63 - BUCKET_SHIFT)
};

typedef struct {
    const grn_network *network;
    int64_t *regulator_order, *target_order;
    int64_t left;
    grn_edges_fn visit;
    void *user;
} visitor;

/* Visits the edges from `low` up to, but not including, `high`. */
static grn_status visit_band(grn_context *ctx, visitor *tour, double low, double high)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t regulators = tour->network->regulators->count,
                  targets = tour->network->targets->count;
    const int32_t *sources = tour->network->sources;
    const double *scores = tour->network->scores;
    /* List the edges by regulator name and target name, and the stable sort keeps ties so. */
    int64_t *next, total = 0;
    GRN_NEW(&pool, next, regulators);
    for (int64_t t = 0; t < targets; t++) {
        GRN_TRY(grn_poll(ctx));
        const int64_t first = grn_row_start(tour->network, t),
                      width = grn_row_start(tour->network, t + 1) - first;
        for (int64_t r = 0; r < width; r++)
            next[sources ? sources[first + r] : r] +=
                (scores[first + r] >= low) & (scores[first + r] < high);
    }
    for (int64_t i = 0; i < regulators; i++) {
        const int64_t size = next[tour->regulator_order[i]];
        next[tour->regulator_order[i]] = total;
        total += size;
    }
    grn_entry *edges;
    int64_t *members;
    GRN_NEW(&pool, edges, total);
    GRN_NEW(&pool, members, regulators + 1);
    for (int64_t i = 0; i < targets; i++) {
        GRN_TRY(grn_poll(ctx));
        const int64_t first = grn_row_start(tour->network, tour->target_order[i]),
                      width = grn_row_start(tour->network, tour->target_order[i] + 1) - first;
        int64_t count = 0;
        for (int64_t r = 0; r < width; r++) {
            members[count] = r;
            count += (scores[first + r] >= low) & (scores[first + r] < high);
        }
        for (const int64_t *r = members; r < members + count; r++)
            edges[next[sources ? sources[first + *r] : *r]++] =
                (grn_entry){scores[first + *r], first + *r};
    }
    GRN_TRY(grn_sort_descending(ctx, edges, total));
    total = GRN_MIN(total, tour->left);
    tour->left -= total;
    return tour->visit(tour->user, edges, total);
}

static double bucket_floor(int64_t bucket)
{
    return grn_value_of_bits(GRN_MAX((uint64_t)bucket << BUCKET_SHIFT, 1));
}

grn_status grn_visit_edges(grn_context *ctx, const grn_network *network, int64_t top,
                           grn_edges_fn visit, void *user)
{
    GRN_SCRATCH(pool, ctx);
    visitor tour = {
        .network = network, .left = top ? top : INT64_MAX, .visit = visit, .user = user};
    GRN_TRY(grn_names_sorted(&pool, network->regulators, &tour.regulator_order));
    GRN_TRY(grn_names_sorted(&pool, network->targets, &tour.target_order));
    if (network->cells <= (top ? SMALL : SMALLEST_BAND))
        return visit_band(ctx, &tour, bucket_floor(0), HUGE_VAL);

    int64_t *sizes;
    GRN_NEW(&pool, sizes, BUCKETS);
    for (int64_t cell = 0; cell < network->cells; cell++) {
        GRN_TRY(grn_poll_at(ctx, cell));
        sizes[grn_bits_of(fabs(network->scores[cell])) >> BUCKET_SHIFT] +=
            network->scores[cell] > 0;
    }
    const int64_t band = GRN_MAX(network->cells / BANDS, SMALLEST_BAND);
    double high = HUGE_VAL;
    for (int64_t bucket = BUCKETS - 1, held = 0; bucket >= 0 && tour.left > 0; bucket--) {
        held += sizes[bucket];
        if (held >= GRN_MIN(band, tour.left) || (bucket == 0 && held > 0)) {
            GRN_TRY(visit_band(ctx, &tour, bucket_floor(bucket), high));
            high = bucket_floor(bucket);
            held = 0;
        }
    }
    return GRN_OK;
}

double grn_sorting_bytes(double cells)
{
    /* A band may run over by a bucket, and sorting takes a copy of it. */
    return 2.2 * sizeof(grn_entry) * fmin(cells, fmax(cells / BANDS, SMALLEST_BAND)) +
           (cells > SMALL) * BUCKETS * 8.0;
}

int64_t grn_network_edge_count(const grn_network *network)
{
    int64_t count = 0;
    for (int64_t cell = 0; network && cell < network->cells; cell++)
        count += network->scores[cell] > 0;
    return count;
}

typedef struct {
    const grn_network *network;
    bool *regulators, *targets;
} edge_ends;

static void mark_ends(edge_ends *ends, int64_t cell)
{
    ends->regulators[grn_cell_regulator(ends->network, cell)] = true;
    ends->targets[grn_cell_target(ends->network, cell)] = true;
}

static grn_status mark_band(void *user, const grn_entry *edges, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        mark_ends(user, edges[i].index);
    return GRN_OK;
}

static grn_status intern_marked(grn_names *genes, const grn_names *names, const bool *marked)
{
    for (int64_t i = 0; i < names->count; i++)
        if (marked[i])
            GRN_TRY(grn_names_intern(genes, names->items[i], NULL));
    return GRN_OK;
}

grn_status grn_linked_genes(grn_pool *pool, const grn_network *network, int64_t top,
                            grn_names **genes)
{
    GRN_SCRATCH(scratch, pool->ctx);
    edge_ends ends = {.network = network};
    GRN_NEW(&scratch, ends.regulators, network->regulators->count);
    GRN_NEW(&scratch, ends.targets, network->targets->count);
    if (top > 0)
        GRN_TRY(grn_visit_edges(pool->ctx, network, top, mark_band, &ends));
    else /* their order does not matter */
        for (int64_t cell = 0; cell < network->cells; cell++)
            if (network->scores[cell] > 0)
                mark_ends(&ends, cell);
    GRN_TRY(grn_names_new(pool, genes));
    GRN_TRY(intern_marked(*genes, network->regulators, ends.regulators));
    return intern_marked(*genes, network->targets, ends.targets);
}

/* Each array is NULL, or is where the next edge goes. */
typedef struct {
    const grn_network *network;
    int64_t *regulators, *targets;
    double *scores;
    int8_t *signs;
    double *values; /* of this further column: */
    int64_t column;
} edge_arrays;

static grn_status copy_band(void *user, const grn_entry *edges, int64_t count)
{
    edge_arrays *to = user;
    for (const grn_entry *edge = edges; edge < edges + count; edge++) {
        if (to->regulators)
            *to->regulators++ = grn_cell_regulator(to->network, edge->index);
        if (to->targets)
            *to->targets++ = grn_cell_target(to->network, edge->index);
        if (to->scores)
            *to->scores++ = edge->value;
        if (to->signs)
            *to->signs++ = to->network->signs[edge->index];
        if (to->values)
            *to->values++ = to->network->columns[to->column][edge->index];
    }
    return GRN_OK;
}

static grn_status copy_best(edge_arrays to, int64_t count)
{
    return count ? grn_visit_edges(to.network->object.pool.ctx, to.network, count, copy_band, &to)
                 : GRN_OK;
}

grn_status grn_network_copy_edges(const grn_network *network, int64_t count, int64_t *regulators,
                                  int64_t *targets, double *scores, int8_t *signs)
{
    GRN_REQUIRE(network, count >= 0 && count <= grn_network_edge_count(network));
    return copy_best((edge_arrays){network, regulators, targets, scores, signs, NULL, 0}, count);
}

grn_status grn_network_copy_edge_column(const grn_network *network, int64_t column, int64_t count,
                                        double *values)
{
    GRN_REQUIRE(network, values && grn_in_range(column, grn_network_column_count(network)));
    GRN_REQUIRE(network, count >= 0 && count <= grn_network_edge_count(network));
    return copy_best((edge_arrays){network, .values = values, .column = column}, count);
}

grn_status grn_list_outgoing(grn_pool *pool, const grn_network *network, grn_outgoing *edges)
{
    const int64_t regulators = network->regulators->count;
    /* Each start is filled one place late, and moves into its own as the cells are dealt out. */
    GRN_NEW(pool, edges->starts, regulators + 2);
    for (int64_t cell = 0; cell < network->cells; cell++)
        edges->starts[grn_cell_regulator(network, cell) + 2] += network->scores[cell] > 0;
    for (int64_t r = 0; r < regulators; r++)
        edges->starts[r + 2] += edges->starts[r + 1];
    GRN_NEW(pool, edges->cells, edges->starts[regulators + 1]);
    for (int64_t cell = 0; cell < network->cells; cell++)
        if (network->scores[cell] > 0)
            edges->cells[edges->starts[grn_cell_regulator(network, cell) + 1]++] = cell;
    return GRN_OK;
}
