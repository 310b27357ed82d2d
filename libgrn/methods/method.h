/* What a method provides, and what it is given. */
#ifndef GRN_METHODS_METHOD_H
#define GRN_METHODS_METHOD_H

#include "core/options.h"
#include "data/model.h"
#include "data/network.h"
#include "device/device.h"
#include "stats/design.h"

/* What a ranker gives. Both belong to the pool of its run. */
typedef struct grn_outcome {
    grn_network *network;
    grn_model *model; /* or NULL */
} grn_outcome;

/* The outcomes of parts that resampling does not change, worked out once. */
typedef struct grn_fixed {
    const grn_ranker *ranker;
    grn_outcome outcome;
    const struct grn_fixed *next;
} grn_fixed;

typedef struct grn_run {
    grn_pool *pool; /* its context is the one to use */
    const grn_dataset *data;
    const grn_network *source;    /* for a method that takes one */
    const grn_resample *resample; /* or NULL */
    const grn_fixed *fixed;
    grn_device *device; /* or NULL for the CPU */
    int64_t top;        /* if not 0, the network keeps this many edges for each target */
    int64_t spare;      /* bytes of the budget beyond what the run must have */
    bool portable; /* its units are stored or sent, so no machine may have a say in their bounds */
    bool planning; /* it is only being checked and sized */
} grn_run;

/* Memory, in bytes. */
typedef struct grn_footprint {
    double shared, worker; /* at the peak: for all threads, and for each */
    double result;         /* what is left at the end */
    double optional;       /* what it takes beyond that, if there is room */
} grn_footprint;

typedef struct grn_sizes {
    double genes, regulators, targets, rows;
    bool dynamic;
} grn_sizes;

typedef struct grn_method {
    const char *name, *summary;
    const grn_option_spec *options;
    bool ignores_resampling, fits_model, uses_device, uses_prior;
    bool streams;   /* it never reads its network back, so that can be pruned from the start */
    bool divisible; /* one stage does all its work, and each unit sets pairs of its own */

    /* Set if the method refines another's network: the method of its part "source". */
    const char *default_source;

    /* Optional. Gives a new ranker its parts, through the public API. */
    grn_status (*compose)(grn_ranker *ranker);

    /* Both are NULL for a pipeline, whose outcome is that of its parts. `plan` fails if the method
     * does not apply to the data, and otherwise adds what `run` holds beside a plain network. */
    grn_status (*plan)(const grn_run *run, const grn_options *options, grn_footprint *need);
    grn_status (*run)(const grn_run *run, const grn_options *options, grn_outcome *outcome);
} grn_method;

const grn_method *grn_method_at(int64_t index);

/* Whether it has this flag, and that is set. */
bool grn_flag_is_set(const grn_options *options, const char *name);

/* Most plans start with this. It checks the rows that the options imply, and adds their cost. */
GRN_MUST_CHECK grn_status grn_plan_rows(const grn_run *run, const grn_options *options,
                                        grn_sizes *size, grn_footprint *need);
double grn_run_pairs(const grn_run *run);

/* A network of zeros over the run's regulators and targets. */
GRN_MUST_CHECK grn_status grn_run_network(const grn_run *run, grn_network **network);

/* The seed of a method's random streams, which differs between resamples. */
uint64_t grn_run_seed(const grn_run *run);

/* A method that regresses on a design starts its option table with these. */
enum {
    GRN_DESIGN_TAU,
    GRN_DESIGN_LAGS,
    GRN_DESIGN_ACTIVITY,
    GRN_DESIGN_OPTION_COUNT
};
/* clang-format off */
#define GRN_ACTIVITY_OPTION \
    {"activity", GRN_OPTION_FLAG, "false", NULL, "use each regulator's activity, from its targets in the prior, instead of its expression"}
#define GRN_DESIGN_OPTIONS \
    {"tau", GRN_OPTION_REAL, "0", "0 to 1e30", "the time constant of expression; 0 takes the median time step"}, \
    {"lags", GRN_OPTION_INT, "2", "1 to 100", "pair the points of a series up to this many steps apart"}, \
    GRN_ACTIVITY_OPTION
/* clang-format on */

/* The rows of a regression, by those options or by its own; or plain samples. All fail, naming the
 * method, if there are too few.
 */
GRN_MUST_CHECK grn_status grn_run_design(const grn_run *run, const grn_options *options,
                                         grn_pool *pool, grn_design *design);
GRN_MUST_CHECK grn_status grn_run_steps(const grn_run *run, const grn_options *options,
                                        grn_pool *pool, double tau, int64_t lags,
                                        grn_design *design);
GRN_MUST_CHECK grn_status grn_run_samples(const grn_run *run, const grn_options *options,
                                          grn_pool *pool, grn_design *design);

#endif
