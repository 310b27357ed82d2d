/* The files that quantifiers write for one sample, and telling them from their logs. */
#ifndef GRN_IO_DATASETS_SAMPLE_LAYOUTS_H
#define GRN_IO_DATASETS_SAMPLE_LAYOUTS_H

#include "io/datasets/reading.h"

typedef enum {
    GRN_TOOL_NONE,
    GRN_TOOL_UNKNOWN, /* a column of names and one of numbers */
    GRN_TOOL_HTSEQ,
    GRN_TOOL_STAR,
    GRN_TOOL_GDC,
    GRN_TOOL_FEATURECOUNTS,
    GRN_TOOL_SALMON,
    GRN_TOOL_KALLISTO,
    GRN_TOOL_RSEM,
    GRN_TOOLS
} grn_tool;

const char *grn_tool_name(grn_tool tool);

/* The columns of STAR's counts after the first, as the option layer names them. */
#define GRN_STRANDS "unstranded|forward|reverse"
typedef enum {
    GRN_UNSTRANDED,
    GRN_FORWARD,
    GRN_REVERSE
} grn_strand;

typedef struct grn_sample_layout {
    grn_tool tool;
    bool has_header, of_transcripts;
    int64_t width, values, symbols; /* the last two are columns; `symbols` may be -1 */
    double forward, reverse;        /* STAR's reads in genes */
} grn_sample_layout;

/* Opens a sample's file at its first row. */
GRN_MUST_CHECK grn_status grn_sample_file_open(grn_pool *pool, const char *path, grn_table *table);

/* Reads only as far as it must. Any text has a layout, whose tool may be none. */
GRN_MUST_CHECK grn_status grn_find_sample_layout(grn_context *ctx, const char *path,
                                                 grn_sample_layout *layout);

#endif
