/* Regulons from text, and as text. */
#ifndef GRN_TESTS_REGULONS_LISTING_H
#define GRN_TESTS_REGULONS_LISTING_H

#include "support/support.h"

static inline grn_status try_regulons(const char *path, grn_regulons **regulons)
{
    grn_reader *reader = NULL;
    OK(grn_reader_new(ctx, &reader));
    return grn_reader_read_regulons(keep(reader), path, NULL, regulons);
}

static inline grn_regulons *regulons_in(const char *path)
{
    grn_regulons *regulons = NULL;
    OK(try_regulons(path, &regulons));
    return keep(regulons);
}

static inline const char *written(const grn_regulons *regulons, const char *name,
                                  const char *format)
{
    OK(grn_regulons_write(regulons, path_to(name), format));
    return read_file(path_to(name));
}

/* A line for each regulon, such as "A(+) of A: B=2 C=1". */
static inline const char *described(const grn_regulons *regulons)
{
    const char *text = "", *gene;
    for (int64_t r = 0; r < grn_regulons_count(regulons); r++) {
        text = format_text("%s%s of %s:", text, grn_regulons_name(regulons, r),
                           grn_regulons_regulator(regulons, r));
        for (int64_t i = 0; i < grn_regulons_size(regulons, r); i++) {
            double weight, stability;
            OK(grn_regulons_member(regulons, r, i, &gene, &weight, &stability));
            text = format_text("%s %s=%g%s", text, gene, weight,
                               isnan(stability) ? "" : format_text("@%g", stability));
        }
        text = format_text("%s\n", text);
    }
    return text;
}

/* 0 if it is not a member, or if there is no such regulon. */
static inline double weight_in(const grn_regulons *regulons, const char *name, const char *gene)
{
    for (int64_t r = 0; r < grn_regulons_count(regulons); r++) {
        const bool is_named = strcmp(grn_regulons_name(regulons, r), name) == 0;
        for (int64_t i = 0; is_named && i < grn_regulons_size(regulons, r); i++) {
            const char *member;
            double weight;
            OK(grn_regulons_member(regulons, r, i, &member, &weight, NULL));
            if (strcmp(member, gene) == 0)
                return weight;
        }
    }
    return 0;
}

static inline int64_t total_size(const grn_regulons *regulons)
{
    int64_t total = 0;
    for (int64_t r = 0; r < grn_regulons_count(regulons); r++)
        total += grn_regulons_size(regulons, r);
    return total;
}

#endif
