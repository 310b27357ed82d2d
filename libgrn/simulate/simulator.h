/* What a generator of expression data provides. */
#ifndef GRN_SIMULATE_SIMULATOR_H
#define GRN_SIMULATE_SIMULATOR_H

#include <grn/simulator.h>

#include "core/options.h"
#include "data/dataset.h"
#include "data/network.h"

typedef struct grn_generator {
    const char *name, *summary;
    const grn_option_spec *options;

    /* `truth` has the same genes on both axes, and a sign on every edge. */
    grn_status (*run)(grn_pool *pool, const grn_options *options, const grn_network *truth,
                      grn_dataset **dataset);
} grn_generator;

extern const grn_generator grn_generator_kinetic;

/* The options that every generator has. */
extern const grn_option_spec grn_topology_options[];

/* The edges of `given`, or random ones if it is NULL. Unknown signs are drawn. */
GRN_MUST_CHECK grn_status grn_topology_make(grn_pool *pool, const grn_options *options,
                                            const grn_network *given, grn_network **truth);

#endif
