/* What the fuzz targets share. Each input gets a fresh context, pool and empty folder. */
#ifndef GRN_TESTS_FUZZ_H
#define GRN_TESTS_FUZZ_H

#include <grn/grn.h>

#include "core/pool.h"

#define FUZZ_TARGETS(X)                                                                            \
    X(expression) X(samples) X(counts) X(lists) X(networks) X(regulons) X(models) X(jobs) X(rankers)

typedef struct fuzz_case {
    grn_context *ctx;
    grn_pool pool;
    const char *folder;
    const uint8_t *bytes; /* what is left of the input */
    size_t size;
} fuzz_case;

#define FUZZ_DECLARE(name) void fuzz_##name(fuzz_case *test);
FUZZ_TARGETS(FUZZ_DECLARE)

/* Aborts on a fault. `folder` must be empty, and is left so. */
void fuzz_run(const char *target, const char *folder, const uint8_t *bytes, size_t size);

_Noreturn void fuzz_fail(const fuzz_case *test, const char *file, int line, const char *condition);
#define HOLDS(condition) ((condition) ? (void)0 : fuzz_fail(test, __FILE__, __LINE__, #condition))
#define WORKS(call) HOLDS((call) == GRN_OK)

/* Whether a call succeeded. A refusal must come with a message. */
bool fuzz_accepted(fuzz_case *test, grn_status status);

/* All that these return is freed when the input is done. */
void *fuzz_keep(fuzz_case *test, void *handle);
void *fuzz_zeroed(fuzz_case *test, int64_t count, size_t size) __attribute__((returns_nonnull));
const char *fuzz_path(fuzz_case *test, const char *name);
const char *fuzz_write(fuzz_case *test, const char *name, const void *bytes, size_t size);

/* Takes a byte of the input, and gives a number below `count`; 0 once the input is used up. */
int64_t fuzz_choose(fuzz_case *test, int64_t count);

/* Textual input is a line of settings, NAME=VALUE with spaces between, and then files. Each file
 * starts with "==> NAME" on a line of its own. */
bool fuzz_next_setting(fuzz_case *test, const char **name, const char **value);
const char *fuzz_unpack(fuzz_case *test); /* the path of the first file, or NULL */

/* Two wild types, a knock-out of each of G1 to G4, and a series of six. */
grn_dataset *fuzz_experiment(fuzz_case *test);

/* With few trees, epochs and so on. */
grn_ranker *fuzz_light_ranker(fuzz_case *test, const char *method);

/* Checks what the header promises of every network, and returns its scores. */
const double *fuzz_check_network(fuzz_case *test, const grn_network *network);

#endif
