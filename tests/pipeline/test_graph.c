/* What a ranker resolves to, as provenance records it; and that auto chooses once. */
#include <jansson.h>

#include "support/support.h"

static void release_json(void *value)
{
    json_decref(value);
}

static const json_t *steps_of(const grn_result *result)
{
    json_t *record = json_loads(grn_result_provenance(result), 0, NULL);
    OK(grn_pool_defer(&pool, release_json, record));
    return json_object_get(record, "steps");
}

static const char *text_at(const json_t *steps, size_t index, const char *name)
{
    return json_string_value(json_object_get(json_array_get(steps, index), name));
}

/* Each step as what it runs, its inputs, "@" and the resampling that repeats it, and "?" for a
 * probe. */
static const char *outline(const grn_result *result)
{
    const json_t *steps = steps_of(result);
    const char *text = "";
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i), *inputs = json_object_get(step, "inputs"),
                     *within = json_object_get(step, "within");
        const char *member = json_object_get(step, "method") ? "method"
                             : json_object_get(step, "rule") ? "rule"
                                                             : "kind";
        text = format_text("%s%s%s", text, i ? " " : "", text_at(steps, i, member));
        for (size_t j = 0; j < json_array_size(inputs); j++)
            text = format_text("%s:%d", text, (int)json_integer_value(json_array_get(inputs, j)));
        if (within)
            text = format_text("%s@%d", text, (int)json_integer_value(within));
        if (json_object_get(step, "probe"))
            text = format_text("%s?", text);
    }
    return text;
}

static grn_dataset *without_a_direction(void)
{
    return generate("slc", LIST("genes", SIZED("20", "16"), "links", "2"), NULL);
}

/* Five conditions that move every gene, four times each. */
static grn_dataset *with_replicates(void)
{
    double *x = normals(2000), *levels = normals(500);
    for (int i = 0; i < 2000; i++)
        x[i] = levels[i / 4] + 0.3 * x[i];
    return dense_data(SIZED(100, 30), 20, x);
}

START_TEST(pipelines_and_resampling_are_one_graph)
{
    const grn_dataset *data = simulate(LIST("genes", "8", "series", "2"), NULL);
    SAME_TEXT(outline(run_ranker(new_ranker("resampling-mcz", LIST("resamples", "2")), data)),
              "mcz tlclr@6 mask:1:0@6 inferelator:2@6 rank-replace:2:3@6 rank-replace:0:4@6 "
              "resampling:5");
    SAME_TEXT(
        outline(run_ranker(
            new_ranker("inferelator", LIST("source.resamples", "2", "resamples", "2")), data)),
        "tlclr@1 resampling:0@3 inferelator:1@3 resampling:2");
    SAME_TEXT(outline(run_ranker(new_ranker("auto", LIST("model", "true")), data)),
              "posterior inferelator:0 effects:0 selection:0");
}
END_TEST

START_TEST(auto_chooses_once_for_all_resamples_and_groups)
{
    grn_dataset *data = without_a_direction();
    SAME_TEXT(outline(run_ranker(new_ranker("auto", LIST("resamples", "2")), data)),
              "posterior? whitened@2 resampling:1");
    const char *first = strstr(logged, "auto chose");
    EXPECT(first && !strstr(first + 1, "auto chose"));

    double *halves = zeroed(grn_dataset_sample_count(data), sizeof *halves);
    for (int64_t s = 0; s < grn_dataset_sample_count(data); s += 2)
        halves[s] = 1;
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "half", halves));
    grn_job *job = new_job(new_ranker("auto", LIST("share", "false")), data);
    OK(grn_job_set_groups(job, "half"));
    SAME_TEXT(outline(run_job(job)),
              "posterior? whitened selection:1 whitened selection:3 overlay:2:4");
    job = new_job(new_ranker("auto", NULL), data);
    OK(grn_job_set_groups(job, "half"));
    const grn_result *shared = run_job(job);
    SAME_TEXT(outline(shared), "posterior? whitened? whitened? whitened mixture:1:3 selection:4 "
                               "mixture:2:3 selection:6 overlay:5:7");
    EXPECT(json_real_value(json_object_get(json_array_get(steps_of(shared), 4), "weight")) > 0);
}
END_TEST

START_TEST(a_targets_scores_do_not_depend_on_the_other_targets)
{
    /* For these auto takes posterior without a probe, posterior as its probe, and a blend. */
    grn_dataset *sets[] = {simulate(LIST("genes", "14", "series", "2"), NULL),
                           simulate(LIST("genes", "14", "series", "4", "knockouts", "0"), NULL),
                           with_replicates()};
    const char *const *methods = LIST("auto", "mcz", "tlclr", "inferelator", "correlation", "mi",
                                      "clr", "whitened", "aracne", "forest", "boosting");
    for (int64_t i = 0; i < GRN_COUNT(sets); i++) {
        const grn_network *whole[16] = {0};
        for (int narrowed = 0; narrowed < 2; narrowed++) {
            for (int m = 0; methods[m] && (i == 0 || m == 0); m++) {
                const grn_network *network = grn_result_network(
                    run_ranker(lightened(methods[m], LIST("trees", "5")), sets[i]));
                if (narrowed) /* a product of matrices rounds by their shapes */
                    expect_same_network(network, whole[m], m == 0 ? 0 : 2e-5);
                whole[m] = network;
            }
            OK(grn_dataset_set_targets(sets[i], LIST("G2", "G9", "G11"), 3));
        }
    }
    EXPECT(strstr(logged, "knocked out") && strstr(logged, "model fits") &&
           strstr(logged, "a blend of"));
}
END_TEST

START_TEST(a_key_follows_values_inputs_and_the_seed)
{
    const grn_dataset *data = dense_data(5, 9, normals(45));
    const json_t *plain = steps_of(run_ranker(new_ranker("inferelator", NULL), data)),
                 *spelt =
                     steps_of(run_ranker(new_ranker("inferelator", LIST("bins", "10.0")), data)),
                 *own = steps_of(run_ranker(new_ranker("inferelator", LIST("folds", "3")), data)),
                 *fed = steps_of(run_ranker(new_ranker("inferelator", LIST("bins", "4")), data));
    grn_context_set_seed(ctx, 2);
    const json_t *seeded_again = steps_of(run_ranker(new_ranker("inferelator", NULL), data));
    SAME_TEXT(text_at(spelt, 1, "key"), text_at(plain, 1, "key"));
    SAME_TEXT(text_at(own, 0, "key"), text_at(plain, 0, "key"));
    const json_t *others[] = {own, fed, seeded_again};
    for (int64_t i = 0; i < GRN_COUNT(others); i++)
        EXPECT(strcmp(text_at(others[i], 1, "key"), text_at(plain, 1, "key")) != 0);
}
END_TEST

SUITE(pipelines_and_resampling_are_one_graph, auto_chooses_once_for_all_resamples_and_groups,
      a_targets_scores_do_not_depend_on_the_other_targets, a_key_follows_values_inputs_and_the_seed)
