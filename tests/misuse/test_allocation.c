/* Fails the n-th allocation of each script, for every n. The call that meets the failure must say
 * so, and is then repeated. The script must still end with the same results, and leak nothing. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "misuse/allocation/scripts.h"
#include "misuse/calls.h"

static atomic_llong live, until_failure;

static void *allocate(void *user, size_t size)
{
    (void)user;
    if (atomic_fetch_sub(&until_failure, 1) == 1)
        return NULL;
    live++;
    return malloc(size);
}

static void deallocate(void *user, void *block)
{
    (void)user;
    live--;
    free(block);
}

grn_context *own;
static struct {
    bool failure_met;
    uint64_t results;
    void *handles[32];
    int handle_count;
} now;

#define NAME(function) #function "(",
static const char *const FALLIBLE[] = {FALLIBLE_FUNCTIONS(NAME)};
static bool called[GRN_COUNT(FALLIBLE)];
static bool only_once; /* to see which functions are called */

bool must_repeat(grn_status status, const char *call, const char *file, int line,
                 bool output_changed)
{
    for (int64_t i = 0; only_once && i < GRN_COUNT(FALLIBLE); i++)
        called[i] |= strncmp(call, FALLIBLE[i], strlen(FALLIBLE[i])) == 0;
    const bool meets_failure = until_failure <= 0 && !now.failure_met;
    now.failure_met |= meets_failure;
    if (status != (meets_failure ? GRN_ERROR_MEMORY : GRN_OK) || (meets_failure && output_changed))
        fail_at(file, line, "%s gave '%s' (%s)", call, grn_status_text(status),
                grn_context_error(own));
    if (meets_failure && own)
        expect_within(file, line, grn_context_error(own), "out of memory");
    return meets_failure;
}

void hold(void *handle)
{
    EXPECT(handle && now.handle_count < GRN_COUNT(now.handles));
    now.handles[now.handle_count++] = handle;
}

void note(const void *bytes, size_t size)
{
    now.results = grn_hash_bytes(now.results, bytes, (int64_t)size);
}

void note_text(const char *text)
{
    now.results = grn_hash_text(now.results, text);
}

void note_count(int64_t count)
{
    now.results += (uint64_t)count;
}

void note_file(const char *path)
{
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    note(read_file(path), (size_t)status.st_size);
}

static int lowest_free_descriptor(void)
{
    const int descriptor = open("/dev/null", O_RDONLY);
    EQUAL(close(descriptor), 0);
    return descriptor;
}

static uint64_t play(script_fn *script, const char *subject, int64_t failing)
{
    memset(&now, 0, sizeof now);
    own = NULL;
    until_failure = failing;
    STEP(grn_context_new_with_allocator(allocate, deallocate, NULL, &own));
    STEP(grn_context_set_threads(own, 1));
    script(subject);
    grn_context_free(own);
    for (int i = 0; i < now.handle_count; i++)
        grn_release(now.handles[i]);
    EQUAL(live, 0);
    return now.results;
}

void exhaust(script_fn *script, const char *subject)
{
    const uint64_t expected = play(script, subject, INT64_MAX);
    const int64_t files = count_files(), descriptor = lowest_free_descriptor();
    for (int64_t failing = 1; !only_once && (failing == 1 || now.failure_met); failing++)
        if (play(script, subject, failing) != expected)
            fail_at(__FILE__, __LINE__, "%s has other results once allocation %lld has failed",
                    subject, (long long)failing);
    EQUAL(count_files(), files);
    EQUAL(lowest_free_descriptor(), descriptor);
}

void exhaust_each(script_fn *script, const char *(*list)(int64_t))
{
    for (int64_t i = 0; list(i); i++)
        exhaust(script, list(i));
}

#define GROUPS(X)                                                                                  \
    X(activities)                                                                                  \
    X(datasets)                                                                                    \
    X(readers) X(embeddings) X(motifs) X(networks) X(contrasts) X(rankers) X(regulon_rules) X(jobs)
#define DEFINE(group)                                                                              \
    START_TEST(group##_survive_any_failed_allocation)                                              \
    {                                                                                              \
        exhaust_##group();                                                                         \
    }                                                                                              \
    END_TEST
GROUPS(DEFINE)

START_TEST(the_scripts_call_every_function_that_can_fail)
{
    only_once = true;
#define PLAY(group) exhaust_##group();
    GROUPS(PLAY)
    only_once = false;
    for (int64_t i = 0; i < GRN_COUNT(FALLIBLE); i++)
        ck_assert_msg(called[i], "no script calls %s)", FALLIBLE[i]);
}
END_TEST

#define LISTED(group) group##_survive_any_failed_allocation,
SUITE(GROUPS(LISTED) the_scripts_call_every_function_that_can_fail)
