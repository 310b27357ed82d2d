#include "regulons/motifs/recovery.h"

#include <math.h>

#include "core/poll.h"
#include "core/summary.h"

static const double ENVELOPE_DEVIATIONS = 2;

enum {
    LOOKAHEAD = 8, /* genes */
    LINE_HITS = 16
};

typedef struct grn_curve_step {
    uint32_t motif, member;
} curve_step;

grn_status grn_recovery_prepare(grn_recovery_curves *curves)
{
    grn_pool *pool = curves->pool;
    GRN_NEW(pool, curves->genes, curves->database->genes->count);
    GRN_NEW(pool, curves->weights, curves->database->genes->count);
    GRN_NEW(pool, curves->areas, curves->database->motifs->count);
    GRN_NEW(pool, curves->heights, curves->database->motifs->count);
    GRN_NEW(pool, curves->envelope, curves->ranks);
    GRN_NEW(pool, curves->ends, (1 << curves->index->band_bits) + 1);
    GRN_NEW(pool, curves->arrivals, curves->ranks);
    return GRN_OK;
}

typedef struct {
    const uint32_t *next, *end;
} hit_range;

/* A member's hits from one band to before another. The index is far larger than the cache. */
static inline hit_range hits_of(const grn_recovery_curves *curves, int64_t member, int first,
                                int end)
{
    const grn_hits hits = curves->index->genes[curves->genes[member]];
    return (hit_range){hits.items + hits.starts[first], hits.items + hits.starts[end]};
}

static inline void prefetch_hits(const grn_recovery_curves *curves, int64_t member, int first,
                                 int end)
{
    const hit_range hits = hits_of(curves, member % curves->count, first, end);
    for (int64_t i = 0; i < hits.end - hits.next; i += LINE_HITS)
        __builtin_prefetch(hits.next + i);
}

void grn_recovery_score(grn_recovery_curves *curves)
{
    const int64_t motifs = curves->database->motifs->count;
    const int bits = curves->index->motif_bits;
    const int32_t last = curves->auc_ranks - 1;
    const int bands = (last >> curves->index->band_bits) + 1;
    const uint32_t mask = (1U << bits) - 1;
    double *areas = curves->areas;
    GRN_ZERO(areas, motifs);
    for (int64_t member = 0; member < curves->count; member++) {
        const double weight = curves->weights[member];
        prefetch_hits(curves, member + 1, 0, bands);
        for (hit_range hits = hits_of(curves, member, 0, bands); hits.next < hits.end; hits.next++)
            areas[*hits.next & mask] += weight * GRN_MAX(last - (int32_t)(*hits.next >> bits), 0);
    }
    const grn_spread spread = grn_spread_of(areas, motifs);
    curves->mean = spread.mean;
    curves->deviation = spread.deviation * sqrt((double)(motifs - 1) / (double)motifs);
}

double grn_recovery_auc(const grn_recovery_curves *curves, int64_t motif)
{
    double total = 0;
    for (int64_t member = 0; member < curves->count; member++)
        total += curves->weights[member];
    return curves->areas[motif] / (curves->auc_ranks * total);
}

double grn_recovery_nes(const grn_recovery_curves *curves, int64_t motif)
{
    return grn_z_score(curves->areas[motif], (grn_spread){curves->mean, curves->deviation});
}

/* Puts the steps that all motifs' curves take within a band in order of rank. */
static grn_status sort_steps(grn_recovery_curves *curves, int band)
{
    const int bits = curves->index->motif_bits;
    const uint32_t mask = (1U << bits) - 1, width = 1U << curves->index->band_bits;
    int64_t *ends = curves->ends;
    GRN_ZERO(ends, width + 1);
    for (int64_t member = 0; member < curves->count; member++) {
        prefetch_hits(curves, member + LOOKAHEAD, band, band + 1);
        for (hit_range hits = hits_of(curves, member, band, band + 1); hits.next < hits.end;
             hits.next++)
            ends[(*hits.next >> bits & (width - 1)) + 1]++;
    }
    for (uint32_t rank = 0; rank < width; rank++)
        ends[rank + 1] += ends[rank];
    GRN_GROW(curves->pool, curves->steps, curves->step_capacity, ends[width]);
    curve_step *steps = curves->steps;
    for (uint32_t member = 0; member < curves->count; member++)
        for (hit_range hits = hits_of(curves, member, band, band + 1); hits.next < hits.end;
             hits.next++)
            steps[ends[*hits.next >> bits & (width - 1)]++] =
                (curve_step){*hits.next & mask, member};
    return grn_poll(curves->pool->ctx);
}

/* A step changes one curve, so the sums over all curves follow without a table of them. Without
 * weights, the sums are exact. */
grn_status grn_recovery_envelope(grn_recovery_curves *curves)
{
    const double motifs = (double)curves->database->motifs->count;
    const int32_t width = 1 << curves->index->band_bits;
    double *heights = curves->heights, sum = 0, squares = 0;
    int64_t next = 0;
    GRN_ZERO(heights, curves->database->motifs->count);
    for (int32_t rank = 0; rank < curves->ranks; rank++) {
        const int32_t within = rank & (width - 1);
        if (within == 0) {
            GRN_TRY(sort_steps(curves, rank / width));
            next = 0;
        }
        for (; next < curves->ends[within]; next++) {
            const curve_step step = curves->steps[next];
            const double rise = curves->weights[step.member], before = heights[step.motif];
            heights[step.motif] = before + rise;
            sum += rise;
            squares += rise * (2 * before + rise);
        }
        curves->envelope[rank] =
            (sum + ENVELOPE_DEVIATIONS * sqrt(fmax(motifs * squares - sum * sum, 0))) / motifs;
    }
    return GRN_OK;
}

int64_t grn_leading_edge(const grn_recovery_curves *curves, int64_t motif, int64_t *rank_at_max,
                         int64_t *edge)
{
    int32_t *arrivals = curves->arrivals;
    int64_t recovered = 0, count = 0;
    double height = 0, best = -HUGE_VAL;
    memset(arrivals, -1, (size_t)curves->ranks * sizeof *arrivals);
    for (int32_t member = 0; member < curves->count; member++) {
        const int32_t rank = grn_rank_of(curves->database, motif, curves->genes[member]);
        if (grn_in_range(rank, curves->ranks))
            arrivals[rank] = member;
    }
    for (int32_t rank = 0; rank < curves->ranks; rank++) {
        if (arrivals[rank] >= 0) {
            height += curves->weights[arrivals[rank]];
            edge[recovered++] = arrivals[rank];
        }
        if (height - curves->envelope[rank] > best) {
            best = height - curves->envelope[rank];
            *rank_at_max = rank;
            count = recovered;
        }
    }
    return count;
}
