#include "data/bands.h"

#include <float.h>

#include "core/poll.h"
#include "core/random.h"
#include "data/bins.h"
#include "data/rows.h"

enum {
    SAMPLES_PER_BAND = 32, /* so a band is almost never twice its share */
    SLOTS_PER_BAND = 64    /* so few slots have a bound in them */
};

/* Band b has the scores above bounds[b] and below bounds[b - 1]. The last bound is 0. */
struct grn_bands {
    grn_context *ctx;
    double lowest;
    int64_t count;
    double *bounds;
    grn_entry *ties; /* by bound: its score or replacement, and how many pairs have that score */
    grn_bins bins;

    /* A guide table, whose slots divide the bits below the first bound's evenly. The scores of slot
     * s are in the bands from guide[s] to guide[s + 1]. */
    int32_t *guide;
    int64_t slots;
    int shift;
};

static grn_status score_at(grn_context *ctx, const grn_network *network, int64_t cell,
                           double *score)
{
    const void *found = network->spilled ? NULL : &network->scores[cell];
    if (network->spilled)
        GRN_TRY(grn_spool_read(ctx, network->spilled, grn_spilled_score(cell), sizeof *score, score,
                               &found));
    memmove(score, found, sizeof *score);
    return GRN_OK;
}

/* The sample decides only how the work is divided, and never a result. */
static grn_status choose_bounds(grn_pool *pool, const grn_network *network, grn_bands *bands)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const int64_t draws = network->cells / grn_bin_share((double)network->cells) * SAMPLES_PER_BAND;
    grn_random cells = {0};
    double *sample;
    int64_t kept = 0;
    GRN_NEW(&scratch, sample, draws);
    for (int64_t i = 0; i < draws; i++) {
        GRN_TRY(grn_poll_at(pool->ctx, i));
        GRN_TRY(
            score_at(pool->ctx, network, grn_random_below(&cells, network->cells), &sample[kept]));
        kept += sample[kept] >= bands->lowest;
    }
    GRN_TRY(grn_sort_values_descending(pool->ctx, sample, kept));
    GRN_NEW(pool, bands->bounds, kept / SAMPLES_PER_BAND + 1);
    for (int64_t i = SAMPLES_PER_BAND - 1; i < kept; i += SAMPLES_PER_BAND)
        if (bands->count == 0 || sample[i] < bands->bounds[bands->count - 1])
            bands->bounds[bands->count++] = sample[i];
    bands->count++;
    GRN_NEW(pool, bands->ties, bands->count);
    for (int64_t band = 0; band < bands->count; band++)
        bands->ties[band].value = bands->bounds[band];
    return GRN_OK;
}

static inline int64_t slot_of(const grn_bands *bands, double score)
{
    const int64_t below = (int64_t)grn_bits_of(bands->bounds[0]) - (int64_t)grn_bits_of(score);
    return below <= 0 ? 0 : GRN_MIN((below >> bands->shift) + 1, bands->slots - 1);
}

static grn_status make_guide(grn_pool *pool, grn_bands *bands)
{
    const int64_t sampled = bands->count - 1;
    const uint64_t range =
        grn_bits_of(bands->bounds[0]) - grn_bits_of(bands->bounds[GRN_MAX(sampled - 1, 0)]);
    while (range >> bands->shift > (uint64_t)(sampled * SLOTS_PER_BAND))
        bands->shift++;
    bands->slots = (int64_t)(range >> bands->shift) + 3; /* with one beyond either end */
    GRN_NEW(pool, bands->guide, bands->slots + 1);
    for (int64_t band = 0; band < sampled; band++)
        bands->guide[slot_of(bands, bands->bounds[band]) + 1]++;
    for (int64_t slot = 0; slot < bands->slots; slot++)
        bands->guide[slot + 1] += bands->guide[slot];
    return GRN_OK;
}

/* The first bound that a score above 0 reaches. */
static inline int64_t band_of(const grn_bands *bands, double score)
{
    const int32_t *guide = bands->guide + slot_of(bands, score);
    int64_t low = guide[0], high = guide[1];
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (score < bands->bounds[middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static grn_status deal(void *user, int64_t target, const grn_row *row)
{
    (void)target;
    grn_bands *bands = user;
    for (const double *score = row->scores, *end = score + row->count; score < end; score++) {
        if (!(*score >= bands->lowest))
            continue;
        const int64_t band = band_of(bands, *score);
        if (*score == bands->bounds[band])
            bands->ties[band].index++;
        else
            GRN_TRY(grn_bins_add(&bands->bins, band, score, sizeof *score));
    }
    return GRN_OK;
}

grn_status grn_bands_new(grn_pool *pool, const grn_network *network, double lowest,
                         int64_t resident, const int64_t *order, grn_bands **bands)
{
    grn_bands *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_bands){.ctx = pool->ctx, .lowest = fmax(lowest, DBL_TRUE_MIN)};
    GRN_TRY(choose_bounds(pool, network, made));
    GRN_TRY(make_guide(pool, made));
    const int64_t bytes = network->cells * (int64_t)sizeof(double);
    GRN_TRY(grn_bins_init(pool, made->count, bytes,
                          network->spilled || grn_spills((double)bytes, resident), &made->bins));
    *bands = made;
    return grn_visit_rows(pool->ctx, network, order, deal, made);
}

/* One band at a time, in room for the largest. */
typedef struct {
    double *scores;
    grn_entry *runs; /* the distinct ones, and then the band's lower bound if any pair has it */
    int64_t room, count, run_count;
} loaded_band;

static int64_t band_size(const grn_bands *bands, int64_t index)
{
    return grn_bin_bytes(&bands->bins, index) / (int64_t)sizeof(double);
}

static grn_status make_room(grn_pool *pool, const grn_bands *bands, loaded_band *band)
{
    band->room = 0;
    for (int64_t i = 0; i < bands->count; i++)
        band->room = GRN_MAX(band->room, band_size(bands, i));
    GRN_NEW(pool, band->scores, band->room);
    GRN_NEW(pool, band->runs, band->room + 1);
    return GRN_OK;
}

static grn_status load_band(const grn_bands *bands, int64_t index, loaded_band *band)
{
    GRN_TRY(grn_poll(bands->ctx));
    band->count = band_size(bands, index);
    band->run_count = 0;
    return grn_bins_load(&bands->bins, index, band->scores);
}

/* Takes the scores largest first. */
static inline void extend_runs(loaded_band *band, grn_entry run)
{
    if (band->run_count > 0 && band->runs[band->run_count - 1].value == run.value)
        band->runs[band->run_count - 1].index += run.index;
    else if (run.index > 0)
        band->runs[band->run_count++] = run;
}

grn_status grn_bands_visit(grn_bands *bands, grn_scores_fn visit, void *user)
{
    GRN_SCRATCH(pool, bands->ctx);
    loaded_band band;
    GRN_TRY(make_room(&pool, bands, &band));
    for (int64_t index = 0; index < bands->count; index++) {
        GRN_TRY(load_band(bands, index, &band));
        GRN_TRY(grn_sort_values_descending(bands->ctx, band.scores, band.count));
        for (int64_t i = 0; i < band.count; i++)
            extend_runs(&band, (grn_entry){band.scores[i], 1});
        extend_runs(&band, bands->ties[index]);
        if (band.run_count > 0)
            GRN_TRY(visit(user, band.runs, band.run_count));
    }
    return GRN_OK;
}

grn_status grn_bands_replace(grn_bands *bands, grn_replace_fn replace, void *user)
{
    GRN_SCRATCH(pool, bands->ctx);
    loaded_band band;
    grn_entry *sorted; /* each score, with its place in the band */
    GRN_TRY(make_room(&pool, bands, &band));
    GRN_NEW(&pool, sorted, band.room);
    for (int64_t index = 0; index < bands->count; index++) {
        GRN_TRY(load_band(bands, index, &band));
        for (int64_t i = 0; i < band.count; i++)
            sorted[i] = (grn_entry){band.scores[i], i};
        GRN_TRY(grn_sort_descending(bands->ctx, sorted, band.count));
        for (int64_t i = 0; i < band.count; i++)
            extend_runs(&band, (grn_entry){sorted[i].value, 1});
        extend_runs(&band, bands->ties[index]);
        GRN_TRY(replace(user, band.runs, band.run_count));
        const grn_entry *run = band.runs;
        for (int64_t rank = 0; rank < band.count; run++)
            for (const int64_t end = rank + run->index; rank < end; rank++)
                band.scores[sorted[rank].index] = run->value;
        if (bands->ties[index].index > 0)
            bands->ties[index] = *run;
        GRN_TRY(grn_bins_replace(&bands->bins, index, band.scores));
    }
    return GRN_OK;
}

grn_status grn_bands_translate(grn_bands *bands, const double *scores, int64_t count,
                               double otherwise, double *replacements)
{
    for (int64_t i = 0; i < count; i++) {
        if (!(scores[i] >= bands->lowest)) {
            replacements[i] = isnan(scores[i]) ? scores[i] : otherwise;
            continue;
        }
        const int64_t band = band_of(bands, scores[i]);
        if (scores[i] == bands->bounds[band])
            replacements[i] = bands->ties[band].value;
        else
            GRN_TRY(grn_bins_next(&bands->bins, band, &replacements[i], sizeof *replacements));
    }
    return GRN_OK;
}

double grn_bytes_of_bands(double cells, bool spilled)
{
    const double count = floor(cells / (double)grn_bin_share(cells)) + 1;
    return grn_bytes_of_bins(count, cells * sizeof(double), spilled) +
           count * (sizeof(double) + sizeof(grn_entry) + SLOTS_PER_BAND * sizeof(int32_t));
}

double grn_bytes_of_band_sorting(double cells)
{
    /* Sorting takes a copy of the entries. */
    return fmin(2 * (double)grn_bin_share(cells), cells) *
               (sizeof(double) + 3 * sizeof(grn_entry)) +
           GRN_SORT_TABLE_BYTES;
}

grn_status grn_visit_scores(grn_context *ctx, const grn_network *network, double lowest,
                            grn_scores_fn visit, void *user)
{
    GRN_SCRATCH(pool, ctx);
    grn_bands *bands;
    GRN_TRY(grn_bands_new(&pool, network, lowest, 0, NULL, &bands));
    return grn_bands_visit(bands, visit, user);
}

double grn_bytes_of_visiting_scores(double cells, bool spilled)
{
    return grn_bytes_of_bands(cells, spilled) + grn_bytes_of_band_sorting(cells);
}
