/* The rows in which counting tools total the reads that they gave to no gene. */
#ifndef GRN_IO_DATASETS_SUMMARY_ROWS_H
#define GRN_IO_DATASETS_SUMMARY_ROWS_H

#include <stdbool.h>

bool grn_is_summary_row(const char *name);

#endif
