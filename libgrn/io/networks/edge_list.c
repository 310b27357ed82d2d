#include "io/networks/edge_list.h"

#include <math.h>

#include "io/networks/edge_scores.h"

static bool is_set(const grn_table *table, int64_t place)
{
    return place >= 0 && grn_text_flag(grn_table_field(table, place)) == 1;
}

static grn_status read_value(grn_table *table, const grn_edge_layout *layout, double *value,
                             int8_t *sign)
{
    const char *score = grn_table_field(table, layout->score),
               *effect = grn_table_field(table, layout->sign);
    double number;
    *value = 1;
    *sign = (int8_t)(is_set(table, layout->raises) - is_set(table, layout->lowers));
    if (layout->score >= 0 && !grn_table_number_at(table, layout->score, value) &&
        !grn_sign_parse(score, sign)) {
        const int flag = grn_text_flag(score);
        if (flag < 0)
            return GRN_TABLE_FAIL(table, "'%.60s' is neither a finite score nor a sign", score);
        *value = flag;
    }
    if (layout->relation >= 0)
        (void)grn_sign_parse(grn_table_field(table, layout->relation), sign);
    if (!*effect || grn_sign_parse(effect, sign) || grn_is_missing(effect))
        return GRN_OK;
    if (!grn_table_number(table, effect, &number))
        return GRN_TABLE_FAIL(table, "'%.60s' is not a sign; use +, - or ?", effect);
    *sign = grn_sign_of(number);
    if (layout->score < 0 && number == 0)
        *value = 0;
    return GRN_OK;
}

static grn_status read_edge(grn_table *table, const grn_edge_layout *layout, grn_listing *list)
{
    /* An empty last sign may be left off. */
    if (table->count != layout->width &&
        (table->count != layout->width - 1 ||
         (layout->sign != table->count && layout->relation != table->count)))
        GRN_TRY(grn_table_expect_width(table, layout->width));
    const char *regulator = grn_table_field(table, layout->regulator),
               *target = grn_table_field(table, layout->target);
    if (!*regulator || !*target)
        return GRN_TABLE_FAIL(table, "the edge has no %s", *regulator ? "target" : "regulator");
    double value;
    int8_t sign;
    GRN_TRY(read_value(table, layout, &value, &sign));
    GRN_TRY(grn_listing_add(list, regulator, target, 1, sign));
    list->values[list->count - 1] = value; /* until it is known what the values mean */

    const int64_t extras = list->column_names->count;
    for (int64_t i = 0; i < extras; i++) {
        double *extra = &list->columns[(list->count - 1) * extras + i];
        if (!grn_table_number_at(table, layout->first_extra + i, extra))
            *extra = (double)NAN;
    }
    return GRN_OK;
}

/* Under headings that name neither end, the regulators come first as they usually do; but that
 * needs bearing out, by a list of regulators or by their being no more than the targets. */
static grn_status check_direction(const grn_columns *columns, const grn_edge_layout *layout,
                                  const grn_names *listed, const grn_listing *list)
{
    if (!layout->has_header || layout->ends_are_stated || list->count == 0)
        return GRN_OK;
    const grn_names *first = list->regulators, *second = list->targets;
    const int64_t first_listed = listed ? grn_names_overlap(first, listed) * second->count : 0,
                  second_listed = listed ? grn_names_overlap(second, listed) * first->count : 0;
    const bool holds = first_listed > 2 * second_listed ||
                       (second_listed <= 2 * first_listed && first->count <= second->count);
    return holds ? GRN_OK
                 : grn_columns_refuse(columns, layout->regulator, layout->target, "the regulators",
                                      "regulator-column");
}

grn_status grn_edge_list_read(grn_table *table, grn_columns *columns,
                              const grn_network_request *request, grn_listing *list)
{
    grn_edge_layout layout;
    GRN_TRY(grn_listing_start(table->lines.pool, list));
    if (columns->count == 0 && grn_is_own_header(table, &layout)) {
        for (int64_t i = layout.first_extra - (layout.width - table->count); i < table->count; i++)
            GRN_TRY(grn_names_append(list->column_names, table->fields[i]));
    } else {
        GRN_TRY(grn_find_edge_layout(table, columns, request, &layout));
    }
    if (layout.has_header)
        GRN_TRY(grn_table_next(table));
    while (table->count > 0) {
        GRN_TRY(read_edge(table, &layout, list));
        GRN_TRY(grn_table_next(table));
    }
    GRN_TRY(check_direction(columns, &layout, request->regulators, list));
    return grn_order_scores(columns, &layout, request->order, list);
}
