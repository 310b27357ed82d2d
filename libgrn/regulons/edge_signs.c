#include "regulons/edge_signs.h"

#include "core/summary.h"
#include "data/edges.h"
#include "exec/executor.h"

enum {
    NOT_NEEDED_YET = 2 /* in place of a sign */
};

static int64_t end_of(const grn_ranked_edges *edges, int64_t edge, bool is_regulator)
{
    const int64_t cell = edges->items[edge].index;
    return is_regulator ? grn_cell_regulator(edges->network, cell)
                        : grn_cell_target(edges->network, cell);
}

static grn_status list_edges(grn_pool *pool, const grn_ranked_edges *edges, bool by_regulator,
                             grn_edge_lists *lists)
{
    const int64_t genes =
        (by_regulator ? edges->network->regulators : edges->network->targets)->count;
    GRN_NEW(pool, lists->starts, genes + 1);
    GRN_NEW(pool, lists->edges, edges->count);
    for (int64_t edge = 0; edge < edges->count; edge++)
        lists->starts[end_of(edges, edge, by_regulator)]++;
    for (int64_t gene = 0; gene < genes; gene++)
        lists->starts[gene + 1] += lists->starts[gene];
    for (int64_t edge = edges->count - 1; edge >= 0; edge--)
        lists->edges[--lists->starts[end_of(edges, edge, by_regulator)]] = edge;
    return grn_poll(pool->ctx);
}

static grn_status take_band(void *user, const grn_entry *band, int64_t count)
{
    grn_ranked_edges *edges = user;
    GRN_COPY(edges->items + edges->count, band, count);
    edges->count += count;
    return GRN_OK;
}

grn_status grn_rank_edges(grn_pool *pool, const grn_network *network, grn_ranked_edges *edges)
{
    *edges = (grn_ranked_edges){.network = network};
    GRN_NEW(pool, edges->items, grn_network_edge_count(network));
    for (int64_t row = 0; row < network->listed_count; row++) {
        const grn_entry edge = {network->scores[network->listed[row]], network->listed[row]};
        if (edge.value > 0)
            edges->items[edges->count++] = edge;
        edges->zeros += edge.value == 0;
    }
    /* A network that was not listed takes the order in which it would be written. */
    GRN_TRY(network->listed ? grn_sort_descending(pool->ctx, edges->items, edges->count)
                            : grn_visit_edges(pool->ctx, network, 0, take_band, edges));
    GRN_TRY(list_edges(pool, edges, true, &edges->of_regulator));
    return list_edges(pool, edges, false, &edges->of_target);
}

/* A unit is a hub, which is a target or a regulator, and the genes at the far ends of its edges. */
typedef struct {
    const grn_ranked_edges *edges;
    const grn_dataset *data;
    const grn_sign_request *request;
    int64_t *regulators, *targets; /* each one's gene in the data, or -1 */
    grn_spread *spreads;           /* by gene */
    bool hubs_regulate;
    int8_t *signs;
} signing;

typedef struct {
    double *hub;
    grn_gene_buffer far;
} signing_room;

static grn_status prepare_room(const void *user, grn_worker *worker)
{
    const signing *job = user;
    signing_room *room;
    GRN_NEW(&worker->pool, room, 1);
    GRN_NEW(&worker->pool, room->hub, job->data->samples->count);
    worker->scratch = room;
    return grn_gene_buffer_init(&worker->pool, job->data, &room->far);
}

static grn_status measure_gene(const void *user, int64_t gene, grn_worker *worker)
{
    const signing *job = user;
    const signing_room *room = worker->scratch;
    *(grn_spread *)worker->bytes =
        grn_spread_of(grn_dataset_fetch(job->data, gene, room->hub), job->data->samples->count);
    return GRN_OK;
}

/* `scores` are the hub's z-scores. They sum to 0, so a sparse gene needs no centring. */
static double correlation(const double *scores, int64_t samples, grn_const_entries far,
                          grn_spread spread)
{
    double sum = 0;
    if (far.indexes) {
#pragma omp simd reduction(+ : sum)
        for (int64_t i = 0; i < far.count; i++)
            sum += scores[far.indexes[i]] * far.values[i];
    } else {
#pragma omp simd reduction(+ : sum)
        for (int64_t i = 0; i < far.count; i++)
            sum += scores[i] * (far.values[i] - spread.mean);
    }
    return spread.deviation > 0 ? sum / (spread.deviation * (double)(samples - 1)) : 0;
}

/* Values are taken from the first pair, so that a gene that is constant among these samples gives
 * exactly 0. */
static double masked_correlation(const double *hub, grn_const_entries far)
{
    double count = 0, first_x = 0, first_y = 0, sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
    for (int64_t i = 0; i < far.count; i++) {
        double x = hub[grn_entry_sample(far, i)], y = far.values[i];
        if (x == 0 || y == 0)
            continue;
        if (count == 0) {
            first_x = x;
            first_y = y;
        }
        x -= first_x;
        y -= first_y;
        count++;
        sum_x += x;
        sum_y += y;
        xx += x * x;
        yy += y * y;
        xy += x * y;
    }
    const double product = (count * xx - sum_x * sum_x) * (count * yy - sum_y * sum_y);
    return product > 0 ? (count * xy - sum_x * sum_y) / sqrt(product) : 0;
}

static int8_t sign_with(const signing *job, const signing_room *room, int64_t gene)
{
    if (gene < 0)
        return GRN_SIGN_UNKNOWN;
    const grn_const_entries far = grn_dataset_fetch_entries(job->data, gene, &room->far);
    const double rho =
        job->request->masks_dropouts
            ? masked_correlation(room->hub, far)
            : correlation(room->hub, job->data->samples->count, far, job->spreads[gene]);
    return grn_sign_of(fabs(rho) > job->request->least_correlation ? rho : 0);
}

static void load_hub(const signing *job, const signing_room *room, int64_t gene)
{
    const double *values = grn_dataset_fetch(job->data, gene, room->hub);
    for (int64_t s = 0; s < job->data->samples->count; s++)
        room->hub[s] =
            job->request->masks_dropouts ? values[s] : grn_z_score(values[s], job->spreads[gene]);
}

static const grn_edge_lists *lists_of(const signing *job)
{
    return job->hubs_regulate ? &job->edges->of_regulator : &job->edges->of_target;
}

/* Gives the signs of the hub's first edges. No other unit of the stage has any of them. */
static grn_status sign_hub(const void *user, int64_t hub, grn_worker *worker)
{
    const signing *job = user;
    const grn_sign_request *request = job->request;
    const grn_edge_lists *lists = lists_of(job);
    const int64_t *edges = lists->edges + lists->starts[hub],
                  *far_genes = job->hubs_regulate ? job->targets : job->regulators;
    const int64_t gene = (job->hubs_regulate ? job->regulators : job->targets)[hub],
                  count = gene < 0 ? 0 : lists->starts[hub + 1] - lists->starts[hub],
                  wanted = job->hubs_regulate ? request->per_regulator : request->per_target;
    int64_t positive = 0, negative = request->wants_negative ? 0 : wanted, done = 0;
    GRN_TRY(grn_worker_resize(worker, count));
    int8_t *signs = worker->bytes;
    if (count > 0)
        load_hub(job, worker->scratch, gene);
    for (; done < count; done++) {
        const int64_t edge = edges[done];
        if (GRN_MIN(positive, negative) >= wanted &&
            job->edges->items[edge].value <= request->above)
            break;
        signs[done] = job->signs[edge];
        if (signs[done] == NOT_NEEDED_YET)
            signs[done] = sign_with(job, worker->scratch,
                                    far_genes[end_of(job->edges, edge, !job->hubs_regulate)]);
        positive += signs[done] > 0;
        negative += signs[done] < 0;
    }
    worker->size = done;
    return GRN_OK;
}

static grn_status take_signs(void *user, int64_t hub, const void *bytes, int64_t size)
{
    const signing *job = user;
    const grn_edge_lists *lists = lists_of(job);
    for (int64_t i = 0; i < size; i++)
        job->signs[lists->edges[lists->starts[hub] + i]] = ((const int8_t *)bytes)[i];
    return GRN_OK;
}

grn_status grn_correlate_edges(grn_pool *pool, const grn_ranked_edges *edges,
                               const grn_dataset *data, const grn_sign_request *request,
                               int8_t **signs)
{
    const grn_network *network = edges->network;
    signing job = {.edges = edges, .data = data, .request = request};
    GRN_TRY(grn_names_locate(pool, network->regulators, data->measured, &job.regulators));
    GRN_TRY(grn_names_locate(pool, network->targets, data->measured, &job.targets));
    GRN_NEW(pool, job.spreads, data->measured->count);
    GRN_NEW(pool, job.signs, edges->count);
    memset(job.signs, NOT_NEEDED_YET, (size_t)edges->count);
    GRN_TRY(grn_execute(pool->ctx, &(grn_stage){.name = "means",
                                                .units = data->measured->count,
                                                .local = true,
                                                .job = &job,
                                                .prepare = prepare_room,
                                                .compute = measure_gene,
                                                .output = job.spreads,
                                                .unit_size = sizeof *job.spreads}));
    for (int pass = 0; pass < 2; pass++) {
        job.hubs_regulate = pass == 1;
        const grn_names *hubs = job.hubs_regulate ? network->regulators : network->targets;
        GRN_TRY(grn_execute(pool->ctx, &(grn_stage){.name = "correlations",
                                                    .units = hubs->count,
                                                    .local = true,
                                                    .job = &job,
                                                    .prepare = prepare_room,
                                                    .compute = sign_hub,
                                                    .absorb = take_signs}));
    }
    for (int64_t edge = 0; edge < edges->count; edge++)
        if (job.signs[edge] == NOT_NEEDED_YET)
            job.signs[edge] = GRN_SIGN_UNKNOWN;
    *signs = job.signs;
    return GRN_OK;
}
