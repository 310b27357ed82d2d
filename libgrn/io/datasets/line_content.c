#include "io/datasets/line_content.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/order.h"
#include "core/summary.h"
#include "io/name_kinds.h"

enum {
    POSITIONS = 256,
    MODELS = 24,
    FEWEST_MODELS = 5,
    FEWEST_POSITIONS = 6,
    SURE_POSITIONS = 18, /* for a correlation to be trusted */
    SUMMARY_POSITIONS = 48,
    SUMMARIES_TRIED = 24,
    FEWEST_SUMMARIES = 4,
    MOST_LEVELS = 12,
    SURE_ZEROS = 8 /* that each of the others has, for a line with none to be unlike them */
};

/* How far a sample's typical value may lie beyond those of the others, as a factor. */
static const double DEPTH_RANGE = 8;
/* The same where the others lie within a small factor of each other, as logarithms do. */
static const double EVEN_RANGE = 2, EVEN_SIZES = 2;
/* Samples share their genes' levels. A line is distant if it correlates with those less than a
 * share of what the others do, and by so many standard errors less. It is no sample if they are
 * close, and it is unrelated. */
static const double SHARED = 0.5, RELATED = 0.6, STANDARD_ERRORS = 3, CLOSE = 0.85, UNRELATED = 0.2;

typedef struct {
    int64_t line, count;
    double whole, negative, zero; /* shares; the first is among the values other than 0 */
    double size;                  /* the median of those, without their signs */
    double agreement;             /* with the other lines; NaN if either is constant */
    bool is_binary, is_constant, is_share;
} traits;

struct grn_yardstick {
    const grn_plain_table *file;
    int side;
    const bool *is_plain;
    int64_t positions[2 * POSITIONS], position_count;
    double sums[2 * POSITIONS]; /* of the models' logarithms */
    traits models[MODELS];
    int64_t model_count;
    double *others; /* room for a value of each line */
};

static double value_at(const grn_yardstick *yard, int64_t line, int64_t i)
{
    return grn_plain_value(yard->file, yard->side, line, yard->positions[i]);
}

static double logarithm(double value)
{
    return isnan(value) ? 0 : asinh(value);
}

static traits traits_of(const grn_yardstick *yard, int64_t line, bool is_model)
{
    double sizes[2 * POSITIONS], own[2 * POSITIONS], rest[2 * POSITIONS];
    traits found = {.line = line, .is_binary = true, .is_share = true, .agreement = (double)NAN};
    int64_t sized = 0;
    for (int64_t i = 0; i < yard->position_count; i++) {
        const double value = value_at(yard, line, i);
        if (isnan(value))
            continue;
        own[found.count] = logarithm(value);
        rest[found.count] = yard->sums[i] - (is_model ? own[found.count] : 0);
        found.count++;
        found.whole += value != 0 && value == floor(value);
        found.negative += value < 0;
        found.is_binary &= value == 0 || value == 1;
        found.is_share &= value >= 0 && value <= 1;
        sizes[sized] = fabs(value);
        sized += value != 0;
    }
    found.whole /= (double)GRN_MAX(sized, 1);
    found.negative /= (double)GRN_MAX(found.count, 1);
    found.zero = 1 - (double)sized / (double)GRN_MAX(found.count, 1);
    found.size = sized ? grn_median(sizes, sized) : 0;
    found.is_constant = found.count == 0 || !grn_values_vary(own, found.count);
    if (!found.is_constant && grn_values_vary(rest, found.count))
        found.agreement = gsl_stats_correlation(own, 1, rest, 1, (size_t)found.count);
    return found;
}

/* Genes are chosen by their names, so that their order does not matter; but a design shows only in
 * samples that follow each other. */
static void choose_positions(grn_yardstick *yard)
{
    const grn_side *along = &yard->file->sides[!yard->side];
    const int64_t count = along->names->count,
                  one_in = yard->side == GRN_SAMPLE_SIDE ? 1 + count / POSITIONS : 1;
    for (int64_t i = 0; i < count && yard->position_count < GRN_COUNT(yard->positions); i++)
        if (!along->is_note[i] && (one_in == 1 || grn_is_sampled(along->names->items[i], one_in)))
            yard->positions[yard->position_count++] = i;
}

grn_status grn_yardstick_new(grn_pool *pool, const grn_plain_table *file, int side,
                             const bool *is_plain, grn_yardstick **yardstick)
{
    const int64_t lines = file->sides[side].names->count, step = 1 + lines / MODELS;
    grn_yardstick *yard;
    GRN_NEW(pool, yard, 1);
    GRN_NEW(pool, yard->others, lines);
    yard->file = file;
    yard->side = side;
    yard->is_plain = is_plain;
    choose_positions(yard);
    for (int64_t line = 0; line < lines && yard->model_count < MODELS;
         line += is_plain[line] ? step : 1) {
        if (!is_plain[line])
            continue;
        yard->models[yard->model_count++].line = line;
        for (int64_t i = 0; i < yard->position_count; i++)
            yard->sums[i] += logarithm(value_at(yard, line, i));
    }
    for (traits *model = yard->models; model < yard->models + yard->model_count; model++)
        *model = traits_of(yard, model->line, true);
    *yardstick = yard;
    return GRN_OK;
}

enum {
    SUM,
    MEAN,
    MEDIAN,
    LEAST,
    MOST,
    DEVIATION,
    SUMMARIES
};

/* A bit for each summary of the other lines that the value at this position equals; or -1 if the
 * position could not tell one from a measurement. */
static int summaries_at(grn_yardstick *yard, int64_t line, int64_t i, bool is_total)
{
    const double value = value_at(yard, line, i);
    double sum = 0;
    int64_t count = 0;
    for (int64_t other = 0; value != 0 && other < yard->file->sides[yard->side].names->count;
         other++) {
        if (other == line || !yard->is_plain[other])
            continue;
        yard->others[count] = value_at(yard, other, i);
        if (!isnan(yard->others[count]))
            sum += yard->others[count++];
    }
    if (count < (is_total ? 2 : FEWEST_SUMMARIES) || isnan(value))
        return -1;
    const grn_spread spread = grn_spread_of(yard->others, count);
    const grn_range range = grn_range_of(yard->others, count);
    const double rounding = (value == floor(value) ? 0.5 : 0.005) + 1e-3 * fabs(value);
    if (!is_total && spread.deviation < 4 * rounding)
        return -1;
    const double summaries[SUMMARIES] = {sum,       spread.mean, grn_median(yard->others, count),
                                         range.low, range.high,  spread.deviation};
    int equal = 0;
    for (int which = 0; which < SUMMARIES; which++)
        equal |= (fabs(value - summaries[which]) <= rounding) << which;
    return equal;
}

static grn_likeness as_summary(grn_yardstick *yard, int64_t line, bool is_total)
{
    int possible = (1 << SUMMARIES) - 1;
    int64_t tried = 0;
    for (int64_t i = 0; possible && i < GRN_MIN(yard->position_count, SUMMARY_POSITIONS) &&
                        tried < SUMMARIES_TRIED;
         i++) {
        const int equal = summaries_at(yard, line, i, is_total);
        possible &= equal;
        tried += equal >= 0;
    }
    if (possible & (1 << SUM | 1 << MEAN))
        return tried >= (is_total ? 1 : FEWEST_SUMMARIES) ? GRN_DERIVED : GRN_ALIKE;
    /* A copy of the deepest sample is the largest too, so these are less sure. */
    return possible && tried >= FEWEST_POSITIONS ? GRN_ODD : GRN_ALIKE;
}

/* Whether the values count up, or are a few levels in equal blocks or in turn. */
static bool is_design(const grn_yardstick *yard, int64_t line)
{
    const int64_t count = yard->position_count;
    const double first = value_at(yard, line, 0), step = value_at(yard, line, 1) - first;
    bool counts = step != 0;
    int64_t block = 1;
    for (int64_t i = 2; counts && i < count; i++)
        counts = fabs(value_at(yard, line, i) - first - (double)i * step) < 1e-9 * fabs(step);
    while (block < count && value_at(yard, line, block) == first)
        block++;
    bool in_blocks = block > 1 && block < count && count % block == 0;
    for (int64_t i = block; in_blocks && i < count; i++)
        in_blocks = (value_at(yard, line, i) == value_at(yard, line, i - 1)) == (i % block != 0);
    bool in_turn = false;
    for (int64_t period = block + 1; !in_turn && period <= GRN_MIN(count / 2, MOST_LEVELS);
         period++) {
        in_turn = true;
        for (int64_t i = period; in_turn && i < count; i++)
            in_turn = value_at(yard, line, i) == value_at(yard, line, i - period);
    }
    return counts || in_blocks || in_turn;
}

/* Most of the lines of a made-up table may be so. */
static int64_t count_designs(const grn_yardstick *yard)
{
    int64_t designs = 0;
    for (int64_t i = 0; i < yard->model_count; i++)
        designs += is_design(yard, yard->models[i].line);
    return designs;
}

/* The extremes among the models, leaving out a line itself and those that are all 0. */
typedef struct {
    traits least, most;
    double agreement; /* the lower quartile */
    int64_t count;
} bounds;

static bounds bounds_without(const grn_yardstick *yard, int64_t line)
{
    bounds found = {.least = {.whole = 1, .zero = 1, .size = HUGE_VAL},
                    .most = {.is_binary = false}};
    double agreements[MODELS];
    int64_t agreeing = 0;
    for (const traits *model = yard->models; model < yard->models + yard->model_count; model++) {
        if (model->line == line || model->size == 0)
            continue;
        found.count++;
        found.least.whole = fmin(found.least.whole, model->whole);
        found.most.whole = fmax(found.most.whole, model->whole);
        found.most.negative = fmax(found.most.negative, model->negative);
        found.least.size = fmin(found.least.size, model->size);
        found.most.size = fmax(found.most.size, model->size);
        found.least.zero = fmin(found.least.zero, model->zero);
        found.most.is_share |= model->is_share;
        found.most.is_binary |= model->is_binary;
        if (!isnan(model->agreement))
            agreements[agreeing++] = model->agreement;
    }
    found.agreement = agreeing ? grn_quantile(agreements, agreeing, 0.25) : (double)NAN;
    return found;
}

static bool is_other_type(const traits *own, const bounds *others)
{
    return (others->least.whole == 1 && own->whole < 0.75) ||
           (others->most.whole < 0.5 && own->whole == 1) ||
           (others->most.negative == 0 && own->negative > 0.1);
}

/* Such as p-values among logarithms, or anything with no 0 among single cells. */
static bool is_other_range(const traits *own, const bounds *others)
{
    return (own->is_share && !others->most.is_share && own->whole < 0.5 && own->zero < 0.1) ||
           (own->zero == 0 && others->least.zero * (double)own->count > SURE_ZEROS);
}

static grn_likeness as_sample(const traits *own, const bounds *others)
{
    const bool other_size =
        own->size > DEPTH_RANGE * others->most.size || DEPTH_RANGE * own->size < others->least.size;
    const double shortfall = (atanh(fmin(others->agreement, 0.999)) - atanh(own->agreement)) *
                             sqrt((double)own->count - 3);
    /* Ratios and centred data have no levels to share. */
    const bool has_levels = others->agreement > SHARED && others->most.negative < 0.25,
               agrees = has_levels && own->agreement >= RELATED * others->agreement;
    if (own->is_constant || (own->is_binary && !others->most.is_binary))
        return own->zero > 0.95 ? GRN_ALIKE : GRN_UNLIKE;
    /* A library that failed is shallow, and mostly 0. */
    if (own->zero > 0.5 && !is_other_type(own, others) && own->size <= others->most.size)
        return GRN_ALIKE;
    if (agrees && own->count > SURE_POSITIONS)
        return is_other_type(own, others) ? GRN_ODD : GRN_ALIKE;
    if (other_size || is_other_type(own, others) || is_other_range(own, others))
        return GRN_UNLIKE;
    if (others->most.size < EVEN_SIZES * others->least.size && own->whole < 0.5 &&
        (own->size > EVEN_RANGE * others->most.size || EVEN_RANGE * own->size < others->least.size))
        return GRN_DISTANT;
    if (!has_levels || agrees || shortfall < STANDARD_ERRORS)
        return GRN_ALIKE;
    return others->agreement > CLOSE && own->agreement < UNRELATED ? GRN_UNLIKE : GRN_DISTANT;
}

grn_likeness grn_likeness_of(grn_yardstick *yardstick, int64_t line)
{
    /* It takes less to show that a line is a total if it is called one. */
    const bool is_total = grn_heading_has(
        yardstick->file->sides[yardstick->side].names->items[line], "total|totals|sum");
    const bool is_sample = yardstick->side == GRN_SAMPLE_SIDE;
    const grn_likeness summary =
        is_sample || is_total ? as_summary(yardstick, line, is_total) : GRN_ALIKE;
    bool is_model = false;
    for (int64_t i = 0; i < yardstick->model_count; i++)
        is_model |= yardstick->models[i].line == line;
    const traits own = traits_of(yardstick, line, is_model);
    const bounds others = bounds_without(yardstick, line);
    if (summary != GRN_ALIKE)
        return summary;
    if (own.count == 0)
        return is_sample ? GRN_EMPTY : GRN_ALIKE;
    if (own.count < FEWEST_POSITIONS || others.count < 2 || own.size == 0)
        return GRN_ALIKE;
    /* A few samples that have nothing in common are sure only of the type of the values. */
    if (is_sample && others.count < FEWEST_MODELS && !(others.agreement > SHARED))
        return is_other_type(&own, &others) ? GRN_ODD
                                            : GRN_MIN(as_sample(&own, &others), GRN_DISTANT);
    /* A gene may be absent but in one condition. */
    if (is_design(yardstick, line) && 2 * count_designs(yardstick) <= yardstick->model_count)
        return own.zero > 0 && !is_sample && others.least.whole == 1 ? GRN_ODD : GRN_UNLIKE;
    if (is_sample) { /* a few samples do not show how much samples may differ */
        const grn_likeness found = as_sample(&own, &others);
        return others.count < FEWEST_MODELS ? GRN_MIN(found, GRN_ODD) : found;
    }
    return is_other_type(&own, &others) && own.zero < 0.5 ? GRN_UNLIKE : GRN_ALIKE;
}
