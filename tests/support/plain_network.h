/* Random networks, each with a plain table that says what it should hold. */
#ifndef GRN_TESTS_PLAIN_NETWORK_H
#define GRN_TESTS_PLAIN_NETWORK_H

#include "data/sink.h"
#include "support/support.h"

enum {
    PLAIN_GENES = 10
};
#define FOR_EACH_PAIR(r, t)                                                                        \
    for (int(r) = 0; (r) < PLAIN_GENES; (r)++)                                                     \
        for (int(t) = 0; (t) < PLAIN_GENES; (t)++)

/* Gene i is called by the digit i. A pair outside its regulators and targets is NaN. */
typedef struct {
    bool regulates[PLAIN_GENES], is_target[PLAIN_GENES], edges_only;
    double scores[PLAIN_GENES][PLAIN_GENES];
    int signs[PLAIN_GENES][PLAIN_GENES];
    const grn_network *network;
} plain_network;

extern const char *const PLAIN_NAMES[PLAIN_GENES];

int draw_below(int count);

/* An edge list, with or without zeros, or a matrix, over some of the genes. */
plain_network random_network(void);

/* Fails unless the network holds what the table does. */
void expect_plain(const grn_network *network, const plain_network *expected, double tolerance);

/* The table of what a network holds. */
plain_network plain_of(const grn_network *network);

/* The same pairs in a dense network, or with `resident` set in a spilled one. */
grn_network *stored_whole(grn_pool *owner, const grn_network *network, int64_t resident);

/* Fails unless both have the same genes in the same order, and exactly the same pairs. */
void expect_identical(const grn_network *actual, const grn_network *expected);

#endif
