#include "data/dataset.h"
#include "support/support.h"

static grn_dataset *prepare(const grn_dataset *data, const char *name)
{
    grn_dataset *prepared = NULL;
    OK(grn_dataset_prepare(data, name, &prepared));
    return keep(prepared);
}

static void expect_values(const grn_dataset *data, int64_t samples, const double *expected)
{
    EQUAL(data->samples->count, samples);
    const double *values = values_of(data);
    for (int64_t i = 0; i < data->genes->count * samples; i++)
        NEAR(values[i], expected[i], 1e-12);
}

START_TEST(preparations_give_their_formulas_on_dense_and_sparse_data)
{
    grn_dataset *sparse = NULL;
    OK(grn_dataset_from_csr(ctx, 2, 4, NULL, NULL, (int64_t[]){0, 3, 6},
                            (int64_t[]){1, 3, 3, 0, 1, 3}, (double[]){2, 1, 5, 2, 2, 2}, &sparse));
    const grn_dataset *both[] = {dense_data(2, 4, (double[]){0, 2, 0, 6, 2, 2, 0, 2}),
                                 keep(sparse)};
    const double root = sqrt(8);
    for (int i = 0; i < 2; i++) {
        expect_values(prepare(both[i], "rescale"), 4, (double[]){-1, -1.0 / 3, -1, 1, 1, 1, -1, 1});
        expect_values(prepare(both[i], "Z_score"), 4,
                      (double[]){-2 / root, 0, -2 / root, 4 / root, 0.5, 0.5, -1.5, 0.5});
        expect_values(prepare(both[i], "rank"), 4, (double[]){1.5, 3, 1.5, 4, 3, 3, 1, 3});
        expect_values(prepare(both[i], "difference"), 3, (double[]){1, -1, 1, 0, -1, 1});
        expect_values(prepare(both[i], "log1p"), 4,
                      (double[]){0, log(3), 0, log(7), log(3), log(3), 0, log(3)});
        expect_values(prepare(both[i], "depth"), 4, (double[]){0, 2, 0, 3, 4, 2, 0, 1});
    }
    expect_values(
        prepare(dense_data(2, 7, (double[]){0, 5, 0, 0, 2, 0, 5, 0, 0, 0, 0, 0, 0, 1}), "rank"), 7,
        (double[]){2.5, 6.5, 2.5, 2.5, 5, 2.5, 6.5, 3.5, 3.5, 3.5, 3.5, 3.5, 3.5, 7});
    EQUAL(prepare(prepare(sparse, "depth"), "log1p")->offsets[2], 5);

    grn_dataset *none = NULL;
    FAILS(grn_dataset_prepare(prepare(sparse, "rescale"), "log1p", &none), GRN_ERROR_DATA,
          "gene G1 is -1 in sample S1");
    FAILS(grn_dataset_prepare(sparse, "whiten", &none), GRN_ERROR_OPTION, "rescale, z-score");
    FAILS(grn_dataset_prepare(dense_data(1, 1, normals(1)), "difference", &none), GRN_ERROR_DATA,
          "two samples");
}
END_TEST

START_TEST(differences_follow_series)
{
    grn_dataset *data = dense_data(1, 7, (double[]){9, 5, 1, 4, 7, 0, 3});
    OK(grn_dataset_add_series(data, (int64_t[]){1, 2, 3, 4}, (double[]){20, 0, 10, 0}, 4));
    OK(grn_dataset_set_predecessor(data, 5, 6, 1));
    data = prepare(data, "difference");
    expect_values(data, 3, (double[]){1, 0, -1});
    EXPECT(data->sample_info[0].previous == 1 && data->sample_info[1].previous == -1 &&
           data->sample_info[1].time == 10);
    SAME_TEXT(grn_dataset_sample_name(data, 2), "S6");
}
END_TEST

START_TEST(what_was_done_to_samples_is_kept)
{
    const grn_dataset *data = simulate(LIST("genes", "8", "series", "2"), NULL);
    const char *method =
        "tlclr-inferelator-mcz"; /* which an affine change of each gene leaves alone */
    expect_same_network(infer(method, NULL, prepare(data, "z-score")), infer(method, NULL, data),
                        1e-3);
}
END_TEST

START_TEST(keeping_genes_keeps_roles_and_whole_genotypes)
{
    grn_dataset *data = dense_data(4, 2, (double[]){1, 2, 3, 4, 5, 6, 7, 8}), *smaller = NULL;
    OK(grn_dataset_set_regulators(data, LIST("G1", "G4"), 2));
    OK(grn_dataset_add_perturbation(data, 0, GRN_PERTURBATION_KNOCKOUT, 3));
    OK(grn_dataset_add_perturbation(data, 1, GRN_PERTURBATION_KNOCKOUT, 3));
    OK(grn_dataset_add_perturbation(data, 1, GRN_PERTURBATION_KNOCKOUT, 0));
    OK(grn_dataset_keep_genes(data, LIST("G4", "G9", "G2"), 3, &smaller));
    expect_values(keep(smaller), 2, (double[]){3, 4, 7, 8});
    EXPECT(smaller->regulators.count == 1 && smaller->regulators.genes[0] == 1 &&
           smaller->targets.count == 2);
    EXPECT(smaller->sample_info[0].perturbed[0].gene == 1 &&
           smaller->sample_info[1].perturbed_count == 0);
    CONTAINS(logged, "genes: 2 of 3 matched");
    FAILS(grn_dataset_keep_genes(data, LIST("G2"), 1, &smaller), GRN_ERROR_DATA,
          "one of the regulators");
}
END_TEST

START_TEST(a_split_deals_out_every_sample_and_keeps_series_whole)
{
    const grn_dataset *data = simulate(LIST("genes", "20", "series", "4", "points", "5"), NULL);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        grn_dataset *parts[2] = {0};
        grn_context_set_seed(ctx, seed);
        OK(grn_dataset_split(data, (double)seed / 21, &parts[0], &parts[1]));
        keep(parts[0]), keep(parts[1]);
        NEAR(parts[0]->samples->count, 61.0 * (double)seed / 21, 2.5);
        for (int64_t s = 0; s < data->samples->count; s++) {
            const char *name = data->samples->items[s];
            const grn_dataset *part = parts[grn_dataset_find_sample(parts[1], name) >= 0];
            const int64_t place = grn_dataset_find_sample(part, name),
                          before = data->sample_info[s].previous;
            EXPECT(part == parts[0] || grn_dataset_find_sample(parts[0], name) < 0);
            EQUAL(values_of(part)[place], data->values[s]);
            EQUAL(part->sample_info[place].previous,
                  before < 0 ? -1 : grn_dataset_find_sample(part, data->samples->items[before]));
            EXPECT(before < 0 || part->sample_info[place].previous >= 0);
        }
    }
    grn_dataset *first = NULL, *second = NULL;
    FAILS(grn_dataset_split(dense_data(2, 1, normals(2)), 0.5, &first, &second), GRN_ERROR_DATA,
          "cannot be split");
}
END_TEST

SUITE(preparations_give_their_formulas_on_dense_and_sparse_data, differences_follow_series,
      what_was_done_to_samples_is_kept, keeping_genes_keeps_roles_and_whole_genotypes,
      a_split_deals_out_every_sample_and_keeps_series_whole)
