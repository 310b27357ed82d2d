/* The folder that grn analyse fills. It holds one analysis, and any files of other names. */
#ifndef GRN_ANALYSIS_FOLDER_H
#define GRN_ANALYSIS_FOLDER_H

#include "command.h"

typedef enum {
    FILE_PROVENANCE,
    FILE_NETWORK,
    FILE_REGULONS,
    FILE_MOTIFS,
    FILE_ACTIVITY,
    FILE_ANNDATA,
    FILE_GROUPS,
    FILE_CONTRASTS,
    FILE_EDGE_CONTRASTS,
    FILE_REPORT,
    FILE_COUNT
} analysis_file;

const char *analysis_path(const invocation *call, analysis_file which);

/* The first fails if the folder cannot be written, or has files of those names that no analysis
 * wrote. The second, once every input is known, fails if one of them would be replaced. */
void check_analysis_folder(const invocation *call);
void check_analysis_inputs(const invocation *call);

/* Runs the job with a checkpoint in the folder, and replaces any earlier analysis by its network.
 */
const grn_result *infer_into_folder(const invocation *call, grn_job *job);

/* Removes the checkpoint. */
void close_analysis_folder(const invocation *call);

#endif
