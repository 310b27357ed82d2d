/* Status codes, the version, and the conventions that every header follows.
 *
 * - A call that can fail returns a grn_status, and grn_context_error() then says why. A failed
 *   call leaves its inputs and its output arguments as they were, and leaks nothing.
 * - A handle received through a `**` argument is the caller's to free. Every `_free` takes NULL,
 *   and handles may be freed in any order, the context included.
 * - A pointer that a function returns belongs to the handle that it came from, and lasts until that
 *   is changed or freed. Given NULL or an index out of range, a function that cannot fail returns
 *   NULL, 0 or -1, as its type allows.
 * - Arrays, strings and handles passed in may be freed when the call returns. The caller allocates
 *   any array that a function fills. Indexes count from 0. Text is UTF-8.
 * - A context and its handles are for one thread at a time, which may be any thread. Contexts
 *   share nothing, so give a call only handles of one context.
 * - The path "-" is standard input or output. Gzip is read always, and written to "*.gz". */
#ifndef GRN_COMMON_H
#define GRN_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define GRN_BEGIN_DECLS extern "C" {
#define GRN_END_DECLS }
#else
#define GRN_BEGIN_DECLS
#define GRN_END_DECLS
#endif
/* clang-format on */

#ifdef __GNUC__
#define GRN_API __attribute__((visibility("default")))
#define GRN_MUST_CHECK __attribute__((warn_unused_result))
#else
#define GRN_API
#define GRN_MUST_CHECK
#endif
#define GRN_FALLIBLE GRN_API GRN_MUST_CHECK

/* The version of these headers. grn_version() gives that of the library that is running. */
#define GRN_VERSION_MAJOR 1
#define GRN_VERSION_MINOR 1
#define GRN_VERSION_PATCH 0

/* For #if: whether the headers are of this version, or a later one. */
#define GRN_VERSION_AT_LEAST(major, minor, patch)                                                  \
    (GRN_VERSION_MAJOR * 1000000L + GRN_VERSION_MINOR * 1000L + GRN_VERSION_PATCH >=               \
     (major)*1000000L + (minor)*1000L + (patch))

GRN_BEGIN_DECLS

/* Codes are numbered in this order, from GRN_OK at 0; new ones go at the end. */
#define GRN_STATUS_LIST(X)                                                                         \
    X(GRN_OK, "success")                                                                           \
    X(GRN_CANCELLED, "cancelled")                                                                  \
    X(GRN_ERROR_ARGUMENT, "an argument is NULL or out of range")                                   \
    X(GRN_ERROR_OPTION, "an unknown method or option, or a value that the option does not take")   \
    X(GRN_ERROR_MEMORY, "out of memory")                                                           \
    X(GRN_ERROR_FILE, "a file could not be read or written")                                       \
    X(GRN_ERROR_FORMAT, "a file is malformed or ambiguous")                                        \
    X(GRN_ERROR_DATA, "the data do not allow what was asked")                                      \
    X(GRN_ERROR_LIMIT, "the job is past a limit or the memory budget")                             \
    X(GRN_ERROR_CPU, "GRN_CPU names a target that this build or this processor lacks")             \
    X(GRN_ERROR_DEVICE, "the OpenCL device that was asked for is missing, or failed")

#define GRN_STATUS_CODE(code, text) code,
typedef enum grn_status {
    GRN_STATUS_LIST(GRN_STATUS_CODE)
} grn_status;
#undef GRN_STATUS_CODE

/* Whether a regulator raises or lowers its target. */
typedef enum grn_sign {
    GRN_SIGN_NEGATIVE = -1,
    GRN_SIGN_UNKNOWN = 0,
    GRN_SIGN_POSITIVE = 1
} grn_sign;

/* The handles. Most have a header of their name. */
typedef struct grn_activity grn_activity;
typedef struct grn_combiner grn_combiner;
typedef struct grn_context grn_context;
typedef struct grn_contrast grn_contrast;
typedef struct grn_dataset grn_dataset;
typedef struct grn_devices grn_devices;
typedef struct grn_differences grn_differences;
typedef struct grn_estimator grn_estimator;
typedef struct grn_gene_list grn_gene_list;
typedef struct grn_gene_sets grn_gene_sets;
typedef struct grn_halves grn_halves;
typedef struct grn_job grn_job;
typedef struct grn_model grn_model;
typedef struct grn_network grn_network;
typedef struct grn_options grn_options;
typedef struct grn_pruner grn_pruner;
typedef struct grn_ranker grn_ranker;
typedef struct grn_reader grn_reader;
typedef struct grn_regulon_rule grn_regulon_rule;
typedef struct grn_regulons grn_regulons;
typedef struct grn_result grn_result;
typedef struct grn_scorer grn_scorer;
typedef struct grn_simulator grn_simulator;

/* The version of the library that is running, as "major.minor.patch". */
GRN_API const char *grn_version(void);

/* What a status means in general. */
GRN_API const char *grn_status_text(grn_status status);

/* For "did you mean". Returns whichever of `nearest` and `name` is the likelier meaning of the
 * mistyped word `typed`, or NULL if neither is like it. Call it for each known name in turn, with
 * `nearest` NULL at first. Slips are letters added, dropped, changed or swapped, and a name cut
 * short; letter case is ignored. The earlier name wins a tie. */
GRN_API const char *grn_nearer_name(const char *typed, const char *nearest, const char *name);

GRN_END_DECLS
#endif
