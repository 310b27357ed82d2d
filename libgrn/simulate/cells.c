/* A study of single cells: several cell types from several donors, with and without a treatment.
 * Types, donors and the treatment act only by shifting regulators. */
#include "core/poll.h"
#include "simulate/cascade.h"
#include "stats/gsl.h"

enum {
    GENES,
    REGULATORS,
    LINKS,
    TYPES,
    MARKERS,
    RESPONDERS,
    STRENGTH,
    DONORS,
    PAIRED,
    VARIATION,
    CELLS,
    NOISE,
    COUNTS
};

static const grn_option_spec OPTIONS[] = {
    [GENES] = {"genes", GRN_OPTION_INT, "1000", "2 to 1000000", "genes, with the regulators"},
    [REGULATORS] = {"regulators", GRN_OPTION_INT, "40", "1 to 1000000",
                    "genes that may regulate others"},
    [LINKS] = {"links", GRN_OPTION_REAL, "1", "0 to 100",
               "the mean number of regulators drawn for a gene"},
    [TYPES] = {"types", GRN_OPTION_INT, "4", "1 to 1000", "cell types"},
    [MARKERS] = {"markers", GRN_OPTION_INT, "2", "0 to 1000", "regulators that each type raises"},
    [RESPONDERS] = {"responders", GRN_OPTION_INT, "2", "0 to 1000000",
                    "regulators that the treatment raises"},
    [STRENGTH] = {"strength", GRN_OPTION_REAL, "4", "1 to 1000",
                  "the factor by which a regulator is raised"},
    [DONORS] = {"donors", GRN_OPTION_INT, "4", "1 to 10000", "donors in each condition"},
    [PAIRED] = {"paired", GRN_OPTION_FLAG, "true", NULL,
                "the same donors give the controls and the treated cells"},
    [VARIATION] = {"variation", GRN_OPTION_REAL, "0.1", "0 to 2",
                   "the standard deviation of a regulator's log level between donors, and between "
                   "a donor's two samples"},
    [CELLS] = {"cells", GRN_OPTION_INT, "300", "1 to 1000000",
               "cells from each donor in each condition"},
    [NOISE] = {"noise", GRN_OPTION_REAL, "0.4", "0 to 2",
               "the standard deviation of a gene's own noise, in its log level"},
    [COUNTS] = {"counts", GRN_OPTION_REAL, "1", "0.001 to 10000",
                "a gene's mean count in a cell, before regulation"},
    {0},
};

enum {
    CONDITIONS = 2
};
static const char *const CONDITION_NAMES[CONDITIONS] = {"control", "treated"};
static const double DEPTH_DEVIATION = 0.4;

static grn_cascade model_of(const grn_options *options)
{
    return (grn_cascade){.genes = grn_option_int(options, GENES),
                         .regulators = grn_option_int(options, REGULATORS),
                         .batches = 1,
                         .links = grn_option_real(options, LINKS),
                         .strength = grn_option_real(options, STRENGTH),
                         .noise = grn_option_real(options, NOISE),
                         .depth = DEPTH_DEVIATION,
                         .counts = grn_option_real(options, COUNTS)};
}

/* A sample is the cells of one donor in one condition. A donor's two are neighbours. */
typedef struct {
    grn_pool *pool;
    const grn_options *options;
    grn_cascade_roles roles;
    grn_random random;
    int64_t samples;
    grn_names *types;
    const char **causes; /* by gene: the type or condition that raises it, or NULL */
    float *shifts;       /* [sample][type][rank] */
} study;

static grn_status choose_causes(study *design)
{
    const int64_t each = grn_option_int(design->options, MARKERS),
                  markers = each * design->types->count,
                  raised = markers + grn_option_int(design->options, RESPONDERS);
    if (raised > design->roles.regulator_count)
        return GRN_FAIL(design->pool->ctx, GRN_ERROR_OPTION,
                        "the markers and responders are %lld, and there are only %lld regulators",
                        (long long)raised, (long long)design->roles.regulator_count);
    GRN_NEW(design->pool, design->causes, grn_option_int(design->options, GENES));
    for (int64_t i = 0; i < raised; i++)
        design->causes[design->roles.regulators[i]] =
            i < markers ? design->types->items[i / each] : CONDITION_NAMES[1];
    return GRN_OK;
}

static grn_status draw_shifts(study *design)
{
    const int64_t regulators = design->roles.regulator_count, types = design->types->count;
    const double deviation = grn_option_real(design->options, VARIATION),
                 raised = log(grn_option_real(design->options, STRENGTH));
    GRN_NEW(design->pool, design->shifts, design->samples * types * regulators);
    for (int64_t rank = 0; rank < regulators; rank++) {
        const char *cause = design->causes[design->roles.cascade[rank]];
        double donor = 0;
        GRN_TRY(grn_poll(design->pool->ctx));
        for (int64_t sample = 0; sample < design->samples; sample++) {
            if (sample % CONDITIONS == 0 || !grn_option_int(design->options, PAIRED))
                donor = grn_random_normal(&design->random, 0, deviation);
            const double own = grn_random_normal(&design->random, donor, deviation);
            for (int64_t type = 0; type < types; type++)
                design->shifts[(sample * types + type) * regulators + rank] =
                    (float)(own + raised * (cause == design->types->items[type] ||
                                            cause == CONDITION_NAMES[sample % CONDITIONS]));
        }
    }
    return GRN_OK;
}

static grn_status deal_cells(study *design, grn_dataset *data, grn_simulated_cell *cells)
{
    const int64_t count = data->samples->count;
    const int64_t per_donor = grn_option_int(design->options, PAIRED) ? CONDITIONS : 1;
    const char **types, **conditions, **donors;
    grn_names *donor_names;
    GRN_TRY(grn_names_from(design->pool, NULL, design->samples / per_donor, "donor", &donor_names));
    GRN_NEW(design->pool, types, count);
    GRN_NEW(design->pool, conditions, count);
    GRN_NEW(design->pool, donors, count);
    for (int64_t cell = 0; cell < count; cell++) {
        const int64_t sample = cell / (count / design->samples),
                      type = grn_random_below(&design->random, design->types->count);
        cells[cell].shifts =
            design->shifts + (sample * design->types->count + type) * design->roles.regulator_count;
        types[cell] = design->types->items[type];
        conditions[cell] = CONDITION_NAMES[sample % CONDITIONS];
        donors[cell] = donor_names->items[sample / per_donor];
    }
    GRN_TRY(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "cell_type", types));
    GRN_TRY(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "condition", conditions));
    GRN_TRY(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "donor", donors));
    return grn_dataset_set_text_annotation(data, GRN_AXIS_GENES, "raised_in", design->causes);
}

static grn_status draw_network(grn_pool *pool, const grn_options *options, grn_network **truth)
{
    const grn_cascade model = model_of(options);
    return grn_cascade_draw_network(pool, &model, truth);
}

static grn_status run_cells(grn_pool *pool, const grn_options *options, grn_network *truth,
                            grn_dataset **dataset)
{
    const grn_cascade model = model_of(options);
    study design = {.pool = pool,
                    .options = options,
                    .random =
                        grn_random_stream(pool->ctx->settings.seed, GRN_STREAM_PERTURBED_GENES, 1),
                    .samples = CONDITIONS * grn_option_int(options, DONORS)};
    const int64_t count = design.samples * grn_option_int(options, CELLS),
                  types = grn_option_int(options, TYPES);
    grn_simulated_cell *cells;
    grn_names *names;
    if (count > INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_OPTION,
                        "the options ask for %lld cells, and a study has at most %d",
                        (long long)count, INT32_MAX);
    GRN_TRY(grn_check_budget(pool->ctx, "cells", count, 1, sizeof(grn_sample)));
    GRN_TRY(grn_check_budget(pool->ctx, "regulators' levels", design.samples * types,
                             model.regulators, sizeof(float)));
    GRN_TRY(grn_cascade_draw_roles(pool, &model, &design.roles));
    GRN_TRY(grn_names_from(pool, NULL, types, "type", &design.types));
    GRN_TRY(choose_causes(&design));
    GRN_TRY(draw_shifts(&design));
    GRN_TRY(grn_names_from(pool, NULL, count, "cell", &names));
    GRN_TRY(grn_dataset_new(pool, truth->targets, names, dataset));
    GRN_NEW(pool, cells, count);
    GRN_TRY(deal_cells(&design, *dataset, cells));
    return grn_cascade_draw_counts(&model, truth, &design.roles, cells, *dataset);
}

const grn_generator grn_generator_cells = {
    .name = "cells",
    .summary = "Cell types from several donors, with and without a treatment, as sparse counts.",
    .options = OPTIONS,
    .own_network = draw_network,
    .run = run_cells,
};
