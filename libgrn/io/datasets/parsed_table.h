/* A plain table once it is read, while it is decided what its rows and columns are. */
#ifndef GRN_IO_DATASETS_PARSED_TABLE_H
#define GRN_IO_DATASETS_PARSED_TABLE_H

#include "io/datasets/reading.h"
#include "io/grid.h"

/* The rows, or the columns. "Line" stands for either. */
typedef struct grn_side {
    const grn_names *names;
    const int64_t *lines; /* of the file, if each has its own */
    bool *is_note;        /* it describes the lines of the other side, and holds no expression */
    bool are_rows;        /* in the file */
} grn_side;

/* The first side is the rows of the reading's matrix. Once the table is the right way round, that
 * is GRN_GENE_SIDE. */
enum {
    GRN_GENE_SIDE,
    GRN_SAMPLE_SIDE,
    GRN_SIDES
};

typedef struct grn_plain_table {
    grn_reading *reading;
    grn_table *table;
    grn_side sides[GRN_SIDES];
    const char *corner;      /* heads the file's first column, unless that was data; or "" */
    bool lacks_sample_names; /* so they were numbered */
    grn_word *words;
    int64_t word_count;
} grn_plain_table;

static inline double grn_plain_value(const grn_plain_table *file, int side, int64_t line,
                                     int64_t position)
{
    return grn_entries_at(grn_matrix_buffer_row(&file->reading->matrix, side ? position : line),
                          side ? line : position);
}

#endif
