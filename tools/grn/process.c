/* The command as a process: its context, signals, messages, progress line and exit. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "command.h"

enum {
    MAX_THREADS = 4096,
    MEGABYTE = 1000000
};

typedef struct owned {
    void *resource;
    void (*release)(void *);
    struct owned *older;
} owned;

static owned *newest_owned;
static grn_context *_Atomic context;
static volatile sig_atomic_t caught_signal;
static bool progress_shown;

static void clear_progress(void)
{
    if (progress_shown)
        (void)fputs("\r\033[K", stderr);
    progress_shown = false;
}

void finish(int exit_code)
{
    clear_progress();
    context = NULL;
    while (newest_owned) {
        owned *entry = newest_owned;
        newest_owned = entry->older;
        entry->release(entry->resource);
        free(entry);
    }
    if (caught_signal) { /* dying of the signal tells a calling script to stop too */
        (void)signal(caught_signal, SIG_DFL);
        (void)raise(caught_signal);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("grn: cannot write standard output");
        exit_code = EXIT_FAILURE;
    }
    leave_others(exit_code);
    exit(exit_code);
}

__attribute__((format(printf, 2, 0))) static void say(const char *kind, const char *format,
                                                      va_list arguments)
{
    clear_progress();
    (void)fprintf(stderr, "grn: %s", kind);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("warning: ", format, arguments);
    va_end(arguments);
}

void fail(int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
    finish(exit_code);
}

bool interrupted(void)
{
    return caught_signal != 0;
}

/* The library keeps SIGPIPE from its host, but a command in a pipeline should die of it quietly. */
static void end_if_pipe_closed(void)
{
    struct sigaction action;
    if (!strstr(grn_context_error(context), strerror(EPIPE)) ||
        sigaction(SIGPIPE, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    caught_signal = SIGPIPE;
    finish(EXIT_FAILURE);
}

void check(grn_status status)
{
    if (interrupted())
        fail(EXIT_FAILURE, "interrupted");
    if (status == GRN_ERROR_FILE)
        end_if_pipe_closed();
    if (status != GRN_OK)
        fail(status == GRN_ERROR_OPTION ? EXIT_USAGE : EXIT_FAILURE, "%s",
             context ? grn_context_error(context) : grn_status_text(status));
}

void own(void *resource, void (*release)(void *))
{
    owned *entry = malloc(sizeof *entry);
    if (!entry)
        fail(EXIT_FAILURE, "out of memory");
    *entry = (owned){resource, release, newest_owned};
    newest_owned = entry;
}

void *allocate(int64_t count, size_t size)
{
    void *items = calloc((size_t)count + 1, size);
    if (!items)
        fail(EXIT_FAILURE, "out of memory");
    own(items, free);
    return items;
}

char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        fail(EXIT_FAILURE, "out of memory");
    own(text, free);
    return text;
}

static void interrupt(int number)
{
    caught_signal = number;
    grn_context_cancel(context); /* NOLINT(bugprone-signal-handler): it is documented as safe */
}

/* Without SA_RESTART, so that a wait for standard input ends too. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_handler = interrupt}, previous;
        if (sigaction(numbers[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
}

static bool quiet, skips_repeats;

void skip_repeated_messages(void)
{
    skips_repeats = true;
}

static bool is_new(const char *message)
{
    static word_list said;
    const int64_t before = said.count;
    if (skips_repeats)
        add_word(&said, text_of("%s", message));
    return !skips_repeats || said.count > before;
}

bool print_logged(grn_log_level level, const char *message)
{
    if (!is_new(message))
        return false;
    if (level == GRN_LOG_WARNING) {
        warn("%s", message);
    } else if (!quiet) {
        clear_progress();
        (void)fprintf(stderr, "grn: note: %s\n", message);
    }
    return true;
}

static void print_message(void *user, grn_log_level level, const char *message)
{
    (void)user;
    print_logged(level, message);
}

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void print_progress(void *user, const char *stage, int64_t done, int64_t total)
{
    (void)user;
    static double started;
    static const char *current;
    const double now = seconds_now();
    if (stage != current)
        started = now;
    current = done < total ? stage : NULL;
    clear_progress();
    if (done == 0 || done == total)
        return;
    const long long left = (long long)((now - started) * (double)(total - done) / (double)done) + 1;
    (void)fprintf(stderr, "%s: %lld%%, %lld:%02lld left", stage, (long long)(100 * done / total),
                  left / 60, left % 60);
    progress_shown = true;
}

grn_context *start_context(const invocation *call)
{
    grn_context *ctx;
    check(grn_context_new(&ctx));
    own_context(ctx);
    context = ctx;
    catch_signals();
    if (call->values[FLAG_SEED])
        grn_context_set_seed(ctx, whole_number(call, FLAG_SEED, 0, UINT64_MAX));
    if (call->values[FLAG_THREADS])
        check(grn_context_set_threads(ctx,
                                      (int64_t)whole_number(call, FLAG_THREADS, 0, MAX_THREADS)));
    if (call->values[FLAG_MEMORY])
        check(grn_context_set_memory_budget(
            ctx, (int64_t)whole_number(call, FLAG_MEMORY, 1, INT32_MAX) * MEGABYTE));
    choice_of(call, FLAG_DEVICE, "device");
    check(grn_context_set_device(ctx, value_of(call, FLAG_DEVICE)));
    quiet = call->values[FLAG_QUIET];
    grn_context_set_log(ctx, print_message, NULL);
    if (!quiet && isatty(STDERR_FILENO))
        grn_context_set_progress(ctx, print_progress, NULL);
    return ctx;
}
