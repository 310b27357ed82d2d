/* Decides which rows and columns of a plain table describe the others, and hold no expression. */
#ifndef GRN_IO_DATASETS_TABLE_NOTES_H
#define GRN_IO_DATASETS_TABLE_NOTES_H

#include "io/datasets/parsed_table.h"

/* Those of text, which can be told before it is known which way round the table is. */
GRN_MUST_CHECK grn_status grn_mark_text_notes(const grn_plain_table *file);

/* Those of numbers, once the table is the right way round. */
GRN_MUST_CHECK grn_status grn_mark_numeric_notes(const grn_plain_table *file);

/* The share of some of the names that have another of their family among those. */
double grn_kin_share(const grn_names *names);

#endif
