/* A folder with a file for each sample, as HTSeq, STAR, featureCounts, salmon, kallisto and RSEM
 * write them. */
#ifndef GRN_IO_DATASETS_SAMPLE_FILES_H
#define GRN_IO_DATASETS_SAMPLE_FILES_H

#include "io/datasets/reading.h"

/* The reading's path is the folder. It gets no genes if there are no such files. */
GRN_MUST_CHECK grn_status grn_sample_files_read(grn_reading *reading);

/* Fails if the text that is open is such a file, since its columns are not samples. */
GRN_MUST_CHECK grn_status grn_refuse_sample_file(const grn_reading *reading,
                                                 const grn_lines *lines);

#endif
