#include "device/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct grn_opencl grn_cl;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t holding = PTHREAD_MUTEX_INITIALIZER;
static pid_t loading_process;
static char failure[512];

static bool find(void *library, const char *name, void *function)
{
    const void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

/* The library is never closed, since drivers leave threads running in it. */
static void load(void)
{
    loading_process = getpid();
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&find(library, #name, &grn_cl.name)
    if (!(library GRN_OPENCL_FUNCTIONS(FIND)))
        (void)snprintf(failure, sizeof failure, "%s", dlerror());
}

grn_status grn_opencl_load(grn_context *ctx)
{
    pthread_once(&once, load);
    if (*failure)
        return GRN_FAIL(ctx, GRN_ERROR_DEVICE,
                        "there is no OpenCL loader (%s); on Debian it is ocl-icd-libopencl1",
                        failure);
    if (getpid() != loading_process)
        return GRN_FAIL(ctx, GRN_ERROR_DEVICE,
                        "OpenCL would hang, since this process was forked from one that used it");
    return GRN_OK;
}

void grn_signals_hold(grn_signal_state *state)
{
    sigset_t all;
    sigfillset(&all);
    pthread_mutex_lock(&holding);
    pthread_sigmask(SIG_SETMASK, &all, &state->mask);
    sigaltstack(NULL, &state->stack);
    memset(state->actions, 0, sizeof state->actions);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &state->actions[number]);
}

void grn_signals_restore(const grn_signal_state *state)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != state->actions[number].sa_handler)
            sigaction(number, &state->actions[number], NULL);
    }
    sigaltstack(&state->stack, NULL);
    pthread_mutex_unlock(&holding);
    pthread_sigmask(SIG_SETMASK, &state->mask, NULL);
}
