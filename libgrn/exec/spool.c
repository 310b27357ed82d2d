#include "exec/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/descriptor.h"
#include "core/write_signals.h"

static const char KEEP[] = "keep results past the memory budget in";

const char *grn_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static void close_file(void *argument)
{
    const grn_spool *spool = argument;
    close(spool->file);
}

grn_status grn_spool_new_file(grn_pool *pool, grn_spool **spool)
{
    char path[PATH_MAX];
    grn_spool *made;
    GRN_NEW(pool, made, 1);
    grn_format(pool->ctx, path, sizeof path, "%s/grn-XXXXXX", grn_temporary_folder());
    made->file = mkostemp(path, O_CLOEXEC);
    if (made->file < 0)
        return GRN_FAIL_FILE(pool->ctx, KEEP, grn_temporary_folder());
    unlink(path);
    GRN_TRY(grn_pool_defer(pool, close_file, made));
    *spool = made;
    return GRN_OK;
}

grn_status grn_spool_new(grn_pool *pool, int64_t size, int64_t resident, grn_spool **spool)
{
    if (grn_spills((double)size, resident)) {
        GRN_TRY(grn_spool_new_file(pool, spool));
        grn_write_signals host;
        grn_write_signals_hold(&host);
        const bool sized = ftruncate((*spool)->file, size) == 0;
        grn_write_signals_discard(&host);
        return sized ? GRN_OK : GRN_FAIL_FILE(pool->ctx, KEEP, grn_temporary_folder());
    }
    GRN_NEW(pool, *spool, 1);
    GRN_NEW(pool, (*spool)->memory, size);
    return GRN_OK;
}

grn_status grn_spool_write(grn_context *ctx, const grn_spool *spool, int64_t position,
                           const void *bytes, int64_t size)
{
    if (spool->memory)
        memcpy(spool->memory + position, bytes, (size_t)size);
    else if (!grn_write_at(spool->file, position, bytes, size))
        return GRN_FAIL_FILE(ctx, KEEP, grn_temporary_folder());
    return GRN_OK;
}

grn_status grn_spool_read(grn_context *ctx, const grn_spool *spool, int64_t position, int64_t size,
                          void *buffer, const void **bytes)
{
    *bytes = spool->memory ? spool->memory + position : buffer;
    return spool->memory || grn_read_at(spool->file, position, buffer, size)
               ? GRN_OK
               : GRN_FAIL_FILE(ctx, "read results back from", grn_temporary_folder());
}
