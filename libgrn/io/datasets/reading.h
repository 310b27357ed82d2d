/* What the readers of all expression formats are given, fill in and share. */
#ifndef GRN_IO_DATASETS_READING_H
#define GRN_IO_DATASETS_READING_H

#include <grn/reader.h>

#include "data/embedding.h"
#include "io/datasets/rearrange.h"
#include "io/table.h"

/* These are in the order of the reader's options. */
typedef enum {
    GRN_GENES_UNKNOWN,
    GRN_GENES_IN_ROWS,
    GRN_GENES_IN_COLUMNS
} grn_orientation;

typedef enum {
    GRN_DUPLICATES_ERROR,
    GRN_DUPLICATES_SUM,
    GRN_DUPLICATES_FIRST,
    GRN_DUPLICATES_SUFFIX
} grn_duplicates;

typedef enum {
    GRN_MISSING_ERROR,
    GRN_MISSING_DROP_GENES,
    GRN_MISSING_DROP_SAMPLES,
    GRN_MISSING_MEAN,
    GRN_MISSING_ZERO
} grn_missing;

/* What is known or wanted from outside the file. */
typedef struct grn_request {
    grn_orientation orientation;
    grn_duplicates duplicates;
    grn_missing missing;
    const char *layer, *gene_column, *sample_column;                              /* or "" */
    const char *time_column, *series_column, *annotation_columns, *value_columns; /* or "" */
    bool prefers_counts, by_id, dense, sheet_has_times;
    const grn_names *regulators, *targets, *samples; /* any may be NULL */
    grn_orientation folder_orientation;              /* that its kind of folder has */
    grn_watch_fn watch;                              /* or NULL */
    void *watch_user;
} grn_request;

typedef struct grn_reading {
    grn_pool *pool;
    const grn_request *request;
    const char *path; /* as messages name it */

    grn_matrix_buffer matrix; /* a row for each gene */
    const grn_names *genes, *samples;
    const int64_t *places;     /* among `genes`, or -1, for each of the file's features */
    const int64_t *gene_lines; /* if each gene has a line of text */
    int64_t header_line;
    const double *times; /* of the samples, or NULL */
    grn_names *sources;
    grn_facts facts;
    grn_annotations annotations[GRN_AXES]; /* the genes' are by feature until those are named */
    const grn_embedding *embedding;        /* or NULL */
} grn_reading;

#define GRN_READING_FAIL(reading, line, ...)                                                       \
    GRN_FAIL_AT((reading)->pool->ctx, (reading)->path, line, __VA_ARGS__)
#define GRN_READING_FACT(reading, ...)                                                             \
    grn_facts_set((reading)->pool, &(reading)->facts, __VA_ARGS__)

/* Refuses a matrix that is empty, or past the limits or the budget, from what its header says. */
GRN_MUST_CHECK grn_status grn_reading_check_size(const grn_reading *reading, int64_t rows,
                                                 int64_t columns, int64_t values,
                                                 int64_t value_size);

/* Whether text in place of a number is something that the option `missing` deals with. */
bool grn_is_gap(const char *text);

/* Says what is wrong with a value. */
GRN_MUST_CHECK grn_status grn_reading_refuse_value(const grn_reading *reading, int64_t line,
                                                   const char *text, const char *gene,
                                                   const char *sample);

GRN_MUST_CHECK grn_status grn_reading_note_orientation(grn_reading *reading,
                                                       grn_orientation orientation,
                                                       const char *evidence);

/* For a format that says which way round it is, once it has been read that way. The option
 * genes-in may still turn it. */
GRN_MUST_CHECK grn_status grn_reading_orient(grn_reading *reading, grn_orientation usual);

/* Checks the values, and gives them to a dataset. If the request allows
 * missing values, they are NaN there. */
GRN_MUST_CHECK grn_status grn_reading_finish(grn_pool *pool, grn_reading *reading,
                                             grn_dataset **dataset);

#endif
