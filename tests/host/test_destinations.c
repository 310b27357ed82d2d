/* Writing to places that are more than a plain file. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/descriptor.h"
#include "exec/spool.h"
#include "support/support.h"

/* These two take the place of the C library's, to record their order and to stage failures. */
static const char *calls = "";
static int sync_error, rename_error;

int fsync(int fd)
{
    struct stat status;
    EQUAL(fstat(fd, &status), 0);
    calls = S_ISDIR(status.st_mode) ? format_text("%ssync folder;", calls)
                                    : format_text("%ssync %d bytes;", calls, (int)status.st_size);
    errno = sync_error;
    return sync_error ? -1 : (int)syscall(SYS_fsync, fd);
}

int rename(const char *old, const char *new)
{
    calls = format_text("%srename;", calls);
    errno = rename_error;
    return rename_error ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

START_TEST(a_file_is_on_the_disk_before_it_takes_its_name)
{
    OK(grn_context_write_text(ctx, path_to("out"), "whole"));
    SAME_TEXT(calls, "sync 5 bytes;rename;sync folder;");
    sync_error = EIO;
    FAILS(grn_context_write_text(ctx, path_to("out"), "lost"), GRN_ERROR_FILE, "Input/output");
    SAME_TEXT(read_file(path_to("out")), "whole");
    EQUAL(count_files(), 1);
    sync_error = EINVAL;
    OK(grn_context_write_text(ctx, path_to("out"), "unsynced"));
}
END_TEST

START_TEST(a_file_that_cannot_be_replaced_is_overwritten)
{
    for (const int *error = (int[]){EBUSY, EPERM, 0}; *error; error++) {
        const char *path = write_file("out", format_text("%90000d", 1)),
                   *text = format_text("%40000d", *error);
        rename_error = *error;
        OK(grn_context_write_text(ctx, path, text));
        EXPECT(strcmp(read_file(path), text) == 0);
        EQUAL(count_files(), 1);
    }
    FAILS(grn_context_write_text(ctx, path_to("absent"), "kept"), GRN_ERROR_FILE,
          "the result is in ");
    SAME_TEXT(read_file(strrchr(grn_context_error(ctx), ' ') + 1), "kept");
}
END_TEST

START_TEST(links_are_followed_to_a_file_that_is_yet_to_be_made)
{
    struct stat status;
    EQUAL(mkdir(path_to("scratch"), 0777), 0);
    EQUAL(symlink(path_to("scratch/second"), path_to("first")), 0);
    EQUAL(symlink("../scratch/real", path_to("scratch/second")), 0);
    EXPECT(grn_is_same_file(path_to("first"), path_to("scratch/./real")));
    EXPECT(!grn_is_same_file(path_to("first"), path_to("real")));
    EXPECT(!grn_is_same_file(path_to("first"), path_to("scratch")));
    OK(grn_context_write_text(ctx, path_to("first"), "text"));
    SAME_TEXT(read_file(path_to("scratch/real")), "text");
    EXPECT(lstat(path_to("first"), &status) == 0 && S_ISLNK(status.st_mode));

    EQUAL(symlink("absent/real", path_to("nowhere")), 0);
    EQUAL(symlink("loop", path_to("loop")), 0);
    FAILS(grn_context_check_destination(ctx, path_to("nowhere")), GRN_ERROR_FILE, "No such");
    FAILS(grn_context_check_destination(ctx, path_to("loop")), GRN_ERROR_FILE, "symbolic links");
    FAILS(grn_context_check_destination(ctx, "/dev/fd/999"), GRN_ERROR_FILE, "No such");
    EXPECT(!grn_is_same_file(path_to("loop"), path_to("first")));
}
END_TEST

START_TEST(a_closed_pipe_is_an_error_and_no_signal)
{
    int ends[2];
    sigset_t set;
    EXPECT(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    EXPECT(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    /* Short text is first written on closing. */
    for (const int *size = (int[]){1, 200000, 0}; *size; size++)
        FAILS(grn_context_write_text(ctx, "-", format_text("%*d", *size, 1)), GRN_ERROR_FILE,
              "Broken pipe");
    EXPECT(pthread_sigmask(SIG_SETMASK, NULL, &set) == 0 && !sigismember(&set, SIGPIPE));

    sigaddset(&set, SIGPIPE);
    EXPECT(pthread_sigmask(SIG_SETMASK, &set, NULL) == 0 && raise(SIGPIPE) == 0);
    FAILS(grn_context_write_text(ctx, "-", "text"), GRN_ERROR_FILE, "Broken pipe");
    EXPECT(sigpending(&set) == 0 && sigismember(&set, SIGPIPE)); /* the host's own */
}
END_TEST

START_TEST(so_is_a_limit_on_the_size_of_files)
{
    enum {
        LIMIT = 100000
    };
    struct rlimit before;
    grn_spool *spool;
    const char *text = format_text("%*d", 2 * LIMIT, 1);
    EXPECT(signal(SIGXFSZ, SIG_DFL) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &before) == 0);
    EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT, before.rlim_max}), 0);
    FAILS(grn_context_write_text(ctx, path_to("out"), text), GRN_ERROR_FILE, "too large");
    FAILS(grn_spool_new(&pool, LIMIT + 1, 1, &spool), GRN_ERROR_FILE, "too large");
    OK(grn_spool_new_file(&pool, &spool));
    EXPECT(!grn_write_at(spool->file, LIMIT, text, 1));
    EQUAL(setrlimit(RLIMIT_FSIZE, &before), 0);
}
END_TEST

SUITE(a_file_is_on_the_disk_before_it_takes_its_name, a_file_that_cannot_be_replaced_is_overwritten,
      links_are_followed_to_a_file_that_is_yet_to_be_made, a_closed_pipe_is_an_error_and_no_signal,
      so_is_a_limit_on_the_size_of_files)
