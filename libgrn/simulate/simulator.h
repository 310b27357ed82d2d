/* What a generator of expression data provides. */
#ifndef GRN_SIMULATE_SIMULATOR_H
#define GRN_SIMULATE_SIMULATOR_H

#include <grn/simulator.h>

#include "core/options.h"
#include "core/random.h"
#include "data/dataset.h"
#include "data/network.h"

typedef struct grn_generator {
    const char *name, *summary;
    const grn_option_spec *options;

    /* Optional. Makes the only network that the generator can simulate. */
    grn_status (*own_network)(grn_pool *pool, const grn_options *options, grn_network **truth);

    /* `truth` has the same genes on both axes, and a sign on every edge. A generator that reads it
     * in a way of its own changes it to match. */
    grn_status (*run)(grn_pool *pool, const grn_options *options, grn_network *truth,
                      grn_dataset **dataset);
} grn_generator;

extern const grn_generator grn_generator_kinetic, grn_generator_ges, grn_generator_slc,
    grn_generator_toy, grn_generator_screen, grn_generator_cells;

/* clang-format off */
#define GRN_SAMPLES_OPTION {"samples", GRN_OPTION_INT, "200", "1 to 10000000", "steady states"}
/* clang-format on */

/* Plain steady states of the network's genes, all 0. */
GRN_MUST_CHECK grn_status grn_simulated_dataset(grn_pool *pool, const grn_network *truth,
                                                int64_t samples, grn_dataset **dataset);

/* The options of every generator that has no network of its own. */
extern const grn_option_spec grn_topology_options[];

/* The edges of `given`, or random ones if it is NULL. Unknown signs are drawn. */
GRN_MUST_CHECK grn_status grn_topology_make(grn_pool *pool, const grn_options *options,
                                            const grn_network *given, grn_network **truth);

/* Lists a gene's regulators, each with its sign, in random order. Returns how many. */
int64_t grn_shuffled_regulators(const grn_network *truth, int64_t gene, grn_random *random,
                                grn_entry *regulators);

#endif
