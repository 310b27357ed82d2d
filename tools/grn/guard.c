/* Nothing has been written while the input is read, so the process can simply end. That costs a
 * good file nothing, whereas a trial in a child process would read it twice. */
#include "guard.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

/* What one step may take, with more for each byte that it decodes. Time is the processor's, so a
 * slow disk or a suspended job is not taken for a loop. */
static const double SECONDS = 3, SECONDS_PER_BYTE = 2.5e-7; /* many times slower than any filter */
static const double MEMORY = 256e6, MEMORY_PER_BYTE = 8;

enum {
    TICK_MICROSECONDS = 50000,
    STACK_SIZE = 1 << 17
};

static const int SIGNALS[] = {SIGPROF, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
enum {
    SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS
};

static struct sigaction earlier_actions[SIGNAL_COUNT];
static stack_t earlier_stack;
static bool is_armed;
static const char *input;
static atomic_llong step_bytes; /* -1 between steps */
static atomic_bool is_new_step;

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

/* A step is measured from its first tick, so the many short ones cost no system call. */
static const char *find_excess(void)
{
    static struct rusage start;
    struct rusage now;
    const double bytes = (double)step_bytes;
    if (bytes < 0 || getrusage(RUSAGE_SELF, &now) != 0)
        return NULL;
    if (atomic_exchange(&is_new_step, false))
        start = now;
    const double seconds = (double)(now.ru_utime.tv_sec - start.ru_utime.tv_sec) +
                           (double)(now.ru_utime.tv_usec - start.ru_utime.tv_usec) / 1e6;
    if (1024 * (double)(now.ru_maxrss - start.ru_maxrss) > MEMORY + MEMORY_PER_BYTE * bytes)
        return "takes far too much memory for";
    return seconds > SECONDS + SECONDS_PER_BYTE * bytes ? "is stuck in" : NULL;
}

static void handle(int number)
{
    const char *fault = number == SIGPROF ? find_excess() : "crashed on";
    if (!fault)
        return;
    say("grn: ");
    say(input);
    say(": HDF5 ");
    say(fault);
    say(" this file, which is probably damaged; copy or save it again\n");
    _exit(EXIT_FAILURE);
}

static void set_timer(suseconds_t microseconds)
{
    const struct timeval tick = {.tv_usec = microseconds};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

/* The handler has a stack of its own, since a cycle in a file can use up the other. */
static void arm(void)
{
    static char stack[STACK_SIZE];
    const struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &earlier_stack);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &action, &earlier_actions[i]);
    set_timer(TICK_MICROSECONDS);
    is_armed = true;
}

static void disarm(void)
{
    set_timer(0);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &earlier_actions[i], NULL);
    sigaltstack(&earlier_stack, NULL);
    is_armed = false;
}

static void watch(void *user, int64_t bytes)
{
    (void)user;
    is_new_step = true;
    step_bytes = bytes;
    if (!is_armed)
        arm();
}

grn_status read_guarded(grn_reader *reader, const char *path, grn_dataset **dataset)
{
    input = path;
    grn_reader_set_watch(reader, watch, NULL);
    const grn_status status = grn_reader_read(reader, path, dataset);
    /* After a failure the guard stays, since libhdf5 clears up as the process ends. */
    if (is_armed && status == GRN_OK)
        disarm();
    else if (is_armed)
        watch(NULL, 0);
    return status;
}
