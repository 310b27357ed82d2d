/* What the scripts of test_allocation.c use. A script is played once for each of its allocations,
 * with that one failing. */
#ifndef GRN_TESTS_ALLOCATION_SCRIPTS_H
#define GRN_TESTS_ALLOCATION_SCRIPTS_H

#include "core/hash.h"
#include "support/support.h"

/* test_allocation.c: the harness. `own` is the context whose allocator fails. */
extern grn_context *own;

typedef void script_fn(const char *subject);
void exhaust(script_fn *script, const char *subject);
void exhaust_each(script_fn *script, const char *(*list)(int64_t));

bool must_repeat(grn_status status, const char *call, const char *file, int line,
                 bool output_changed);
void hold(void *handle);

#define STEP(call)                                                                                 \
    do {                                                                                           \
    } while (must_repeat(call, #call, __FILE__, __LINE__, false))
/* Declares a handle, for the call to make. It is freed when the script ends. */
#define MAKE(type, handle, call)                                                                   \
    __typeof__(grn_##type *)(handle) = NULL;                                                       \
    for (grn_status status;                                                                        \
         status = (call), must_repeat(status, #call, __FILE__, __LINE__, handle);)                 \
        ;                                                                                          \
    hold(handle)

/* What is noted must be the same whichever allocation fails. */
void note(const void *bytes, size_t size);
void note_text(const char *text);
void note_count(int64_t count);
void note_file(const char *path);

/* datasets.c */
extern const char *const GENES[3];
extern const double VALUES[3][8];
grn_dataset *small_data(void);
grn_dataset *sparse_data(void);
void note_data(const grn_dataset *data);
void exhaust_datasets(void);
void exhaust_readers(void);

/* embeddings.c */
void exhaust_embeddings(void);

/* contrasts.c */
void exhaust_contrasts(void);

/* networks.c */
grn_network *small_network(void);
void note_network(const grn_network *network);
void exhaust_networks(void);

/* regulon_rules.c */
void exhaust_regulon_rules(void);

/* rankers.c */
grn_ranker *small_ranker(const char *description);
void exhaust_rankers(void);
void exhaust_jobs(void);

#endif
