/* What is known or wanted from outside a network's file. */
#ifndef GRN_IO_NETWORKS_REQUEST_H
#define GRN_IO_NETWORKS_REQUEST_H

#include "data/names.h"

/* These are in the order of the reader's options. */
typedef enum {
    GRN_ORDER_UNKNOWN,
    GRN_ORDER_HIGH,
    GRN_ORDER_LOW,
    GRN_ORDER_SIGNED
} grn_score_order;

typedef enum {
    GRN_REGULATORS_UNKNOWN,
    GRN_REGULATORS_IN_ROWS,
    GRN_REGULATORS_IN_COLUMNS
} grn_regulator_axis;

typedef struct grn_network_request {
    const char *regulator, *target, *score, *sign; /* columns, or "" */
    grn_score_order order;
    grn_regulator_axis axis;
    const grn_names *genes, *regulators; /* of the other input; either may be NULL */
} grn_network_request;

#endif
