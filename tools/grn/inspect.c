/* Says what was read and how, and what each method would make of it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

enum {
    NAMES_SHOWN = 5,
    VALUES_COUNTED = 30, /* an annotation with more is shown by its first values, or its range */
    NUMBERS_COUNTED = 10
};

/* How many names there are, and the first few. */
typedef struct {
    word_list shown;
    int64_t count;
} tally;

static void count_name(tally *names, const char *name)
{
    if (names->count++ < NAMES_SHOWN)
        add_word(&names->shown, name);
}

static const char *first_names(tally names)
{
    return names.count ? text_of(" (%s%s)", joined(names.shown, ", "),
                                 names.count > NAMES_SHOWN ? ", ..." : "")
                       : "";
}

static void print_count(const char *what, int64_t count, const char *remark)
{
    printf("%s\t%lld%s\n", what, (long long)count, remark);
}

static bool has_fact(const grn_dataset *data, const char *name)
{
    for (int64_t i = 0; grn_dataset_fact_name(data, i); i++)
        if (strcmp(grn_dataset_fact_name(data, i), name) == 0)
            return true;
    return false;
}

static void print_genes(const grn_dataset *data)
{
    const int64_t count = grn_dataset_gene_count(data);
    bool *is_constant = allocate(count, sizeof *is_constant);
    tally genes = {0}, constant = {0}, unmeasured = {0};
    check(grn_dataset_find_constant_genes(data, is_constant));
    for (int64_t gene = 0; gene < count; gene++) {
        count_name(gene < count - grn_dataset_unmeasured_count(data) ? &genes : &unmeasured,
                   grn_dataset_gene_name(data, gene));
        if (is_constant[gene])
            count_name(&constant, grn_dataset_gene_name(data, gene));
    }
    print_count("genes", genes.count, first_names(genes));
    if (unmeasured.count)
        print_count("unmeasured genes", unmeasured.count, first_names(unmeasured));
    print_count("constant genes", constant.count, first_names(constant));
    if (!has_fact(data, "regulators"))
        print_count("regulators", grn_dataset_regulator_count(data), " (every gene)");
    if (!has_fact(data, "targets"))
        print_count("targets", grn_dataset_target_count(data),
                    unmeasured.count ? " (every measured gene)" : " (every gene)");
}

static void print_samples(const grn_dataset *data)
{
    static const char *const kinds[] = {[GRN_SAMPLE_STEADY_STATE] = "steady states",
                                        [GRN_SAMPLE_WILDTYPE] = "wild types",
                                        [GRN_SAMPLE_KNOCKOUT] = "knock-outs",
                                        [GRN_SAMPLE_KNOCKDOWN] = "knock-downs",
                                        [GRN_SAMPLE_OVEREXPRESSION] = "over-expressions",
                                        [GRN_SAMPLE_IN_SERIES] = "samples in series"};
    tally samples = {0};
    for (int64_t s = 0; s <= NAMES_SHOWN && grn_dataset_sample_name(data, s); s++)
        count_name(&samples, grn_dataset_sample_name(data, s));
    print_count("samples", grn_dataset_sample_count(data), first_names(samples));
    for (grn_sample_kind kind = 0; kind <= GRN_SAMPLE_IN_SERIES; kind++)
        print_count(kinds[kind], grn_dataset_kind_count(data, kind), "");
    print_count("series", grn_dataset_series_count(data), "");
}

static int compare_texts(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static int compare_numbers(const void *first, const void *second)
{
    const double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

/* Each of these summarises the values that are not missing, and counts them. */
static const char *summarise_texts(const grn_dataset *data, grn_axis axis, int64_t annotation,
                                   int64_t rows, int64_t *present)
{
    const char **texts = allocate(rows, sizeof *texts);
    for (int64_t row = 0; row < rows; row++) {
        texts[*present] = grn_dataset_annotation_text(data, axis, annotation, row);
        *present += texts[*present] != NULL;
    }
    qsort(texts, (size_t)*present, sizeof *texts, compare_texts);
    tally distinct = {0};
    word_list counted = {0};
    for (int64_t start = 0, end = 0; start < *present; start = end) {
        while (end < *present && strcmp(texts[end], texts[start]) == 0)
            end++;
        count_name(&distinct, texts[start]);
        if (distinct.count <= VALUES_COUNTED)
            add_word(&counted, text_of("%s (%lld)", texts[start], (long long)(end - start)));
    }
    if (distinct.count <= (distinct.count < *present ? VALUES_COUNTED : NAMES_SHOWN))
        return joined(counted, ", ");
    return text_of("%lld values%s", (long long)distinct.count, first_names(distinct));
}

static const char *summarise_numbers(const grn_dataset *data, grn_axis axis, int64_t annotation,
                                     int64_t rows, int64_t *present)
{
    double *numbers = allocate(rows, sizeof *numbers);
    check(grn_dataset_copy_annotation(data, axis, annotation, numbers));
    for (int64_t row = 0; row < rows; row++)
        if (!isnan(numbers[row]))
            numbers[(*present)++] = numbers[row];
    qsort(numbers, (size_t)*present, sizeof *numbers, compare_numbers);
    word_list counted = {0};
    for (int64_t start = 0, end = 0; start < *present; start = end) {
        if (counted.count == NUMBERS_COUNTED)
            return text_of("from %.7g to %.7g", numbers[0], numbers[*present - 1]);
        while (end < *present && numbers[end] == numbers[start])
            end++;
        add_word(&counted, text_of("%.15g (%lld)", numbers[start], (long long)(end - start)));
    }
    return joined(counted, ", ");
}

static void print_annotations(const grn_dataset *data, grn_axis axis, const char *of, int64_t rows)
{
    for (int64_t i = 0; i < grn_dataset_annotation_count(data, axis); i++) {
        const bool numeric = grn_dataset_annotation_is_numeric(data, axis, i);
        int64_t present = 0;
        const char *summary =
            (numeric ? summarise_numbers : summarise_texts)(data, axis, i, rows, &present);
        if (present < rows)
            summary = text_of("%s%s%lld missing", summary, present ? "; " : "",
                              (long long)(rows - present));
        printf("%s annotation\t%s\n", of,
               table_field(text_of("%s, %s: %s", grn_dataset_annotation_name(data, axis, i),
                                   numeric ? "numbers" : "text", summary)));
    }
}

/* A group can be too small for the covariates, which are fitted in each. */
static void print_groups(const invocation *call, const grn_grouping *groups)
{
    printf("\ngroup\tsamples\n");
    for (int64_t group = 0; group < grn_grouping_count(groups); group++) {
        grn_dataset *view = NULL;
        const grn_status status =
            call->values[FLAG_ADJUST] ? grn_grouping_view(groups, group, &view) : GRN_OK;
        grn_dataset_free(view);
        if (status != GRN_ERROR_DATA)
            check(status);
        print_count(table_field(grn_grouping_name(groups, group)), grn_grouping_size(groups, group),
                    status == GRN_OK ? "" : " (too few for the covariates)");
    }
}

static void print_method(const invocation *call, const char *method, const grn_dataset *data)
{
    grn_ranker *ranker;
    int64_t bytes;
    check(grn_ranker_new(call->ctx, method, &ranker));
    own_ranker(ranker);
    grn_job *job = make_job(call, ranker, data);
    check(grn_job_set_top(job, count_or_zero(call, FLAG_TOP)));
    const grn_status status = grn_job_estimate_memory(job, &bytes);
    if (status == GRN_ERROR_DATA || status == GRN_ERROR_LIMIT) {
        printf("%s\tno: %s\n", method, grn_context_error(call->ctx));
        return;
    }
    check(status);
    printf("%s\t%s: about %s MB\n", method,
           bytes <= grn_context_memory_budget(call->ctx) ? "yes" : "past the memory budget",
           megabytes(bytes));
}

static void run(const invocation *call)
{
    const grn_dataset *data = read_dataset(call);
    const grn_grouping *groups = read_groups(call, data);
    for (int64_t i = 0; grn_dataset_source(data, i); i++)
        printf("file\t%s\n", grn_dataset_source(data, i));
    for (int64_t i = 0; grn_dataset_fact_name(data, i); i++)
        printf("%s\t%s\n", grn_dataset_fact_name(data, i), grn_dataset_fact_value(data, i));
    printf("storage\t%s\n", grn_dataset_is_sparse(data) ? "sparse" : "dense");
    print_genes(data);
    print_samples(data);
    if (grn_dataset_embedding_name(data))
        printf("embedding\t%s\n", table_field(grn_dataset_embedding_name(data)));
    print_annotations(data, GRN_AXIS_SAMPLES, "sample", grn_dataset_sample_count(data));
    print_annotations(data, GRN_AXIS_GENES, "gene", grn_dataset_gene_count(data));
    printf("memory budget\t%s MB\n\nmethod\tapplies\n",
           megabytes(grn_context_memory_budget(call->ctx)));
    for (int64_t i = 0; strcmp(grn_ranker_list(i), "pipeline") != 0; i++)
        print_method(call, grn_ranker_list(i), data);
    if (groups)
        print_groups(call, groups);
}

const subcommand inspect_command = {
    .name = "inspect",
    .usage = "[OPTION]... INPUT",
    .summary = "Shows what an input holds, and which methods apply to it.",
    .details = "It reads the input as grn infer would, and gives the memory that each method needs "
               "with its default options. It lists the columns that --where, --adjust and --by can "
               "name, and with --by the groups and their sizes.",
    .examples = {{"grn inspect --regulators tfs.txt experiment",
                  "Check the orientation and the regulators before a long run."},
                 {"grn inspect --by wildtype experiment", "Count the samples of each group."}},
    .flags = TAKES_INPUT | TAKES(THREADS) | TAKES(MEMORY) | TAKES(TOP) | TAKES(TOP_PER_TARGET) |
             TAKES(TOP_PER_REGULATOR),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
