/* Spreads a job over MPI ranks. Every rank reads the input and holds the job, and at each step they
 * compute a share and send it to all the others. MPI's default handler ends the run on any error.
 */
#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

enum {
    LONGEST_MESSAGE = 1 << 30 /* MPI counts in ints */
};

static int rank, ranks = 1;
static bool joined_others;

/* Each rank starts with a thread for every core that its affinity and its cgroup allow. Those on a
 * node that may run on the same cores divide them. */
static void share_cores(grn_context *ctx)
{
    MPI_Comm node;
    int neighbours, place;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);
    MPI_Comm_rank(node, &place);
    cpu_set_t own, *allowed = allocate(neighbours, sizeof *allowed);
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        memset(&own, UCHAR_MAX, sizeof own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, allowed, sizeof own, MPI_BYTE, node);
    MPI_Comm_free(&node);
    int64_t sharers = 1, later = 0;
    for (int other = 0; other < neighbours; other++) {
        CPU_AND(&allowed[other], &allowed[other], &own);
        const bool shares = other != place && CPU_COUNT(&allowed[other]) > 0;
        sharers += shares;
        later += shares && other > place;
    }
    const int64_t share = (grn_context_threads(ctx) + later) / sharers;
    check(grn_context_set_threads(ctx, share > 1 ? share : 1));
}

void join_others(const invocation *call)
{
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    joined_others = true;
    if (!call->values[FLAG_THREADS])
        share_cores(call->ctx);
    const bool has_job = takes(call->command, FLAG_CHECKPOINT) && !call->values[FLAG_MODEL] &&
                         !call->values[FLAG_DRY_RUN] && !call->values[FLAG_SHARD];
    if (!is_leader() && !has_job)
        finish(EXIT_SUCCESS);
    if (ranks > 1 && call->values[FLAG_SHARD])
        fail(EXIT_USAGE, "a shard is for one process; leave out --shard, or use grn");
    if (ranks > 1 && has_job && is_leader() && strcmp(call->operands[0], "-") == 0)
        fail(EXIT_USAGE, "every rank reads the input, so it cannot be standard input");
    if (!is_leader()) {
        grn_context_set_log(call->ctx, NULL, NULL);
        grn_context_set_progress(call->ctx, NULL, NULL);
    }
}

bool is_leader(void)
{
    return rank == 0;
}

static grn_status pass_on(grn_job *job, int sender, const void *own, int64_t size)
{
    MPI_Bcast(&size, 1, MPI_INT64_T, sender, MPI_COMM_WORLD);
    char *bytes = malloc((size_t)size + 1);
    if (!bytes)
        return GRN_ERROR_MEMORY;
    if (sender == rank)
        memcpy(bytes, own, (size_t)size);
    for (int64_t done = 0; done < size; done += LONGEST_MESSAGE)
        MPI_Bcast(bytes + done,
                  (int)(size - done < LONGEST_MESSAGE ? size - done : LONGEST_MESSAGE), MPI_BYTE,
                  sender, MPI_COMM_WORLD);
    const grn_status status = sender == rank ? GRN_OK : grn_job_absorb(job, bytes, size);
    free(bytes);
    return status;
}

static grn_status take_step(void *user, grn_job *job)
{
    (void)user;
    grn_status status = GRN_OK;
    while (status == GRN_OK && grn_job_is_waiting(job)) {
        const void *bytes;
        int64_t size;
        status = grn_job_compute(job, rank, ranks, &bytes, &size);
        for (int sender = 0; status == GRN_OK && sender < ranks; sender++)
            status = pass_on(job, sender, bytes, size);
    }
    return status;
}

void share_job(grn_job *job)
{
    if (ranks > 1)
        check(grn_job_set_scheduler(job, take_step, NULL));
}

/* The others may be waiting for this rank, so a failure must end them too. */
void leave_others(int exit_code)
{
    if (joined_others && exit_code != EXIT_SUCCESS && ranks > 1) {
        /* Bad input fails every rank at once. Let the leader's abort be the launcher's only one. */
        if (!is_leader())
            sleep(1);
        MPI_Abort(MPI_COMM_WORLD, exit_code);
    }
    if (joined_others)
        MPI_Finalize();
}
