/* Networks from a caller's arrays of edges, which are read as the rows of a file would be. */
#include "core/poll.h"
#include "io/networks/listing.h"

/* Edge i of a caller's arrays, either of which may be NULL. */
static grn_status take_value(grn_context *ctx, const char *regulator, const char *target,
                             const double *scores, const int8_t *signs, int64_t i, double *score,
                             int8_t *sign)
{
    *score = scores ? scores[i] : 1;
    *sign = (int8_t)(signs ? signs[i] : GRN_SIGN_UNKNOWN);
    if (*regulator && *target && isfinite(*score) && *sign >= -1 && *sign <= 1)
        return GRN_OK;
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the edge from '%s' to '%s' needs two names, a finite score, and a "
                    "sign of -1, 0 or 1",
                    regulator, target);
}

grn_status grn_network_from_edges(grn_context *context, int64_t count,
                                  const char *const *regulator_names,
                                  const char *const *target_names, const double *scores,
                                  const int8_t *signs, grn_network **network)
{
    GRN_REQUIRE_IN(context, count > 0 && regulator_names && target_names && network);
    GRN_SCRATCH(pool, context);
    grn_listing list;
    grn_network *made;
    GRN_TRY(grn_listing_start(&pool, &list));
    for (int64_t i = 0; i < count; i++) {
        const char *regulator = regulator_names[i], *target = target_names[i];
        double score;
        int8_t sign;
        GRN_REQUIRE_IN(context, regulator && target);
        GRN_TRY(take_value(context, regulator, target, scores, signs, i, &score, &sign));
        GRN_TRY(grn_listing_add(&list, regulator, target, score, sign));
    }
    GRN_TRY(grn_listing_finish(&pool, &list, &made));
    *network = grn_retain(made);
    return GRN_OK;
}

static grn_status take_names(grn_pool *pool, const char *const *given, int64_t count,
                             const char *kind, grn_names **names)
{
    GRN_TRY(grn_names_from(pool, given, count, "", names));
    return grn_names_check_distinct(pool->ctx, *names, kind);
}

/* Gives the list's last edge its further values. */
static grn_status take_columns(grn_listing *list, const double *const *columns)
{
    const int64_t edge = list->count - 1, count = list->column_names->count;
    for (int64_t c = 0; c < count; c++) {
        if (isinf(columns[c][edge]))
            return GRN_FAIL(
                list->pool->ctx, GRN_ERROR_DATA,
                "the column '%s' is infinite at index %lld; use NaN for a missing value",
                list->column_names->items[c], (long long)edge);
        list->columns[edge * count + c] = columns[c][edge];
    }
    return GRN_OK;
}

grn_status grn_network_from_indexes(grn_context *context, int64_t regulators, int64_t targets,
                                    const char *const *regulator_names,
                                    const char *const *target_names, int64_t count,
                                    const int64_t *regulator_indexes, const int64_t *target_indexes,
                                    const double *scores, const int8_t *signs, int64_t column_count,
                                    const char *const *column_names, const double *const *columns,
                                    grn_network **network)
{
    GRN_REQUIRE_IN(context, regulators > 0 && targets > 0 && regulator_names && target_names);
    GRN_REQUIRE_IN(context, count == 0 || (count > 0 && regulator_indexes && target_indexes));
    GRN_REQUIRE_IN(context, column_count == 0 || (column_count > 0 && column_names && columns));
    GRN_REQUIRE_IN(context, network);
    for (int64_t c = 0; c < column_count; c++)
        GRN_REQUIRE_IN(context, count == 0 || columns[c]);
    GRN_SCRATCH(pool, context);
    grn_listing list;
    grn_network *made;
    GRN_TRY(grn_listing_start(&pool, &list));
    GRN_TRY(take_names(&pool, regulator_names, regulators, "regulator", &list.regulators));
    GRN_TRY(take_names(&pool, target_names, targets, "target", &list.targets));
    GRN_TRY(take_names(&pool, column_names, column_count, "column", &list.column_names));
    for (int64_t i = 0; i < count; i++) {
        const int64_t r = regulator_indexes[i], t = target_indexes[i];
        double score;
        int8_t sign;
        GRN_TRY(grn_poll_at(context, i));
        if (!grn_in_range(r, regulators) || !grn_in_range(t, targets))
            return GRN_FAIL(context, GRN_ERROR_ARGUMENT,
                            "the edge at index %lld leads from regulator %lld to target %lld, but "
                            "there are %lld regulators and %lld targets, counted from 0",
                            (long long)i, (long long)r, (long long)t, (long long)regulators,
                            (long long)targets);
        GRN_TRY(take_value(context, regulator_names[r], target_names[t], scores, signs, i, &score,
                           &sign));
        GRN_TRY(grn_listing_add_pair(&list, r, t, score, sign));
        GRN_TRY(take_columns(&list, columns));
    }
    GRN_TRY(grn_listing_finish(&pool, &list, &made));
    *network = grn_retain(made);
    return GRN_OK;
}
