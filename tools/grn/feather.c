#include "feather.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../grn-feather/stream.h"
#include "command.h"

/* Beside the command, as in a build folder; or else where it is installed. */
static const char *find_reader(void)
{
    char self[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        const char *beside = path_in(dirname(self), "../grn-feather/grn-feather");
        if (access(beside, X_OK) == 0)
            return beside;
    }
    return access(FEATHER_READER, X_OK) == 0 ? FEATHER_READER : NULL;
}

void require_feather_reader(void)
{
    if (!find_reader())
        fail(EXIT_FAILURE, "--motifs reads Feather files with Arrow's C library, arrow-glib, and "
                           "this grn was built without it; docs/motifs.md says how to add it");
}

typedef struct {
    const char *path;
    pid_t process;
    FILE *output;
} decoder;

/* Once the pipe is closed, a program that is still writing ends. */
static int stop_decoder(decoder *running)
{
    int status = 0;
    if (running->output) {
        (void)fclose(running->output);
        running->output = NULL;
        (void)waitpid(running->process, &status, 0);
    }
    return status;
}

static void release_decoder(void *running)
{
    stop_decoder(running);
}

static decoder *start_decoder(const grn_context *ctx, const char *path)
{
    char *const words[] = {text_of("%s", find_reader()), text_of("%s", path),
                           text_of("%lld", (long long)grn_context_threads(ctx)), NULL};
    decoder *running = allocate(1, sizeof *running);
    posix_spawn_file_actions_t actions;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || posix_spawn_file_actions_init(&actions) != 0)
        fail(EXIT_FAILURE, "cannot start %s: %s", words[0], strerror(errno));
    int fault = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!fault)
        fault = posix_spawn(&running->process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (fault || !(running->output = fdopen(ends[0], "rb")))
        fail(EXIT_FAILURE, "cannot start %s: %s", words[0], strerror(fault ? fault : errno));
    running->path = path;
    own(running, release_decoder);
    return running;
}

static void *receive(decoder *running, int64_t size)
{
    void *bytes = allocate(size, 1);
    if (fread(bytes, 1, (size_t)size, running->output) == (size_t)size)
        return bytes;
    check(GRN_OK); /* for an interrupt */
    const int status = stop_decoder(running);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE)
        finish(EXIT_FAILURE);
    fail(EXIT_FAILURE, "%s: %s", running->path,
         WIFSIGNALED(status) ? "Arrow crashed or was killed while reading it; it may be damaged"
                             : "the reader of Feather files could not load Arrow");
}

/* Without its folder and its last extension, as pySCENIC names it. */
static const char *database_name(const char *path)
{
    char *name = basename(text_of("%s", path)), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}

void add_feather_database(grn_context *ctx, const char *path, grn_pruner *pruner)
{
    require_feather_reader();
    if (access(path, R_OK) != 0)
        fail(EXIT_FAILURE, "cannot open %s: %s", path, strerror(errno));
    decoder *running = start_decoder(ctx, path);
    const rankings_header *header = receive(running, sizeof *header);
    const char *text = receive(running, header->name_bytes);
    const char **names = allocate(header->motifs + header->genes, sizeof *names);
    for (int64_t i = 0; i < header->motifs + header->genes; i++, text += strlen(text) + 1)
        names[i] = text;
    const int64_t size = header->motifs * header->genes * header->rank_bytes;
    if (size > grn_context_memory_budget(ctx))
        fail(EXIT_FAILURE,
             "%s needs %s MB, which is past the memory budget of %s MB; its columns are such as "
             "'%s', and must be genes, not regions",
             path, megabytes(size), megabytes(grn_context_memory_budget(ctx)),
             names[header->motifs]);
    const void *ranks = receive(running, size);
    stop_decoder(running);
    check(grn_pruner_add_database(
        pruner, database_name(path), header->motifs, header->genes, names, names + header->motifs,
        ranks, header->rank_bytes == sizeof(int16_t) ? GRN_RANK_INT16 : GRN_RANK_INT32, 1,
        header->motifs));
}
