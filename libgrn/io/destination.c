#include "io/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <grn/files.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/descriptor.h"
#include "exec/spool.h"

enum {
    MAX_ATTEMPTS = 1000,
    MAX_LINKS = 40, /* as in Linux */
    COPY_SIZE = 1 << 14
};

static bool refuse(int reason)
{
    errno = reason;
    return false;
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX])
{
    char link[PATH_MAX];
    size_t kept = 0, length = strlen(path);
    for (int links = 0; links <= MAX_LINKS; links++) {
        if (kept + length >= PATH_MAX)
            return refuse(ENAMETOOLONG);
        memcpy(target + kept, links ? link : path, length);
        target[kept + length] = '\0';
        const ssize_t size = readlink(target, link, sizeof link);
        if (size <= 0)
            return true;
        length = (size_t)size;
        kept = *link == '/' ? 0 : folder_length(target);
    }
    return refuse(ELOOP);
}

/* A file is known by its inode, and one that is yet to be made by its folder's and its name. */
static bool identify(const char *path, struct stat *status, char name[PATH_MAX])
{
    char target[PATH_MAX];
    *name = '\0';
    if (stat(path, status) == 0)
        return true;
    if (!follow_links(path, target))
        return false;
    for (size_t end = strlen(target); end > 1 && target[end - 1] == '/'; end--)
        target[end - 1] = '\0';
    (void)stpcpy(name, target + folder_length(target));
    return stat(dirname(target), status) == 0;
}

bool grn_is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    char one_name[PATH_MAX], other_name[PATH_MAX];
    return first && second && identify(first, &one, one_name) &&
           identify(second, &other, other_name) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino && strcmp(one_name, other_name) == 0;
}

/* Devices, pipes and open descriptors are written in place, since renaming would replace them. */
static bool is_stream(const char *path)
{
    struct stat status;
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static bool is_mount_point(const char *path)
{
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx status;
    return statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
           (status.stx_attributes & STATX_ATTR_MOUNT_ROOT);
#else
    (void)path;
    return false;
#endif
}

static bool create_in(grn_destination *out, const char *folder, mode_t mode)
{
    char name[PATH_MAX];
    errno = EEXIST;
    for (int attempt = 0; out->file < 0 && errno == EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        grn_format(out->ctx, name, sizeof name, "%s/.grn-%d-%d.tmp", folder, (int)getpid(),
                   attempt);
        out->file = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    if (out->file >= 0)
        (void)stpcpy(out->temporary, name);
    return out->file >= 0;
}

static const char *target_folder(const grn_destination *out, char folder[PATH_MAX])
{
    grn_format(out->ctx, folder, PATH_MAX, "%.*s.", (int)folder_length(out->target), out->target);
    return folder;
}

/* Keeps the permissions of the file that is replaced. */
static bool create_temporary(grn_destination *out, const char *path)
{
    struct stat old;
    char folder[PATH_MAX];
    const bool exists = stat(path, &old) == 0;
    if (!*path || (!exists && errno != ENOENT))
        return false;
    if (exists && S_ISDIR(old.st_mode))
        return refuse(EISDIR);
    if (!follow_links(path, out->target) || (exists && access(out->target, W_OK) != 0))
        return false;
    /* A container may have the one file in a folder that is read-only. */
    if (!create_in(out, target_folder(out, folder), 0666))
        return exists && is_mount_point(path) && create_in(out, grn_temporary_folder(), 0600);
    if (exists)
        fchmod(out->file, old.st_mode & 0777);
    return true;
}

static void discard(void *argument)
{
    const grn_destination *out = argument;
    if (out->file >= 0)
        close(out->file);
    if (*out->temporary)
        unlink(out->temporary);
}

grn_status grn_destination_open(grn_pool *pool, const char *path, grn_destination **destination)
{
    grn_destination *out;
    GRN_NEW(pool, out, 1);
    const bool standard = strcmp(path, "-") == 0;
    out->ctx = pool->ctx;
    out->name = standard ? "standard output" : path;
    out->file = -1;
    GRN_TRY(grn_pool_defer(pool, discard, out));
    if (standard)
        out->file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (is_stream(path))
        out->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    else
        (void)create_temporary(out, path);
    if (out->file < 0)
        return GRN_FAIL_FILE(pool->ctx, "write", out->name);
    *destination = out;
    return GRN_OK;
}

grn_status grn_destination_check(grn_context *ctx, const char *path)
{
    GRN_SCRATCH(pool, ctx);
    grn_destination *out;
    if (strcmp(path, "-") == 0 || !is_stream(path))
        return grn_destination_open(&pool, path, &out);
    return access(path, W_OK) == 0 ? GRN_OK : GRN_FAIL_FILE(ctx, "write", path);
}

/* Some file systems have nothing to sync, and say so. */
static bool sync_file(int file)
{
    return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

/* The file is whole whether or not this works, and not every folder can be opened. */
static void sync_folder(const grn_destination *out)
{
    char name[PATH_MAX];
    const int folder = open(target_folder(out, name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    (void)fsync(folder);
    close(folder);
}

/* Asks for the room first, so that a full disk leaves the old bytes alone. */
static bool copy_bytes(int from, int to)
{
    char bytes[COPY_SIZE];
    const int64_t size = lseek(from, 0, SEEK_END);
    if (size < 0 ||
        (fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && (errno == ENOSPC || errno == EDQUOT)))
        return false;
    for (int64_t done = 0; done < size; done += COPY_SIZE) {
        const int64_t part = GRN_MIN(size - done, COPY_SIZE);
        if (!grn_read_at(from, done, bytes, part) || !grn_write_at(to, done, bytes, part))
            return false;
    }
    return ftruncate(to, size) == 0 && sync_file(to);
}

static grn_status overwrite_target(grn_destination *out)
{
    const int target = open(out->target, O_WRONLY | O_CLOEXEC);
    grn_status status = GRN_OK;
    if (target < 0 || !copy_bytes(out->file, target)) {
        status = GRN_FAIL_FILE(out->ctx, "write", out->name);
        grn_set_error(out->ctx, "%s; the result is in %s", out->ctx->error, out->temporary);
    } else {
        unlink(out->temporary);
    }
    *out->temporary = '\0';
    if (target >= 0)
        close(target);
    return status;
}

grn_status grn_destination_commit(grn_destination *out)
{
    if (!*out->temporary)
        return GRN_OK;
    /* Or a power cut could leave the new name on an empty file. */
    if (!sync_file(out->file))
        return GRN_FAIL_FILE(out->ctx, "write", out->name);
    if (rename(out->temporary, out->target) == 0) {
        *out->temporary = '\0';
        sync_folder(out);
        return GRN_OK;
    }
    /* A mounted file can be written but not replaced, and so can another user's in /tmp. */
    if (errno == EBUSY || errno == EXDEV || errno == EPERM)
        return overwrite_target(out);
    return GRN_FAIL_FILE(out->ctx, "write", out->name);
}
