/* The steps that take a condensed perceptron where online training would have taken it.
 *
 * Online training at rate r and momentum m follows a gradient flow for a time T = e x samples x
 * epochs, where e = r / (1 - m). The flow is that of the mean loss plus e / 4 times the mean
 * squared gradient of one sample (Smith, Dherin, Barrett and De 2021). With many noisy outputs that
 * second term is large: it restrains the hidden activations, and makes the output weights decay.
 *
 * Nesterov's method with friction f gets as far when the square roots of its steps add up to
 * sqrt(2 (f + 1) T). The more friction, the more closely it follows the flow on the way. */
#ifndef GRN_METHODS_REGNANN_SCHEDULE_H
#define GRN_METHODS_REGNANN_SCHEDULE_H

#include "methods/regnann/condense.h"

typedef struct grn_schedule {
    double exposure; /* the mean square of the input, and of the bias */
    double explained, penalty, decay;
    bool close; /* whether the path matters, and not only its end */
    double longest_step, clock, end, last_stride;
    int64_t steps_taken;
} grn_schedule;

grn_schedule grn_schedule_start(const grn_perceptron_shape *shape, const grn_nodes *nodes,
                                grn_response_summary responses, double effective_rate,
                                double updates);

/* Sets the steps, rates and momenta for a perceptron of this size. No steps mean the end. */
void grn_schedule_next(grn_schedule *schedule, grn_perceptron_size size, grn_segment *segment);

#endif
