/* The main function of every suite, its fixture, and the assertions. An argument narrows the suite
 * to the tests whose names contain it. */
#include <ftw.h>
#include <stdarg.h>
#include <unistd.h>

#include "support/support.h"

enum {
    LOG_SIZE = 8192,
    TIMEOUT_SECONDS = 600
};

grn_context *ctx;
grn_pool pool;
grn_random seeded;
char logged[LOG_SIZE];
static char folder[4096];
static const char *wanted;

void fail_at(const char *file, int line, const char *format, ...)
{
    char message[2 * GRN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ck_abort_msg("%s:%d: %s", file, line, message);
    abort();
}

void expect_near(const char *file, int line, double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_at(file, line, "%.17g is not within %g of %.17g", actual, tolerance, expected);
}

void expect_within(const char *file, int line, const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_at(file, line, "'%s' is not in '%s'", words, text);
}

void expect_status(const char *file, int line, grn_status actual, grn_status expected,
                   const char *words)
{
    if (actual != expected)
        fail_at(file, line, "got '%s' (%s), not '%s' (%s)", grn_status_text(actual),
                grn_context_error(ctx), grn_status_text(expected), words);
    expect_within(file, line, grn_context_error(ctx), words);
}

const char *path_to(const char *name)
{
    return format_text("%s/%s", folder, name);
}

static void record(void *user, grn_log_level level, const char *message)
{
    (void)user;
    const size_t used = strlen(logged);
    (void)snprintf(logged + used, LOG_SIZE - used, "%s: %s\n",
                   level == GRN_LOG_NOTE ? "note" : "warning", message);
}

static void set_up(void)
{
    OK(grn_context_new(&ctx));
    grn_context_set_log(ctx, record, NULL);
    pool = (grn_pool){.ctx = ctx};
    seeded = (grn_random){.key = 2010};
    *logged = '\0';
    (void)snprintf(folder, sizeof folder, "%s/grn-test-XXXXXX",
                   getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    EXPECT(mkdtemp(folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void tear_down(void)
{
    grn_pool_clear(&pool);
    grn_context_free(ctx);
    ctx = NULL;
    EQUAL(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

void add_test_list(TCase *tests, const TTest *const *list)
{
    for (; *list; list++)
        if (strstr((*list)->name, wanted))
            tcase_add_test(tests, *list);
}

int main(int argc, char **argv)
{
    wanted = argc > 1 ? argv[1] : "";
    Suite *suite = suite_create(basename(argv[0]));
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
