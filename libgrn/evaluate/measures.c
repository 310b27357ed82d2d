#include "evaluate/measures.h"

#include <math.h>

/* DREAM5's sum has a term for each pair. So far into a block it is the integral, to within less
 * than the sum's own rounding. */
static const int64_t MOST_STEPS = INT64_C(1) << 30;

/* The integral of precision over hits, through pairs that come after `seen` with `found` hits. */
static double block_area(double seen, double found, double pairs, double hits)
{
    return hits / pairs *
           (hits + (seen > 0 ? (found - hits / pairs * seen) * log1p(pairs / seen) : 0));
}

double grn_aupr_dream4(const grn_ranked_pairs *ranked)
{
    double area = 0, seen = 0, found = 0;
    for (int64_t i = 0; i < ranked->block_count; i++) {
        const double pairs = (double)ranked->blocks[i].pairs, hits = (double)ranked->blocks[i].hits;
        if (hits > 0)
            area += block_area(seen, found, pairs, hits);
        seen += pairs;
        found += hits;
    }
    return area / (double)ranked->positives;
}

double grn_aupr_dream5(const grn_ranked_pairs *ranked)
{
    double area = 0, rank = 0, found = 0, precision = 0;
    for (int64_t i = 0; i < ranked->block_count; i++) {
        const int64_t pairs = ranked->blocks[i].pairs,
                      steps = ranked->blocks[i].hits > 0 ? GRN_MIN(pairs, MOST_STEPS) : 0;
        const double share = (double)ranked->blocks[i].hits / (double)pairs,
                     rest = (double)(pairs - steps);
        for (int64_t step = 0; step < steps; step++) {
            const double before = precision;
            found += share;
            precision = found / ++rank;
            area += rank > 1 ? share * (before + precision) / 2 : 0;
        }
        if (rest > 0) {
            area += block_area(rank, found, rest, share * rest);
            found += share * rest;
            rank += rest;
            precision = found / rank;
        }
    }
    /* With one true edge the challenge would divide by 0. */
    return ranked->positives > 1 ? area / (double)(ranked->positives - 1) : grn_aupr_dream4(ranked);
}

double grn_auroc(const grn_ranked_pairs *ranked)
{
    double area = 0, found = 0;
    for (int64_t i = 0; i < ranked->block_count; i++) {
        const double hits = (double)ranked->blocks[i].hits;
        area += ((double)ranked->blocks[i].pairs - hits) * (found + hits / 2);
        found += hits;
    }
    return area / (double)ranked->positives / (double)(ranked->pairs - ranked->positives);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

grn_confusion grn_confusion_of(const grn_ranked_pairs *ranked, double called, double right)
{
    const double all = (double)ranked->pairs, positives = (double)ranked->positives;
    return (grn_confusion){
        .precision = ratio(right, called),
        .recall = right / positives,
        .f1 = 2 * right / (called + positives),
        .mcc = ratio(right * all - called * positives,
                     sqrt(called * positives * (all - called) * (all - positives))),
        .false_positive_rate = (called - right) / (all - positives),
    };
}

grn_confusion grn_confusion_above(const grn_ranked_pairs *ranked, double threshold)
{
    double called = 0, right = 0;
    grn_tie_cursor at = {0};
    for (grn_tie_block tie; (tie = grn_next_tie(ranked, &at)).pairs > 0;) {
        if (tie.score > threshold) {
            called += (double)tie.pairs;
            right += (double)tie.hits;
        } else if (!ranked->scores) { /* the rest score less */
            break;
        }
    }
    return grn_confusion_of(ranked, called, right);
}

double grn_aumcc(const grn_ranked_pairs *ranked)
{
    double area = 0, seen = 0, found = 0;
    for (int64_t i = 0; i < ranked->block_count; i++) {
        const grn_tie_block *block = &ranked->blocks[i];
        for (int64_t hit = 1; hit <= block->hits; hit++)
            area += grn_confusion_of(
                        ranked, seen + (double)hit * (double)block->pairs / (double)block->hits,
                        ++found)
                        .mcc;
        seen += (double)block->pairs;
    }
    return area / (double)ranked->positives;
}

double grn_early_precision(const grn_ranked_pairs *ranked)
{
    double found = 0;
    for (int64_t i = 0, left = ranked->positives; left > 0; left -= ranked->blocks[i++].pairs)
        found += (double)ranked->blocks[i].hits *
                 fmin((double)left / (double)ranked->blocks[i].pairs, 1);
    return found / (double)ranked->positives;
}

double grn_best_threshold(const grn_ranked_pairs *ranked)
{
    double best = 0, threshold = fmax(ranked->blocks[0].score, 0), called = 0, right = 0;
    for (int64_t i = 0; i < ranked->block_count && ranked->blocks[i].score > 0; i++) {
        const double score = ranked->blocks[i].score,
                     next = i + 1 < ranked->block_count ? fmax(ranked->blocks[i + 1].score, 0) : 0;
        called += (double)ranked->blocks[i].pairs;
        right += (double)ranked->blocks[i].hits;
        const double mcc = grn_confusion_of(ranked, called, right).mcc,
                     middle = next + (score - next) / 2;
        if (mcc > best && next < score) {
            best = mcc;
            threshold = middle < score ? middle : next;
        }
    }
    return threshold;
}
