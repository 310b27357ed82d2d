/* What a method provides, and what it is given. */
#ifndef GRN_METHODS_METHOD_H
#define GRN_METHODS_METHOD_H

#include "core/options.h"
#include "data/model.h"
#include "data/overlay.h"
#include "data/recovery.h"
#include "data/screen_report.h"
#include "device/device.h"
#include "stats/design.h"
#include "stats/direction.h"

/* What a step gives. All of it belongs to the pool of its run. */
typedef struct grn_outcome {
    grn_network *network;
    grn_model *model;          /* or NULL */
    grn_network_list *list;    /* or NULL; the network is then the overlay of these */
    grn_screen_report *screen; /* or NULL */
    grn_recovery recovery;
} grn_outcome;

/* What one step reads, and where it writes. */
typedef struct grn_run {
    grn_pool *pool; /* its context is the one to use */
    const grn_dataset *data;
    const grn_measurement *measurement; /* of which `data` came, unless it is read as given */
    const grn_resample *resample;       /* which weighs the data's rows, or NULL */
    const grn_network *source;          /* for a method that takes one */
    grn_model *model;                   /* for a method that changes one */
    grn_device *device;                 /* or NULL for the CPU */
    grn_retention retention;
    bool is_result; /* otherwise only later steps read its network, and they need no further columns
                     */
    bool
        portable; /* its units are stored or sent, so their sizes must not depend on this machine */
    bool planning; /* it is only being checked and sized */
} grn_run;

/* Memory, in bytes. */
typedef struct grn_footprint {
    double shared, worker; /* at the peak: for all threads, and for each */
    double result;         /* what is left at the end */
    double optional;       /* what it takes beyond that, if there is room */
    double columns;        /* how many further ones its network has */
} grn_footprint;

typedef struct grn_sizes {
    double genes, regulators, targets, rows;
    bool dynamic;
} grn_sizes;

typedef enum {
    GRN_READS_AS_GIVEN,
    GRN_READS_UNADJUSTED,  /* the next, with its batches left for the method to fit */
    GRN_READS_MEASUREMENT, /* the measurement's data, from which it takes the levels itself */
    GRN_READS_LEVELS       /* a dataset of the measured levels */
} grn_reading_kind;

struct grn_resolver;
struct grn_resolved;

typedef struct grn_method {
    const char *name, *summary;
    const grn_option_spec *options;

    /* How often its units, or its result for a seed, have changed since release 1.0: anywhere, and
     * on an OpenCL device alone. Stored units of another revision are computed again. */
    int revision, device_revision;

    grn_reading_kind reads;
    bool ignores_resampling, fits_model, uses_device, uses_prior;
    bool checks_itself;   /* its result has an fdr, and signs that no correlation contradicts */
    bool lists_perturbed; /* a job of it alone has only the regulators that were perturbed */
    bool divisible;       /* one stage does all its work, and each unit sets pairs of its own */
    bool without_blas;    /* it multiplies no matrices, and so needs no room for OpenBLAS */

    /* Set if the method refines another's network: the method of its part "source". */
    const char *default_source;

    /* Optional. Gives a new ranker its parts, through the public API. */
    grn_status (*compose)(grn_ranker *ranker);

    /* Set if the method stands for steps that it chooses by the data. */
    grn_status (*resolve)(struct grn_resolver *resolver, const grn_ranker *ranker,
                          struct grn_resolved *resolved);

    /* Both are NULL for such a method, and for a pipeline. `plan` fails if the method does not
     * apply to the data, and otherwise adds what `run` holds beside its sink. */
    grn_status (*plan)(const grn_run *run, const grn_options *options, grn_footprint *need);
    grn_status (*run)(const grn_run *run, const grn_options *options, grn_outcome *outcome);

    /* Optional. Adds a column that depends on the whole network to the edges that are kept of it,
     * which may be that same network. `run` is then given no limits. */
    grn_status (*annotate)(grn_context *ctx, const grn_network *whole, grn_network *kept);
} grn_method;

const grn_method *grn_method_at(int64_t index);
extern const grn_method grn_method_effects, grn_method_completion;

/* Whether it has this flag, and that is set. */
bool grn_flag_is_set(const grn_options *options, const char *name);

/* Most plans start with this. It checks the rows that the options imply, and adds their cost. */
GRN_MUST_CHECK grn_status grn_plan_rows(const grn_run *run, const grn_options *options,
                                        grn_sizes *size, grn_footprint *need);

/* How many pairs there are, and the most that the limits keep. */
double grn_run_pairs(const grn_run *run);
double grn_run_kept_pairs(const grn_run *run);

/* A sink over the run's regulators and targets, and what it takes. `columns` may be NULL. */
GRN_MUST_CHECK grn_status grn_run_sink(const grn_run *run, const grn_names *columns,
                                       grn_sink **sink);
grn_sink_bytes grn_run_sink_bytes(const grn_run *run, double columns);

/* Gives a sink a whole target. Values carry their signs, and are those of these places among the
 * regulators, in any order; or of every regulator, if `places` is NULL. */
GRN_MUST_CHECK grn_status grn_put_signed_row(grn_sink *sink, int64_t target, const double *values,
                                             const int64_t *places, int64_t count);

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

enum {
    GRN_FEWEST_ROWS = 3
};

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
