#include "data/bands.h"

#include <float.h>

#include "core/poll.h"
#include "core/random.h"
#include "data/bins.h"
#include "data/rows.h"

enum {
    SAMPLES_PER_BAND = 32, /* so a band is almost never twice its share */
    BATCH = 256            /* scores whose bands are looked up together */
};

/* Band b has the scores above bounds[b] and below bounds[b - 1]. The last bound is 0. */
struct grn_bands {
    grn_context *ctx;
    double lowest;
    int64_t count;
    double *bounds;  /* padded with zeros to `span` */
    int64_t span;    /* a power of two */
    grn_entry *ties; /* by bound: its score or replacement, and how many pairs have that score */
    grn_bins bins;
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
    GRN_NEW(pool, bands->bounds, 2 * (kept / SAMPLES_PER_BAND + 1));
    for (int64_t i = SAMPLES_PER_BAND - 1; i < kept; i += SAMPLES_PER_BAND)
        if (bands->count == 0 || sample[i] < bands->bounds[bands->count - 1])
            bands->bounds[bands->count++] = sample[i];
    bands->count++;
    for (bands->span = 1; bands->span < bands->count;)
        bands->span *= 2;
    GRN_NEW(pool, bands->ties, bands->count);
    for (int64_t band = 0; band < bands->count; band++)
        bands->ties[band].value = bands->bounds[band];
    return GRN_OK;
}

/* Those of a batch of scores that are dealt, and the first bound that each reaches. */
typedef struct {
    double scores[BATCH];
    int32_t places[BATCH], bands[BATCH];
    int32_t count;
} located;

/* The binary searches go in step and without branches, so the processor overlaps them. */
static void locate(const grn_bands *bands, const double *scores, int64_t count, located *found)
{
    int32_t dealt = 0;
    for (int32_t i = 0; i < GRN_MIN(count, BATCH); i++) {
        found->scores[dealt] = scores[i];
        found->places[dealt] = i;
        dealt += scores[i] >= bands->lowest;
    }
    found->count = dealt;
    GRN_ZERO(found->bands, dealt);
    for (int32_t step = (int32_t)bands->span / 2; step > 0; step /= 2) {
        const double *bounds = bands->bounds + step - 1;
        for (int32_t i = 0; i < dealt; i++)
            found->bands[i] += step & -(int32_t)(found->scores[i] < bounds[found->bands[i]]);
    }
}

static grn_status deal(void *user, int64_t target, const grn_row *row)
{
    (void)target;
    grn_bands *bands = user;
    located found;
    for (int64_t first = 0; first < row->count; first += BATCH) {
        locate(bands, row->scores + first, row->count - first, &found);
        for (int32_t i = 0; i < found.count; i++) {
            if (found.scores[i] == bands->bounds[found.bands[i]])
                bands->ties[found.bands[i]].index++;
            else
                GRN_TRY(
                    grn_bins_add(&bands->bins, found.bands[i], &found.scores[i], sizeof(double)));
        }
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
    const int64_t bytes = network->cells * (int64_t)sizeof(double);
    GRN_TRY(grn_bins_init(pool, made->count, bytes,
                          network->spilled || grn_spills((double)bytes, resident), &made->bins));
    *bands = made;
    return grn_visit_rows(pool->ctx, network, order, deal, made);
}

/* One band at a time, in room for the largest. */
typedef struct {
    double *scores;    /* in the order in which they were dealt */
    grn_entry *sorted; /* each with its place in `scores` */
    grn_entry *runs;   /* the distinct ones, and then the band's lower bound if any pair has it */
    int64_t count, run_count;
} sorted_band;

static grn_status make_room(grn_pool *pool, const grn_bands *bands, sorted_band *band)
{
    int64_t most = 0;
    for (int64_t i = 0; i < bands->count; i++)
        most = GRN_MAX(most, grn_bin_bytes(&bands->bins, i) / (int64_t)sizeof(double));
    GRN_NEW(pool, band->scores, most);
    GRN_NEW(pool, band->sorted, most);
    GRN_NEW(pool, band->runs, most + 1);
    return GRN_OK;
}

static grn_status sort_band(const grn_bands *bands, int64_t index, sorted_band *band)
{
    GRN_TRY(grn_poll(bands->ctx));
    band->count = grn_bin_bytes(&bands->bins, index) / (int64_t)sizeof(double);
    GRN_TRY(grn_bins_load(&bands->bins, index, band->scores));
    for (int64_t i = 0; i < band->count; i++)
        band->sorted[i] = (grn_entry){band->scores[i], i};
    GRN_TRY(grn_sort_descending(bands->ctx, band->sorted, band->count));
    int64_t runs = 0;
    for (int64_t start = 0, end; start < band->count; start = end) {
        end = grn_tie_end(band->sorted, start, band->count);
        band->runs[runs++] = (grn_entry){band->sorted[start].value, end - start};
    }
    band->runs[runs] = bands->ties[index];
    band->run_count = runs + (bands->ties[index].index > 0);
    return GRN_OK;
}

grn_status grn_bands_visit(grn_bands *bands, grn_scores_fn visit, void *user)
{
    GRN_SCRATCH(pool, bands->ctx);
    sorted_band band;
    GRN_TRY(make_room(&pool, bands, &band));
    for (int64_t index = 0; index < bands->count; index++) {
        GRN_TRY(sort_band(bands, index, &band));
        if (band.run_count > 0)
            GRN_TRY(visit(user, band.runs, band.run_count));
    }
    return GRN_OK;
}

grn_status grn_bands_replace(grn_bands *bands, grn_replace_fn replace, void *user)
{
    GRN_SCRATCH(pool, bands->ctx);
    sorted_band band;
    GRN_TRY(make_room(&pool, bands, &band));
    for (int64_t index = 0; index < bands->count; index++) {
        GRN_TRY(sort_band(bands, index, &band));
        GRN_TRY(replace(user, band.runs, band.run_count));
        const grn_entry *run = band.runs;
        for (int64_t rank = 0; rank < band.count; run++)
            for (const int64_t end = rank + run->index; rank < end; rank++)
                band.scores[band.sorted[rank].index] = run->value;
        bands->ties[index] = *run;
        GRN_TRY(grn_bins_replace(&bands->bins, index, band.scores));
    }
    return GRN_OK;
}

grn_status grn_bands_translate(grn_bands *bands, const double *scores, int64_t count,
                               double otherwise, double *replacements)
{
    for (int64_t i = 0; i < count; i++)
        replacements[i] = isnan(scores[i]) ? scores[i] : otherwise;
    located found;
    for (int64_t first = 0; first < count; first += BATCH) {
        locate(bands, scores + first, count - first, &found);
        for (int32_t i = 0; i < found.count; i++) {
            double *replacement = &replacements[first + found.places[i]];
            if (found.scores[i] == bands->bounds[found.bands[i]])
                *replacement = bands->ties[found.bands[i]].value;
            else
                GRN_TRY(grn_bins_next(&bands->bins, found.bands[i], replacement, sizeof(double)));
        }
    }
    return GRN_OK;
}

double grn_bytes_of_bands(double cells, bool spilled)
{
    const double count = floor(cells / (double)grn_bin_share(cells)) + 1;
    return grn_bytes_of_bins(count, cells * sizeof(double), spilled) +
           count * (2 * sizeof(double) + sizeof(grn_entry));
}

double grn_bytes_of_band_sorting(double cells)
{
    /* Sorting takes a copy of the entries. */
    return fmin(2 * (double)grn_bin_share(cells), cells) *
               (sizeof(double) + 3 * sizeof(grn_entry)) +
           GRN_SORT_TABLE_BYTES;
}
