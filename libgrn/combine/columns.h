/* Gives a combination the further columns of its inputs. */
#ifndef GRN_COMBINE_COLUMNS_H
#define GRN_COMBINE_COLUMNS_H

#include "combine/operands.h"

/* Values are never merged. A name that several columns have gains a dot and its input's number,
 * from
 * 1. An edge of `combined` has NaN in the columns of an input of which it is not an edge. */
GRN_MUST_CHECK grn_status grn_carry_columns(const grn_combination *combination,
                                            grn_network *combined);

#endif
