/* Loom and 10x files, and what all HDF5 files share. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "io/datasets/hdf5_writer.h"

START_TEST(loom_attributes_are_annotations)
{
    start();
    put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
    put_texts("row_attrs/Gene", GENES);
    put_texts("row_attrs/Accession", LIST("E1", "E2", "E3"));
    put_texts("col_attrs/CellID", CELLS);
    put_fixed_texts("col_attrs/Class", LIST("&#947;&#948; T", "B"));
    put("col_attrs/Embedding", H5T_NATIVE_FLOAT, 2, 2, NULL);
    put("col_attrs/nUMI", H5T_NATIVE_UINT, 2, 0, (unsigned[]){4, 6});
    const grn_dataset *data = read_data(finish(), NULL);
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "Class: '\u03b3\u03b4 T' 'B'; nUMI: 4 6");
    SAME_TEXT(annotations_of(data, GRN_AXIS_GENES), "Accession: 'E1' 'E2' 'E3'");
    SAME_TEXT(annotations_of(read_data(path_to("data"), LIST("gene-names", "ids")), GRN_AXIS_GENES),
              "Gene: 'a' 'b' 'c'");
    CONTAINS(logged,
             "what in col_attrs is not a readable list of text or numbers is left out: Embedding");
}
END_TEST

START_TEST(loom_has_genes_in_rows_and_escapes_its_names)
{
    start();
    put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
    put("layers/spliced", H5T_NATIVE_DOUBLE, 3, 2, BY_CELL);
    put_fixed_texts("row_attrs/Gene", LIST("IFN&#947;", "R&#;&", "&#8211;&#128512;"));
    put_texts("row_attrs/Accession", GENES);
    put_fixed_texts("col_attrs/CellID", CELLS);
    const char *path = finish();
    SAME_TEXT(as_table(read_data(path, LIST("gene-names", "ids"))), EXPECTED);
    SAME_TEXT(as_table(read_data(path, LIST("layer", "spliced"))),
              "c1 c2; IFN\u03b3 1 0; R&#;& 3 0; \u2013\U0001F600 2.5 4");
}
END_TEST

START_TEST(loom_names_are_found_by_content_and_may_be_reals)
{
    start();
    put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
    put_texts("row_attrs/chrom", LIST("chr1", "chr2", "chrX"));
    put_texts("row_attrs/genes", LIST("Sox2", "Myc", "Klf4"));
    put_texts("col_attrs/batch", LIST("x", "y"));
    put_texts("col_attrs/cells", CELLS);
    const grn_dataset *data = read_data(finish(), NULL);
    SAME_TEXT(as_table(data), "c1 c2; Sox2 1 0; Myc 0 2.5; Klf4 3 4");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "batch: 'x' 'y'");

    start();
    put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
    put_texts("row_attrs/chrom", GENES);
    put("col_attrs/CellID", H5T_NATIVE_FLOAT, 2, 0, (float[]){1, 100000});
    expect_refusal(finish(), NULL, GRN_ERROR_FORMAT, "give --gene-column one of: chrom");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("gene-column", "chrom"))),
              "1 100000; a 1 0; b 0 2.5; c 3 4");
}
END_TEST

START_TEST(a_user_block_may_come_first)
{
    for (hsize_t size = 512; size <= 8192; size *= 4) {
        const hid_t properties = H5Pcreate(H5P_FILE_CREATE);
        EXPECT(H5Pset_userblock(properties, size) >= 0);
        start_with(properties);
        put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
        put_texts("row_attrs/Gene", GENES);
        put_texts("col_attrs/CellID", CELLS);
        SAME_TEXT(as_table(read_data(finish(), NULL)), EXPECTED);
        EXPECT(H5Pclose(properties) >= 0);
    }
}
END_TEST

static int lock_error;

/* Stands in for the C library's, for libhdf5 too. */
int flock(int fd, int operation)
{
    errno = lock_error;
    return lock_error ? -1 : (int)syscall(SYS_flock, fd, operation);
}

START_TEST(a_file_system_needs_no_locks_but_a_writers_lock_holds)
{
    start_anndata("");
    const char *path = finish();
    for (const int *error = (const int[]){ENOLCK, EOPNOTSUPP, 0}; *error; error++) {
        lock_error = *error;
        SAME_TEXT(as_table(read_data(path, NULL)), EXPECTED);
    }
    lock_error = 0;
    const int writer = open(path, O_RDWR);
    EQUAL(flock(writer, LOCK_EX), 0);
    expect_refusal(path, NULL, GRN_ERROR_FORMAT, "open in another program");
    EQUAL(close(writer), 0);
}
END_TEST

static int inflations;

/* NOLINTNEXTLINE(readability-non-const-parameter): HDF5 gives the signature */
static size_t count_inflation(unsigned flags, size_t count, const unsigned *settings, size_t bytes,
                              size_t *room, void **chunk)
{
    (void)count, (void)settings, (void)room, (void)chunk;
    inflations += (flags & H5Z_FLAG_REVERSE) != 0;
    return bytes;
}

static void put_in_chunks(const char *name, hsize_t count, hsize_t chunk, const int64_t *items)
{
    const hid_t space = H5Screate_simple(1, &count, NULL),
                properties = H5Pcreate(H5P_DATASET_CREATE);
    EXPECT(H5Pset_chunk(properties, 1, &chunk) >= 0 &&
           H5Pset_filter(properties, H5Z_FILTER_RESERVED, 0, 0, NULL) >= 0);
    erase(name);
    const hid_t array =
        H5Dcreate2(file, name, H5T_NATIVE_INT64, space, links, properties, H5P_DEFAULT);
    EXPECT(H5Dwrite(array, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, items) >= 0);
    EXPECT(H5Dclose(array) >= 0 && H5Pclose(properties) >= 0 && H5Sclose(space) >= 0);
}

static int64_t latest_step, largest_step;

static void note_step(void *steps, int64_t bytes)
{
    ++*(int *)steps;
    latest_step = bytes;
    largest_step = GRN_MAX(largest_step, bytes);
}

START_TEST(a_large_chunk_is_inflated_once_and_a_watcher_is_told_its_size)
{
    enum {
        CHUNK = 600000,
        COUNT = 2 * CHUNK
    };
    int64_t *ones = zeroed(COUNT, sizeof *ones);
    for (int i = 0; i < COUNT; i++)
        ones[i] = 1;
    EXPECT(H5Zregister(&(H5Z_class2_t){H5Z_CLASS_T_VERS, H5Z_FILTER_RESERVED, 1, 1, "counted", NULL,
                                       NULL, count_inflation}) >= 0);
    start_anndata("csr_matrix");
    put_in_chunks("X/data", COUNT, CHUNK, ones);
    put_in_chunks("X/indices", COUNT, CHUNK, ones);
    erase("X/indptr");
    put("X/indptr", H5T_NATIVE_INT, 3, 0, (int[]){0, 5, COUNT});
    grn_reader *reader = NULL;
    grn_dataset *data = NULL;
    int steps = 0;
    OK(grn_reader_new(ctx, &reader));
    grn_reader_set_watch(keep(reader), note_step, &steps);
    OK(grn_reader_read(reader, finish(), &data));
    EQUAL(values_of(keep(data))[3], COUNT - 5);
    EQUAL(inflations, 4);
    EXPECT(steps > 0 && latest_step == -1 && largest_step >= CHUNK * (int64_t)sizeof *ones);
}
END_TEST

static void put_tenx(const char *group, const char *symbols, const char *ids)
{
    put_compressed(group, false);
    put(format_text("%s/shape", group), H5T_NATIVE_INT, 2, 0, (int[]){3, 2});
    put_fixed_texts(format_text("%s/barcodes", group), CELLS);
    put_fixed_texts(format_text("%s/%s", group, symbols), LIST("x", "x", "y"));
    put_fixed_texts(format_text("%s/%s", group, ids), GENES);
}

START_TEST(tenx_files_read_in_both_versions)
{
    start();
    put_tenx("matrix", "features/name", "features/id");
    put_fixed_texts("matrix/features/feature_type",
                    LIST("Gene Expression", "Peaks", "Gene Expression"));
    const grn_dataset *data = read_data(finish(), NULL);
    SAME_TEXT(as_table(data), "c1 c2; x 1 0; y 3 4");
    SAME_TEXT(fact(data, "features left out"), "1 of 3: Peaks");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("gene-column", "id"))),
              "c1 c2; a 1 0; c 3 4");

    start();
    put_tenx("hg19", "gene_names", "genes");
    SAME_TEXT(as_table(read_data(finish(), NULL)), "c1 c2; x_a 1 0; x_b 0 2.5; y 3 4");
    start();
    put_tenx("hg19", "gene_names", "genes");
    put_tenx("mm10", "gene_names", "genes");
    expect_refusal(finish(), NULL, GRN_ERROR_FORMAT, "give --layer one of: hg19, mm10");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("layer", "mm10", "gene-names", "ids"))),
              EXPECTED);
}
END_TEST

static void expect_broken(const char *name, int64_t count, const int *items, grn_status status,
                          const char *words)
{
    start_anndata("csr_matrix");
    erase(name);
    if (count)
        put(name, H5T_NATIVE_INT, count, 0, items);
    expect_refusal(finish(), NULL, status, words);
}

static herr_t count_report(hid_t stack, void *count)
{
    (void)stack;
    return ++*(int *)count;
}

START_TEST(bad_files_are_refused_quietly_and_leave_nothing_open)
{
    int reports = 0;
    EXPECT(H5Eset_auto2(H5E_DEFAULT, count_report, &reports) >= 0);
    const hid_t unopened = H5Screate(H5S_SCALAR);
    expect_broken("X/indices", 4, (int[]){0, 3, 1, 2}, GRN_ERROR_FORMAT,
                  "/X/indices holds 3, which is outside 0 to 2");
    expect_broken("X/indptr", 3, (int[]){0, 3, 2}, GRN_ERROR_FORMAT, "/X/indptr must rise");
    expect_broken("X/indptr", 3, (int[]){0, 3, 5}, GRN_ERROR_FORMAT, "at most 4");
    expect_broken("X/indices", 0, NULL, GRN_ERROR_FORMAT, "the file has no /X/indices");
    expect_broken("var/names", 2, (int[]){7, 8}, GRN_ERROR_FORMAT,
                  "/var/names has 2 items, where the matrix needs 3");
    expect_broken("X", 2, (int[]){7, 8}, GRN_ERROR_FORMAT, "/X is not a matrix");
    expect_broken("obs", 0, NULL, GRN_ERROR_FORMAT, "the file has no /obs");
    start();
    put("images/first", H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
    expect_refusal(finish(), NULL, GRN_ERROR_FORMAT, "not AnnData, loom or a 10x");
    expect_broken("X/data", INT64_C(1) << 40, NULL, GRN_ERROR_LIMIT, "needs 14293651.2 MB");
    expect_refusal(write_bytes("cut", read_file(path_to("data")), 1000), NULL, GRN_ERROR_FORMAT,
                   "truncated");
    start_anndata("");
    grn_context_cancel(ctx);
    expect_refusal(finish(), NULL, GRN_CANCELLED, "cancelled");

    EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
    const hid_t latest = H5Screate(H5S_SCALAR);
    for (hid_t space = unopened + 1; space < latest; space++)
        EXPECT(!H5Iis_valid(space));
    EXPECT(latest > unopened + 50 && H5Sclose(latest) >= 0 && H5Sclose(unopened) >= 0);
    EQUAL(reports, 0);
    EXPECT(H5Fclose(H5I_INVALID_HID) < 0 && reports == 1);
}
END_TEST

static void *read_repeatedly(void *path)
{
    grn_context *own = NULL;
    bool good = grn_context_new(&own) == GRN_OK;
    for (int i = 0; good && i < 30; i++) {
        grn_dataset *data = NULL;
        double levels[2];
        good = grn_dataset_read(own, *(const char **)path, &data) == GRN_OK &&
               grn_dataset_copy_gene(data, 2, levels) == GRN_OK && levels[1] == 4;
        grn_dataset_free(data);
    }
    grn_context_free(own);
    return good ? path : NULL;
}

START_TEST(two_contexts_read_at_once)
{
    start_anndata("csr_matrix");
    const char *path = finish();
    pthread_t other;
    void *result;
    EQUAL(pthread_create(&other, NULL, read_repeatedly, &path), 0);
    EXPECT(read_repeatedly(&path));
    EXPECT(pthread_join(other, &result) == 0 && result);
}
END_TEST

static int64_t until_failure;

static void *allocate(void *user, size_t size)
{
    (void)user;
    return --until_failure == 0 ? NULL : malloc(size);
}

static void deallocate(void *user, void *block)
{
    (void)user;
    free(block);
}

START_TEST(running_out_of_memory_leaves_nothing_open)
{
    start_anndata("csr_matrix");
    const char *path = finish();
    grn_status status = GRN_ERROR_MEMORY;
    for (int64_t failing = 1; status != GRN_OK; failing++) {
        grn_context *own = NULL;
        grn_dataset *data = NULL;
        until_failure = failing;
        status = grn_context_new_with_allocator(allocate, deallocate, NULL, &own);
        status = status == GRN_OK ? grn_dataset_read(own, path, &data) : status;
        EQUAL(status, until_failure > 0 ? GRN_OK : GRN_ERROR_MEMORY);
        EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
        grn_dataset_free(data);
        grn_context_free(own);
    }
}
END_TEST

enum {
    MANY_GENES = 5001,
    MANY_CELLS = 3003,
    RARITY = 4
};

/* Writes one cell's items, from `first` on. */
static void put_part(const char *name, int64_t first, int64_t count, const int *items)
{
    const hid_t array = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(array);
    const bool is_list = H5Sget_simple_extent_ndims(space) == 1;
    const hsize_t origin[] = {(hsize_t)first, 0},
                  shape[] = {is_list ? (hsize_t)count : 1, (hsize_t)count};
    const hid_t part = H5Screate_simple(1, &shape[1], NULL);
    EXPECT(H5Sselect_hyperslab(space, H5S_SELECT_SET, origin, NULL, shape, NULL) >= 0);
    EXPECT(H5Dwrite(array, H5T_NATIVE_INT, part, space, H5P_DEFAULT, items) >= 0);
    EXPECT(H5Sclose(part) >= 0 && H5Sclose(space) >= 0 && H5Dclose(array) >= 0);
}

/* Returns the size of the matrix once it is loaded. */
static double write_large(bool sparse, int rarity)
{
    int levels[MANY_GENES], genes[MANY_GENES], offsets[MANY_CELLS + 1] = {0}, stored = 0;
    start_anndata("");
    for (const char *const *name = LIST("X", "obs/names", "var/names"); *name; name++)
        erase(*name);
    for (int gene = 0; gene < MANY_GENES; gene++)
        genes[gene] = gene;
    put("obs/names", H5T_NATIVE_INT, MANY_CELLS, 0, genes);
    put("var/names", H5T_NATIVE_INT, MANY_GENES, 0, genes);
    if (sparse) {
        put("X/data", H5T_NATIVE_CHAR, MANY_GENES * MANY_CELLS / 3, 0, NULL);
        put("X/indices", H5T_NATIVE_SHORT, MANY_GENES * MANY_CELLS / 3, 0, NULL);
    } else {
        put("X", H5T_NATIVE_CHAR, MANY_CELLS, MANY_GENES, NULL);
    }
    for (int cell = 0; cell < MANY_CELLS; offsets[++cell] = stored) {
        int count = 0;
        for (int gene = 0; gene < MANY_GENES; gene++) {
            genes[count] = gene;
            levels[count] = planted(gene, cell, rarity);
            stored += levels[count] != 0;
            count += levels[count] != 0 || !sparse;
        }
        put_part(sparse ? "X/data" : "X", sparse ? offsets[cell] : cell, count, levels);
        if (sparse)
            put_part("X/indices", offsets[cell], count, genes);
    }
    if (sparse) {
        put("X/indptr", H5T_NATIVE_INT, MANY_CELLS + 1, 0, offsets);
        mark_sparse("X", "csr_matrix", MANY_CELLS, MANY_GENES);
    }
    finish();
    return 12.0 * stored;
}

START_TEST(compressed_cells_are_held_once)
{
    const double loaded = write_large(true, RARITY);
    expect_planted(read_frugally(path_to("data"), loaded), MANY_GENES, MANY_CELLS, RARITY);
}
END_TEST

START_TEST(a_dense_array_needs_only_the_room_of_what_is_not_zero)
{
    const double loaded = write_large(false, RARITY);
    OK(grn_context_set_memory_budget(ctx, 80000000));
    expect_planted(read_frugally(path_to("data"), loaded), MANY_GENES, MANY_CELLS, RARITY);
    write_large(false, 1);
    expect_refusal(path_to("data"), NULL, GRN_ERROR_LIMIT, "5001 x 3003 needs 121");
}
END_TEST

SUITE(loom_attributes_are_annotations, loom_has_genes_in_rows_and_escapes_its_names,
      loom_names_are_found_by_content_and_may_be_reals, a_user_block_may_come_first,
      a_file_system_needs_no_locks_but_a_writers_lock_holds,
      a_large_chunk_is_inflated_once_and_a_watcher_is_told_its_size,
      tenx_files_read_in_both_versions, bad_files_are_refused_quietly_and_leave_nothing_open,
      two_contexts_read_at_once, running_out_of_memory_leaves_nothing_open,
      compressed_cells_are_held_once, a_dense_array_needs_only_the_room_of_what_is_not_zero)
