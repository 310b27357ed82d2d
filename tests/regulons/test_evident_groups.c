#include "support/support.h"

/* Each column is a name and its values, which the samples take in turn. */
static const char *found_among(int64_t samples, const char *const *const *columns)
{
    grn_dataset *data = dense_data(1, samples, normals(samples));
    const char **values = zeroed(samples, sizeof *values), *types, *conditions;
    for (; *columns; columns++) {
        const char *const *next = *columns + 1;
        for (int64_t s = 0; s < samples; s++, next = next[1] ? next + 1 : *columns + 1)
            values[s] = *next;
        OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, **columns, values));
    }
    OK(grn_dataset_evident_groups(data, &types, &conditions));
    return format_text("%s %s", types ? types : "-", conditions ? conditions : "-");
}

#define FOUND(samples, ...) found_among(samples, (const char *const *const[]){__VA_ARGS__, NULL})

START_TEST(names_and_controls_show_the_groups)
{
    SAME_TEXT(FOUND(60, LIST("leiden", "0", "1"), LIST("donor", "a", "b"),
                    LIST("Cell.Type", "B", "T", "NK"), LIST("stim", "IFN", "LPS")),
              "Cell.Type stim");
    SAME_TEXT(FOUND(60, LIST("seurat_clusters", "0", "1"), LIST("drug", "DMSO", "X")),
              "seurat_clusters drug");
    SAME_TEXT(FOUND(60, LIST("cell_type_fine", "a", "b", "c"), LIST("cell_type_major", "a", "b")),
              "cell_type_major -");
}
END_TEST

START_TEST(other_columns_are_no_groups)
{
    SAME_TEXT(FOUND(60, LIST("batch", "a", "b"), LIST("condition", "control"),
                    LIST("sample_type", "a", "b")),
              "- -");
    SAME_TEXT(FOUND(8, LIST("celltype", "a", "b", "c", "d"), LIST("dex", "control", "treated")),
              "- dex");
}
END_TEST

SUITE(names_and_controls_show_the_groups, other_columns_are_no_groups)
