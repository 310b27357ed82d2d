/* The samples that the report draws: which they are, where they lie, and their activities. */
#include <math.h>

#include "findings.h"

enum {
    MOST_NAMED = 500, /* so few samples have their names in the page, and two digits to a value */
    FIRST_DIGIT = '?',
    BASE = 64
};

static const double GOLDEN_RATIO = 0.6180339887498949;

/* A small group gets more than its share, so that its distribution can be seen. */
static double *shares_to_draw(const sample_groups *groups)
{
    double *shares = allocate(grn_grouping_count(groups->handle), sizeof *shares);
    for (int64_t i = 0; i < groups->shown.count; i++)
        shares[groups->shown.items[i]] =
            FEWEST_DRAWN_OF_GROUP /
            (double)grn_grouping_size(groups->handle, groups->shown.items[i]);
    return shares;
}

selection select_samples(int64_t samples, int64_t columns, const sample_groups *groupings,
                         int count)
{
    const double most = fmin(MOST_DRAWN_SAMPLES, MOST_DRAWN_VALUES / (double)columns);
    double *claims = allocate(samples, sizeof *claims);
    for (int64_t s = 0; s < samples; s++)
        claims[s] = most / (double)samples;
    for (const sample_groups *groups = groupings; groups < groupings + count; groups++) {
        const double *shares = shares_to_draw(groups);
        for (int64_t s = 0; s < samples; s++)
            if (groups->of_sample[s] >= 0)
                claims[s] = fmax(claims[s], shares[groups->of_sample[s]]);
    }
    /* These lots are spread evenly over any stretch of the file, and over any regular pattern. */
    for (int64_t s = 0; s < samples; s++)
        claims[s] /= fmod((double)(s + 1) * GOLDEN_RATIO, 1);
    return select_largest(claims, samples, (int64_t)most);
}

/* Gives [lowest, highest, text]. Each value is `digits` letters, which count from 1 at the lowest
 * to their largest number at the highest; 0 is missing. */
static json_t *quantised(const double *values, int64_t count, int digits, char *text)
{
    const double steps = pow(BASE, digits) - 2;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int64_t i = 0; i < count; i++)
        if (isfinite(values[i])) {
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
    const double scale = high > low ? steps / (high - low) : 0;
    for (int64_t i = 0; i < count; i++) {
        int level = isfinite(values[i]) ? (int)((values[i] - low) * scale + 1.5) : 0;
        for (int digit = digits - 1; digit >= 0; digit--, level /= BASE)
            text[i * digits + digit] = (char)(FIRST_DIGIT + level % BASE);
    }
    return json_pack("[oos#]", short_number(low, 7), short_number(high, 7), text,
                     (int)(count * digits));
}

/* Returns false if the embedding places none of the samples. */
static bool place_by_embedding(const grn_dataset *data, selection drawn, double *points)
{
    double *all = allocate(2 * grn_dataset_sample_count(data), sizeof *all);
    bool any = false;
    check(grn_dataset_copy_embedding(data, all));
    for (int64_t i = 0; i < 2 * drawn.count; i++) {
        points[i] = all[2 * drawn.items[i / 2] + i % 2];
        any = any || !isnan(points[i]);
    }
    return any;
}

/* May overwrite `values`. */
static void describe_map(json_t *map, const grn_dataset *data, selection drawn, double *values,
                         int64_t rows)
{
    const char *name = grn_dataset_embedding_name(data);
    double *points = allocate(2 * drawn.count, sizeof *points), shares[2];
    if (name && place_by_embedding(data, drawn, points)) {
        put(map, "name", any_text(name));
    } else {
        find_components(values, rows, drawn.count, points, shares);
        put(map, "shares",
            json_pack("[oo]", short_number(shares[0], 4), short_number(shares[1], 4)));
    }
    double *axis = allocate(drawn.count, sizeof *axis);
    char *text = allocate(drawn.count, 2);
    for (int i = 0; i < 2; i++) {
        for (int64_t s = 0; s < drawn.count; s++)
            axis[s] = points[2 * s + i];
        put(map, i == 0 ? "x" : "y", quantised(axis, drawn.count, 2, text));
    }
}

void describe_samples(json_t *found, const grn_activity *activity, selection columns,
                      selection drawn)
{
    const grn_dataset *data = grn_activity_dataset(activity);
    const bool are_few = drawn.count <= MOST_NAMED;
    double *values = allocate(columns.count * drawn.count, sizeof *values);
    char *text = allocate(drawn.count, 2);
    put(found, "drawn", json_integer(drawn.count));
    json_t *names = put(found, "names", json_array()),
           *activities = put(found, "activities", json_array());
    for (int64_t s = 0; are_few && s < drawn.count; s++)
        append(names, any_text(grn_dataset_sample_name(data, drawn.items[s])));
    for (int64_t i = 0; i < columns.count; i++) {
        const double *all = grn_activity_values(activity, columns.items[i]);
        double *row = values + i * drawn.count;
        for (int64_t s = 0; s < drawn.count; s++)
            row[s] = all[drawn.items[s]];
        append(activities, quantised(row, drawn.count, are_few ? 2 : 1, text));
    }
    describe_map(put(found, "map", json_object()), data, drawn, values, columns.count);
}
