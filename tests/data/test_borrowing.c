/* Datasets over a caller's arrays of each type, and who owns those when. */
#include "data/digest.h"
#include "stats/profiles.h"
#include "support/counting.h"
#include "support/support.h"

static int releases;

static void count_release(void *user)
{
    EXPECT(user == &releases);
    releases++;
}

static const void *converted(const double *values, int64_t count, grn_number_type type)
{
    void *items = zeroed(count, sizeof(double));
    for (int64_t i = 0; i < count; i++) {
        if (type == GRN_FLOAT64)
            ((double *)items)[i] = values[i];
        else if (type == GRN_FLOAT32)
            ((float *)items)[i] = (float)values[i];
        else if (type == GRN_INT32)
            ((int32_t *)items)[i] = (int32_t)values[i];
        else
            ((int64_t *)items)[i] = (int64_t)values[i];
    }
    return items;
}

static const char *summary_of(const grn_dataset *data)
{
    uint64_t digest = 0;
    double first[4];
    OK(grn_dataset_digest(ctx, data, &digest));
    OK(grn_dataset_copy_sample(data, 0, first));
    return format_text("%llx %a %a %a %s", (unsigned long long)digest, first[0], first[2],
                       grn_dataset_density(data, &data->all), as_text(infer("clr", NULL, data)));
}

/* Of the data, of a view of them, and of a preparation. */
static const char *account_of(const grn_dataset *data)
{
    grn_dataset *view = NULL, *scaled = NULL;
    OK(grn_dataset_keep_samples(data, (int64_t[]){1, 2, 4, 5}, 4, &view));
    OK(grn_dataset_prepare(data, "z-score", &scaled));
    const char *text =
        format_text("%s%s%s", summary_of(data), summary_of(view), summary_of(scaled));
    grn_dataset_free(view);
    grn_dataset_free(scaled);
    return text;
}

static const double BY_GENE[] = {0, 3, -0.0, 0, 7, 1, 2, 0, 0, 0, 0, -4, 5, 1, 8, 2, 9, 3};

START_TEST(each_dense_type_gives_what_doubles_give)
{
    const char *expected = account_of(dense_data(3, 6, BY_GENE));
    double by_sample[18], backwards[24] = {0};
    for (int cell = 0; cell < 18; cell++)
        by_sample[cell % 6 * 3 + cell / 6] = backwards[(2 - cell / 6) * 8 + cell % 6] =
            BY_GENE[cell];
    for (grn_number_type type = GRN_FLOAT64; type <= GRN_INT64; type++) {
        const int64_t size = type == GRN_FLOAT32 || type == GRN_INT32 ? 4 : 8;
        const void *arrays[] = {converted(BY_GENE, 18, type),
                                (const char *)converted(backwards, 24, type) + 16 * size,
                                converted(by_sample, 18, type)};
        for (int form = 0; form < 3; form++) {
            grn_dataset *data = NULL;
            releases = 0;
            OK(grn_dataset_wrap_dense(ctx, 3, 6, NULL, NULL, arrays[form], type,
                                      (int64_t[]){6, -8, 1}[form], form == 2 ? 3 : 1, count_release,
                                      &releases, &data));
            SAME_TEXT(account_of(data), expected);
            EQUAL(releases, form == 2);
            grn_dataset_free(data);
            EQUAL(releases, 1);
        }
    }
}
END_TEST

START_TEST(each_sparse_type_gives_what_doubles_give)
{
    static const struct {
        double offsets[7], indexes[12], values[12];
    } forms[] = {
        {{0, 4, 6, 12},
         {1, 2, 4, 5, 0, 5, 0, 1, 2, 3, 4, 5},
         {3, -0.0, 7, 1, 2, -4, 5, 1, 8, 2, 9, 3}},
        {{0, 4, 6, 12},
         {4, 1, 4, 5, 0, 5, 0, 1, 2, 3, 4, 5},
         {3, 3, 4, 1, 2, -4, 5, 1, 8, 2, 9, 3}},
        {{0, 2, 4, 5, 6, 8, 11},
         {1, 2, 0, 2, 2, 2, 0, 2, 0, 1, 2},
         {2, 5, 3, 1, 8, 2, 7, 9, 1, -4, 3}},
    };
    const char *expected = account_of(dense_data(3, 6, BY_GENE));
    for (int choice = 0; choice < 3 * 16; choice++) {
        const int form = choice / 16;
        const grn_number_type offset_type = choice & 4 ? GRN_INT32 : GRN_INT64,
                              index_type = choice & 8 ? GRN_INT32 : GRN_INT64,
                              type = (grn_number_type)(choice % 4);
        grn_dataset *data = NULL;
        releases = 0;
        OK((form == 2 ? grn_dataset_wrap_csc : grn_dataset_wrap_csr)(
            ctx, 3, 6, NULL, NULL, converted(forms[form].offsets, 7, offset_type), offset_type,
            converted(forms[form].indexes, 12, index_type), index_type,
            converted(forms[form].values, 12, type), type, count_release, &releases, &data));
        SAME_TEXT(account_of(data), expected);
        EXPECT(grn_dataset_is_sparse(data));
        EQUAL(releases, form > 0);
        grn_dataset_free(data);
        EQUAL(releases, 1);
    }
}
END_TEST

START_TEST(arrays_are_released_by_their_last_holder_and_never_on_failure)
{
    enum {
        GENES = 300,
        SAMPLES = 2000
    };
    count_memory();
    float *values = zeroed((int64_t)GENES * SAMPLES, sizeof *values);
    grn_dataset *data = NULL, *view = NULL;
    grn_job *job = NULL;
    releases = 0;
    values[SAMPLES + 2] = NAN;
    FAILS(grn_dataset_wrap_dense(ctx, GENES, SAMPLES, NULL, NULL, values, GRN_FLOAT32, SAMPLES, 1,
                                 count_release, &releases, &data),
          GRN_ERROR_DATA, "gene G2 is nan in sample S3");
    values[SAMPLES + 2] = 1;
    const long long before = restart_peak();
    OK(grn_dataset_wrap_dense(ctx, GENES, SAMPLES, NULL, NULL, values, GRN_FLOAT32, SAMPLES, 1,
                              count_release, &releases, &data));
    EXPECT(peak - before < (long long)GENES * SAMPLES);
    EQUAL(grn_dataset_bytes(data), 4 * GENES * SAMPLES);
    OK(grn_dataset_keep_genes(data, LIST("G1", "G2"), 2, &view));
    grn_dataset_free(data);
    OK(grn_job_new(new_ranker("clr", NULL), view, &job));
    grn_dataset_free(view);
    EQUAL(releases, 0);
    grn_job_free(job);
    EQUAL(releases, 1);

    OK(grn_dataset_wrap_dense(ctx, 1, 1, NULL, NULL, values, GRN_FLOAT32, 1, 1, NULL, NULL, &data));
    values[0] = 5;
    EQUAL(*values_of(keep(data)), 0);
}
END_TEST

START_TEST(regulators_and_targets_can_be_listed)
{
    grn_dataset *data = dense_data(3, 6, BY_GENE);
    OK(grn_dataset_set_regulators(data, LIST("G3", "G1"), 2));
    OK(grn_dataset_set_targets(data, LIST("G2"), 1));
    for (int i = 0; i < 3; i++) {
        EQUAL(grn_dataset_regulator_gene(data, i), i < 2 ? 2 * i : -1);
        EQUAL(grn_dataset_target_gene(data, i), i < 1 ? 1 : -1);
    }
}
END_TEST

SUITE(each_dense_type_gives_what_doubles_give, each_sparse_type_gives_what_doubles_give,
      arrays_are_released_by_their_last_holder_and_never_on_failure,
      regulators_and_targets_can_be_listed)
