/* The context owns all mutable state: threads, seed, memory, callbacks and the last error. */
#ifndef GRN_CONTEXT_H
#define GRN_CONTEXT_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* The kind of a logged message. Errors are returned, and never logged. */
typedef enum grn_log_level {
    GRN_LOG_NOTE,   /* how the input was understood */
    GRN_LOG_WARNING /* the result lacks something that the caller may expect */
} grn_log_level;

/* Log and progress callbacks run only on the thread that called the library, and their text lasts
 * only for the call. They must return: to throw or longjmp, cancel first and do it afterwards. */
typedef void (*grn_log_fn)(void *user, grn_log_level level, const char *message);
typedef void (*grn_progress_fn)(void *user, const char *stage, int64_t done, int64_t total);

/* Like malloc and free. Worker threads call them too, so they must be thread-safe. */
typedef void *(*grn_allocate_fn)(void *user, size_t size);
typedef void (*grn_deallocate_fn)(void *user, void *block);

/* Makes a context with every core that this process may use, seed 1, and no callbacks. If this
 * fails there is no context to ask, so use grn_status_text(). */
GRN_FALLIBLE grn_status grn_context_new(grn_context **context);

/* The same, with the caller's allocator, which must last until the last handle is freed. */
GRN_FALLIBLE grn_status grn_context_new_with_allocator(grn_allocate_fn allocate,
                                                       grn_deallocate_fn deallocate, void *user,
                                                       grn_context **context);

/* Handles that were made in it stay usable. */
GRN_API void grn_context_free(grn_context *context);

/* Why the last failed call failed. Valid until the next call on this context or its handles. */
GRN_API const char *grn_context_error(const grn_context *context);

/* At most 4096; 0 is every core that the affinity mask and the cgroup quota allow. Results never
 * depend on it. Threads are created and joined within each call, so forking stays safe. */
GRN_FALLIBLE grn_status grn_context_set_threads(grn_context *context, int64_t threads);
GRN_API int64_t grn_context_threads(const grn_context *context);

/* Every random choice follows from the seed. It does not advance, so a repeated call repeats its
 * result. */
GRN_API void grn_context_set_seed(grn_context *context, uint64_t seed);
GRN_API uint64_t grn_context_seed(const grn_context *context);

/* In bytes; 0 is the memory of the machine or of its cgroup. A run that would pass it uses fewer
 * threads, keeps its resamples in TMPDIR, or is refused. Results never depend on it. */
GRN_FALLIBLE grn_status grn_context_set_memory_budget(grn_context *context, int64_t bytes);
GRN_API int64_t grn_context_memory_budget(const grn_context *context);

/* NULL turns a callback off. Progress is reported as each stage starts and ends, and about ten
 * times a second in between. */
GRN_API void grn_context_set_log(grn_context *context, grn_log_fn log, void *user);
GRN_API void grn_context_set_progress(grn_context *context, grn_progress_fn progress, void *user);

/* Makes the running call, or else the next long one, return GRN_CANCELLED. That uses the request
 * up. Safe from any thread, from a callback and from a signal handler. */
GRN_API void grn_context_cancel(grn_context *context);

/* Withdraws a request to cancel that no call has used up, such as one that came just as a call
 * ended. It would otherwise stop the next long call.
 *
 * @param context  the context, on which no call is running
 * @return whether there was such a request */
GRN_API bool grn_context_clear_cancel(grn_context *context);

/* The vector kernels in use: "baseline", "avx2" or "avx512". The environment variable GRN_CPU,
 * read when the context is made, forces one. */
GRN_API const char *grn_context_cpu(const grn_context *context);

/* Fails if `path` could not be written. Call it before a long run. It leaves nothing behind. */
GRN_FALLIBLE grn_status grn_context_check_destination(grn_context *context, const char *path);

/* Writes text as the library writes its own files: whole or not at all. */
GRN_FALLIBLE grn_status grn_context_write_text(grn_context *context, const char *path,
                                               const char *text);

GRN_END_DECLS
#endif
