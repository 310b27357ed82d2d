/* What a heading says in words, what a name is by its shape, and so which columns name genes. */
#ifndef GRN_IO_NAME_KINDS_H
#define GRN_IO_NAME_KINDS_H

#include "data/names.h"

/* Whether one of a heading's words, or two neighbours joined, is among `words`, which '|'
 * separates. Words end at punctuation, at digits and before a capital: "2)regulatorName" has
 * regulator, name and regulatorname. */
bool grn_heading_has(const char *heading, const char *words);

/* Whether all its words are among them, alone or joined to the next, and it has one. */
bool grn_heading_has_only(const char *heading, const char *words);

typedef enum {
    GRN_NAME_MISSING,
    GRN_NAME_INTEGER,
    GRN_NAME_DECIMAL,
    GRN_NAME_GENE_ID,   /* a database's, such as ENSG00000141510 or YAL001C */
    GRN_NAME_SAMPLE_ID, /* such as SRR1039508, a barcode or a BAM file */
    GRN_NAME_WORD,      /* which may be a symbol */
    GRN_NAME_OTHER,     /* prose, a locus or a list */
    GRN_NAME_KINDS
} grn_name_kind;

grn_name_kind grn_kind_of_name(const grn_context *ctx, const char *name);

/* The kind of most of the names that are not missing, judged from a few dozen. */
grn_name_kind grn_kind_of_names(const grn_names *names);

/* The share of the names that are not missing which repeat no earlier one. */
double grn_distinct_share(const grn_names *names);

/* Whether two lists have the same names in the same order. */
bool grn_names_are_same(const grn_names *first, const grn_names *second);

/* Whether they count from 0 or 1, as R's and pandas' default names for rows do. */
bool grn_are_row_numbers(const grn_names *names);

/* What names of one family, such as lib7 and lib12, have in common: a hash of all but the digits.
 * Databases' ids of genes are one family, and so are those of samples. */
uint64_t grn_name_family(const grn_context *ctx, const char *name);

/* Places among some columns, or -1. `rival` is as likely to hold the symbols, but differs. */
typedef struct grn_gene_columns {
    int64_t symbols, ids, rival;
} grn_gene_columns;

/* Chooses among columns that describe the same genes. Any of `columns` may be NULL. */
grn_gene_columns grn_find_gene_columns(const char *const *headings, const grn_names *const *columns,
                                       int64_t count);

#endif
