#include "methods/regnann/schedule.h"

#include <math.h>

static const double STABLE = 0.5; /* a step times the output layer's curvature; 4/3 would diverge */
static const double LONGEST = 2;  /* in the flow's time, so that the curvature is measured often */
static const double FEWEST = 64;  /* steps, so that short training is followed too */
static const double SETTLED = 300; /* times of decay, after which the flow no longer moves */

static double friction(const grn_schedule *schedule)
{
    return schedule->close ? 31 : 3;
}

grn_schedule grn_schedule_start(const grn_perceptron_shape *shape, const grn_nodes *nodes,
                                grn_response_summary responses, double effective_rate,
                                double updates)
{
    /* With biases a perceptron may or may not bend to its noise, and the path decides which. */
    grn_schedule schedule = {.exposure = shape->bias,
                             .explained = responses.explained,
                             .penalty = effective_rate / 2 * responses.noise,
                             .decay = effective_rate / 2 * responses.noise_along,
                             .close = shape->bias};
    for (int64_t k = 0; k < shape->nodes; k++)
        schedule.exposure += (double)(nodes->masses[k] * nodes->inputs[k] * nodes->inputs[k]);
    const double time =
        fmin(effective_rate * updates, SETTLED / (schedule.decay * schedule.exposure));
    schedule.end = sqrt(2 * (friction(&schedule) + 1) * time);
    schedule.longest_step = fmin(LONGEST, pow(schedule.end / FEWEST, 2));
    return schedule;
}

void grn_schedule_next(grn_schedule *schedule, grn_perceptron_size size, grn_segment *segment)
{
    const double left = schedule->end - schedule->clock;
    double step = fmin(schedule->longest_step,
                       STABLE / ((double)size.activity + schedule->decay * schedule->exposure));
    /* The hidden layer is stiffer and settles first, so unless the path matters it can go slower.
     */
    const double hidden_step =
        1 / schedule->exposure /
        ((double)size.strength + step * schedule->explained + schedule->penalty);
    if (schedule->close)
        step = fmin(step, hidden_step);
    segment->hidden_share = (float)fmin(1, hidden_step / step);

    /* The curvature changes fastest at first. A last, shorter step ends exactly on time, so that
     * rounding cannot change the result by a whole step. */
    const int64_t wanted = GRN_MIN(2 + schedule->steps_taken / 8 * 2, GRN_CONDENSED_STEPS);
    segment->steps = (int)fmin((double)wanted, left / sqrt(step));
    const bool last = segment->steps == 0;
    if (last) {
        segment->steps = left > 0;
        step = left * left;
    }
    const double stride = sqrt(step);
    for (int i = 0; i < segment->steps; i++, schedule->steps_taken++) {
        const double inertia = schedule->clock / (schedule->clock + friction(schedule) * stride);
        segment->momenta[i] = (float)(inertia * fmin(1, stride / schedule->last_stride));
        schedule->clock = last ? schedule->end : fmin(schedule->clock + stride, schedule->end);
        schedule->last_stride = stride;
    }
    segment->rate = (float)step;
    segment->decay = (float)schedule->decay;
    segment->penalty = (float)schedule->penalty;
}
