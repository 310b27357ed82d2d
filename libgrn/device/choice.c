/* The list of devices, and which of them a context uses. */
#include <stdlib.h>

#include "core/text.h"
#include "device/device.h"

struct grn_devices {
    grn_object object;
    grn_device_entry *entries;
    int64_t count;
    const char *problem;
};

grn_status grn_devices_new(grn_context *context, grn_devices **devices)
{
    GRN_REQUIRE_IN(context, devices);
    GRN_SCRATCH(pool, context);
    grn_devices *made;
    GRN_NEW_OBJECT(&pool, made);
    const grn_status status = grn_opencl_find(&made->object.pool, &made->entries, &made->count);
    if (status == GRN_ERROR_DEVICE)
        GRN_NEW_TEXT(&made->object.pool, made->problem, context->error);
    else
        GRN_TRY(status);
    *devices = grn_retain(made);
    return GRN_OK;
}

void grn_devices_free(grn_devices *devices)
{
    grn_release(devices);
}

int64_t grn_devices_count(const grn_devices *devices)
{
    return devices ? devices->count : 0;
}

const char *grn_devices_problem(const grn_devices *devices)
{
    return devices ? devices->problem : NULL;
}

static const grn_device_entry *entry_at(const grn_devices *devices, int64_t index)
{
    static const grn_device_entry none;
    return grn_in_range(index, grn_devices_count(devices)) ? &devices->entries[index] : &none;
}

const char *grn_devices_name(const grn_devices *devices, int64_t index)
{
    return entry_at(devices, index)->name;
}

bool grn_devices_is_gpu(const grn_devices *devices, int64_t index)
{
    return entry_at(devices, index)->gpu;
}

int64_t grn_devices_memory(const grn_devices *devices, int64_t index)
{
    return entry_at(devices, index)->memory;
}

grn_status grn_context_set_device(grn_context *context, const char *device)
{
    GRN_REQUIRE_IN(context, device);
    char kind[sizeof "opencl:"];
    const char *colon = strchr(device, ':'), *number = colon ? colon + 1 : "";
    const size_t digits = strspn(number, "0123456789");
    grn_format(context, kind, sizeof kind, "%.*s", (int)strcspn(device, ":"), device);
    const int choice = grn_text_choice(kind, "cpu|auto|opencl");
    if (choice < 0 ||
        (colon && (choice != GRN_DEVICE_OPENCL || digits == 0 || digits > 9 || number[digits])))
        return GRN_FAIL(context, GRN_ERROR_OPTION,
                        "the device cannot be '%s'; it takes cpu, auto, opencl or opencl:N",
                        device);
    context->settings.device = (grn_device_kind)choice;
    context->settings.device_index = colon ? strtol(number, NULL, 10) : -1;
    return GRN_OK;
}

/* A machine's largest GPU is usually its fastest, but an integrated one counts the host's memory.
 */
static bool is_faster(const grn_device_entry *one, const grn_device_entry *other)
{
    return one->integrated == other->integrated ? one->memory > other->memory : other->integrated;
}

/* -1 if there is none. */
static int64_t best_gpu(const grn_device_entry *entries, int64_t count)
{
    int64_t best = -1;
    for (int64_t i = 0; i < count; i++)
        if (entries[i].gpu && (best < 0 || is_faster(&entries[i], &entries[best])))
            best = i;
    return best;
}

grn_status grn_device_choose(grn_pool *pool, grn_device **device, const char **name)
{
    const grn_settings *settings = &pool->ctx->settings;
    grn_device_entry *entries;
    int64_t count;
    GRN_TRY(grn_opencl_find(pool, &entries, &count));
    const int64_t index =
        settings->device_index >= 0 ? settings->device_index : GRN_MAX(best_gpu(entries, count), 0);
    if (index >= count)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DEVICE,
                        "there is no device opencl:%lld; the last is opencl:%lld, and grn devices "
                        "lists them",
                        (long long)index, (long long)count - 1);
    if (settings->device == GRN_DEVICE_AUTO && !entries[index].gpu)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DEVICE, "no OpenCL device is a GPU");
    *name = entries[index].name;
    return grn_opencl_open(pool, &entries[index], device);
}
