/* Nothing has been written while the input is read, so the process can simply end. That costs a
 * good file nothing, whereas a trial in a child process would read it twice. */
#include "guard.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* Time is the processor's, so a slow disk or a suspended job is not taken for a loop. */
enum {
    TICKS_PER_SECOND = 4,
    TICKS_PER_STEP = 3 * TICKS_PER_SECOND,
    BYTES_PER_TICK = 1 << 20, /* many times slower than any filter */
    STACK_SIZE = 1 << 17
};

static const int SIGNALS[] = {SIGVTALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
enum {
    SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS
};

static struct sigaction earlier_actions[SIGNAL_COUNT];
static stack_t earlier_stack;
static bool is_armed;
static const char *input;
static volatile sig_atomic_t ticks_left; /* 0 between steps */

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

static void handle(int number)
{
    if (number == SIGVTALRM && (ticks_left == 0 || --ticks_left > 0))
        return;
    say("grn: ");
    say(input);
    say(number == SIGVTALRM ? ": HDF5 is stuck in this file" : ": HDF5 crashed on this file");
    say(", which is probably damaged; copy or save it again\n");
    _exit(EXIT_FAILURE);
}

static void set_timer(suseconds_t microseconds)
{
    const struct timeval tick = {.tv_usec = microseconds};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL);
}

/* The handler has a stack of its own, since a cycle in a file can use up the other. */
static void arm(void)
{
    static char stack[STACK_SIZE];
    const struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &earlier_stack);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &action, &earlier_actions[i]);
    set_timer(1000000 / TICKS_PER_SECOND);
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
    const int64_t ticks = TICKS_PER_STEP + bytes / BYTES_PER_TICK;
    if (!is_armed)
        arm();
    ticks_left = bytes < 0 ? 0 : (sig_atomic_t)(ticks < SIG_ATOMIC_MAX ? ticks : SIG_ATOMIC_MAX);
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
