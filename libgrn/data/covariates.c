#include "data/covariates.h"

#include <math.h>

#include "core/poll.h"
#include "core/summary.h"

/* Residuals within these shares of a variable's size and of its range are rounding errors. */
static const double ROUNDING_OF_SIZE = 2e-14, ROUNDING_OF_RANGE = 1e-11;

/* The last word of a name under which whole numbers are labels, and not amounts. */
static const char LABEL_WORDS[] =
    "batch|block|cage|chip|cluster|clusters|cohort|donor|experiment|flowcell|group|id|individual|"
    "lane|leiden|line|litter|louvain|patient|plate|pool|rep|replicate|run|sample|site|subject|well";

enum {
    LANES = 4,
    FEW_LEVELS = 12
};

static bool names_labels(const char *name)
{
    const char *word = name;
    for (const char *letter = name; *letter; letter++)
        if (strchr(" _-.", *letter))
            word = letter + 1;
    return grn_text_is(word, LABEL_WORDS);
}

static bool is_whole(const grn_annotation *column, const grn_level_counts *counts)
{
    bool whole = true;
    for (int64_t i = 0; i < counts->count; i++)
        whole &= column->numbers[counts->levels[i]] == floor(column->numbers[counts->levels[i]]);
    return whole;
}

static grn_status as_numbers(grn_pool *pool, const grn_annotation *column,
                             const grn_annotation **numeric)
{
    GRN_SCRATCH(scratch, pool->ctx);
    double *numbers;
    GRN_NEW(&scratch, numbers, column->count);
    for (int64_t row = 0; row < column->count; row++) {
        const char *text = grn_annotation_text(column, row);
        numbers[row] = (double)NAN;
        if (text && !grn_number_parse(pool->ctx, text, '.', &numbers[row]))
            return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                            "the covariate %s cannot be numeric, since it has the value '%s'",
                            column->name, text);
    }
    return grn_annotation_of_numbers(pool, column->name, numbers, column->count, numeric);
}

/* One stray cell, such as "n.d.", makes a column of measurements text. */
static void warn_of_stray_text(grn_context *ctx, const grn_annotation *column,
                               const grn_level_counts *counts)
{
    grn_examples strays = {0};
    for (int64_t i = 0; i < counts->count; i++) {
        const char *label = column->labels->items[counts->levels[i]];
        if (!grn_number_parse(ctx, label, '.', &(double){0}))
            grn_examples_add(&strays, label);
    }
    if (strays.count > 0 && 2 * strays.count < counts->count)
        grn_log(ctx, GRN_LOG_WARNING,
                "%s is fitted as a factor, since some of its values are not numbers: %s; correct "
                "them if it holds amounts, or write %s:factor",
                column->name, strays.text, column->name);
}

grn_status grn_covariate_of(grn_pool *pool, const grn_annotation *column, grn_stated_type stated,
                            const grn_annotation **covariate)
{
    *covariate = column;
    if (stated == GRN_TYPE_TEXT)
        return grn_annotation_make_text(pool, covariate);
    if (stated == GRN_TYPE_NUMBER)
        return column->labels ? as_numbers(pool, column, covariate) : GRN_OK;
    grn_level_counts counts;
    GRN_TRY(grn_annotation_count_levels(pool, column, &counts));
    if (column->labels) {
        warn_of_stray_text(pool->ctx, column, &counts);
        return GRN_OK;
    }
    if (!is_whole(column, &counts))
        return GRN_OK;
    if (names_labels(column->name))
        return grn_annotation_make_text(pool, covariate);
    /* With two values, both ways give the same fit. */
    if (counts.count > 2 && counts.count <= GRN_MIN(FEW_LEVELS, column->count / 2))
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "%s holds only %lld whole numbers, and is fitted as a straight line; write "
                "%s:factor if they are labels, or %s:numeric if they are amounts",
                column->name, (long long)counts.count, column->name, column->name);
    return GRN_OK;
}

/* A variable's terms are these, then two for each group, then one for each direction. */
enum {
    TERM_VARIES,
    TERM_MEAN,
    FIRST_GROUP_TERM
};

/* Returns the group's sum. Working from its first value makes a constant group exactly 0. */
static double centre_group(double *values, const int32_t *members, int64_t count, double *terms)
{
    const double first = values[members[0]];
    double sums[LANES] = {0};
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += values[members[i + lane]] - first;
    for (; i < count; i++)
        sums[0] += values[members[i]] - first;
    const double shift = ((sums[0] + sums[1]) + (sums[2] + sums[3])) / (double)count;
    for (i = 0; i < count; i++)
        values[members[i]] = (values[members[i]] - first) - shift;
    if (terms) {
        terms[0] = first;
        terms[1] = shift;
    }
    return (first + shift) * (double)count;
}

/* Leaves the residuals, which are all 0 if it returns false. `terms` may be NULL. */
static bool project_out(const grn_covariates *fit, double *values, double *mean, double *terms)
{
    const int64_t samples = fit->samples;
    const grn_range before = grn_range_of(values, samples);
    *mean = values[0];
    if (before.low < before.high) {
        double sum = 0;
        for (int64_t g = 0; g < fit->group_count; g++)
            sum += centre_group(values, fit->members + fit->starts[g],
                                fit->starts[g + 1] - fit->starts[g],
                                terms ? terms + FIRST_GROUP_TERM + 2 * g : NULL);
        *mean = sum / (double)samples;
        for (int64_t k = 0; k < fit->basis_count; k++) {
            const double coefficient = grn_remove_direction(values, fit->basis[k], samples);
            if (terms)
                terms[FIRST_GROUP_TERM + 2 * fit->group_count + k] = coefficient;
        }
        const grn_range after = grn_range_of(values, samples);
        if (after.high - after.low > ROUNDING_OF_SIZE * fmax(before.high, -before.low) +
                                         ROUNDING_OF_RANGE * (before.high - before.low))
            return true;
    }
    GRN_ZERO(values, samples);
    return false;
}

bool grn_covariates_remove(const grn_covariates *covariates, double *values)
{
    double mean;
    const bool varies = project_out(covariates, values, &mean, NULL);
    for (int64_t s = 0; covariates->keep_means && s < covariates->samples; s++)
        values[s] += mean;
    return varies;
}

int64_t grn_covariates_term_count(const grn_covariates *covariates)
{
    return FIRST_GROUP_TERM + 2 * covariates->group_count + covariates->basis_count;
}

void grn_covariates_find_terms(const grn_covariates *covariates, double *values, double *terms)
{
    terms[TERM_VARIES] = project_out(covariates, values, &terms[TERM_MEAN], terms);
    terms[TERM_MEAN] = covariates->keep_means ? terms[TERM_MEAN] : 0;
}

bool grn_terms_leave_zeros(const double *terms)
{
    return terms[TERM_VARIES] == 0 && terms[TERM_MEAN] == 0;
}

void grn_covariates_remove_terms(const grn_covariates *covariates, const double *terms,
                                 int64_t first, int64_t count, double *restrict values)
{
    const double *of_groups = terms + FIRST_GROUP_TERM,
                 *coefficients = of_groups + 2 * covariates->group_count;
    for (int64_t s = 0; s < count; s++) {
        const double *own = of_groups + 2 * (int64_t)covariates->group_of[first + s];
        values[s] = (values[s] - own[0]) - own[1];
    }
    for (int64_t k = 0; k < covariates->basis_count; k++)
        for (int64_t s = 0; s < count; s++)
            values[s] -= coefficients[k] * covariates->basis[k][first + s];
    for (int64_t s = 0; s < count; s++)
        values[s] = values[s] * terms[TERM_VARIES] + terms[TERM_MEAN];
}

/* By a power of two, which is exact, so that no sum of squares overflows or underflows. */
static void scale_near_one(double *values, int64_t count)
{
    const grn_range range = grn_range_of(values, count);
    int exponent;
    (void)frexp(fmax(range.high, -range.low), &exponent);
    for (int64_t i = 0; i < count; i++)
        values[i] = ldexp(values[i], -exponent);
}

/* Gram-Schmidt, twice over for accuracy. A variable that the others explain adds nothing. */
static grn_status extend_basis(grn_covariates *fit, double *variable)
{
    double mean, *direction;
    GRN_TRY(grn_poll(fit->object.pool.ctx));
    for (int pass = 0; pass < 2; pass++)
        if (!project_out(fit, variable, &mean, NULL))
            return GRN_OK;
    GRN_NEW(&fit->object.pool, direction, fit->samples);
    const double length = sqrt(grn_dot_product(variable, variable, fit->samples));
    for (int64_t s = 0; s < fit->samples; s++)
        direction[s] = variable[s] / length;
    fit->basis[fit->basis_count++] = direction;
    return GRN_OK;
}

static int64_t count_variables(const grn_annotation *column, const grn_level_counts *counts)
{
    return column->labels ? counts->count - 1 : 1;
}

static grn_status add_column(grn_covariates *fit, const grn_annotation *column,
                             const grn_level_counts *counts, double *variable)
{
    for (int64_t i = 0; i < count_variables(column, counts); i++) {
        for (int64_t s = 0; s < fit->samples; s++)
            variable[s] = column->labels ? column->codes[s] == counts->levels[i]
                                         : grn_annotation_number(column, s);
        if (!column->labels)
            scale_near_one(variable, fit->samples);
        GRN_TRY(extend_basis(fit, variable));
    }
    return GRN_OK;
}

/* With no factor, all samples are one group. */
static grn_status list_members(grn_pool *scratch, grn_covariates *fit, const grn_annotation *factor,
                               const grn_level_counts *counts)
{
    int64_t *next; /* by level */
    fit->group_count = factor ? counts->count : 1;
    GRN_NEW(&fit->object.pool, fit->starts, fit->group_count + 1);
    GRN_NEW(&fit->object.pool, fit->members, fit->samples);
    GRN_NEW(&fit->object.pool, fit->group_of, fit->samples);
    GRN_NEW(scratch, next, factor ? factor->level_count : 1);
    for (int64_t group = 1; group < fit->group_count; group++)
        next[counts->levels[group]] = fit->starts[group] =
            fit->starts[group - 1] + counts->sizes[counts->levels[group - 1]];
    fit->starts[fit->group_count] = fit->samples;
    for (int32_t s = 0; s < fit->samples; s++)
        fit->members[next[factor ? factor->codes[s] : 0]++] = s;
    for (int32_t group = 0; group < fit->group_count; group++)
        for (int64_t i = fit->starts[group]; i < fit->starts[group + 1]; i++)
            fit->group_of[fit->members[i]] = group;
    return GRN_OK;
}

static grn_status check_complete(grn_context *ctx, const grn_annotation *column,
                                 const grn_names *samples)
{
    grn_examples missing = {0};
    for (int64_t s = 0; s < samples->count; s++)
        if (column->codes[s] < 0)
            grn_examples_add(&missing, samples->items[s]);
    if (missing.count == 0)
        return GRN_OK;
    grn_choices values;
    GRN_TRY(grn_annotation_list_values(ctx, column, &values, NULL));
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the covariate %s has no value in %lld of %lld samples: %s; fill them in, or "
                    "leave them out with --where; its values are: %s",
                    column->name, (long long)missing.count, (long long)samples->count, missing.text,
                    values.text);
}

static grn_status check_freedom(grn_context *ctx, const grn_covariates *fit)
{
    if (fit->group_count + fit->basis_count < fit->samples)
        return GRN_OK;
    grn_choices description;
    GRN_TRY(grn_covariates_describe(ctx, &fit->columns, &description));
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the covariates (%s) leave no degrees of freedom: with the intercept, they fit "
                    "all %lld samples exactly",
                    description.text, (long long)fit->samples);
}

grn_status grn_covariates_fit(grn_pool *pool, const grn_annotations *columns,
                              const grn_names *samples, bool keep_means,
                              const grn_covariates **covariates)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_level_counts *counts;
    int64_t widest = -1, variables = 0;
    GRN_NEW(&scratch, counts, columns->count);
    for (int64_t c = 0; c < columns->count; c++) {
        GRN_TRY(check_complete(pool->ctx, columns->items[c], samples));
        GRN_TRY(grn_annotation_count_levels(&scratch, columns->items[c], &counts[c]));
        if (columns->items[c]->labels && (widest < 0 || counts[c].count > counts[widest].count))
            widest = c;
    }
    for (int64_t c = 0; c < columns->count; c++)
        variables += c == widest ? 0 : count_variables(columns->items[c], &counts[c]);
    GRN_TRY(grn_check_budget(pool->ctx, "values of covariates", variables, samples->count,
                             sizeof(double)));

    grn_covariates *fit;
    double *variable;
    GRN_NEW_OBJECT(pool, fit);
    fit->samples = samples->count;
    fit->keep_means = keep_means;
    GRN_TRY(grn_annotations_take(&fit->object.pool, columns, NULL, 0, &fit->columns));
    GRN_TRY(list_members(&scratch, fit, widest < 0 ? NULL : columns->items[widest],
                         &counts[GRN_MAX(widest, 0)]));
    GRN_NEW(&fit->object.pool, fit->basis, variables);
    GRN_NEW(&scratch, variable, samples->count);
    for (int64_t c = 0; c < columns->count; c++)
        if (c != widest)
            GRN_TRY(add_column(fit, columns->items[c], &counts[c], variable));
    *covariates = fit;
    return check_freedom(pool->ctx, fit);
}

grn_status grn_covariates_describe(grn_context *ctx, const grn_annotations *columns,
                                   grn_choices *description)
{
    GRN_SCRATCH(pool, ctx);
    *description = (grn_choices){0};
    for (int64_t c = 0; c < columns->count; c++) {
        const grn_annotation *column = columns->items[c];
        grn_level_counts counts;
        char text[GRN_MESSAGE_SIZE];
        GRN_TRY(grn_annotation_count_levels(&pool, column, &counts));
        if (column->labels)
            grn_format(ctx, text, sizeof text, "%s as a factor of %lld level%s", column->name,
                       (long long)counts.count, counts.count == 1 ? "" : "s");
        else
            grn_format(ctx, text, sizeof text, "%s as a number", column->name);
        grn_choices_add(description, text);
    }
    return GRN_OK;
}

double grn_covariates_bytes(const grn_covariates *covariates)
{
    return (double)covariates->samples *
               ((double)covariates->basis_count * sizeof(double) + 2 * sizeof(int32_t)) +
           grn_annotations_bytes(&covariates->columns);
}
