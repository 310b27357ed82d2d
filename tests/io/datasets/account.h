/* A dataset as text, for tests of readers to compare. */
#ifndef GRN_TESTS_IO_DATASETS_ACCOUNT_H
#define GRN_TESTS_IO_DATASETS_ACCOUNT_H

#include "support/support.h"

/* "" if there is none. */
static inline const char *fact(const grn_dataset *data, const char *name)
{
    for (int64_t i = 0; grn_dataset_fact_name(data, i); i++)
        if (strcmp(grn_dataset_fact_name(data, i), name) == 0)
            return grn_dataset_fact_value(data, i);
    return "";
}

/* Such as "s1 s2; a 1 2; b 3 4". */
static inline const char *as_table(const grn_dataset *data)
{
    const int64_t samples = grn_dataset_sample_count(data);
    const double *values = values_of(data);
    const char *text = grn_dataset_sample_name(data, 0);
    for (int64_t sample = 1; sample < samples; sample++)
        text = format_text("%s %s", text, grn_dataset_sample_name(data, sample));
    for (int64_t gene = 0; gene < grn_dataset_gene_count(data); gene++) {
        text = format_text("%s; %s", text, grn_dataset_gene_name(data, gene));
        for (int64_t sample = 0; sample < samples; sample++)
            text = format_text("%s %g", text, *values++);
    }
    return text;
}

/* Such as "type: 'a' NA; age: 1 2.5". */
static inline const char *annotations_of(const grn_dataset *data, grn_axis axis)
{
    const int64_t rows =
        (axis == GRN_AXIS_GENES ? grn_dataset_gene_count : grn_dataset_sample_count)(data);
    double *numbers = zeroed(rows, sizeof *numbers);
    const char *text = "";
    for (int64_t i = 0; i < grn_dataset_annotation_count(data, axis); i++) {
        const bool numeric = grn_dataset_annotation_is_numeric(data, axis, i);
        text =
            format_text("%s%s%s:", text, i ? "; " : "", grn_dataset_annotation_name(data, axis, i));
        if (numeric)
            OK(grn_dataset_copy_annotation(data, axis, i, numbers));
        for (int64_t row = 0; row < rows; row++) {
            const char *label = grn_dataset_annotation_text(data, axis, i, row);
            if (numeric ? isnan(numbers[row]) : !label)
                text = format_text("%s NA", text);
            else
                text = numeric ? format_text("%s %g", text, numbers[row])
                               : format_text("%s '%s'", text, label);
        }
    }
    return text;
}

/* Such as "X_umap: 1 2 NA NA", or "" if there is none. */
static inline const char *embedding_of(const grn_dataset *data)
{
    if (!grn_dataset_embedding_name(data))
        return "";
    const int64_t count = 2 * grn_dataset_sample_count(data);
    double *points = zeroed(count, sizeof *points);
    const char *text = format_text("%s:", grn_dataset_embedding_name(data));
    OK(grn_dataset_copy_embedding(data, points));
    for (int64_t i = 0; i < count; i++)
        text =
            isnan(points[i]) ? format_text("%s NA", text) : format_text("%s %g", text, points[i]);
    return text;
}

static inline void expect_refusal(const char *path, const char *const *settings, grn_status status,
                                  const char *words)
{
    grn_dataset *data = NULL;
    FAILS(try_reading(path, settings, &data), status, words);
    EXPECT(!data);
}

/* A line of /proc/self/status, in bytes. */
static inline double memory_status(const char *name)
{
    char line[256];
    double kilobytes = 0;
    FILE *file = fopen("/proc/self/status", "r");
    EXPECT(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0)
            kilobytes = strtod(line + strlen(name), NULL);
    EQUAL(fclose(file), 0);
    EXPECT(kilobytes > 0);
    return 1024 * kilobytes;
}

/* Reads a file, and checks that memory peaks at no more than 1.5 times `loaded` bytes. */
static inline const grn_dataset *read_frugally(const char *path, double loaded)
{
    const double before = memory_status("VmRSS:");
    const grn_dataset *data = read_data(path, NULL);
    const double peak = memory_status("VmHWM:") - before;
#ifdef GRN_SANITIZED
    (void)peak, (void)loaded; /* sanitizers keep much of their own */
#else
    NEAR(peak / loaded, 1.2, 0.3);
#endif
    return data;
}

/* A level from 1 to 9 in about one cell of `rarity`, and otherwise 0. */
static inline int planted(int64_t gene, int64_t sample, int rarity)
{
    const uint64_t bits = grn_mix_bits((uint64_t)(gene << 32 | sample));
    return (uint32_t)bits % (uint32_t)rarity ? 0 : 1 + (int)((bits >> 32) % 9);
}

static inline void expect_planted(const grn_dataset *data, int64_t genes, int64_t samples,
                                  int rarity)
{
    double *levels = zeroed(samples, sizeof *levels);
    EQUAL(grn_dataset_gene_count(data), genes);
    EQUAL(grn_dataset_sample_count(data), samples);
    EQUAL(grn_dataset_is_sparse(data), rarity > 1);
    for (int64_t gene = 0; gene < genes; gene++) {
        OK(grn_dataset_copy_gene(data, gene, levels));
        for (int64_t sample = 0; sample < samples; sample++)
            EXPECT(levels[sample] == planted(gene, sample, rarity));
    }
}

#endif
