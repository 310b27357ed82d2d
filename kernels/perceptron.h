/* What the trainer tells a perceptron kernel, and what it hears back. Both C and OpenCL C compile
 * this file, so it uses only int and float. */
#ifndef GRN_KERNELS_PERCEPTRON_H
#define GRN_KERNELS_PERCEPTRON_H

enum {
    GRN_MAX_NODES = 8,       /* weighted samples in one step */
    GRN_CONDENSED_STEPS = 16 /* in one segment */
};

/* Some steps of one perceptron. Each starts from
 *
 *     ahead = current + momentum x (current - previous)
 *
 * and adds a multiple of the downhill gradient: that at `ahead` if condensed (Nesterov's method),
 * and that at `current` if online (the heavy ball).
 *
 * The loss is a sum over the nodes, each with its mass, of half the squared error. If condensed,
 * each hidden unit adds to that half of
 *
 *     penalty x a^2 + decay x (input^2 + bias) x (1 - a^2)^2 x strength
 *
 * where a is its activation, and its strength is the sum of its squared output weights. Strengths
 * are measured at the end of each segment, for use in the next. */
typedef struct grn_segment {
    int steps;
    int self;           /* the output that is the input's own gene, which takes no part; or -1 */
    float rate;         /* of the output layer */
    float hidden_share; /* the hidden layer's rate, as a share of that */
    float penalty, decay;
    float masses[GRN_MAX_NODES];
    float momenta[GRN_CONDENSED_STEPS]; /* online, the first holds throughout */
} grn_segment;

/* Bounds on the curvature of the loss follow from these. They are measured only if condensed. */
typedef struct grn_perceptron_size {
    float activity; /* the squared hidden activations, summed with the nodes' masses */
    float strength; /* that of all the hidden units */
} grn_perceptron_size;

#endif
