/* What OpenBLAS does as it loads, before main() could prevent it. */
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "command.h"

enum {
    OPENMP_BUILD = 2,
    BUFFER_BYTES = 130 << 20 /* one of OpenBLAS's, and a little for the libraries before it */
};

static cpu_set_t cores;
static bool narrowed;

/* It starts a thread for each core that it sees. libgrn never uses them. They spin for a tenth of a
 * second, and where a login node limits processes they end the program. So the command shows one
 * core while libraries load. The environment cannot be set that early. */
static void hide_cores(void)
{
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

static bool is_limited(void)
{
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

static bool has_openmp_blas(void)
{
    int (*get_parallel)(void);
    const void *symbol = dlsym(RTLD_DEFAULT, "openblas_get_parallel");
    memcpy(&get_parallel, &symbol, sizeof symbol);
    return symbol && get_parallel() == OPENMP_BUILD;
}

/* The first setting of a variable is the one that counts. */
static void restart_with(char *variable, char **arguments, char **environment)
{
    size_t count = 0;
    while (environment[count])
        count++;
    char **longer = calloc(count + 2, sizeof *longer);
    if (!longer)
        return;
    longer[0] = variable;
    memcpy(longer + 1, environment, count * sizeof *longer);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the path comes */
    execve((const char *)getauxval(AT_EXECFN), arguments, longer);
    free(longer);
}

/* An OpenMP build maps a buffer for each core of the machine, whatever the affinity, and if
 * ulimit -v leaves no room for one it tries for ever. */
static void fit_openmp_buffers(char **arguments, char **environment)
{
    static char one_thread[] = "OMP_NUM_THREADS=1";
    if (!*environment || strcmp(*environment, one_thread) != 0)
        restart_with(one_thread, arguments, environment);
    void *room =
        mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) {
        (void)fputs("grn: this OpenMP build of OpenBLAS needs more address space to load; raise "
                    "ulimit -v, or use a pthreads build\n",
                    stderr);
        _exit(EXIT_FAILURE);
    }
    munmap(room, BUFFER_BYTES);
}

static void prepare_for_blas(int count, char **arguments, char **environment)
{
    (void)count;
    if (is_limited() && has_openmp_blas())
        fit_openmp_buffers(arguments, environment);
    hide_cores();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = prepare_for_blas;

void restore_cores(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof cores, &cores);
}
