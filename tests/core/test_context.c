#include <sched.h>
#include <sys/stat.h>

#include "core/machine.h"
#include "support/support.h"

START_TEST(all_cores_follows_the_affinity_mask)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    EQUAL(sched_setaffinity(0, sizeof one, &one), 0);
    OK(grn_context_set_threads(ctx, 0));
    EQUAL(grn_context_threads(ctx), 1);
    FAILS(grn_context_set_threads(ctx, -1), GRN_ERROR_ARGUMENT, "threads");
}
END_TEST

START_TEST(the_tightest_cgroup_limit_holds)
{
    for (const char *const *name = LIST("job", "job/step", "cpu", "memory", "memory/job"); *name;
         name++)
        EQUAL(mkdir(path_to(*name), 0700), 0);
    write_file("job/cpu.max", "250000 100000\n");
    write_file("job/step/cpu.max", "max 100000\n");
    write_file("job/memory.max", "max\n");
    write_file("job/step/memory.max", "4096\n");
    const char *unified = write_file("v2", "0::/job/step\n"), *root = path_to(".");
    EQUAL(grn_cgroup_limit(unified, root, GRN_CGROUP_CORES), 3);
    EQUAL(grn_cgroup_limit(unified, root, GRN_CGROUP_MEMORY), 4096);

    write_file("cpu/cpu.cfs_quota_us", "50000\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    write_file("memory/job/memory.limit_in_bytes", "8192\n");
    const char *legacy = write_file("v1", "5:cpuset:/job\n4:cpu,cpuacct:/hidden\n3:memory:/job\n");
    EQUAL(grn_cgroup_limit(legacy, root, GRN_CGROUP_CORES), 1);
    EQUAL(grn_cgroup_limit(legacy, root, GRN_CGROUP_MEMORY), 8192);
    EXPECT(grn_cgroup_limit(path_to("absent"), root, GRN_CGROUP_CORES) == INT64_MAX);
}
END_TEST

START_TEST(grn_cpu_forces_a_target)
{
    grn_context *other = NULL;
    setenv("GRN_CPU", "z80", 1);
    EQUAL(grn_context_new(&other), GRN_ERROR_CPU);
    setenv("GRN_CPU", "baseline", 1);
    OK(grn_context_new(&other));
    SAME_TEXT(grn_context_cpu(other), "baseline");
    grn_context_free(other);
}
END_TEST

START_TEST(handles_outlive_their_context_and_their_inputs)
{
    grn_context *other = NULL;
    grn_dataset *data = NULL;
    grn_ranker *ranker = NULL;
    grn_result *result = NULL;
    OK(grn_context_new(&other));
    OK(grn_dataset_from_dense(other, 4, 10, NULL, NULL, normals(40), 10, 1, &data));
    OK(grn_ranker_new(other, "inferelator", &ranker));
    grn_context_free(other);
    OK(grn_ranker_run(ranker, data, &result));
    grn_dataset_free(data);
    grn_ranker_free(ranker);
    SAME_TEXT(grn_network_target_name(grn_result_network(result), 3), "G4");
    SAME_TEXT(grn_ranker_method(grn_result_ranker(result)), "inferelator");
    grn_result_free(result);
}
END_TEST

START_TEST(a_job_past_the_budget_is_refused_with_an_estimate)
{
    const grn_dataset *data = dense_data(2000, 4, normals(8000));
    grn_result *result = NULL;
    OK(grn_context_set_memory_budget(ctx, 10000000));
    FAILS(grn_ranker_run(new_ranker("tlclr", NULL), data, &result), GRN_ERROR_LIMIT,
          "MB for 2000 regulators, 2000 targets and 4 samples, and the memory budget is 10.0");
}
END_TEST

START_TEST(options_check_their_type_and_range)
{
    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    grn_options *options = grn_scorer_options(keep(scorer));
    FAILS(grn_options_set_text(options, "rule", "dream6"), GRN_ERROR_OPTION, "dream4|dream5");
    FAILS(grn_options_set_text(options, "undirected", "maybe"), GRN_ERROR_OPTION, "true|false");
    FAILS(grn_options_set_real(options, "threshold", -2), GRN_ERROR_OPTION, "-1 to 1e300");
    FAILS(grn_options_set_int(options, "colour", 1), GRN_ERROR_OPTION, "it has rule, all-pairs");
    SAME_TEXT(grn_options_value(options, 0), "dream4");
    OK(grn_options_set_int(options, "ALL_PAIRS", 1));
    SAME_TEXT(grn_options_value(options, 1), "1");
    EXPECT(grn_options_type(options, 1) == GRN_OPTION_FLAG &&
           !grn_options_name(options, grn_options_count(options)));
    FAILS(grn_ranker_set_real(new_ranker("tlclr", NULL), "bins", 7.5), GRN_ERROR_OPTION,
          "a whole number from 3 to 64");
}
END_TEST

START_TEST(every_default_is_within_its_own_range)
{
    for (int64_t method = 0; grn_ranker_list(method); method++) {
        grn_ranker *ranker = new_ranker(grn_ranker_list(method), NULL);
        const grn_options *options = grn_ranker_options(ranker);
        for (int64_t i = 0; i < grn_options_count(options); i++)
            OK(grn_ranker_set_text(ranker, grn_options_name(options, i),
                                   grn_options_value(options, i)));
    }
}
END_TEST

START_TEST(a_late_cancel_can_be_withdrawn)
{
    const grn_dataset *data = dense_data(3, 5, normals(15));
    EXPECT(!grn_context_clear_cancel(ctx));
    grn_context_cancel(ctx);
    EXPECT(grn_context_clear_cancel(ctx) && !grn_context_clear_cancel(ctx));
    EQUAL(grn_network_edge_count(infer("correlation", NULL, data)), 6);
}
END_TEST

#if !GRN_VERSION_AT_LEAST(1, 0, 999) ||                                                            \
    GRN_VERSION_AT_LEAST(GRN_VERSION_MAJOR, GRN_VERSION_MINOR, GRN_VERSION_PATCH + 1)
#error "versions compare wrongly"
#endif

START_TEST(the_headers_the_library_and_the_build_have_one_version)
{
    SAME_TEXT(grn_version(),
              format_text("%d.%d.%d", GRN_VERSION_MAJOR, GRN_VERSION_MINOR, GRN_VERSION_PATCH));
    SAME_TEXT(grn_version(), getenv("GRN_VERSION"));
}
END_TEST

SUITE(a_late_cancel_can_be_withdrawn, the_headers_the_library_and_the_build_have_one_version,
      all_cores_follows_the_affinity_mask, the_tightest_cgroup_limit_holds, grn_cpu_forces_a_target,
      handles_outlive_their_context_and_their_inputs,
      a_job_past_the_budget_is_refused_with_an_estimate, options_check_their_type_and_range,
      every_default_is_within_its_own_range)
