#include "core/options.h"
#include "regulons/contrast/edges.h"
#include "regulons/contrast/regulators.h"
#include "regulons/matching.h"

struct grn_contrast {
    grn_object object;
    grn_options *options;
};

enum {
    BY,
    UNIT,
    WITHIN,
    REFERENCE,
    INPUT,
    BATCHES,
    MODERATE,
    THIN
};

enum {
    INPUT_AUTO,
    INPUT_CELLS
};

static const grn_option_spec OPTIONS[] = {
    [BY] = {"by", GRN_OPTION_TEXT, "", NULL, "the column of the groups"},
    [UNIT] = {"unit", GRN_OPTION_TEXT, "", NULL, "the column of the donors or replicates"},
    [WITHIN] = {"within", GRN_OPTION_TEXT, "", NULL,
                "a column within whose values the groups are compared"},
    [REFERENCE] = {"reference", GRN_OPTION_TEXT, "", NULL,
                   "the group that the others are compared with, or rest"},
    [INPUT] = {"input", GRN_OPTION_CHOICE, "auto", "auto|cells|bulk", "what the samples are"},
    [BATCHES] = {"batches", GRN_OPTION_FLAG, "true", NULL,
                 "allow for a column that names batches, unless the data are adjusted"},
    [MODERATE] = {"moderate", GRN_OPTION_FLAG, "true", NULL,
                  "shrink each variance toward those of the other rows"},
    [THIN] = {"thin", GRN_OPTION_FLAG, "true", NULL,
              "before activities of cells are tested, thin their counts so that the groups have "
              "one depth"},
    {0}};

grn_status grn_contrast_new(grn_context *context, grn_contrast **contrast)
{
    GRN_REQUIRE_IN(context, contrast);
    GRN_SCRATCH(pool, context);
    grn_contrast *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_options_new(&made->object.pool, "a contrast", OPTIONS, NULL, &made->options));
    *contrast = grn_retain(made);
    return GRN_OK;
}

void grn_contrast_free(grn_contrast *contrast)
{
    grn_release(contrast);
}

grn_options *grn_contrast_options(grn_contrast *contrast)
{
    return contrast ? contrast->options : NULL;
}

static grn_status read_request(const grn_contrast *contrast, bool look_like_cells,
                               grn_study_request *request)
{
    const grn_options *options = contrast->options;
    const int64_t input = grn_option_int(options, INPUT);
    *request =
        (grn_study_request){.by = grn_option_text(options, BY),
                            .unit = grn_option_text(options, UNIT),
                            .within = grn_option_text(options, WITHIN),
                            .reference = grn_option_text(options, REFERENCE),
                            .cells = input == INPUT_AUTO ? look_like_cells : input == INPUT_CELLS,
                            .guessed = input == INPUT_AUTO,
                            .batches = grn_option_int(options, BATCHES),
                            .moderate = grn_option_int(options, MODERATE),
                            .thin = grn_option_int(options, THIN)};
    if (!*request->by)
        return GRN_FAIL(contrast->object.pool.ctx, GRN_ERROR_OPTION,
                        "a contrast needs the option by, which names the column of the groups");
    return GRN_OK;
}

grn_status grn_contrast_regulators(const grn_contrast *contrast, const grn_activity *activity,
                                   grn_differences **differences)
{
    GRN_REQUIRE(contrast, activity && differences);
    GRN_SCRATCH(pool, contrast->object.pool.ctx);
    grn_study_request request;
    grn_differences *made;
    GRN_TRY(read_request(contrast, activity->cells, &request));
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_compare_regulators(&pool, &request, activity, made));
    *differences = grn_retain(made);
    return GRN_OK;
}

grn_status grn_contrast_edges(const grn_contrast *contrast, const grn_regulons *regulons,
                              const grn_dataset *dataset, grn_differences **differences)
{
    GRN_REQUIRE(contrast, regulons && dataset && differences);
    GRN_SCRATCH(pool, contrast->object.pool.ctx);
    grn_measurement measurement;
    grn_study_request request;
    grn_differences *made;
    GRN_TRY(grn_check_regulon_names(pool.ctx, regulons, dataset));
    GRN_TRY(grn_measure_as_given(&pool, dataset, &measurement));
    GRN_TRY(read_request(contrast, measurement.cells, &request));
    grn_log_measurement(&measurement);
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_compare_edges(&pool, &request, regulons, &measurement, made));
    *differences = grn_retain(made);
    return GRN_OK;
}
