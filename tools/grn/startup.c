/* As it loads, OpenBLAS starts a thread for each core that it sees. libgrn never uses them. They
 * spin for a tenth of a second, and where a login node limits processes they end the program. So
 * the command shows one core while libraries load. The environment cannot be set that early. */
#include <sched.h>

#include "command.h"

static cpu_set_t cores;
static bool narrowed;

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

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = hide_cores;

void restore_cores(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof cores, &cores);
}
