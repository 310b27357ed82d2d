/* The stretches of samples over which conditions hold. */
#ifndef GRN_METHODS_POSTERIOR_PHASES_H
#define GRN_METHODS_POSTERIOR_PHASES_H

#include "methods/posterior/noise.h"
#include "stats/design.h"

/* Gives each row a phase, or -1. Phases are the stimuli, if the data record any. Otherwise a change
 * point, where all series suddenly move faster at the same step, shows that conditions changed
 * unrecorded: each series then has a phase before it and one after. */
GRN_MUST_CHECK grn_status grn_find_phases(grn_pool *pool, const grn_design *design,
                                          const grn_noise *noise, int64_t **phases, int64_t *count);

#endif
