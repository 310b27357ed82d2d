#include "regulons/activity/trough.h"

#include <math.h>
#include <stdlib.h>

#include "core/summary.h"
#include "regulons/activity/constants.h"

/* Places are in bins. */
typedef struct {
    double size, sum, squares;
} cluster;

static void add_to(cluster *part, int bin, double size)
{
    part->size += size;
    part->sum += size * bin;
    part->squares += size * bin * bin;
}

/* The two clusters with the least sum of squares, which k-means seeks from random starts. */
static void split_in_two(const double *sizes, cluster parts[2])
{
    cluster all = {0}, low = {0};
    double best = -1;
    for (int bin = 0; bin < DENSITY_BINS; bin++)
        add_to(&all, bin, sizes[bin]);
    /* The first and last bins are never empty. */
    for (int bin = 0; bin + 1 < DENSITY_BINS; bin++) {
        add_to(&low, bin, sizes[bin]);
        const cluster high = {all.size - low.size, all.sum - low.sum, all.squares - low.squares};
        const double explained = low.sum * low.sum / low.size + high.sum * high.sum / high.size;
        if (explained > best) {
            best = explained;
            parts[0] = low;
            parts[1] = high;
        }
    }
}

/* One step of expectation-maximisation. Gives the log-likelihood before it, but for a constant. */
static double improve(const double *sizes, cluster parts[2])
{
    double means[2], variances[2], log_peaks[2], likelihood = 0;
    for (int k = 0; k < 2; k++) {
        means[k] = parts[k].sum / parts[k].size;
        variances[k] = parts[k].squares / parts[k].size - means[k] * means[k] + LEAST_VARIANCE;
        log_peaks[k] = log(parts[k].size) - log(variances[k]) / 2;
        parts[k] = (cluster){0};
    }
    for (int bin = 0; bin < DENSITY_BINS; bin++) {
        double logs[2];
        if (sizes[bin] == 0)
            continue;
        for (int k = 0; k < 2; k++)
            logs[k] = log_peaks[k] - (bin - means[k]) * (bin - means[k]) / (2 * variances[k]);
        const int likelier = logs[1] > logs[0];
        const double odds = exp(logs[!likelier] - logs[likelier]);
        add_to(&parts[likelier], bin, sizes[bin] / (1 + odds));
        add_to(&parts[!likelier], bin, sizes[bin] * odds / (1 + odds));
        likelihood += sizes[bin] * (logs[likelier] + log1p(odds));
    }
    return likelihood;
}

/* The middle of the lowest stretch, since across a wide gap the density rounds to 0. */
static double lowest_between(const double *sizes, double bandwidth, int first, int last)
{
    double kernel[DENSITY_BINS], lowest = HUGE_VAL;
    int start = first, end = first;
    for (int distance = 0; distance < DENSITY_BINS; distance++)
        kernel[distance] = exp(-pow(distance / bandwidth, 2) / 2);
    for (int place = first; place <= last; place++) {
        double density = 0;
        for (int bin = 0; bin < DENSITY_BINS; bin++)
            density += sizes[bin] * kernel[abs(bin - place)];
        if (density < lowest)
            start = end = place;
        else if (density == lowest && end + 1 == place)
            end = place;
        lowest = fmin(lowest, density);
    }
    return (start + end) / 2.0;
}

double grn_find_trough(const double *values, int64_t count)
{
    const grn_range range = grn_range_of(values, count);
    const double width = (range.high - range.low) / DENSITY_BINS;
    double sizes[DENSITY_BINS] = {0}, before = -HUGE_VAL;
    cluster parts[2] = {0};
    grn_count_in_bins(values, count, range, DENSITY_BINS, sizes);
    split_in_two(sizes, parts);
    for (int step = 0; step < MOST_EM_STEPS; step++) {
        const double likelihood = improve(sizes, parts) / (double)count;
        if (likelihood - before < EM_TOLERANCE)
            break;
        before = likelihood;
    }
    const double means[2] = {parts[0].sum / parts[0].size, parts[1].sum / parts[1].size},
                 scott = grn_spread_of(values, count).deviation * pow((double)count, -0.2);
    const double place =
        lowest_between(sizes, fmax(scott / width, 1), (int)lround(fmin(means[0], means[1])),
                       (int)lround(fmax(means[0], means[1])));
    return range.low + (place + 0.5) * width;
}
