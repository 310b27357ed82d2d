#include "data/dataset.h"
#include "support/support.h"

static const char *label(const grn_dataset *data, grn_axis axis, const char *column, int64_t index)
{
    return grn_dataset_annotation_text(data, axis, grn_dataset_find_annotation(data, axis, column),
                                       index);
}

/* A gene's mean count in the cells with this label, over that in the others. */
static double fold_change(const grn_dataset *data, const double *values, int64_t gene,
                          const char *column, const char *wanted)
{
    double sums[2] = {0}, cells[2] = {0};
    for (int64_t cell = 0; cell < data->samples->count; cell++) {
        const bool inside = strcmp(label(data, GRN_AXIS_SAMPLES, column, cell), wanted) == 0;
        sums[inside] += values[gene * data->samples->count + cell];
        cells[inside]++;
    }
    return sums[1] / cells[1] / (sums[0] / cells[0]);
}

START_TEST(types_and_the_treatment_raise_their_own_regulators)
{
    const grn_dataset *data = generate(
        "cells",
        LIST("genes", "12", "regulators", "12", "links", "0", "variation", "0", "counts", "20"),
        &(grn_network *){0});
    const double *values = values_of(data);
    int raised = 0;
    EXPECT(grn_dataset_is_sparse(data));
    for (int64_t gene = 0; gene < 12; gene++) {
        const char *cause = label(data, GRN_AXIS_GENES, "raised_in", gene);
        const bool responds = cause && strcmp(cause, "treated") == 0;
        raised += cause != NULL;
        NEAR(fold_change(data, values, gene, "condition", "treated") / (responds ? 4 : 1), 1, 0.15);
        if (cause && !responds)
            NEAR(fold_change(data, values, gene, "cell_type", cause), 4, 0.4);
    }
    EQUAL(raised, 4 * 2 + 2);
}
END_TEST

START_TEST(donors_differ_and_are_shared_only_if_paired)
{
    for (int paired = 0; paired < 2; paired++) {
        const grn_dataset *data =
            generate("cells",
                     LIST("genes", "200", "regulators", "200", "links", "0", "variation", "0.3",
                          "markers", "0", "responders", "0", "donors", "1", "counts", "5", "paired",
                          paired ? "true" : "false"),
                     &(grn_network *){0});
        const double *values = values_of(data);
        double squares = 0;
        for (int64_t gene = 0; gene < 200; gene++)
            squares += pow(log(fold_change(data, values, gene, "condition", "treated")), 2);
        NEAR(sqrt(squares / 200), 0.3 * sqrt(paired ? 2 : 4), 0.06);
        SAME_TEXT(label(data, GRN_AXIS_SAMPLES, "donor", 599), paired ? "donor1" : "donor2");
    }
}
END_TEST

START_TEST(too_few_regulators_are_refused)
{
    grn_simulator *simulator;
    OK(grn_simulator_new(ctx, "cells", &simulator));
    set_options(grn_simulator_options(keep(simulator)), LIST("regulators", "9"));
    FAILS(grn_simulator_run(simulator, NULL, &(grn_dataset *){0}, &(grn_network *){0}),
          GRN_ERROR_OPTION, "are 10, and there are only 9 regulators");
}
END_TEST

SUITE(types_and_the_treatment_raise_their_own_regulators,
      donors_differ_and_are_shared_only_if_paired, too_few_regulators_are_refused)
