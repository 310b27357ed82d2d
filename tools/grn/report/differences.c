/* What the report says of a contrast: each comparison, with its clearest differences. */
#include <math.h>
#include <string.h>

#include "findings.h"

static const struct {
    const char *key;
    grn_difference_label label;
} SIDES[] = {{"group", GRN_DIFFERENCE_GROUP},
             {"reference", GRN_DIFFERENCE_REFERENCE},
             {"within", GRN_DIFFERENCE_WITHIN}};
enum {
    SIDE_COUNT = sizeof SIDES / sizeof *SIDES
};

static bool starts_comparison(const grn_differences *differences, int64_t row)
{
    for (int i = 0; row > 0 && i < SIDE_COUNT; i++) {
        const char *own = grn_differences_label(differences, row, SIDES[i].label),
                   *before = grn_differences_label(differences, row - 1, SIDES[i].label);
        if (own && before ? strcmp(own, before) != 0 : own != before)
            return true;
    }
    return row == 0;
}

static json_t *label_of(const grn_differences *differences, int64_t row, grn_difference_label label)
{
    const char *text = grn_differences_label(differences, row, label);
    return text ? any_text(text) : json_null();
}

static void describe_comparison(json_t *comparison, const grn_differences *differences,
                                int64_t first, int64_t count, int64_t most)
{
    int64_t tested = 0, passing = 0;
    for (int64_t row = first; row < first + count; row++) {
        const double fdr = grn_differences_value(differences, row, GRN_DIFFERENCE_FDR);
        tested += !isnan(fdr);
        passing += fdr <= FDR_CUT;
    }
    for (int i = 0; i < SIDE_COUNT; i++)
        put(comparison, SIDES[i].key, label_of(differences, first, SIDES[i].label));
    put(comparison, "count", json_integer(count));
    put(comparison, "tested", json_integer(tested));
    put(comparison, "passing", json_integer(passing));
    json_t *units = put(comparison, "units", json_array());
    append(units,
           any_number(grn_differences_value(differences, first, GRN_DIFFERENCE_GROUP_UNITS)));
    append(units,
           any_number(grn_differences_value(differences, first, GRN_DIFFERENCE_REFERENCE_UNITS)));
    json_t *rows = put(comparison, "rows", json_array());
    for (int64_t row = first; row < first + count && row < first + most; row++) {
        json_t *cells = append(rows, json_array());
        append(cells, label_of(differences, row, GRN_DIFFERENCE_REGULATOR));
        append(cells, label_of(differences, row, GRN_DIFFERENCE_TARGET));
        for (grn_difference_value value = 0; value <= GRN_DIFFERENCE_FDR; value++)
            append(cells, short_number(grn_differences_value(differences, row, value), 4));
    }
}

json_t *describe_differences(const grn_differences *differences, int64_t most_rows)
{
    int64_t sizes[MOST_COMPARISONS] = {0}, count = 0;
    for (int64_t row = 0; row < grn_differences_count(differences); row++) {
        count += starts_comparison(differences, row);
        if (count > 0 && count <= MOST_COMPARISONS)
            sizes[count - 1]++;
    }
    const int64_t shown = count < MOST_COMPARISONS ? count : MOST_COMPARISONS,
                  most = fair_share(sizes, shown, most_rows);
    json_t *described = own_json(json_object());
    put(described, "count", json_integer(count));
    json_t *list = put(described, "comparisons", json_array());
    for (int64_t i = 0, first = 0; i < shown; first += sizes[i++])
        describe_comparison(append(list, json_object()), differences, first, sizes[i], most);
    return json_incref(described);
}
