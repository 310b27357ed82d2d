#include "stats/measurement.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "core/summary.h"
#include "data/derived.h"
#include "data/views.h"
#include "stats/batches.h"
#include "stats/duplicates.h"

/* A sample has failed if it has under these shares of the median sample's genes, or of its counts.
 */
static const double FAILED_GENES = 0.1, FAILED_COUNTS = 0.05;
/* A gene drops out if this share of the samples, and at least two, have its lowest value. */
static const double DROPOUT_SHARE = 0.02;
/* Values that were clipped at 0 do that too. Cells are also whole counts, or lack this share of
 * their values, or vary in the genes that they detect: by this many times the variance of chance,
 * and by this share of the variance if all genes dropped out together. */
static const double SPARSE_SHARE = 1.0 / 3, TIMES_CHANCE = 4, SHARE_TOGETHER = 0.01;
/* Counts that are not whole, such as TPM, reach this many times their mean; no logarithm does.
 * Whole numbers that stay under it could be scores or classes. */
static const double COUNT_RANGE = 50;
/* Logarithms are under the first of these. They are of counts if this share of the small ones that
 * they imply are whole, within rounding. Larger ones need more digits, and decide only if there are
 * no small ones. */
static const double LARGEST_LOGARITHM = 30, WHOLE_SHARE = 0.9, SMALL_COUNT = 10.5,
                    LARGE_COUNT = 1000, ROUNDING = 0.05;
/* A gene that this many cells detect has half of the evidence of one that very many do. In bulk, it
 * has all of it once this many samples do. */
static const double HALF_EVIDENCE = 100, ENOUGH_SAMPLES = 10;
enum {
    FEWEST_SAMPLES = 3,
    SAMPLES_TRIED = 256,   /* for whole counts */
    FEWEST_WITNESSES = 5,  /* among those, for small ones to decide */
    FEWEST_GENES = 50,     /* with fewer, a sample's total is as much biology as depth */
    REFERENCE_GENES = 2048 /* about as many give the size factors of bulk samples */
};

grn_const_entries grn_fetch_detected(const grn_dataset *data, int64_t gene,
                                     const grn_gene_buffer *buffer, double *lowest)
{
    const int64_t samples = data->samples->count;
    grn_const_entries entries = grn_dataset_fetch_entries(data, gene, buffer);
    *lowest = entries.count ? grn_range_of(entries.values, entries.count).low : 0;
    if (entries.count < samples && *lowest < 0)
        entries = (grn_const_entries){grn_dataset_fetch(data, gene, buffer->values), NULL, samples};
    else if (entries.count < samples)
        *lowest = 0;
    int64_t count = 0;
    for (int64_t i = 0; i < entries.count; i++) {
        buffer->indexes[count] = (int32_t)grn_entry_sample(entries, i);
        buffer->values[count] = entries.values[i];
        count += buffer->values[count] > *lowest;
    }
    return (grn_const_entries){buffer->values, buffer->indexes, count};
}

typedef struct {
    bool negative, fractional; /* after the first, the rest is not filled in */
    double largest, mean;      /* of the values above 0 */
    int64_t genes;             /* that have any */
    int64_t *of_gene;          /* how many each has */
    double *totals, *nonzero;  /* by sample */
} value_summary;

/* Gives the number of values that are not 0. */
static int64_t add_values(grn_const_entries entries, value_summary *summary)
{
    const double *values = entries.values;
    double *restrict totals = summary->totals, *restrict nonzero = summary->nonzero;
    const grn_range range = entries.count ? grn_range_of(values, entries.count) : (grn_range){0};
    summary->negative = range.low < 0;
    summary->largest = GRN_MAX(summary->largest, range.high);
    summary->fractional |= range.high > 0x1p52;
    for (int64_t i = 0; i < entries.count && !summary->fractional && !summary->negative; i++)
        if (values[i] != (double)(int64_t)values[i])
            summary->fractional = true;
    for (int64_t i = 0; i < entries.count; i++) {
        totals[grn_entry_sample(entries, i)] += values[i];
        nonzero[grn_entry_sample(entries, i)] += values[i] > 0 ? 1.0 : 0.0;
    }
    return range.low > 0 ? entries.count : grn_count_nonzero(values, entries.count);
}

static grn_status summarise_values(grn_pool *pool, const grn_dataset *data, value_summary *summary)
{
    grn_gene_buffer buffer;
    value_summary found = {0};
    GRN_TRY(grn_gene_buffer_init(pool, data, &buffer));
    GRN_NEW(pool, found.totals, data->samples->count);
    GRN_NEW(pool, found.nonzero, data->samples->count);
    GRN_NEW(pool, found.of_gene, data->genes->count);
    for (int64_t gene = 0; gene < data->genes->count && !found.negative; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const int64_t count = add_values(grn_dataset_fetch_entries(data, gene, &buffer), &found);
        found.genes += (found.of_gene[gene] = count) > 0;
    }
    double total = 0, nonzero = 0;
    for (int64_t s = 0; s < data->samples->count; s++) {
        total += found.totals[s];
        nonzero += found.nonzero[s];
    }
    found.mean = total / fmax(nonzero, 1);
    *summary = found;
    return GRN_OK;
}

static bool has_range_of_counts(const value_summary *summary)
{
    return summary->largest > COUNT_RANGE * (summary->fractional ? summary->mean : 1);
}

/* Among centred values, a sample of zeros may well be the reference. */
static grn_status set_failures_aside(grn_pool *pool, const value_summary *summary, bool may_count,
                                     int64_t fewest, grn_measurement *made)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset *data = made->data;
    const int64_t samples = data->samples->count;
    double *room;
    bool *kept;
    if (summary->negative)
        return GRN_OK;
    GRN_NEW(&scratch, room, samples);
    /* No number of empty samples moves these. */
    const double genes = grn_median_above_zero(summary->nonzero, samples, room),
                 total = may_count && has_range_of_counts(summary)
                             ? grn_median_above_zero(summary->totals, samples, room)
                             : 0;
    GRN_NEW(&scratch, kept, samples);
    for (int64_t s = 0; s < samples; s++) {
        /* With a few genes that are often 0, chance alone leaves some samples empty. */
        kept[s] = (summary->nonzero[s] >= FAILED_GENES * genes || FAILED_GENES * genes < 1) &&
                  summary->totals[s] >= FAILED_COUNTS * total;
        if (!kept[s])
            grn_examples_add(&made->failed, data->samples->items[s]);
    }
    if (made->failed.count == 0)
        return GRN_OK;
    if (samples - made->failed.count < fewest)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "too few samples: %lld of the %lld are empty or failed: %s",
                        (long long)made->failed.count, (long long)samples, made->failed.text);
    grn_dataset *view;
    GRN_TRY(grn_dataset_view_samples(pool, data, kept, &view));
    made->data = view;
    return GRN_OK;
}

/* Each gene has a say in proportion to the samples that detect it, so rare genes have none. */
static grn_status find_dropouts(grn_pool *pool, const grn_dataset *data,
                                const value_summary *summary, bool integers, grn_measurement *made)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const double samples = (double)data->samples->count;
    grn_gene_buffer buffer;
    double all = 0, with_dropouts = 0, by_chance = 0, together = 0, lowest;
    GRN_TRY(grn_gene_buffer_init(&scratch, data, &buffer));
    GRN_NEW(pool, made->detected, data->samples->count);
    double complete = 0; /* genes whose lowest value is above 0, which the summary miscounts */
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        double count = (double)summary->of_gene[gene];
        if (summary->negative || count == samples) {
            const grn_const_entries entries = grn_fetch_detected(data, gene, &buffer, &lowest);
            for (int64_t i = 0; i < entries.count; i++)
                made->detected[entries.indexes[i]]++;
            count = (double)entries.count;
            complete++;
        }
        all += count;
        const double variance = count / samples * (1 - count / samples);
        by_chance += variance;
        together += sqrt(variance);
        with_dropouts += samples - count >= fmax(DROPOUT_SHARE * samples, 2) ? count : 0;
    }
    for (int64_t s = 0; !summary->negative && s < data->samples->count; s++)
        made->detected[s] += summary->nonzero[s] - complete;
    const double deviation = grn_spread_of(made->detected, data->samples->count).deviation;
    const bool uneven = deviation * deviation >
                        fmax(TIMES_CHANCE * by_chance, SHARE_TOGETHER * together * together);
    made->cells =
        2 * with_dropouts > all && (integers || uneven || by_chance * samples > SPARSE_SHARE * all);
    return GRN_OK;
}

/* Whether the small counts that the measurement implies are whole, in some of the samples. */
static grn_status gives_whole_counts(grn_context *ctx, const grn_dataset *data,
                                     const grn_gene_buffer *buffer, const grn_measurement *made,
                                     bool *whole)
{
    const int64_t one_in = grn_blocks(data->samples->count, SAMPLES_TRIED);
    double counted[2] = {0}, found[2] = {0}; /* the small counts, and the others */
    bool has_small[SAMPLES_TRIED] = {false};
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(ctx));
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, buffer);
        for (int64_t i = 0; i < entries.count; i++) {
            const int32_t s = (int32_t)grn_entry_sample(entries, i);
            const double count =
                s % (int32_t)one_in ? 0 : grn_measured_count(made, s, entries.values[i]);
            if (count < 1 + ROUNDING || count > LARGE_COUNT)
                continue;
            has_small[s / one_in] |= count <= SMALL_COUNT;
            counted[count > SMALL_COUNT]++;
            found[count > SMALL_COUNT] += fabs(count - round(count)) < ROUNDING;
        }
    }
    /* A sample's small counts can all be one value, which is whole by chance. */
    int64_t witnesses = 0;
    for (int i = 0; i < SAMPLES_TRIED; i++)
        witnesses += has_small[i];
    const int size =
        counted[0] < SMALL_COUNT || witnesses < GRN_MIN(FEWEST_WITNESSES, data->samples->count / 2);
    *whole = found[size] >= WHOLE_SHARE * counted[size] && found[size] >= SMALL_COUNT;
    return GRN_OK;
}

/* If the values are log(1 + count x a factor of the sample's), a sample's smallest is a count of 1,
 * and its others then come out whole. A deep sample may have no count of 1, so the factor 1 is
 * tried first. */
static grn_status find_logged_counts(grn_pool *pool, const grn_dataset *data, double largest,
                                     grn_measurement *made)
{
    static const double LOG_BASES[] = {1, M_LN2, M_LN10};
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t samples = data->samples->count;
    grn_gene_buffer buffer;
    double *smallest;
    bool whole = false;
    GRN_TRY(grn_gene_buffer_init(&scratch, data, &buffer));
    GRN_NEW(&scratch, smallest, samples);
    GRN_NEW(pool, made->units, samples);
    for (int64_t s = 0; s < samples; s++)
        smallest[s] = largest;
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, &buffer);
        for (int64_t i = 0; i < entries.count; i++) {
            double *least = &smallest[grn_entry_sample(entries, i)];
            *least = entries.values[i] > 0 ? GRN_MIN(*least, entries.values[i]) : *least;
        }
    }
    for (int64_t i = 0; i < 2 * GRN_COUNT(LOG_BASES) && !whole; i++) {
        const bool scaled = i >= GRN_COUNT(LOG_BASES);
        made->log_base = LOG_BASES[i % GRN_COUNT(LOG_BASES)];
        for (int64_t s = 0; s < samples; s++)
            made->units[s] =
                scaled ? fmax(expm1(made->log_base * smallest[s]), 1 / GRN_MAX_VALUE) : 1;
        GRN_TRY(gives_whole_counts(pool->ctx, data, &buffer, made, &whole));
    }
    made->units = whole ? made->units : NULL;
    return GRN_OK;
}

static grn_status add_up_counts(grn_pool *pool, const grn_dataset *data,
                                const grn_measurement *made)
{
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(pool, data, &buffer));
    for (int64_t gene = 0; gene < data->genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        const grn_const_entries entries = grn_dataset_fetch_entries(data, gene, &buffer);
        for (int64_t i = 0; i < entries.count; i++) {
            const int64_t s = grn_entry_sample(entries, i);
            if (entries.values[i] != 0)
                made->sizes[s] += grn_measured_count(made, s, entries.values[i]);
        }
    }
    return GRN_OK;
}

/* The median ratio to each gene's geometric mean (Anders and Huber 2010), which unlike a total is
 * not moved by a few abundant genes. */
static grn_status take_median_ratios(grn_pool *pool, const grn_dataset *data, int64_t *genes,
                                     int64_t count, const grn_measurement *made)
{
    const int64_t samples = data->samples->count;
    const int64_t one_in = grn_blocks(count, REFERENCE_GENES);
    int64_t chosen = 0;
    double *ratios, *buffer;
    for (int64_t i = 0; i < count; i++)
        if (grn_is_sampled(data->genes->items[genes[i]], one_in))
            genes[chosen++] = genes[i];
    GRN_NEW(pool, ratios, samples * chosen);
    GRN_NEW(pool, buffer, samples);
    for (int64_t i = 0; i < chosen; i++) {
        GRN_TRY(grn_poll(pool->ctx));
        const double *values = grn_dataset_fetch(data, genes[i], buffer);
        double mean = 0;
        for (int64_t s = 0; s < samples; s++)
            mean += (buffer[s] = log(grn_measured_count(made, s, values[s]))) / (double)samples;
        for (int64_t s = 0; s < samples; s++)
            ratios[s * chosen + i] = buffer[s] - mean;
    }
    for (int64_t s = 0; chosen > 0 && s < samples; s++)
        made->sizes[s] = exp(grn_median(ratios + s * chosen, chosen));
    return GRN_OK;
}

static grn_status find_sizes(grn_pool *pool, const grn_dataset *data, const value_summary *summary,
                             grn_measurement *made)
{
    GRN_SCRATCH(scratch, pool->ctx);
    int64_t *complete, count = 0;
    double *room;
    GRN_NEW(pool, made->sizes, data->samples->count);
    GRN_NEW(&scratch, complete, data->genes->count);
    /* Whoever scaled the logarithms may have had more of the genes, so their factors stand. */
    const bool scaled = made->units && grn_values_vary(made->units, data->samples->count);
    if (made->units && !scaled)
        GRN_TRY(add_up_counts(&scratch, data, made));
    else
        for (int64_t s = 0; s < data->samples->count; s++)
            made->sizes[s] = scaled ? 1 / made->units[s] : summary->totals[s];
    for (int64_t gene = 0; !scaled && gene < data->genes->count; gene++)
        if (summary->of_gene[gene] == data->samples->count)
            complete[count++] = gene;
    if (!made->cells && count >= FEWEST_GENES)
        GRN_TRY(take_median_ratios(&scratch, data, complete, count, made));
    GRN_NEW(&scratch, room, data->samples->count);
    const double typical = grn_median_above_zero(made->sizes, data->samples->count, room);
    for (int64_t s = 0; s < data->samples->count; s++)
        made->sizes[s] = made->sizes[s] > 0 ? fmax(made->sizes[s] / typical, 1 / GRN_MAX_VALUE) : 1;
    return GRN_OK;
}

/* A level's Poisson variance is about 1 / the mean count. The rest of it is taken to be that of the
 * median gene among the tenth with the most counts. */
static grn_status weigh_counts(grn_context *ctx, const grn_dataset *data, grn_measurement *made)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t genes = data->genes->count, samples = data->samples->count;
    double *levels, *variances, *means;
    grn_entry *order;
    int64_t expressed = 0;
    GRN_NEW(&pool, levels, samples);
    GRN_NEW(&pool, means, genes);
    GRN_NEW(&pool, variances, genes);
    GRN_NEW(&pool, order, genes);
    for (int64_t gene = 0; gene < genes; gene++) {
        GRN_TRY(grn_poll(ctx));
        const double *values = grn_dataset_fetch(data, gene, levels);
        for (int64_t s = 0; s < samples; s++)
            means[gene] +=
                grn_measured_count(made, s, values[s]) / made->sizes[s] / (double)samples;
        if (means[gene] > 0)
            order[expressed++] = (grn_entry){means[gene], gene};
    }
    GRN_TRY(grn_sort_descending(ctx, order, expressed));
    const int64_t abundant = grn_blocks(expressed, 10);
    for (int64_t i = 0; i < abundant; i++) {
        GRN_TRY(grn_poll(ctx));
        const double *values = grn_dataset_fetch(data, order[i].index, levels);
        for (int64_t s = 0; s < samples; s++)
            levels[s] = grn_measured_level(made, s, values[s]);
        variances[i] = pow(grn_spread_of(levels, samples).deviation, 2);
    }
    const double variance = abundant ? grn_median(variances, abundant) : 0;
    for (int64_t gene = 0; variance > 0 && gene < genes; gene++)
        made->evidence[gene] *= 1 - 1 / (1 + variance * means[gene]);
    return GRN_OK;
}

static grn_status weigh_genes(grn_pool *pool, grn_measurement *made)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const grn_dataset data = grn_dataset_unadjusted(made->data);
    const double enough = fmin(ENOUGH_SAMPLES, (double)data.samples->count / 2);
    grn_gene_buffer buffer;
    GRN_TRY(grn_gene_buffer_init(&scratch, &data, &buffer));
    GRN_NEW(pool, made->evidence, data.genes->count);
    for (int64_t gene = 0; gene < data.genes->count; gene++) {
        double lowest;
        GRN_TRY(grn_poll(pool->ctx));
        const double seen = made->cells && !made->sizes
                                ? (double)grn_fetch_detected(&data, gene, &buffer, &lowest).count
                                : (double)grn_dataset_count_nonzero(&data, gene);
        made->evidence[gene] =
            made->cells ? seen / (seen + HALF_EVIDENCE) : pow(fmin(seen / enough, 1), 4);
    }
    return made->sizes && !made->cells ? weigh_counts(pool->ctx, &data, made) : GRN_OK;
}

/* Unless `in_full`, it stops at what grn_measure_depths() gives. */
static grn_status measure(grn_pool *pool, const grn_dataset *data, bool normalise, bool in_full,
                          grn_measurement *measurement)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_dataset whole = grn_dataset_as_read(data);
    value_summary summary;
    *measurement = (grn_measurement){.data = data, .normalise = normalise};
    GRN_TRY(summarise_values(&scratch, &whole, &summary));
    const bool may_count = normalise && !summary.negative && summary.genes >= FEWEST_GENES;
    GRN_TRY(
        set_failures_aside(pool, &summary, may_count, in_full ? FEWEST_SAMPLES : 1, measurement));
    if (in_full)
        GRN_TRY(grn_set_duplicates_aside(pool, &measurement->data, &measurement->duplicates));
    whole = grn_dataset_as_read(measurement->data);
    value_summary kept = summary;
    if (measurement->data != data)
        GRN_TRY(summarise_values(&scratch, &whole, &kept));
    GRN_TRY(
        find_dropouts(pool, &whole, &kept, !summary.fractional && !summary.negative, measurement));
    const bool counts =
        has_range_of_counts(&summary) || (measurement->cells && !summary.fractional);
    if (in_full && may_count && !counts && summary.fractional &&
        summary.largest < LARGEST_LOGARITHM)
        GRN_TRY(find_logged_counts(pool, &whole, summary.largest, measurement));
    if ((may_count && counts) || measurement->units)
        GRN_TRY(find_sizes(pool, &whole, &kept, measurement));
    measurement->as_given = measurement->data;
    return in_full ? weigh_genes(pool, measurement) : GRN_OK;
}

grn_status grn_measure_depths(grn_pool *pool, const grn_dataset *data, bool normalise,
                              grn_measurement *measurement)
{
    return measure(pool, data, normalise, false, measurement);
}

grn_status grn_measure_as_given(grn_pool *pool, const grn_dataset *data,
                                grn_measurement *measurement)
{
    return measure(pool, data, !grn_facts_find(&data->facts, "preparations"), true, measurement);
}

grn_status grn_measure_batches(grn_pool *pool, grn_measurement *measurement)
{
    return measurement->normalise && !measurement->data->view.covariates
               ? grn_remove_batches(pool, &measurement->data, &measurement->batches)
               : GRN_OK;
}

grn_status grn_measure(grn_pool *pool, const grn_dataset *data, bool normalise,
                       grn_measurement *measurement)
{
    GRN_TRY(measure(pool, data, normalise, true, measurement));
    return grn_measure_batches(pool, measurement);
}

double grn_measured_level(const grn_measurement *measurement, int64_t sample, double value)
{
    return measurement->sizes
               ? log1p(grn_measured_count(measurement, sample, value) / measurement->sizes[sample])
               : value;
}

static double map_level(const void *measurement, int64_t sample, double value)
{
    return grn_measured_level(measurement, sample, value);
}

grn_status grn_measured_dataset(grn_pool *pool, const grn_measurement *measurement,
                                const grn_dataset **measured)
{
    const grn_covariates *covariates = measurement->data->view.covariates;
    const grn_dataset unadjusted = grn_dataset_unadjusted(measurement->data);
    grn_measurement own = *measurement;
    grn_dataset *made;
    *measured = measurement->data;
    if (!measurement->sizes)
        return GRN_OK;
    GRN_TRY(grn_dataset_derive(pool, &unadjusted, &(grn_derivation){.map = map_level, .user = &own},
                               &made));
    *measured = made;
    return covariates ? grn_dataset_view_adjusted(pool, made, covariates, measured) : GRN_OK;
}

void grn_log_measurement(const grn_measurement *measurement)
{
    grn_context *ctx = measurement->data->object.pool.ctx;
    if (measurement->failed.count)
        grn_log(ctx, GRN_LOG_WARNING, "empty or failed samples are set aside (%lld): %s",
                (long long)measurement->failed.count, measurement->failed.text);
    if (measurement->duplicates.count)
        grn_log(ctx, GRN_LOG_WARNING, "exact copies of other samples are set aside (%lld): %s",
                (long long)measurement->duplicates.count, measurement->duplicates.text);
    if (measurement->sizes)
        grn_log(ctx, GRN_LOG_NOTE,
                "the values look like %scounts, so each %s is scaled to the same depth before "
                "logarithms are taken; --prepare overrides this",
                measurement->units ? "logarithms of " : "", measurement->cells ? "cell" : "sample");
}

void grn_log_batches(const grn_measurement *measurement)
{
    if (measurement->batches)
        grn_log(measurement->data->object.pool.ctx, GRN_LOG_NOTE,
                "each gene's differences between the batches in the column %s are removed; "
                "--adjust or --prepare overrides this",
                measurement->batches);
}

double grn_effect_evidence(double z, double spread)
{
    return fmin(z * z / 2 * (1 - 1 / (spread * spread)), 50) - log(spread);
}
