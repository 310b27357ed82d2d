#include "regulons/activity/dip.h"

#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "core/summary.h"
#include "regulons/activity/constants.h"

enum {
    BELOW,
    ABOVE,
    SIDES
};

/* The distribution function, in counts, just before and just after each of some places; and its
 * convex hull on either side. */
typedef struct {
    int64_t count;
    double *places, *heights[SIDES], *hulls[SIDES];
    bool *corners[SIDES];
    int64_t *stack;
} staircase;

static void add_step(staircase *stairs, double place, double before, double after)
{
    stairs->places[stairs->count] = place;
    stairs->heights[BELOW][stairs->count] = before;
    stairs->heights[ABOVE][stairs->count++] = after;
}

static grn_status step_at_values(grn_context *ctx, double *values, int64_t count, staircase *stairs)
{
    GRN_TRY(grn_sort_values_descending(ctx, values, count));
    /* The dip of the negated values is the same. */
    for (int64_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && values[end] == values[start])
            end++;
        add_step(stairs, -values[start], (double)start, (double)end);
    }
    return GRN_OK;
}

/* Within a bin, the values are taken to be spread evenly. */
static void step_at_bins(const double *values, int64_t count, staircase *stairs)
{
    double *sizes = stairs->hulls[BELOW], total = 0;
    grn_count_in_bins(values, count, grn_range_of(values, count), DIP_POINTS, sizes);
    for (int64_t bin = 0; bin <= DIP_POINTS; bin++) {
        add_step(stairs, (double)bin, total, total);
        total += sizes[bin];
    }
}

/* The greatest convex minorant or the least concave majorant, from `low` to `high`. */
static void find_hull(staircase *stairs, int side, int64_t low, int64_t high)
{
    const double *x = stairs->places, *y = stairs->heights[side], sign = side == BELOW ? 1 : -1;
    int64_t *stack = stairs->stack, size = 0;
    for (int64_t i = low; i <= high; i++) {
        for (; size > 1; size--) {
            const int64_t a = stack[size - 2], b = stack[size - 1];
            if (sign * ((y[i] - y[a]) * (x[b] - x[a]) - (y[b] - y[a]) * (x[i] - x[a])) > 0)
                break;
        }
        stack[size++] = i;
        stairs->corners[side][i] = false;
    }
    for (int64_t corner = 0; corner < size; corner++) {
        const int64_t a = stack[corner], b = stack[GRN_MIN(corner + 1, size - 1)];
        stairs->corners[side][a] = true;
        stairs->hulls[side][a] = y[a];
        for (int64_t i = a + 1; i < b; i++)
            stairs->hulls[side][i] = y[a] + (y[b] - y[a]) * ((x[i] - x[a]) / (x[b] - x[a]));
    }
}

/* Narrows the interval that holds the mode to where the two hulls are farthest apart, until what is
 * outside it is no nearer to its hull than that. The result is twice the dip, in counts. */
static grn_status narrow(grn_context *ctx, staircase *stairs, double *result)
{
    const double *minorant = stairs->hulls[BELOW], *majorant = stairs->hulls[ABOVE];
    double worst = 1;
    for (int64_t low = 0, high = stairs->count - 1; low < high;) {
        int64_t left = low;
        GRN_TRY(grn_poll(ctx));
        find_hull(stairs, BELOW, low, high);
        find_hull(stairs, ABOVE, low, high);
        for (int64_t i = low; i <= high; i++)
            if ((stairs->corners[BELOW][i] || stairs->corners[ABOVE][i]) &&
                majorant[i] - minorant[i] > majorant[left] - minorant[left])
                left = i;
        if (majorant[left] - minorant[left] <= worst)
            break;
        int64_t right = left;
        while (!stairs->corners[BELOW][left])
            left--;
        while (!stairs->corners[ABOVE][right])
            right++;
        for (; low < left; low++)
            worst = fmax(worst, stairs->heights[ABOVE][low] - minorant[low]);
        for (; high > right; high--)
            worst = fmax(worst, majorant[high] - stairs->heights[BELOW][high]);
    }
    *result = worst;
    return GRN_OK;
}

grn_status grn_find_dip(grn_context *ctx, double *values, int64_t count, grn_dip *dip)
{
    GRN_SCRATCH(pool, ctx);
    const int64_t room = GRN_MIN(count, DIP_POINTS + 1);
    staircase stairs = {0};
    double twice;
    GRN_NEW(&pool, stairs.places, room);
    GRN_NEW(&pool, stairs.stack, room);
    for (int side = 0; side < SIDES; side++) {
        GRN_NEW(&pool, stairs.heights[side], room);
        GRN_NEW(&pool, stairs.hulls[side], room);
        GRN_NEW(&pool, stairs.corners[side], room);
    }
    if (count > DIP_POINTS)
        step_at_bins(values, count, &stairs);
    else
        GRN_TRY(step_at_values(ctx, values, count, &stairs));
    GRN_TRY(narrow(ctx, &stairs, &twice));
    *dip = (grn_dip){twice / 2 / (double)count, count > DIP_POINTS ? count : stairs.count};
    return GRN_OK;
}

bool grn_dip_is_significant(grn_dip dip)
{
    const double root = sqrt((double)dip.distinct);
    return dip.distinct >= FEWEST_DISTINCT && dip.size * root > DIP_LIMIT - DIP_CORRECTION / root;
}
