/* The targets for expression data, and for sample sheets and folders. Settings are the reader's. */
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/options.h"
#include "core/text.h"
#include "fuzz/fuzz.h"
#include "io/folder.h"
#include "io/lines.h"

enum {
    MOST_COLUMNS_CHECKED = 12,
    MOST_VALUES_CHECKED = 10000 /* a short sparse file can describe a vast matrix */
};

/* Returns the path of the first file, or NULL if there is nothing for our own parsers. */
static const char *set_up_reader(fuzz_case *test, grn_reader **reader)
{
    if (memmem(test->bytes, test->size, GRN_HDF5_MAGIC, strlen(GRN_HDF5_MAGIC)))
        return NULL;
    WORKS(grn_reader_new(test->ctx, reader));
    grn_options *options = grn_reader_options(fuzz_keep(test, *reader));
    for (const char *name, *value; fuzz_next_setting(test, &name, &value);) {
        const grn_option *option = grn_options_find(options, name);
        const bool is_path =
            option && strncmp(option->spec->help, "the path", strlen("the path")) == 0;
        fuzz_accepted(
            test, grn_options_set_text(options, name, is_path ? fuzz_path(test, value) : value));
    }
    return fuzz_unpack(test);
}

/* Each annotation of the samples selects as many as its group has, and leaves finite residuals. */
static void check_annotations(fuzz_case *test, const grn_dataset *data)
{
    const int64_t samples = grn_dataset_sample_count(data);
    double *values = fuzz_zeroed(test, samples, sizeof *values);
    for (int64_t i = 0;
         i < grn_dataset_annotation_count(data, GRN_AXIS_SAMPLES) && i < MOST_COLUMNS_CHECKED;
         i++) {
        const char *name = grn_dataset_annotation_name(data, GRN_AXIS_SAMPLES, i);
        HOLDS(grn_dataset_find_annotation(data, GRN_AXIS_SAMPLES, name) == i);
        grn_grouping *groups = NULL;
        grn_dataset *view = NULL, *adjusted = NULL;
        if (!fuzz_accepted(test, grn_grouping_new(data, name, &groups)))
            continue;
        const char *first = grn_grouping_name(fuzz_keep(test, groups), 0);
        if (fuzz_accepted(test, grn_dataset_where(data, name, &first, 1, &view)))
            HOLDS(grn_dataset_sample_count(fuzz_keep(test, view)) == grn_grouping_size(groups, 0));
        if (!fuzz_accepted(test, grn_dataset_adjust(data, &name, 1, false, &adjusted)))
            continue;
        WORKS(grn_dataset_copy_gene(fuzz_keep(test, adjusted), 0, values));
        for (int64_t sample = 0; sample < samples; sample++)
            HOLDS(isfinite(values[sample]));
    }
}

/* NULL if the input is refused, or too large to look through. */
static const grn_dataset *read_and_check(fuzz_case *test, const grn_reader *reader,
                                         const char *path)
{
    grn_dataset *data = NULL;
    if (!fuzz_accepted(test, grn_reader_read(reader, path, &data)))
        return NULL;
    const int64_t genes = grn_dataset_gene_count(fuzz_keep(test, data)),
                  samples = grn_dataset_sample_count(data);
    HOLDS(genes > 0 && samples > 0);
    if (genes * samples > MOST_VALUES_CHECKED)
        return NULL;
    double *values = fuzz_zeroed(test, samples, sizeof *values);
    for (int64_t gene = 0; gene < genes; gene++) {
        HOLDS(grn_dataset_find_gene(data, grn_dataset_gene_name(data, gene)) == gene);
        WORKS(grn_dataset_copy_gene(data, gene, values));
        for (int64_t sample = 0; sample < samples; sample++)
            HOLDS(fabs(values[sample]) <= 1e30);
    }
    HOLDS(grn_dataset_kind_count(data, GRN_SAMPLE_STEADY_STATE) +
              grn_dataset_kind_count(data, GRN_SAMPLE_IN_SERIES) ==
          samples);
    check_annotations(test, data);
    return data;
}

void fuzz_expression(fuzz_case *test)
{
    grn_reader *reader = NULL;
    const char *path = set_up_reader(test, &reader);
    if (path)
        read_and_check(test, reader, path);
}

void fuzz_samples(fuzz_case *test)
{
    grn_reader *reader = NULL;
    const grn_dataset *data =
        set_up_reader(test, &reader) ? read_and_check(test, reader, test->folder) : NULL;
    if (!data)
        return;
    HOLDS(grn_dataset_series_count(data) <= grn_dataset_sample_count(data) / 2);
    grn_dataset *changes = NULL;
    fuzz_accepted(test, grn_dataset_prepare(data, "difference", &changes)); /* walks each series */
    grn_dataset_free(changes);
}

/* Tools often keep each sample in a folder of its own, which a file named FOLDER+NAME moves to. */
static void move_into_folders(fuzz_case *test)
{
    grn_folder_entries files;
    WORKS(grn_folder_list(&test->pool, test->folder, &files));
    for (int64_t i = 0; i < files.count; i++) {
        const char *from = fuzz_path(test, files.names[i]);
        char *to = grn_pool_copy_text(&test->pool, from);
        HOLDS(to);
        char *plus = strchr(to + strlen(test->folder) + 2, '+');
        if (!plus)
            continue;
        *plus = '\0';
        (void)mkdir(to, 0700);
        *plus = '/';
        (void)rename(from, to); /* a file may be in the way */
    }
}

void fuzz_counts(fuzz_case *test)
{
    grn_reader *reader = NULL;
    if (!set_up_reader(test, &reader))
        return;
    move_into_folders(test);
    read_and_check(test, reader, test->folder);
}
