/* Runs on the device that GRN_TEST_DEVICE names, or else on "opencl". Faults and small limits are
 * staged by replacing entries of the loader's table. */
#include <sys/wait.h>
#include <unistd.h>

#include "device/device.h"
#include "device/loader.h"
#include "support/support.h"

static struct grn_opencl real;
static struct {
    bool gpu;
    cl_ulong memory, local_memory;
    size_t refused_size;   /* buffers this large cannot be had */
    long long last_launch; /* after this many the device is lost */
    bool cancel;
} staged;
static atomic_llong launches, widest_launch;

static cl_int staged_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *used)
{
    const cl_int code = real.clGetDeviceInfo(device, name, size, value, used);
    if (name == CL_DEVICE_TYPE)
        *(cl_device_type *)value = staged.gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && staged.memory)
        *(cl_ulong *)value = staged.memory;
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && staged.local_memory)
        *(cl_ulong *)value = staged.local_memory;
    return code;
}

static cl_mem staged_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    if (!staged.refused_size || size < staged.refused_size)
        return real.clCreateBuffer(context, flags, size, host, code);
    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static cl_int staged_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *items, const size_t *group,
                            cl_uint waits, const cl_event *awaited, cl_event *event)
{
    if (++launches > staged.last_launch && staged.last_launch)
        return CL_OUT_OF_RESOURCES;
    if (staged.cancel)
        grn_context_cancel(ctx);
    widest_launch = GRN_MAX(widest_launch, (long long)(*items / *group));
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits,
                                       awaited, event);
}

static cl_program broken_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *code)
{
    (void)count, (void)sources, (void)lengths;
    return real.clCreateProgramWithSource(context, 1, (const char *[]){"#error staged fault"}, NULL,
                                          code);
}

static void use_device(void)
{
    OK(grn_context_set_device(ctx,
                              getenv("GRN_TEST_DEVICE") ? getenv("GRN_TEST_DEVICE") : "opencl"));
}

static void stage(void)
{
    OK(grn_opencl_load(ctx));
    real = grn_cl;
    grn_cl.clGetDeviceInfo = staged_info;
    grn_cl.clCreateBuffer = staged_buffer;
    grn_cl.clEnqueueNDRangeKernel = staged_launch;
    OK(grn_context_set_threads(ctx, 1));
    use_device();
}

static grn_dataset *small_data(void)
{
    return generate("slc", LIST("genes", "30", "samples", "41"), NULL);
}

static void compare_with_cpu(const grn_dataset *data, const char *const *settings)
{
    OK(grn_context_set_device(ctx, "cpu"));
    const grn_network *expected = infer("regnann", settings, data);
    use_device();
    const grn_result *result = run_ranker(new_ranker("regnann", settings), data);
    EXPECT(strcmp(grn_result_device(result), "cpu") != 0);
    expect_same_network(grn_result_network(result), expected, 1e-3);
}

START_TEST(both_trainers_agree_with_the_cpu)
{
    grn_dataset *data = small_data();
    compare_with_cpu(data, LIST("restarts", "2", "resamples", "2"));
    compare_with_cpu(data, LIST("trainer", "online", "epochs", "200"));
    /* More outputs than work-items, and more samples than one segment holds. */
    data = generate("slc", LIST("genes", "300", "samples", "151"), NULL);
    OK(grn_dataset_set_regulators(data, LIST("G1", "G150", "G300"), 3));
    compare_with_cpu(data, LIST("bias", "true"));
    compare_with_cpu(data, LIST("bias", "true", "trainer", "online", "epochs", "20"));
}
END_TEST

START_TEST(small_memory_costs_launches_and_changes_no_bit)
{
    const grn_dataset *data = small_data();
    stage();
    const char *expected = as_text(infer("regnann", NULL, data));
    const long long unhindered = atomic_exchange(&widest_launch, 0);
    EXPECT(unhindered >= 8);

    staged.memory = 16000; /* a perceptron takes about 2400 bytes */
    SAME_TEXT(as_text(infer("regnann", NULL, data)), expected);
    EXPECT(atomic_exchange(&widest_launch, 0) <= 3);
    staged.memory = 0;
    staged.refused_size = 2000;
    SAME_TEXT(as_text(infer("regnann", NULL, data)), expected);
    EXPECT(widest_launch <= 2);
    OK(grn_context_set_threads(ctx, 7));
    SAME_TEXT(as_text(infer("regnann", NULL, data)), expected);
    staged.local_memory = 1500; /* halves the work-group, which changes the rounding */
    compare_with_cpu(data, NULL);
}
END_TEST

static void expect_fallback(const grn_dataset *data, const char *expected, const char *reason)
{
    const grn_ranker *ranker = new_ranker("regnann", NULL);
    grn_result *result = NULL;
    if (staged.gpu) {
        launches = 0;
        use_device();
        FAILS(grn_ranker_run(ranker, data, &result), GRN_ERROR_DEVICE, reason);
    }
    launches = 0;
    *logged = '\0';
    OK(grn_context_set_device(ctx, "auto"));
    result = run_ranker(ranker, data);
    SAME_TEXT(grn_result_device(result), "cpu");
    SAME_TEXT(as_text(grn_result_network(result)), expected);
    CONTAINS(logged, staged.gpu ? "warning: running on the CPU" : "note: running on the CPU");
    CONTAINS(logged, reason);
}

START_TEST(auto_finishes_on_the_cpu_where_a_named_device_fails)
{
    const grn_dataset *data = small_data();
    const char *expected = as_text(infer("regnann", NULL, data));
    stage();
    expect_fallback(data, expected, "no OpenCL device is a GPU");
    staged.gpu = true;
    EXPECT(strcmp(grn_result_device(run_ranker(new_ranker("regnann", NULL), data)), "cpu") != 0);

    staged.last_launch = launches - 3;
    expect_fallback(data, expected, "could not start a kernel: OpenCL error -5");
    staged.refused_size = 1;
    expect_fallback(data, expected, "no room for even one perceptron");
    staged.local_memory = 64;
    expect_fallback(data, expected, "too little local memory");
    staged.local_memory = 0;
    grn_cl.clCreateProgramWithSource = broken_program;
    expect_fallback(data, expected, "staged fault");
}
END_TEST

START_TEST(cancelling_stops_after_one_launch)
{
    grn_result *result = NULL;
    stage();
    staged.cancel = true;
    FAILS(grn_ranker_run(new_ranker("regnann", LIST("trainer", "online")), small_data(), &result),
          GRN_CANCELLED, "");
    EQUAL(launches, 1);
}
END_TEST

START_TEST(the_host_keeps_its_signals_and_a_forked_child_does_not_hang)
{
    struct sigaction before[NSIG] = {0}, after;
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &before[number]);
    const grn_dataset *data = small_data();
    compare_with_cpu(data, NULL);
    for (int number = 1; number < NSIG; number++)
        EXPECT(sigaction(number, NULL, &after) != 0 ||
               after.sa_handler == before[number].sa_handler);

    const pid_t child = fork();
    if (child == 0) {
        grn_result *result = NULL;
        const grn_ranker *ranker = new_ranker("regnann", NULL);
        alarm(60);
        _exit(grn_context_set_threads(ctx, 1) ||
              grn_ranker_run(ranker, data, &result) != GRN_ERROR_DEVICE ||
              !strstr(grn_context_error(ctx), "forked") || grn_context_set_device(ctx, "auto") ||
              grn_ranker_run(ranker, data, &result));
    }
    int status = -1;
    EQUAL(waitpid(child, &status, 0), child);
    EQUAL(status, 0);
}
END_TEST

START_TEST(devices_are_listed_and_named_by_their_place)
{
    grn_devices *devices = NULL;
    OK(grn_devices_new(ctx, &devices));
    const int64_t count = grn_devices_count(keep(devices));
    EXPECT(count > 0 && !grn_devices_problem(devices) && grn_devices_memory(devices, 0) > 0 &&
           !grn_devices_name(devices, count));
    for (const char *const *bad =
             LIST("gpu", "cpu:0", "opencl:", "opencl:-1", "opencl:1x", "opencl0", "");
         *bad; bad++)
        FAILS(grn_context_set_device(ctx, *bad), GRN_ERROR_OPTION, "cpu, auto, opencl or opencl:N");

    grn_result *result = NULL;
    OK(grn_context_set_device(ctx, format_text("OpenCL:%d", (int)count)));
    for (const char *const *method = LIST("regnann", "tlclr"); *method; method++)
        FAILS(grn_ranker_run(new_ranker(*method, NULL), small_data(), &result), GRN_ERROR_DEVICE,
              "there is no device opencl:");
    OK(grn_context_set_device(ctx, "opencl:0"));
    SAME_TEXT(grn_result_device(run_ranker(new_ranker("regnann", NULL), small_data())),
              grn_devices_name(devices, 0));
    SAME_TEXT(grn_result_device(run_ranker(new_ranker("tlclr", NULL), small_data())), "cpu");
}
END_TEST

static struct made_up_gpu {
    const char *name;
    cl_ulong memory;
    cl_bool integrated;
} gpus[3];

static cl_int list_gpus(cl_platform_id platform, cl_device_type type, cl_uint room,
                        cl_device_id *ids, cl_uint *count)
{
    (void)platform, (void)type, (void)room;
    for (*count = 0; *count < GRN_COUNT(gpus); ++*count)
        ids[*count] = (cl_device_id)&gpus[*count];
    return CL_SUCCESS;
}

static cl_int describe_gpu(cl_device_id device, cl_device_info name, size_t size, void *value,
                           size_t *used)
{
    const struct made_up_gpu *gpu = (const void *)device;
    (void)used;
    if (name == CL_DEVICE_NAME)
        (void)snprintf(value, size, "%s", gpu->name);
    else if (name == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    else if (name == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)value = gpu->memory;
    else if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = gpu->integrated;
    else if (name == CL_DEVICE_AVAILABLE || name == CL_DEVICE_COMPILER_AVAILABLE)
        *(cl_bool *)value = CL_TRUE;
    else
        return CL_INVALID_VALUE; /* so none can be opened */
    return CL_SUCCESS;
}

START_TEST(auto_prefers_the_largest_discrete_gpu_to_an_integrated_one)
{
    OK(grn_opencl_load(ctx));
    grn_cl.clGetDeviceIDs = list_gpus;
    grn_cl.clGetDeviceInfo = describe_gpu;
    OK(grn_context_set_device(ctx, "auto"));
    for (int first = 0; first < 3; first++) {
        grn_device *device;
        const char *name = "";
        gpus[first] = (struct made_up_gpu){"integrated", 64, CL_TRUE};
        gpus[(first + 1) % 3] = (struct made_up_gpu){"small", 4, CL_FALSE};
        gpus[(first + 2) % 3] = (struct made_up_gpu){"large", 8, CL_FALSE};
        FAILS(grn_device_choose(&pool, &device, &name), GRN_ERROR_DEVICE, "");
        CONTAINS(name, "large");
    }
}
END_TEST

SUITE(both_trainers_agree_with_the_cpu, small_memory_costs_launches_and_changes_no_bit,
      auto_finishes_on_the_cpu_where_a_named_device_fails, cancelling_stops_after_one_launch,
      the_host_keeps_its_signals_and_a_forked_child_does_not_hang,
      devices_are_listed_and_named_by_their_place,
      auto_prefers_the_largest_discrete_gpu_to_an_integrated_one)
