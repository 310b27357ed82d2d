/* SCENIC's modules, beside a plain version that correlates every row. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "regulons/listing.h"

enum {
    REGULATORS = 12,
    GENES = 60,
    SAMPLES = 40,
    ROWS = REGULATORS * (GENES - 1),
    FEWEST = 5
};
static const double LEAST_CORRELATION = 0.1;

typedef struct {
    int regulator, target, sign;
    double score;
} row;

static double values[GENES][SAMPLES];
static row rows[ROWS];

static const char *gene_name(int gene)
{
    return format_text("G%d", gene + 1);
}

/* Half the values are 0, the last gene is constant, and many scores are tied or 0. */
static const grn_network *draw_study(void)
{
    for (int gene = 0; gene < GENES; gene++)
        for (int s = 0; s < SAMPLES; s++)
            values[gene][s] = gene == GENES - 1 ? 0.1 : fmax(*normals(1), 0);
    char *text = zeroed(ROWS + 1, 32), *end = stpcpy(text, "TF,target,importance\n");
    for (int i = 0; i < ROWS; i++) {
        const int regulator = i / (GENES - 1), place = (int)grn_random_below(&seeded, i + 1);
        rows[i] = rows[place];
        rows[place] = (row){regulator, (regulator + 1 + i % (GENES - 1)) % GENES,
                            .score = (double)grn_random_below(&seeded, 30) / 4};
    }
    for (int i = 0; i < ROWS; i++)
        end +=
            sprintf(end, "G%d,G%d,%g\n", rows[i].regulator + 1, rows[i].target + 1, rows[i].score);
    return network_of(text);
}

static grn_dataset *sparse_data(void)
{
    static int64_t offsets[GENES + 1], indexes[GENES * SAMPLES];
    static double stored[GENES * SAMPLES];
    grn_dataset *data = NULL;
    for (int gene = 0, count = 0; gene < GENES; offsets[++gene] = count) {
        for (int s = 0; s < SAMPLES; s++) {
            indexes[count] = s;
            stored[count] = values[gene][s];
            count += values[gene][s] != 0;
        }
    }
    OK(grn_dataset_from_csr(ctx, GENES, SAMPLES, NULL, NULL, offsets, indexes, stored, &data));
    return keep(data);
}

static void sign_rows(bool masks)
{
    for (row *next = rows; next < rows + ROWS; next++) {
        double x[SAMPLES], y[SAMPLES];
        size_t count = 0;
        for (int s = 0; s < SAMPLES; s++) {
            x[count] = values[next->regulator][s];
            y[count] = values[next->target][s];
            count += !masks || x[count] * y[count] != 0;
        }
        const double rho = count > 1 ? gsl_stats_correlation(x, 1, y, 1, count) : 0;
        next->sign = next->score == 0 ? 0 : (rho > LEAST_CORRELATION) - (rho < -LEAST_CORRELATION);
    }
}

/* How many rows of its sign are better, among those of its regulator or else of its target. */
static int better_rows(const row *own, bool of_regulator)
{
    int count = 0;
    for (const row *other = rows; other < rows + ROWS; other++)
        count +=
            (of_regulator ? other->regulator == own->regulator : other->target == own->target) &&
            other->sign == own->sign &&
            (other->score > own->score || (other->score == own->score && other < own));
    return count;
}

static const char *const LABELS[] = {"weight>75.0%", "weight>87.5%", "top7", "top1perTarget",
                                     "top3perTarget"};

static bool is_member(const row *own, int kind, const double *sorted)
{
    if (kind < 2)
        return own->score >
               gsl_stats_quantile_from_sorted_data(sorted, 1, ROWS, kind ? 0.875 : 0.75);
    return better_rows(own, kind == 2) < (kind == 2 ? 7 : kind == 3 ? 1 : 3);
}

/* Gives the size that the module should have. */
static int expect_module(const grn_regulons *modules, int regulator, int sign, int kind,
                         const double *sorted)
{
    const char *name =
        format_text("%s(%c):%s", gene_name(regulator), sign > 0 ? '+' : '-', LABELS[kind]);
    const row *members[GENES];
    int count = 0;
    for (const row *next = rows; next < rows + ROWS; next++)
        if (next->regulator == regulator && next->sign == sign && is_member(next, kind, sorted))
            members[count++] = next;
    if (count + 1 < FEWEST)
        return 0;
    EQUAL(weight_in(modules, name, gene_name(regulator)), sign);
    for (int i = 0; i < count; i++)
        EQUAL(weight_in(modules, name, gene_name(members[i]->target)), sign * members[i]->score);
    return count + 1;
}

static void expect_modules(const grn_regulons *modules, bool masks, int lowest_sign)
{
    double sorted[ROWS];
    int total = 0;
    sign_rows(masks);
    for (int i = 0; i < ROWS; i++)
        sorted[i] = rows[i].score;
    gsl_sort(sorted, 1, ROWS);
    for (int regulator = 0; regulator < REGULATORS; regulator++)
        for (int sign = lowest_sign; sign <= 1; sign += 2)
            for (int kind = 0; kind < GRN_COUNT(LABELS); kind++)
                total += expect_module(modules, regulator, sign, kind, sorted);
    EQUAL(total_size(modules), total);
    EXPECT(total > 10 * REGULATORS);
}

static grn_status try_rule(const char *const *settings, const grn_network *network,
                           const grn_dataset *data, grn_regulons **modules)
{
    grn_regulon_rule *rule = NULL;
    OK(grn_regulon_rule_new(ctx, "scenic", &rule));
    grn_options *options = grn_regulon_rule_options(keep(rule));
    set_options(options, LIST("quantiles", "0.75, 0.875", "top-targets", "7", "top-regulators",
                              "1,3", "min-size", "5", "min-correlation", "0.1"));
    set_options(options, settings);
    return grn_regulon_rule_run(rule, network, data, modules);
}

static const grn_regulons *modules_of(const char *const *settings, const grn_network *network,
                                      const grn_dataset *data)
{
    grn_regulons *modules = NULL;
    OK(try_rule(settings, network, data, &modules));
    return keep(modules);
}

START_TEST(modules_are_those_of_the_plain_rules_on_any_storage_and_threads)
{
    const grn_network *network = draw_study();
    const grn_dataset *storages[] = {dense_data(GENES, SAMPLES, *values), sparse_data()};
    for (int i = 0; i < 2; i++) {
        OK(grn_context_set_threads(ctx, 1 + 2 * i));
        expect_modules(modules_of(NULL, network, storages[i]), false, 1);
        expect_modules(modules_of(LIST("repressing", "true"), network, storages[i]), false, -1);
        expect_modules(modules_of(LIST("mask-dropouts", "true"), network, storages[i]), true, 1);
    }
}
END_TEST

START_TEST(a_network_in_memory_gives_the_modules_of_its_file)
{
    draw_study();
    const grn_dataset *data = dense_data(GENES, SAMPLES, *values);
    const grn_network *network = infer("correlation", NULL, data);
    SAME_TEXT(written(modules_of(NULL, network, data), "memory", NULL),
              written(modules_of(NULL, network_of(as_text(network)), data), "file", NULL));
}
END_TEST

START_TEST(signs_can_be_the_networks_and_absent_genes_have_no_correlation)
{
    const grn_dataset *data = dense_data(3, 3, (double[]){1, 2, 3, 1, 2, 4, 3, 2, 0});
    const grn_network *network =
        network_of("regulator,target,score,sign\nG1,G2,2,-\nG1,G3,3,+\nG1,X,4,+\nY,G2,1,?\n");
    for (int own = 0; own < 2; own++)
        SAME_TEXT(described(modules_of(LIST("quantiles", "none", "top-regulators", "", "min-size",
                                            "2", "signs", own ? "network" : "correlation"),
                                       network, data)),
                  own ? "G1(+):top7 of G1: X=4 G3=3 G1=1\n" : "G1(+):top7 of G1: G2=2 G1=1\n");
    grn_regulons *none = NULL;
    FAILS(try_rule(NULL, network, data, &none), GRN_ERROR_DATA, "no module has 5 genes");
    FAILS(try_rule(LIST("quantiles", "75"), network, data, &none), GRN_ERROR_OPTION, "below 1");
    FAILS(try_rule(LIST("top-targets", "2.5"), network, data, &none), GRN_ERROR_OPTION, "whole");
}
END_TEST

SUITE(modules_are_those_of_the_plain_rules_on_any_storage_and_threads,
      a_network_in_memory_gives_the_modules_of_its_file,
      signs_can_be_the_networks_and_absent_genes_have_no_correlation)
