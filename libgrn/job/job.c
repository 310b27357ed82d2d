#include "job/job.h"

#include "data/groups.h"

grn_status grn_job_new(const grn_ranker *ranker, const grn_dataset *dataset, grn_job **job)
{
    GRN_REQUIRE(ranker, dataset && job);
    GRN_SCRATCH(pool, ranker->object.pool.ctx);
    grn_job *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_ranker_copy(&made->object.pool, ranker, &made->ranker));
    GRN_TRY(grn_pool_hold(&made->object.pool, dataset));
    made->data = dataset;
    *job = grn_retain(made);
    return GRN_OK;
}

void grn_job_free(grn_job *job)
{
    grn_release(job);
}

grn_status grn_job_set_top(grn_job *job, int64_t count)
{
    GRN_REQUIRE(job, count >= 0 && !job->running);
    job->limits.overall = count;
    return GRN_OK;
}

grn_status grn_job_set_top_per_target(grn_job *job, int64_t count)
{
    GRN_REQUIRE(job, count >= 0 && !job->running);
    job->limits.per_target = count;
    return GRN_OK;
}

grn_status grn_job_set_top_per_regulator(grn_job *job, int64_t count)
{
    GRN_REQUIRE(job, count >= 0 && !job->running);
    job->limits.per_regulator = count;
    return GRN_OK;
}

grn_status grn_job_set_groups(grn_job *job, const char *column)
{
    GRN_REQUIRE(job, !job->running);
    GRN_SCRATCH(pool, job->object.pool.ctx);
    if (column) {
        grn_groups groups;
        GRN_TRY(grn_dataset_groups(&pool, job->data, column, &groups));
        GRN_NEW_TEXT(&job->object.pool, column, groups.column->name);
    }
    job->groups = column;
    return GRN_OK;
}

grn_status grn_job_set_checkpoint(grn_job *job, const char *folder)
{
    GRN_REQUIRE(job, !job->running);
    if (folder)
        GRN_NEW_TEXT(&job->object.pool, folder, folder);
    job->folder = folder;
    return GRN_OK;
}

grn_status grn_job_set_scheduler(grn_job *job, grn_scheduler_fn scheduler, void *user)
{
    GRN_REQUIRE(job, !job->running);
    job->scheduler = scheduler;
    job->scheduler_user = user;
    return GRN_OK;
}
