/* What the suites of contrasts share. */
#ifndef GRN_TESTS_REGULONS_DIFFERENCES_H
#define GRN_TESTS_REGULONS_DIFFERENCES_H

#include "support/support.h"

#define VALUE(table, row, name) grn_differences_value(table, row, GRN_DIFFERENCE_##name)
#define LABEL(table, row, name) grn_differences_label(table, row, GRN_DIFFERENCE_##name)

/* By the column "arm". */
static inline grn_contrast *new_contrast(const char *const *settings)
{
    grn_contrast *contrast = NULL;
    OK(grn_contrast_new(ctx, &contrast));
    set_options(grn_contrast_options(contrast), LIST("by", "arm"));
    set_options(grn_contrast_options(contrast), settings);
    return keep(contrast);
}

static inline const grn_differences *of_regulators(const grn_activity *activity,
                                                   const char *const *settings)
{
    grn_differences *table = NULL;
    OK(grn_contrast_regulators(new_contrast(settings), activity, &table));
    return keep(table);
}

/* The first row with this label. */
static inline int64_t row_of(const grn_differences *table, grn_difference_label label,
                             const char *name)
{
    for (int64_t row = 0; row < grn_differences_count(table); row++)
        if (strcmp(grn_differences_label(table, row, label), name) == 0)
            return row;
    fail_at(__FILE__, __LINE__, "no row has %s", name);
}

/* A letter for each run of `repeats` samples. */
static inline void annotate(grn_dataset *data, const char *name, const char *letters,
                            int64_t repeats)
{
    const int64_t samples = grn_dataset_sample_count(data);
    const char **texts = zeroed(samples, sizeof *texts);
    for (int64_t s = 0; s < samples; s++)
        texts[s] = s % repeats ? texts[s - 1] : format_text("%c", letters[s / repeats]);
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, name, texts));
}

#endif
