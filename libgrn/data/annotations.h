/* Named columns of text or numbers, with a value for each sample or for each gene. */
#ifndef GRN_DATA_ANNOTATIONS_H
#define GRN_DATA_ANNOTATIONS_H

#include "core/number.h"
#include "core/text.h"
#include "data/names.h"

/* Once made, a column is shared and never changes. Its levels are its distinct values, in rising
 * order. A part of a column has all the levels of the whole, so some may not occur. */
typedef struct grn_annotation {
    grn_object object;
    const char *name;
    int64_t count, level_count;
    int32_t *codes;          /* each row's level, or -1 if its value is missing */
    const grn_names *labels; /* the levels of text; NULL for numbers */
    const double *numbers;   /* the levels of numbers */
} grn_annotation;

/* NULL and "" are missing. */
GRN_MUST_CHECK grn_status grn_annotation_of_texts(grn_pool *pool, const char *name,
                                                  const char *const *texts, int64_t count,
                                                  const grn_annotation **column);

/* What is not finite is missing. */
GRN_MUST_CHECK grn_status grn_annotation_of_numbers(grn_pool *pool, const char *name,
                                                    const double *numbers, int64_t count,
                                                    const grn_annotation **column);

/* A level as text. `room` may be what is returned. */
const char *grn_annotation_label(const grn_annotation *column, int64_t level,
                                 char room[GRN_NUMBER_SIZE]);

/* A row's value. The first is NULL, and the second NaN, if it is missing or of the other type. */
const char *grn_annotation_text(const grn_annotation *column, int64_t row);
double grn_annotation_number(const grn_annotation *column, int64_t row);

/* Each row's value as text, or "" if it is missing. They last as long as `pool` and the column. */
GRN_MUST_CHECK grn_status grn_annotation_as_texts(grn_pool *pool, const grn_annotation *column,
                                                  const char ***texts);

/* Each replaces `*column` by another in `pool`: the same values as text; or the `count` given rows,
 * of which row -1 is a missing value. */
GRN_MUST_CHECK grn_status grn_annotation_make_text(grn_pool *pool, const grn_annotation **column);
GRN_MUST_CHECK grn_status grn_annotation_take_rows(grn_pool *pool, const int64_t *rows,
                                                   int64_t count, const grn_annotation **column);

/* Whether two columns of one length have the same name, type and values. */
bool grn_annotation_equals(const grn_annotation *first, const grn_annotation *second);

/* Whether a column of the samples orders them along a trajectory, and whether it names batches. */
bool grn_is_pseudotime(const grn_annotation *column);
bool grn_is_batch(const grn_annotation *column);

/* The level that a value names, by number in a column of numbers; or -1. */
int64_t grn_annotation_find_level(const grn_annotation *column, const char *value);

/* The levels that occur, and how many rows have each. */
typedef struct grn_level_counts {
    int64_t count, missing;
    int64_t *levels; /* `count` of them */
    int64_t *sizes;  /* by level */
} grn_level_counts;

GRN_MUST_CHECK grn_status grn_annotation_count_levels(grn_pool *pool, const grn_annotation *column,
                                                      grn_level_counts *counts);

/* Fills in each row's place among the levels that occur, or -1. */
GRN_MUST_CHECK grn_status grn_annotation_renumber(grn_pool *pool, const grn_annotation *column,
                                                  const grn_level_counts *counts, int64_t *places);

/* A list of names for a message, which says how many more there are than it has room for. */
typedef struct grn_choices {
    char text[GRN_MESSAGE_SIZE / 2];
    int64_t left_out;
    size_t used;
} grn_choices;

void grn_choices_add(grn_choices *choices, const char *name);

/* The values that occur, for a message. Each is also offered to `suggestion`, unless it is NULL. */
GRN_MUST_CHECK grn_status grn_annotation_list_values(grn_context *ctx, const grn_annotation *column,
                                                     grn_choices *values,
                                                     grn_suggestion *suggestion);

/* A column's name may end in ":text" or ":factor", or in ":number" or ":numeric", to say how it is
 * to be taken. */
typedef enum {
    GRN_TYPE_UNSTATED,
    GRN_TYPE_TEXT,
    GRN_TYPE_NUMBER
} grn_stated_type;

/* If there is such an ending, it starts at the name's last colon. */
grn_stated_type grn_type_stated_by(const char *name);

/* The columns of one axis, whose names are distinct. */
typedef struct grn_annotations {
    const grn_annotation **items;
    int64_t count, capacity;
} grn_annotations;

/* The place of the column with this name, or -1. */
int64_t grn_annotations_find(const grn_annotations *list, const char *name);

/* Adds a column, in the place of any that has its name. `pool` is the one that owns the list. */
GRN_MUST_CHECK grn_status grn_annotations_put(grn_pool *pool, grn_annotations *list,
                                              const grn_annotation *column);

/* Puts the `count` given rows of each column of `from` in `to`, or whole columns if `rows` is NULL.
 */
GRN_MUST_CHECK grn_status grn_annotations_take(grn_pool *pool, const grn_annotations *from,
                                               const int64_t *rows, int64_t count,
                                               grn_annotations *to);

double grn_annotations_bytes(const grn_annotations *list);

#endif
