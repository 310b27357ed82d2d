/* Activities as AnnData. tests/interop has anndata itself read them. */
#include <sys/resource.h>
#include <unistd.h>

#include "io/datasets/account.h"
#include "io/datasets/small_activity.h"

static const grn_dataset *written_and_read(const grn_activity *activity)
{
    OK(grn_activity_write(activity, path_to("out.H5AD")));
    return read_data(path_to("out.H5AD"), NULL);
}

START_TEST(activities_read_back_with_their_annotations_and_embedding)
{
    grn_dataset *data = three_samples();
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type", LIST("T", "", "B")));
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "void", LIST("", "", "")));
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "age", (double[]){1.5, NAN, 3}));
    OK(grn_dataset_set_embedding(data, "UMAP", (double[]){1, 2, NAN, 4, 5, 6}));
    const grn_activity *activity = activity_in(data);
    const grn_dataset *copy = written_and_read(activity);
    EQUAL(grn_dataset_gene_count(copy), 2);
    for (int64_t i = 0; i < 6; i++)
        EQUAL(values_of(copy)[i], grn_activity_values(activity, i / 3)[i % 3]);
    SAME_TEXT(grn_dataset_gene_name(copy, 1), "B");
    SAME_TEXT(grn_dataset_sample_name(copy, 2), "S3");
    SAME_TEXT(annotations_of(copy, GRN_AXIS_SAMPLES),
              "age: 1.5 NA 3; type: 'T' NA 'B'; void: NA NA NA");
    SAME_TEXT(annotations_of(copy, GRN_AXIS_GENES), "measured: 5 5; regulator: 'A' 'B'; size: 5 6");
    SAME_TEXT(embedding_of(copy), "X_umap: 1 2 NA NA 5 6");
}
END_TEST

START_TEST(many_samples_are_written_in_blocks)
{
    const int64_t samples = 70000;
    const grn_activity *activity = activity_in(dense_data(8, samples, normals(8 * samples)));
    const double *values = values_of(written_and_read(activity));
    for (int64_t i = 0; i < 2 * samples; i++)
        EXPECT(values[i] == grn_activity_values(activity, i / samples)[i % samples]);
}
END_TEST

START_TEST(names_that_hdf5_cannot_hold_are_changed_and_stay_distinct)
{
    grn_dataset *data = three_samples();
    for (const char *const *name = LIST("a/b", "a_b", ".", "_index", "gr\xf6\xc3\x9f"); *name;
         name++)
        OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, *name, LIST(*name, "", "")));
    SAME_TEXT(annotations_of(written_and_read(activity_in(data)), GRN_AXIS_SAMPLES),
              "._: '.' NA NA; _index_: '_index' NA NA; a_b: 'a/b' NA NA; a_b_: 'a_b' NA NA; "
              "gr\u00f6\u00df: 'gr\u00f6\u00df' NA NA");
}
END_TEST

START_TEST(a_write_that_fails_leaves_the_old_file)
{
    const grn_activity *activity = activity_in(three_samples());
    const char *path = write_file("out.h5ad", "old");
    struct rlimit limit;
    EQUAL(getrlimit(RLIMIT_FSIZE, &limit), 0);
    EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, limit.rlim_max}), 0);
    const grn_status status = grn_activity_write(activity, path);
    EQUAL(setrlimit(RLIMIT_FSIZE, &limit), 0);
    FAILS(status, GRN_ERROR_FILE, "File too large");
    FAILS(grn_activity_write(activity, path_to("out.h5ad.gz")), GRN_ERROR_FILE, "leave out .gz");
    SAME_TEXT(read_file(path), "old");
    EQUAL(count_files(), 1);
    EQUAL(symlink("/dev/null", path_to("device.h5ad")), 0);
    FAILS(grn_activity_write(activity, path_to("device.h5ad")), GRN_ERROR_FILE, "needs a file");
}
END_TEST

SUITE(activities_read_back_with_their_annotations_and_embedding, many_samples_are_written_in_blocks,
      names_that_hdf5_cannot_hold_are_changed_and_stay_distinct,
      a_write_that_fails_leaves_the_old_file)
