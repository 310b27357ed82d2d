/* The formats of expression files, and telling them apart. */
#ifndef GRN_IO_DATASETS_FORMATS_H
#define GRN_IO_DATASETS_FORMATS_H

#include "io/datasets/reading.h"

/* Reads one file of any format. If the request allows missing values, they are NaN. */
GRN_MUST_CHECK grn_status grn_expression_read(grn_pool *pool, const char *path,
                                              const grn_request *request, grn_dataset **dataset);

/* The same for a folder with one .mtx file of any name, or else with a file for each sample. Gives
 * NULL if it has neither. */
GRN_MUST_CHECK grn_status grn_tool_folder_read(grn_pool *pool, const char *folder,
                                               const grn_request *request, grn_dataset **dataset);

/* Each fills in the reading. Those of text start at the first line that is not blank. */
GRN_MUST_CHECK grn_status grn_plain_table_read(grn_reading *reading, grn_lines *lines);
GRN_MUST_CHECK grn_status grn_gct_read(grn_reading *reading, grn_lines *lines);
GRN_MUST_CHECK grn_status grn_geo_read(grn_reading *reading, grn_lines *lines);
GRN_MUST_CHECK grn_status grn_soft_read(grn_reading *reading, grn_lines *lines);
GRN_MUST_CHECK grn_status grn_matrix_market_read(grn_reading *reading, grn_lines *lines);
GRN_MUST_CHECK grn_status grn_hdf5_read(grn_reading *reading);

#endif
