/* Small files that claim or unpack to gigabytes, given to each reader under a memory budget. */
#include <malloc.h>
#include <sys/stat.h>
#include <zlib.h>

#include "exec/record.h"
#include "io/datasets/account.h"
#include "job/shard_file.h"
#include "misuse/deadline.h"
#include "misuse/hdf5_files.h"

enum {
    BUDGET = 16 << 20,
    PART = 1 << 20,
    PARTS = 2048
};

typedef enum {
    EXPRESSION,
    SHEET,
    LIST_OF_GENES,
    SETS,
    NETWORK,
    MODEL,
    SHARD
} reader_kind;

static grn_status read_as(reader_kind kind, const char *path)
{
    switch (kind) {
    case EXPRESSION:
        return try_reading(path, LIST("genes-in", "rows"), &(grn_dataset *){NULL});
    case SHEET:
        return try_reading(write_file("table", "gene,a,b\nA,1,2\n"), LIST("samples", path),
                           &(grn_dataset *){NULL});
    case LIST_OF_GENES:
        return grn_gene_list_read(ctx, path, &(grn_gene_list *){NULL});
    case SETS:
        return grn_gene_sets_read_for_dataset(dense_data(1, 1, (double[]){1}), path,
                                              &(grn_gene_sets *){NULL});
    case NETWORK:
        return grn_network_read(ctx, path, &(grn_network *){NULL});
    case MODEL:
        return grn_model_read(ctx, path, &(grn_model *){NULL});
    default:
        return grn_result_from_shards(ctx, &path, 1, &(grn_result *){NULL});
    }
}

static void forget_peak(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    EXPECT(file && fputs("5", file) >= 0 && fclose(file) == 0);
}

/* Cancels after `seconds`, and checks that memory peaks within so many budgets. */
static grn_status read_within(reader_kind kind, const char *path, double budgets, double seconds)
{
    OK(grn_context_set_memory_budget(ctx, BUDGET));
    forget_peak();
    const double before = memory_status("VmRSS:");
    cancel_after(seconds);
    const grn_status status = read_as(kind, path);
    EXPECT(stop_deadline() < SECOND);
    const double peak = memory_status("VmHWM:") - before;
#ifdef GRN_SANITIZED
    (void)peak, (void)budgets; /* sanitizers keep much of their own */
#else
    ck_assert_msg(peak <= budgets * BUDGET, "%s took %.0f MB", path, peak / 1e6);
#endif
    return status;
}

static void expect_refused(reader_kind kind, const char *path, double budgets)
{
    const grn_status status = read_within(kind, path, budgets, SECOND);
    EXPECT(status == GRN_ERROR_LIMIT || status == GRN_ERROR_MEMORY);
    CONTAINS(grn_context_error(ctx), "memory budget");
}

static size_t gzip(const void *bytes, size_t size, const char **packed)
{
    gzFile file = gzopen(path_to("part"), "wb");
    EXPECT(file && gzfwrite(bytes, 1, size, file) == size && gzclose(file) == Z_OK);
    struct stat status;
    EQUAL(stat(path_to("part"), &status), 0);
    *packed = read_file(path_to("part"));
    return (size_t)status.st_size;
}

/* Gzip members follow one another, so one is packed and then written many times. */
static const char *bomb_of_bytes(const void *start, size_t size, const char *repeated)
{
    static char part[PART];
    const size_t length = strlen(repeated), filled = PART / length * length;
    for (size_t i = 0; i < filled; i++)
        part[i] = repeated[i % length];
    const char *first, *rest;
    const size_t first_size = gzip(start, size, &first), rest_size = gzip(part, filled, &rest);
    FILE *file = fopen(path_to("bomb"), "wb");
    EXPECT(file && fwrite(first, first_size, 1, file) == 1);
    for (int i = 0; i < PARTS; i++)
        EQUAL(fwrite(rest, rest_size, 1, file), 1);
    EQUAL(fclose(file), 0);
    return path_to("bomb");
}

static const char *bomb(const char *start, const char *repeated)
{
    return bomb_of_bytes(start, strlen(start), repeated);
}

/* How each kind of text starts, and a row that could go on for ever. */
static const struct {
    reader_kind kind;
    enum {
        NOTHING,
        ROWS,
        ROWS_AND_NAMES
    } kept; /* of rows that are repeated */
    const char *start, *row_start, *row_end;
} TEXTS[] = {
    {EXPRESSION, ROWS_AND_NAMES, "gene,a,b\n", "", ",1,2\n"},
    {EXPRESSION, ROWS_AND_NAMES, "#1.2\n1\t1\nName\tDescription\ta\n", "", "\tx\t1\n"},
    {EXPRESSION, ROWS_AND_NAMES, "!Series_title\n!series_matrix_table_begin\nID_REF\ta\n", "",
     "\t1\n"},
    {SHEET, ROWS_AND_NAMES, "sample,stimulus\n", "a,", "\n"},
    {LIST_OF_GENES, NOTHING, "gene\n", "", "\n"},
    {SETS, ROWS_AND_NAMES, "G1\n", "", "\n"},
    {NETWORK, ROWS, "regulator,target,score\n", "", ",B,1\n"},
    {NETWORK, ROWS_AND_NAMES, "regulator,A,B,C,D\n", "", ",1,1,1,1\n"},
    {NETWORK, ROWS, "A pd B\n", "", " pd B\n"},
    {MODEL, ROWS, "libgrn-model 1\ntau 1\ngene A 1 1 1 1 1\n", "term A ", " 1 1 1 1\n"},
};

START_TEST(oversized_headers_are_refused_before_anything_is_allocated)
{
    for (const char *const *header =
             LIST("#1.2\n100000 100000\n", "#1.3\n9000000000 1 0 0\n",
                  "%%MatrixMarket matrix coordinate real general\n2 2 9000000000000\n",
                  "%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 1\n1 1 1\n",
                  "%%MatrixMarket matrix array real general\n100000 100000\n");
         *header; header++)
        expect_refused(EXPRESSION, write_file("header", *header), 0.5);
    for (int format = 0; HAS_HDF5 && format < HDF5_FORMATS; format++)
        expect_refused(EXPRESSION, hdf5_file(format, 2000000000), 0.5);
}
END_TEST

START_TEST(a_line_without_end_is_refused)
{
    for (const char *const *letters = LIST("x", "1\t\n"); *letters; letters++) {
        const char *path = bomb("\"", *letters);
        for (reader_kind kind = EXPRESSION; kind < SHARD; kind++)
            expect_refused(kind, path, 1.25);
    }
    const struct {
        grn_preamble preamble;
        grn_record record;
    } shard = {{.kind = GRN_SHARD_KIND, .version = GRN_SHARD_VERSION}, {.size = INT64_MAX}};
    expect_refused(SHARD, bomb_of_bytes(&shard, sizeof shard, "x"), 1.5);
}
END_TEST

START_TEST(rows_without_end_are_refused)
{
    const char *long_name = format_text("A%0*d", 5000, 0);
    for (int64_t i = 0; i < GRN_COUNT(TEXTS); i++) {
        for (int name = 0; name < (int)TEXTS[i].kept; name++) {
            const char *row =
                format_text("%s%s%s", TEXTS[i].row_start, name ? long_name : "A", TEXTS[i].row_end);
            expect_refused(TEXTS[i].kind, bomb(TEXTS[i].start, row), 2);
        }
    }
}
END_TEST

START_TEST(blank_lines_and_comments_stay_within_the_budget_and_can_be_cancelled)
{
    for (int64_t i = 0; i < GRN_COUNT(TEXTS); i++) {
        const char *rows = TEXTS[i].start;
        for (int row = 0; row < 40; row++) /* past those from which the separator is told */
            rows = format_text("%s%sA%s", rows, TEXTS[i].row_start, TEXTS[i].row_end);
        EQUAL(read_within(TEXTS[i].kind, bomb(rows, "\n#\n"), 1, 0.02), GRN_CANCELLED);
    }
    const char *path = bomb("%%MatrixMarket matrix array real general\n", "\n%\n");
    EQUAL(read_within(EXPRESSION, path, 1, 0.02), GRN_CANCELLED);
    path = bomb("", "\n#\n");
    for (reader_kind kind = EXPRESSION; kind < SHARD; kind++)
        expect_refused(kind, path, 1.25); /* the search for a separator keeps what it has seen */
}
END_TEST

SUITE(oversized_headers_are_refused_before_anything_is_allocated, a_line_without_end_is_refused,
      rows_without_end_are_refused,
      blank_lines_and_comments_stay_within_the_budget_and_can_be_cancelled)
