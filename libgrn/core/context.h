/* The inside of a context, and how the library reports errors. */
#ifndef GRN_CORE_CONTEXT_H
#define GRN_CORE_CONTEXT_H

#include <grn/context.h>
#include <locale.h>
#include <stdatomic.h>

#include "core/arithmetic.h"
#include "kernels/kernels.h"

#define GRN_PRINTF(text, first) __attribute__((format(printf, text, first)))

enum {
    GRN_MESSAGE_SIZE = 2048
};

typedef enum {
    GRN_DEVICE_CPU,
    GRN_DEVICE_AUTO,
    GRN_DEVICE_OPENCL
} grn_device_kind;

typedef struct grn_settings {
    grn_allocate_fn allocate; /* NULL: calloc, whose untouched pages cost nothing */
    grn_deallocate_fn deallocate;
    void *allocator_user;
    int64_t threads;
    int64_t memory_budget;
    uint64_t seed;
    const grn_kernels *kernels;
    grn_device_kind device;
    int64_t device_index; /* or -1 */
    locale_t c_locale;
} grn_settings;

/* The executor gives each worker a context of its own, which has a root and no callbacks. */
struct grn_context {
    grn_settings settings;
    atomic_llong references;
    atomic_bool cancelled;
    grn_context *root;
    struct grn_reporter *reporter;     /* set on the calling thread while a stage runs */
    struct grn_dispatcher *dispatcher; /* set while a job's stages are not simply run */
    double skipped;                    /* the seconds of work that a dry run has passed over */
    grn_log_fn log, listener;          /* the host's, and a running job's */
    void *log_user, *listener_user;
    grn_progress_fn progress;
    void *progress_user;
    char error[GRN_MESSAGE_SIZE];
};

/* snprintf in the C locale. */
void grn_format(const grn_context *ctx, char *text, size_t size, const char *format, ...)
    GRN_PRINTF(4, 5);

/* The arguments may include the previous error. */
void grn_set_error(grn_context *ctx, const char *format, ...) GRN_PRINTF(2, 3);
void grn_log(grn_context *ctx, grn_log_level level, const char *format, ...) GRN_PRINTF(3, 4);

/* Says "cannot <action> <path>", with errno's reason. */
void grn_set_file_error(grn_context *ctx, const char *action, const char *path);

#define GRN_FAIL(ctx, status, ...) (grn_set_error(ctx, __VA_ARGS__), (status))
#define GRN_FAIL_FILE(ctx, action, path) (grn_set_file_error(ctx, action, path), GRN_ERROR_FILE)

/* Returning early is safe because pools own every resource. */
#define GRN_TRY(call)                                                                              \
    do {                                                                                           \
        const grn_status tried = (call);                                                           \
        if (tried != GRN_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* These check the arguments of a public function, given its context or its handle. */
#define GRN_REQUIRE_IN(ctx, condition)                                                             \
    do {                                                                                           \
        if (!(ctx))                                                                                \
            return GRN_ERROR_ARGUMENT;                                                             \
        if (!(condition))                                                                          \
            return GRN_FAIL(ctx, GRN_ERROR_ARGUMENT, "%s needs %s", __func__, #condition);         \
    } while (0)
#define GRN_REQUIRE(handle, condition)                                                             \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return GRN_ERROR_ARGUMENT;                                                             \
        GRN_REQUIRE_IN((handle)->object.pool.ctx, condition);                                      \
    } while (0)

#endif
