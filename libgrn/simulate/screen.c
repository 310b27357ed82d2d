/* A pooled CRISPR screen of single cells: its options, and which guides each cell has. */
#include "simulate/cascade.h"

#include "core/poll.h"
#include "stats/gsl.h"

/* The places of its options. */
enum {
    GENES,
    REGULATORS,
    PERTURBED,
    UNMEASURED,
    LINKS,
    FEEDBACK,
    KIND,
    STRENGTH,
    GUIDES,
    CELLS,
    CONTROLS,
    EFFICIENCY,
    SPREAD,
    DOUBLES,
    BATCHES,
    STATES,
    NOISE,
    DEPTH,
    COUNTS
};

static const grn_option_spec OPTIONS[] = {
    [GENES] = {"genes", GRN_OPTION_INT, "300", "2 to 1000000", "genes, with the regulators"},
    [REGULATORS] = {"regulators", GRN_OPTION_INT, "0", "0 to 1000000",
                    "genes that may regulate others; 0 is a tenth of the genes"},
    [PERTURBED] = {"perturbed", GRN_OPTION_INT, "-1", "-1 to 1000000",
                   "regulators that have guides; -1 is all"},
    [UNMEASURED] = {"unmeasured", GRN_OPTION_INT, "0", "0 to 1000000",
                    "perturbed regulators that are left out of the matrix"},
    [LINKS] = {"links", GRN_OPTION_REAL, "1.5", "0 to 100",
               "the mean number of regulators drawn for a gene"},
    [FEEDBACK] = {"feedback", GRN_OPTION_REAL, "0", "0 to 0.5",
                  "the share of the edges among regulators that close a loop"},
    /* In the order of grn_perturbation. */
    [KIND] = {"kind", GRN_OPTION_CHOICE, "knockdown", "knockout|knockdown|overexpression",
              "what a guide does to its gene"},
    [STRENGTH] = {"strength", GRN_OPTION_REAL, "5", "1 to 1000",
                  "the factor by which that changes the gene's activity"},
    [GUIDES] = {"guides", GRN_OPTION_INT, "3", "1 to 1000", "guides for each perturbed gene"},
    [CELLS] = {"cells", GRN_OPTION_INT, "50", "1 to 1000000", "cells for each guide"},
    [CONTROLS] = {"controls", GRN_OPTION_INT, "20", "0 to 1000000",
                  "control guides, which target no gene"},
    [EFFICIENCY] = {"efficiency", GRN_OPTION_REAL, "0.75", "0 to 1",
                    "the share of cells that respond to their guide"},
    [SPREAD] = {"spread", GRN_OPTION_REAL, "0.5", "0 to 1",
                "0 makes guides equally efficient, and 1 makes each perfect or dead"},
    [DOUBLES] = {"doubles", GRN_OPTION_REAL, "0", "0 to 1",
                 "the share of targeted cells with a second guide, for another gene"},
    [BATCHES] = {"batches", GRN_OPTION_INT, "2", "1 to 1000",
                 "batches, each of which shifts every gene"},
    [STATES] = {"states", GRN_OPTION_INT, "4", "0 to 100",
                "latent cell states, which make genes covary without an edge"},
    [NOISE] = {"noise", GRN_OPTION_REAL, "0.2", "0 to 2",
               "the standard deviation of a gene's own noise, in its log level"},
    [DEPTH] = {"depth", GRN_OPTION_REAL, "0.4", "0 to 2",
               "the standard deviation of the log of a cell's sequencing depth"},
    [COUNTS] = {"counts", GRN_OPTION_REAL, "1.5", "0.001 to 10000",
                "a gene's mean count in a cell; 0.1 leaves about 10% above 0"},
    {0},
};

enum {
    NAME_SIZE = 48
};

/* The guides of each perturbed gene in turn, and then the control guides. */
typedef struct {
    grn_pool *pool;
    const grn_options *options;
    grn_cascade_roles roles;
    int64_t per_gene, targeting;
    double *weaknesses; /* by targeting guide: a standard normal draw */
    grn_random random;
    grn_dataset *data;
    grn_simulated_cell *cells;
    const char **labels; /* by cell: its guides */
} library;

static int64_t gene_of(const library *screen, int64_t guide)
{
    return screen->roles.regulators[guide / screen->per_gene];
}

static grn_status make_guides(library *screen, int64_t count)
{
    GRN_NEW(screen->pool, screen->weaknesses, screen->targeting);
    for (int64_t guide = 0; guide < count; guide++) {
        char name[NAME_SIZE];
        const bool targets = guide < screen->targeting;
        GRN_TRY(grn_poll_at(screen->pool->ctx, guide));
        grn_format(screen->pool->ctx, name, sizeof name, "%s_g%lld",
                   targets ? screen->data->genes->items[gene_of(screen, guide)] : "control",
                   (long long)(targets ? guide % screen->per_gene : guide - screen->targeting) + 1);
        GRN_TRY(grn_names_append(screen->data->guides, name));
        if (targets)
            screen->weaknesses[guide] = grn_random_normal(&screen->random, 0, 1);
    }
    return GRN_OK;
}

/* A Gaussian copula: `spread` is the correlation between two cells of one guide. */
static bool responds(library *screen, int64_t guide)
{
    const double spread = grn_option_real(screen->options, SPREAD);
    const double resistance = grn_random_normal(
        &screen->random, sqrt(spread) * screen->weaknesses[guide], sqrt(1 - spread));
    return erfc(-resistance / sqrt(2)) / 2 < grn_option_real(screen->options, EFFICIENCY);
}

static grn_status add_guide(library *screen, int64_t cell, int64_t guide)
{
    const int64_t gene = gene_of(screen, guide);
    grn_sample *info = &screen->data->sample_info[cell];
    GRN_TRY(grn_dataset_add_perturbation(
        screen->data, cell, (grn_perturbation)grn_option_int(screen->options, KIND), gene));
    info->perturbed[info->perturbed_count - 1].guide = guide;
    if (responds(screen, guide))
        screen->cells[cell].hits[screen->cells[cell].hit_count++] = gene;
    return GRN_OK;
}

static grn_status infect(library *screen, int64_t cell, int64_t guide)
{
    const char *const *names = screen->data->guides->items;
    screen->labels[cell] = names[guide];
    if (guide >= screen->targeting) {
        screen->data->sample_info[cell].control_guide = guide;
        return grn_dataset_set_wildtype(screen->data, cell);
    }
    GRN_TRY(add_guide(screen, cell, guide));
    const int64_t others = screen->targeting - screen->per_gene;
    if (others == 0 ||
        grn_random_uniform(&screen->random) >= grn_option_real(screen->options, DOUBLES))
        return GRN_OK;
    const int64_t next_gene = (guide / screen->per_gene + 1) * screen->per_gene;
    const int64_t second =
        (next_gene + grn_random_below(&screen->random, others)) % screen->targeting;
    char both[GRN_GUIDES_IN_A_CELL * NAME_SIZE];
    grn_format(screen->pool->ctx, both, sizeof both, "%s,%s", names[guide], names[second]);
    GRN_NEW_TEXT(screen->pool, screen->labels[cell], both);
    return add_guide(screen, cell, second);
}

static grn_status deal_cells(library *screen)
{
    grn_dataset *data = screen->data;
    const int64_t count = data->samples->count;
    int64_t *order;
    grn_names *batch_names;
    const char **batches;
    double *hits;
    GRN_TRY(grn_names_from(screen->pool, NULL, grn_option_int(screen->options, BATCHES), "batch",
                           &batch_names));
    GRN_NEW(screen->pool, screen->cells, count);
    GRN_NEW(screen->pool, screen->labels, count);
    GRN_NEW(screen->pool, order, count);
    GRN_NEW(screen->pool, batches, count);
    GRN_NEW(screen->pool, hits, count);
    grn_random_permutation(&screen->random, order, count);
    for (int64_t cell = 0; cell < count; cell++) {
        GRN_TRY(grn_poll_at(screen->pool->ctx, cell));
        GRN_TRY(infect(screen, cell, order[cell] % data->guides->count));
        screen->cells[cell].batch = grn_random_below(&screen->random, batch_names->count);
        batches[cell] = batch_names->items[screen->cells[cell].batch];
        hits[cell] = (double)screen->cells[cell].hit_count;
    }
    GRN_TRY(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "guide", screen->labels));
    GRN_TRY(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "batch", batches));
    return grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "responses", hits);
}

static grn_cascade model_of(const grn_options *options)
{
    return (grn_cascade){.genes = grn_option_int(options, GENES),
                         .regulators = grn_option_int(options, REGULATORS),
                         .perturbed = grn_option_int(options, PERTURBED),
                         .unmeasured = grn_option_int(options, UNMEASURED),
                         .batches = grn_option_int(options, BATCHES),
                         .states = grn_option_int(options, STATES),
                         .links = grn_option_real(options, LINKS),
                         .feedback = grn_option_real(options, FEEDBACK),
                         .strength = grn_option_real(options, STRENGTH),
                         .noise = grn_option_real(options, NOISE),
                         .depth = grn_option_real(options, DEPTH),
                         .counts = grn_option_real(options, COUNTS),
                         .kind = (grn_perturbation)grn_option_int(options, KIND)};
}

static grn_status draw_network(grn_pool *pool, const grn_options *options, grn_network **truth)
{
    const grn_cascade model = model_of(options);
    return grn_cascade_draw_network(pool, &model, truth);
}

static grn_status run_screen(grn_pool *pool, const grn_options *options, grn_network *truth,
                             grn_dataset **dataset)
{
    const grn_cascade model = model_of(options);
    library screen = {
        .pool = pool,
        .options = options,
        .per_gene = grn_option_int(options, GUIDES),
        .random = grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_PERTURBED_GENES, 1)};
    GRN_TRY(grn_cascade_draw_roles(pool, &model, &screen.roles));
    screen.targeting = screen.roles.perturbed_count * screen.per_gene;
    const int64_t guides = screen.targeting + grn_option_int(options, CONTROLS),
                  each = grn_option_int(options, CELLS);
    if (guides == 0 || guides * each > INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                        "the options ask for %lld cells, and a screen has from 1 to %d",
                        (long long)guides * each, INT32_MAX);
    GRN_TRY(grn_check_budget(pool->ctx, "cells", guides, each, sizeof(grn_sample)));

    grn_names *cells, *measured;
    GRN_TRY(grn_names_from(pool, NULL, guides * each, "cell", &cells));
    GRN_TRY(grn_dataset_new(pool, truth->targets, cells, &screen.data));
    screen.data->unmeasured = grn_option_int(options, UNMEASURED);
    GRN_TRY(grn_names_from(&screen.data->object.pool, truth->targets->items,
                           truth->targets->count - screen.data->unmeasured, NULL, &measured));
    screen.data->measured = measured;
    GRN_TRY(make_guides(&screen, guides));
    GRN_TRY(deal_cells(&screen));
    GRN_TRY(grn_cascade_draw_counts(&model, truth, &screen.roles, screen.cells, screen.data));
    *dataset = screen.data;
    return model.unmeasured ? grn_dataset_set_targets(screen.data, measured->items, measured->count)
                            : GRN_OK;
}

const grn_generator grn_generator_screen = {
    .name = "screen",
    .summary = "A pooled CRISPR screen of single cells, as sparse counts.",
    .options = OPTIONS,
    .own_network = draw_network,
    .run = run_screen,
};
