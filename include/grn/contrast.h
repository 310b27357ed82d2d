/* Tests of regulators and of edges between groups of samples. The unit of a test is a donor or a
 * replicate, and never a cell. */
#ifndef GRN_CONTRAST_H
#define GRN_CONTRAST_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Makes a contrast. Its options by, unit and within name annotations of the samples, and reference
 * names the group that the others are compared with.
 * @param contrast  receives a handle, which the caller frees with grn_contrast_free() */
GRN_FALLIBLE grn_status grn_contrast_new(grn_context *context, grn_contrast **contrast);

/* @param contrast  may be NULL */
GRN_API void grn_contrast_free(grn_contrast *contrast);

/* @return its options, which belong to it */
GRN_API grn_options *grn_contrast_options(grn_contrast *contrast);

/* The first tests each regulon's activity, and the second how closely each member follows its
 * regulator. Where the units support no test, that is logged, and only the effects are given.
 * @param differences  receives a table, which the caller frees with grn_differences_free()
 * @return GRN_ERROR_DATA for an unknown column or reference, or fewer than two groups */
GRN_FALLIBLE grn_status grn_contrast_regulators(const grn_contrast *contrast,
                                                const grn_activity *activity,
                                                grn_differences **differences);
GRN_FALLIBLE grn_status grn_contrast_edges(const grn_contrast *contrast,
                                           const grn_regulons *regulons, const grn_dataset *dataset,
                                           grn_differences **differences);

/* @param differences  may be NULL */
GRN_API void grn_differences_free(grn_differences *differences);

/* The rows of one comparison lie together, with the clearest difference first.
 * @return how many rows there are */
GRN_API int64_t grn_differences_count(const grn_differences *differences);

typedef enum grn_difference_label {
    GRN_DIFFERENCE_REGULATOR, /* the regulon's name */
    GRN_DIFFERENCE_TARGET,    /* NULL unless edges were tested */
    GRN_DIFFERENCE_GROUP,
    GRN_DIFFERENCE_REFERENCE, /* NULL if the group is compared with all the others */
    GRN_DIFFERENCE_WITHIN     /* NULL without the option within */
} grn_difference_label;

/* @param row  from 0 to below the count
 * @return text that belongs to the table; NULL if an argument is out of range */
GRN_API const char *grn_differences_label(const grn_differences *differences, int64_t row,
                                          grn_difference_label label);

typedef enum grn_difference_value {
    GRN_DIFFERENCE_EFFECT, /* the group less its reference */
    GRN_DIFFERENCE_ERROR,  /* the effect's standard error */
    GRN_DIFFERENCE_P,
    GRN_DIFFERENCE_FDR,         /* among the rows of its comparison */
    GRN_DIFFERENCE_GROUP_UNITS, /* how many units each side had; NaN if none are known */
    GRN_DIFFERENCE_REFERENCE_UNITS
} grn_difference_value;

/* @param row  from 0 to below the count
 * @return NaN if the units cannot support it, or if an argument is out of range */
GRN_API double grn_differences_value(const grn_differences *differences, int64_t row,
                                     grn_difference_value value);

/* @param path  a file, or "-"
 * @return GRN_ERROR_FILE if it could not be written */
GRN_FALLIBLE grn_status grn_differences_write(const grn_differences *differences, const char *path);

GRN_END_DECLS
#endif
