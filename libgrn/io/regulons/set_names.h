/* What the name of a set of genes says. SCENIC puts a sign, "_extended" or a size such as "(12g)"
 * after the regulator, and a module has its label after the sign, as in "PAX5(+):top50". */
#ifndef GRN_IO_REGULONS_SET_NAMES_H
#define GRN_IO_REGULONS_SET_NAMES_H

#include "io/networks/listing.h"

typedef struct grn_set_name {
    size_t regulator_length;
    const char *label; /* within the name, or NULL */
    int8_t sign;
} grn_set_name;

grn_set_name grn_parse_set_name(const char *name);

GRN_MUST_CHECK grn_status grn_regulator_of_set(grn_pool *pool, const char *name,
                                               const char **regulator);

/* In a listing whose edges start at sets, makes them start at the sets' regulators. */
GRN_MUST_CHECK grn_status grn_listing_name_regulators(grn_listing *list);

#endif
