/* A reader, and the places of its options. */
#ifndef GRN_IO_DATASETS_READER_HANDLE_H
#define GRN_IO_DATASETS_READER_HANDLE_H

#include <grn/reader.h>

#include "core/options.h"

enum {
    SAMPLES,
    REGULATORS,
    TARGETS,
    GENES_IN,
    PRIOR,
    DUPLICATES,
    MISSING,
    LAYER,
    GENE_NAMES,
    PREFER_COUNTS,
    GUIDES,
    CONTROL,
    GUIDE_COLUMN,
    GENE_COLUMN,
    SAMPLE_COLUMN,
    TIME_COLUMN,
    SERIES_COLUMN,
    ANNOTATION_COLUMNS,
    VALUE_COLUMNS,
    LIST_COLUMN,
    REGULATOR_COLUMN,
    TARGET_COLUMN,
    SCORE_COLUMN,
    SIGN_COLUMN,
    SCORE_ORDER,
    REGULATORS_IN,
    SIDE_FILES = GENES_IN
};

struct grn_reader {
    grn_object object;
    grn_options *options;
    grn_watch_fn watch;
    void *watch_user;
};

#endif
