#include <gsl/gsl_statistics_double.h>

#include "support/support.h"

enum {
    SAMPLES = 500
};

/* What the rule for c must be near, by the signs of a and b and by the operator. */
static double plain_rule(int signs, bool is_and, double a, double b)
{
    const double joined = is_and ? fmin(a, b) : fmin(1, a + b);
    if (signs != 1)
        return signs == 0 ? joined : 1 - joined;
    return is_and ? fmax(0, a - b) : fmin(1, 1 + a - b);
}

static void compare_rule(int signs, bool is_and)
{
    grn_simulator *simulator = NULL;
    grn_dataset *data = NULL;
    grn_network *truth = NULL;
    OK(grn_simulator_new(ctx, "ges", &simulator));
    set_options(grn_simulator_options(keep(simulator)),
                LIST("samples", "500", "cooperation", is_and ? "1" : "0"));
    OK(grn_simulator_run(
        simulator, network_of(format_text("a c %c\nb c %c\nc d -\n", "++-"[signs], "+--"[signs])),
        &data, &truth));
    keep(truth);
    const double *x = values_of(keep(data)), *levels[4];
    for (int i = 0; i < 4; i++)
        levels[i] = x + grn_dataset_find_gene(data, (char[]){(char)('a' + i), 0}) * SAMPLES;
    NEAR(gsl_stats_variance(levels[0], 1, SAMPLES), 1.0 / 12, 0.01);

    /* At rest, logit(x) = alpha (T - beta), where alpha and beta vary a little between samples. */
    double errors[SAMPLES];
    for (int s = 0; s < SAMPLES; s++) {
        errors[s] = log(levels[2][s] / (1 - levels[2][s])) / 10 + 0.5 -
                    plain_rule(signs, is_and, levels[0][s], levels[1][s]);
        NEAR(errors[s], 0, 0.06);
        NEAR(log(levels[3][s] / (1 - levels[3][s])) / 10 + 0.5, 1 - levels[2][s], 0.06);
    }
    NEAR(gsl_stats_sd(errors, 1, SAMPLES), 0.012, 0.003);
}

START_TEST(steady_states_follow_each_rule)
{
    for (int target = 0; use_kernels(target); target++)
        for (int kind = 0; kind < 6; kind++)
            compare_rule(kind / 2, kind % 2);
}
END_TEST

START_TEST(networks_with_loops_stay_within_0_and_1_on_any_threads)
{
    const char *const *settings =
        LIST("genes", "30", "samples", "40", "topology", "erdos-renyi", "degree", "6");
    OK(grn_context_set_threads(ctx, 1));
    const double *one = values_of(generate("ges", settings, NULL));
    OK(grn_context_set_threads(ctx, 7));
    const double *seven = values_of(generate("ges", settings, NULL));
    for (int i = 0; i < 30 * 40; i++)
        EXPECT(one[i] == seven[i] && one[i] > 0 && one[i] < 1);
}
END_TEST

SUITE(steady_states_follow_each_rule, networks_with_loops_stay_within_0_and_1_on_any_threads)
