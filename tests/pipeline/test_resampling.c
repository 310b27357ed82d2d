#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "pipeline/ranker.h"
#include "support/support.h"

enum {
    RESAMPLES = 6
};

static const char *everything_written(const grn_ranker *ranker, const grn_dataset *data)
{
    const grn_result *result = run_ranker(ranker, data);
    OK(grn_model_write(grn_result_model(result), path_to("model.tsv")));
    return format_text("%s%s", as_text(grn_result_network(result)),
                       read_file(path_to("model.tsv")));
}

static void set_least_budget(const grn_ranker *ranker, const grn_dataset *data)
{
    int64_t least = 0;
    OK(grn_context_set_memory_budget(ctx, 100000));
    OK(grn_job_estimate_memory(new_job(ranker, data), &least));
    OK(grn_context_set_memory_budget(ctx, least));
}

START_TEST(threads_and_the_memory_budget_change_no_byte)
{
    const grn_dataset *data =
        simulate(LIST("genes", "70", "series", "2", "knockdowns", "0", "knockouts", "50"), NULL);
    for (const char *const *resamples = LIST("0", "3", "20"); *resamples; resamples++) {
        const grn_ranker *ranker =
            new_ranker("tlclr-inferelator-mcz", LIST("resamples", *resamples));
        OK(grn_context_set_threads(ctx, 1));
        const char *expected = everything_written(ranker, data);
        for (int64_t threads = 2; threads <= 7; threads += 5) {
            OK(grn_context_set_threads(ctx, threads));
            EXPECT(strcmp(everything_written(ranker, data), expected) == 0);
        }
        set_least_budget(ranker, data);
        EXPECT(strcmp(everything_written(ranker, data), expected) == 0);
        OK(grn_context_set_memory_budget(ctx, 0));
        grn_context_set_seed(ctx, grn_context_seed(ctx) + 1);
        EXPECT(strcmp(everything_written(ranker, data), expected) != 0);
    }
}
END_TEST

START_TEST(resamples_past_the_budget_go_to_tmpdir)
{
    const grn_dataset *data = dense_data(70, 20, normals(1400));
    const grn_ranker *ranker = new_ranker("tlclr", LIST("resamples", "40"));
    grn_result *result = NULL;
    setenv("TMPDIR", path_to("absent"), 1);
    run_ranker(ranker, data);
    set_least_budget(ranker, data);
    FAILS(grn_ranker_run(ranker, data, &result), GRN_ERROR_FILE, "past the memory budget");
    setenv("TMPDIR", path_to("."), 1);
    run_ranker(ranker, data);
    EQUAL(count_files(), 0);
}
END_TEST

static double quantile(double *values, double share)
{
    gsl_sort(values, 1, RESAMPLES);
    return gsl_stats_quantile_from_sorted_data(values, 1, RESAMPLES, share);
}

static double coefficient_in(const grn_model *model, int64_t regulator, int64_t target)
{
    for (int64_t i = 0; i < model->term_count; i++)
        if (model->terms[i].regulator == regulator && model->terms[i].target == target)
            return model->terms[i].coefficient;
    return 0;
}

/* Runs a method, or each part of a flat pipeline in turn, on one resample and with no graph. */
static grn_outcome run_plainly(const grn_ranker *ranker, const grn_dataset *data,
                               const grn_resample *resample, const grn_network *source)
{
    grn_outcome last = {0}, *parts = zeroed(ranker->part_count, sizeof *parts);
    if (ranker->method->run)
        OK(ranker->method->run(
            &(grn_run){.pool = &pool, .data = data, .resample = resample, .source = source},
            ranker->options, &last));
    for (int64_t i = 0; i < ranker->part_count; i++) {
        const grn_part *part = &ranker->parts[i];
        const grn_network *inputs[2] = {0};
        int64_t *feeding, count;
        OK(grn_ranker_resolve_inputs(&pool, ranker, i, part->inputs, &feeding, &count));
        for (int64_t j = 0; j < count; j++)
            inputs[j] = parts[feeding[j]].network;
        if (part->combiner)
            OK(grn_combiner_run(part->combiner, inputs, count, &parts[i].network));
        else
            parts[i] = run_plainly(part->ranker, data, resample, inputs[0]);
        last.network = part->combiner ? keep(parts[i].network) : parts[i].network;
        last.model = parts[i].model ? parts[i].model : last.model;
    }
    return last;
}

START_TEST(results_are_medians_of_the_single_resamples)
{
    grn_dataset *data = simulate(LIST("genes", "50", "links", "2", "series", "3"), NULL);
    const char *names[48];
    for (int i = 0; i < 48; i++)
        names[i] = grn_dataset_gene_name(data, i + 1);
    OK(grn_dataset_set_regulators(data, names + 5, 40));
    OK(grn_dataset_set_targets(data, names, 48));
    const grn_ranker *ranker = new_ranker("resampling-mcz", LIST("resamples", "6"));
    grn_outcome each[RESAMPLES];
    for (int i = 0; i < RESAMPLES; i++) {
        const grn_resample resample = {
            grn_random_stream(grn_context_seed(ctx), GRN_STREAM_RESAMPLE, i).key, NULL};
        each[i] = run_plainly(ranker, data, &resample, NULL);
    }
    const grn_result *result = run_ranker(ranker, data);
    const grn_network *network = grn_result_network(result);
    const grn_model *model = grn_result_model(result);
    EXPECT(model->term_count > 20 && model->tau == 50);
    for (int64_t cell = 0; cell < network->cells; cell++) {
        const int64_t regulator = data->regulators.genes[cell % 40],
                      target = data->targets.genes[cell / 40];
        double scores[RESAMPLES], coefficients[RESAMPLES], intercepts[RESAMPLES], powers[RESAMPLES],
            selected = 0;
        for (int i = 0; i < RESAMPLES; i++) {
            scores[i] = each[i].network->scores[cell];
            coefficients[i] = coefficient_in(each[i].model, regulator, target);
            intercepts[i] = each[i].model->equations[target].intercept;
            powers[i] = each[i].model->equations[target].power;
            selected += coefficients[i] != 0;
        }
        NEAR(network->scores[cell], quantile(scores, 0.5), 1e-6);
        NEAR(coefficient_in(model, regulator, target), quantile(coefficients, 0.5), 1e-12);
        EQUAL(network->columns[0][cell], selected / RESAMPLES);
        NEAR(network->columns[2][cell], quantile(coefficients, 0.05), 1e-12);
        NEAR(network->columns[3][cell], quantile(coefficients, 0.95), 1e-12);
        NEAR(model->equations[target].intercept, quantile(intercepts, 0.5), 1e-12);
        NEAR(model->equations[target].power, quantile(powers, 0.5), 1e-12);
    }
}
END_TEST

START_TEST(weights_act_as_repeated_rows)
{
    enum {
        GENES = 6,
        SAMPLES = 50
    };
    const double *x = normals((int64_t)GENES * SAMPLES);
    const grn_resample resample = {7, NULL};
    double repeated[GENES * SAMPLES];
    int64_t *counts;
    OK(grn_resample_counts(&pool, &resample, SAMPLES, &counts));
    for (int i = 0, filled = 0; i < GENES * SAMPLES; i++)
        for (int64_t copy = 0; copy < counts[i % SAMPLES]; copy++)
            repeated[filled++] = x[i];
    const grn_outcome weighted =
        run_plainly(new_ranker("tlclr", NULL), dense_data(GENES, SAMPLES, x), &resample, NULL);
    const grn_network *expected = infer("tlclr", NULL, dense_data(GENES, SAMPLES, repeated));
    for (int cell = 0; cell < GENES * GENES; cell++)
        NEAR(weighted.network->scores[cell], expected->scores[cell], 1e-4);
}
END_TEST

START_TEST(resampling_wraps_any_ranker_and_nests)
{
    const grn_dataset *data = simulate(LIST("genes", "12", "series", "2", "knockouts", "4"), NULL);
    SAME_TEXT(as_text(infer("mcz", LIST("resamples", "5"), data)),
              as_text(infer("mcz", NULL, data)));
    const grn_network *network = infer("tlclr", LIST("resamples", "5"), data);
    EXPECT(grn_network_column_count(network) == 1 &&
           strcmp(grn_network_column_name(network, 0), "frequency") == 0);
    network = infer("inferelator", LIST("source.resamples", "3", "resamples", "3"), data);
    EXPECT(grn_network_column_count(network) == 4 && grn_network_edge_count(network) > 0);
    network = infer("inferelator", LIST("source", "mcz", "resamples", "3"), data);
    int64_t unscored = 0;
    for (int64_t cell = 0; cell < network->cells; cell++)
        unscored += isnan(network->scores[cell]) != 0;
    EQUAL(unscored, 8 * 11);
}
END_TEST

SUITE(threads_and_the_memory_budget_change_no_byte, resamples_past_the_budget_go_to_tmpdir,
      results_are_medians_of_the_single_resamples, weights_act_as_repeated_rows,
      resampling_wraps_any_ranker_and_nests)
