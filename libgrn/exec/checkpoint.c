#include "exec/checkpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/descriptor.h"
#include "core/machine.h"
#include "core/poll.h"

enum {
    VERSION = 2
};
static const char KIND[] = "libgrn-checkpoint\n", SUFFIX[] = ".journal";
/* Fifty times what a write costs, for itself and for each byte. */
static const double LEAST_SECONDS = 5e-4, SECONDS_A_BYTE = 5e-8;
static const double SYNC_INTERVAL = 60; /* what a power cut can lose */

struct grn_checkpoint {
    grn_pool *pool;
    grn_checkpoint_request request;
    grn_fingerprint format_1; /* all 0 if it has no such journal */
    bool has_other_steps;
    grn_stored_unit *stored;
    int64_t count, capacity, journals;

    int file; /* this run's journal */
    int64_t size;
    double synced;
    char path[PATH_MAX];
};

static int compare_units(const void *first, const void *second)
{
    const grn_record *a = first, *b = second;
    if (a->stage != b->stage)
        return a->stage < b->stage ? -1 : 1;
    return (a->unit > b->unit) - (a->unit < b->unit);
}

static grn_status check_job(grn_checkpoint *checkpoint, const grn_preamble *found, const char *path)
{
    grn_fingerprint own = checkpoint->request.fingerprint;
    if (found->version == 1 && found->fingerprint.request != own.request)
        own.request = checkpoint->request.request_as_typed;
    const char *difference = found->version != 1 && found->version != VERSION
                                 ? "a later version of libgrn"
                                 : grn_fingerprint_difference(&found->fingerprint, &own);
    if (difference)
        return GRN_FAIL(checkpoint->pool->ctx, GRN_ERROR_DATA,
                        "the checkpoint %s is of a run with %s; repeat that run, or use another "
                        "folder",
                        path, difference);
    if (found->version == 1)
        checkpoint->format_1 = found->fingerprint;
    else
        checkpoint->has_other_steps |= found->fingerprint.steps != own.steps;
    return GRN_OK;
}

static grn_status list_records(grn_checkpoint *checkpoint, int file, const char *path)
{
    grn_context *ctx = checkpoint->pool->ctx;
    grn_preamble found;
    struct stat status;
    if (fstat(file, &status) != 0)
        return GRN_FAIL_FILE(ctx, "read", path);
    if (!grn_read_at(file, 0, &found, sizeof found) || memcmp(found.kind, KIND, sizeof KIND) != 0)
        return GRN_OK; /* its run died as it began */
    GRN_TRY(check_job(checkpoint, &found, path));
    checkpoint->journals++;
    grn_stored_unit unit = {.path = path, .position = sizeof found};
    while (grn_read_at(file, unit.position, &unit.record, sizeof unit.record)) {
        unit.position += (int64_t)sizeof unit.record;
        if (unit.record.size < 0 || unit.record.size > status.st_size - unit.position)
            break;
        GRN_TRY(grn_poll(ctx));
        GRN_GROW(checkpoint->pool, checkpoint->stored, checkpoint->capacity, checkpoint->count + 1);
        checkpoint->stored[checkpoint->count++] = unit;
        unit.position += unit.record.size;
    }
    return GRN_OK;
}

static grn_status read_journal(grn_checkpoint *checkpoint, const char *folder, const char *name)
{
    grn_context *ctx = checkpoint->pool->ctx;
    char *path;
    grn_format(ctx, checkpoint->path, PATH_MAX, "%s/%s", folder, name);
    GRN_NEW_TEXT(checkpoint->pool, path, checkpoint->path);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) /* another run removes its journal if it ends with nothing to add */
        return errno == ENOENT ? GRN_OK : GRN_FAIL_FILE(ctx, "read", path);
    const grn_status status = list_records(checkpoint, file, path);
    close(file);
    return status;
}

static void close_listing(void *listing)
{
    closedir(listing);
}

static grn_status read_journals(grn_checkpoint *checkpoint, const char *folder)
{
    GRN_SCRATCH(pool, checkpoint->pool->ctx);
    DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
    if (!listing)
        return GRN_FAIL_FILE(pool.ctx, "keep a checkpoint in", folder);
    GRN_TRY(grn_pool_defer(&pool, close_listing, listing));
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *suffix = strrchr(entry->d_name, '.');
        if (suffix && strcmp(suffix, SUFFIX) == 0)
            GRN_TRY(read_journal(checkpoint, folder, entry->d_name));
    }
    if (checkpoint->count == 0)
        return GRN_OK;
    qsort(checkpoint->stored, (size_t)checkpoint->count, sizeof *checkpoint->stored, compare_units);
    grn_log(pool.ctx, GRN_LOG_NOTE, "resuming with %lld finished units from %s",
            (long long)checkpoint->count, folder);
    if (checkpoint->has_other_steps)
        grn_log(pool.ctx, GRN_LOG_NOTE,
                "some methods or their defaults have changed since that checkpoint was begun, so "
                "their units are computed again");
    return GRN_OK;
}

static grn_status append(grn_checkpoint *checkpoint, const void *bytes, int64_t size)
{
    if (!grn_write_at(checkpoint->file, checkpoint->size, bytes, size))
        return GRN_FAIL_FILE(checkpoint->pool->ctx, "write the checkpoint", checkpoint->path);
    checkpoint->size += size;
    return GRN_OK;
}

static void close_journal(void *argument)
{
    const grn_checkpoint *checkpoint = argument;
    close(checkpoint->file);
    if (checkpoint->size <= (int64_t)sizeof(grn_preamble) && checkpoint->journals > 0)
        unlink(checkpoint->path);
}

/* Not mkstemp, whose file nobody else in the lab could resume from. */
static grn_status start_journal(grn_checkpoint *checkpoint, const char *folder)
{
    grn_context *ctx = checkpoint->pool->ctx;
    int64_t number = checkpoint->journals;
    do {
        grn_format(ctx, checkpoint->path, PATH_MAX, "%s/%lld%s", folder, (long long)++number,
                   SUFFIX);
        checkpoint->file = open(checkpoint->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (checkpoint->file < 0 && errno == EEXIST);
    if (checkpoint->file < 0)
        return GRN_FAIL_FILE(ctx, "write the checkpoint", checkpoint->path);
    GRN_TRY(grn_pool_defer(checkpoint->pool, close_journal, checkpoint));
    grn_preamble preamble = {.version = VERSION, .fingerprint = checkpoint->request.fingerprint};
    memcpy(preamble.kind, KIND, sizeof KIND);
    return append(checkpoint, &preamble, sizeof preamble);
}

grn_status grn_checkpoint_open(grn_pool *pool, const grn_checkpoint_request *request,
                               grn_checkpoint **checkpoint)
{
    grn_checkpoint *made;
    GRN_NEW(pool, made, 1);
    made->pool = pool;
    made->synced = grn_seconds();
    made->request = *request;
    GRN_TRY(read_journals(made, request->folder));
    GRN_TRY(start_journal(made, request->folder));
    *checkpoint = made;
    return GRN_OK;
}

const grn_fingerprint *grn_checkpoint_format_1(const grn_checkpoint *checkpoint)
{
    return checkpoint->format_1.steps && checkpoint->count ? &checkpoint->format_1 : NULL;
}

const grn_stored_unit *grn_checkpoint_find(const grn_checkpoint *checkpoint, uint64_t stage,
                                           int64_t unit)
{
    const grn_record wanted = {.stage = stage, .unit = unit};
    return checkpoint->count ? bsearch(&wanted, checkpoint->stored, (size_t)checkpoint->count,
                                       sizeof *checkpoint->stored, compare_units)
                             : NULL;
}

bool grn_stored_unit_read(const grn_stored_unit *stored, void *bytes)
{
    const int file = open(stored->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool whole = grn_read_at(file, stored->position, bytes, stored->record.size);
    close(file);
    return whole && grn_record_is_intact(&stored->record, bytes);
}

grn_status grn_checkpoint_add(grn_checkpoint *checkpoint, uint64_t stage, int64_t unit,
                              const void *bytes, int64_t size, double seconds)
{
    if (seconds < LEAST_SECONDS + SECONDS_A_BYTE * (double)size &&
        !checkpoint->request.stores_every_unit)
        return GRN_OK;
    const grn_record record = grn_record_of(stage, unit, bytes, size);
    GRN_TRY(append(checkpoint, &record, sizeof record));
    GRN_TRY(append(checkpoint, bytes, size));
    if (grn_seconds() < checkpoint->synced + SYNC_INTERVAL)
        return GRN_OK;
    if (fdatasync(checkpoint->file) != 0)
        return GRN_FAIL_FILE(checkpoint->pool->ctx, "write the checkpoint", checkpoint->path);
    checkpoint->synced = grn_seconds();
    return GRN_OK;
}
