/* What the suites share. Each test gets a fresh context, pool and scratch folder. */
#ifndef GRN_TESTS_SUPPORT_H
#define GRN_TESTS_SUPPORT_H

#include <check.h>
#include <grn/grn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/pool.h"
#include "core/random.h"

extern grn_context *ctx;
extern grn_pool pool;
extern grn_random seeded;
extern char logged[]; /* every message so far, one a line */

/* Each suite file ends with SUITE(its tests). */
void add_tests(TCase *tests);
void add_test_list(TCase *tests, const TTest *const *list);
#define SUITE(...)                                                                                 \
    void add_tests(TCase *tests)                                                                   \
    {                                                                                              \
        add_test_list(tests, (const TTest *const[]){__VA_ARGS__, NULL});                           \
    }

/* For what takes too long under a sanitizer: a suite's last tests, if they only measure, and the
 * size of an input, if a smaller one takes the same paths. */
#ifdef GRN_SANITIZED
#define UNLESS_SANITIZED(test) ((void)(test), NULL)
#define SIZED(plain, sanitized) sanitized
#else
#define UNLESS_SANITIZED(test) test
#define SIZED(plain, sanitized) plain
#endif

/* Check's own assertions write to a file even when they pass, which is too slow for loops. */
_Noreturn void fail_at(const char *file, int line, const char *format, ...) GRN_PRINTF(3, 4);
void expect_near(const char *file, int line, double actual, double expected, double tolerance);
void expect_status(const char *file, int line, grn_status actual, grn_status expected,
                   const char *words);
void expect_within(const char *file, int line, const char *text, const char *words);
#define EXPECT(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))
#define NEAR(actual, expected, tolerance)                                                          \
    expect_near(__FILE__, __LINE__, (double)(actual), (double)(expected), tolerance)
#define EQUAL(actual, expected) NEAR(actual, expected, 0)
#define CONTAINS(text, words) expect_within(__FILE__, __LINE__, text, words)
#define SAME_TEXT(actual, expected) ck_assert_str_eq(actual, expected)
#define OK(call) expect_status(__FILE__, __LINE__, call, GRN_OK, "")
#define FAILS(call, status, words) expect_status(__FILE__, __LINE__, call, status, words)

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* All that these return is freed when the test ends. */
void *zeroed(int64_t count, size_t size) __attribute__((returns_nonnull));
double *normals(int64_t count);
double *random_weights(int64_t rows); /* uneven, summing to 1 */
void *keep(void *handle) __attribute__((returns_nonnull));
const char *format_text(const char *format, ...) GRN_PRINTF(1, 2);

const char *path_to(const char *name);
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_file(const char *name, const char *text);
const char *read_file(const char *path);
int64_t count_files(void);

/* Settings are names and values in turn. */
void set_options(grn_options *options, const char *const *settings);
grn_status try_reading(const char *path, const char *const *settings, grn_dataset **data);
grn_dataset *read_data(const char *path, const char *const *settings);
grn_network *read_network(const char *path);
grn_network *network_of(const char *text);
grn_dataset *generate(const char *generator, const char *const *settings, grn_network **truth);
grn_dataset *simulate(const char *const *settings, grn_network **truth); /* with kinetic */
grn_ranker *new_ranker(const char *method, const char *const *settings);
grn_result *run_ranker(const grn_ranker *ranker, const grn_dataset *data);
grn_ranker *lightened(const char *method, const char *const *settings); /* by those that it has */
const char *plain_method(int64_t index); /* each but pipeline, then NULL */
bool needs_screen(const char *method);   /* and so has no units to store or send */
grn_job *new_job(const grn_ranker *ranker, const grn_dataset *data);
grn_result *run_job(grn_job *job);
const grn_network *infer(const char *method, const char *const *settings, const grn_dataset *data);
grn_network *combine(const char *rule, const char *const *settings, const grn_network *a,
                     const grn_network *b);
double measure(const char *name, const char *const *settings, const grn_network *network,
               const grn_network *gold);

/* Values are gene by gene. */
grn_dataset *dense_data(int64_t genes, int64_t samples, const double *values);
double *values_of(const grn_dataset *data);

double score_of(const grn_network *network, const char *regulator, const char *target);
int sign_of(const grn_network *network, const char *regulator, const char *target);
const char *as_text(const grn_network *network);
double *signed_scores(const grn_network *network); /* of every pair, by target */
/* Of pairs ranked by the size of their scores, but for any that are nonzero in `left_out`. */
double average_precision(const double *scores, const double *truth, const double *left_out,
                         int64_t pairs);

/* Compares scores with their signs, for the pairs of `actual`. */
void expect_same_network(const grn_network *actual, const grn_network *expected, double tolerance);

/* Switches the context to each kernel target in turn; false after the last. GRN_CPU leaves only
 * one. */
bool use_kernels(int index);

#endif
