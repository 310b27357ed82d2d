/* Single knock-outs without their noise, from which a model can predict multiple ones. */
#ifndef GRN_METHODS_POSTERIOR_EFFECTS_H
#define GRN_METHODS_POSTERIOR_EFFECTS_H

#include "data/model.h"
#include "data/network.h"

/* Gives a new model its knock-outs, with each change shrunk by the chance that it is real. That is
 * larger for a gene whose regulators changed, by a network of probabilities. It does nothing if the
 * data have too few knock-outs and wild types to show their noise. */
GRN_MUST_CHECK grn_status grn_model_use_effects(grn_model *model, const grn_dataset *data,
                                                const grn_network *network);

#endif
