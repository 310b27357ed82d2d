#include "core/context.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine.h"

enum {
    MAX_THREADS = 4096,
    DEFAULT_SEED = 1
};

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *grn_version(void)
{
    return VERSION_TEXT(GRN_VERSION_MAJOR, GRN_VERSION_MINOR, GRN_VERSION_PATCH);
}

const char *grn_status_text(grn_status status)
{
#define STATUS_TEXT(code, text) text,
    static const char *const texts[] = {GRN_STATUS_LIST(STATUS_TEXT)};
    return grn_in_range(status, GRN_COUNT(texts)) ? texts[status] : "an unknown status";
}

grn_status grn_context_new_with_allocator(grn_allocate_fn allocate, grn_deallocate_fn deallocate,
                                          void *user, grn_context **context)
{
    if (!context || !allocate != !deallocate)
        return GRN_ERROR_ARGUMENT;
    const grn_kernels *kernels = grn_kernels_choose(getenv("GRN_CPU"));
    if (!kernels)
        return GRN_ERROR_CPU;
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return GRN_ERROR_MEMORY;
    grn_context *ctx = allocate ? allocate(user, sizeof *ctx) : malloc(sizeof *ctx);
    if (!ctx) {
        freelocale(c_locale);
        return GRN_ERROR_MEMORY;
    }
    *ctx = (grn_context){.settings = {.allocate = allocate,
                                      .deallocate = deallocate,
                                      .allocator_user = user,
                                      .threads = grn_machine_cores(),
                                      .memory_budget = grn_machine_memory(),
                                      .seed = DEFAULT_SEED,
                                      .kernels = kernels,
                                      .c_locale = c_locale},
                         .references = 1};
    *context = ctx;
    return GRN_OK;
}

grn_status grn_context_new(grn_context **context)
{
    return grn_context_new_with_allocator(NULL, NULL, NULL, context);
}

void grn_context_free(grn_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    freelocale(context->settings.c_locale);
    if (context->settings.deallocate)
        context->settings.deallocate(context->settings.allocator_user, context);
    else
        free(context);
}

const char *grn_context_error(const grn_context *context)
{
    return context ? context->error : "there is no context";
}

grn_status grn_context_set_threads(grn_context *context, int64_t threads)
{
    GRN_REQUIRE_IN(context, threads >= 0 && threads <= MAX_THREADS);
    context->settings.threads = threads ? threads : grn_machine_cores();
    return GRN_OK;
}

int64_t grn_context_threads(const grn_context *context)
{
    return context ? context->settings.threads : 0;
}

void grn_context_set_seed(grn_context *context, uint64_t seed)
{
    if (context)
        context->settings.seed = seed;
}

uint64_t grn_context_seed(const grn_context *context)
{
    return context ? context->settings.seed : 0;
}

grn_status grn_context_set_memory_budget(grn_context *context, int64_t bytes)
{
    GRN_REQUIRE_IN(context, bytes >= 0);
    context->settings.memory_budget = bytes ? bytes : grn_machine_memory();
    return GRN_OK;
}

int64_t grn_context_memory_budget(const grn_context *context)
{
    return context ? context->settings.memory_budget : 0;
}

void grn_context_set_log(grn_context *context, grn_log_fn log, void *user)
{
    if (!context)
        return;
    context->log = log;
    context->log_user = user;
}

void grn_context_set_progress(grn_context *context, grn_progress_fn progress, void *user)
{
    if (!context)
        return;
    context->progress = progress;
    context->progress_user = user;
}

void grn_context_cancel(grn_context *context)
{
    if (context)
        atomic_store(&context->cancelled, true);
}

bool grn_context_clear_cancel(grn_context *context)
{
    return context && atomic_exchange(&context->cancelled, false);
}

const char *grn_context_cpu(const grn_context *context)
{
    return context ? context->settings.kernels->name : NULL;
}

GRN_PRINTF(4, 0)
static void format_list(const grn_context *ctx, char *text, size_t size, const char *format,
                        va_list arguments)
{
    locale_t previous = uselocale(ctx->settings.c_locale);
    (void)vsnprintf(text, size, format, arguments);
    uselocale(previous);
}

void grn_format(const grn_context *ctx, char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_list(ctx, text, size, format, arguments);
    va_end(arguments);
}

void grn_set_error(grn_context *ctx, const char *format, ...)
{
    char message[GRN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_list(ctx, message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(ctx->error, message, strlen(message) + 1);
}

void grn_set_file_error(grn_context *ctx, const char *action, const char *path)
{
    grn_set_error(ctx, "cannot %s %s: %s", action, path, strerror_l(errno, ctx->settings.c_locale));
}

void grn_log(grn_context *ctx, grn_log_level level, const char *format, ...)
{
    if (!ctx->log && !ctx->listener)
        return;
    char message[GRN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_list(ctx, message, sizeof message, format, arguments);
    va_end(arguments);
    if (ctx->listener)
        ctx->listener(ctx->listener_user, level, message);
    if (ctx->log)
        ctx->log(ctx->log_user, level, message);
}
