#include "io/datasets/reader_handle.h"

static const grn_option_spec OPTIONS[] = {
    [SAMPLES] = {"samples", GRN_OPTION_TEXT, "", NULL, "the path of a sample sheet"},
    [REGULATORS] = {"regulators", GRN_OPTION_TEXT, "", NULL, "the path of a list of regulators"},
    [TARGETS] = {"targets", GRN_OPTION_TEXT, "", NULL, "the path of a list of targets"},
    [GENES_IN] = {"genes-in", GRN_OPTION_CHOICE, "auto", "auto|rows|columns",
                  "whether a table's genes are its rows or its columns"},
    [PRIOR] = {"prior", GRN_OPTION_TEXT, "", NULL, "the path of a prior network"},
    [DUPLICATES] = {"duplicates", GRN_OPTION_CHOICE, "error", "error|sum|first|suffix",
                    "what to do with genes that have the same name"},
    [MISSING] = {"missing", GRN_OPTION_CHOICE, "error", "error|drop-genes|drop-samples|mean|zero",
                 "what to do with values that are NA, NaN, infinite or empty"},
    [LAYER] = {"layer", GRN_OPTION_TEXT, "", NULL,
               "a layer or modality of an HDF5 file, or a column of each sample's file"},
    [GENE_NAMES] = {"gene-names", GRN_OPTION_CHOICE, "symbols", "symbols|ids",
                    "which to name genes by, if the file has both"},
    [PREFER_COUNTS] =
        {"prefer-counts", GRN_OPTION_FLAG, "false", NULL,
         "with no layer named, read AnnData's layer counts, or its raw if X is scaled"},
    [GUIDES] = {"guides", GRN_OPTION_TEXT, "", NULL, "the path of Cell Ranger's guide calls"},
    [CONTROL] = {"control", GRN_OPTION_TEXT, "", NULL,
                 "the labels of controls among a sheet's perturbations, between commas"},
    [GUIDE_COLUMN] = {"guide-column", GRN_OPTION_TEXT, "", NULL,
                      "the annotation that names the guides of a sheet's perturbations"},
    [GENE_COLUMN] = {"gene-column", GRN_OPTION_TEXT, "", NULL, "the column that names the genes"},
    [SAMPLE_COLUMN] = {"sample-column", GRN_OPTION_TEXT, "", NULL,
                       "the column that names the samples, in the sheet or else in the table"},
    [TIME_COLUMN] = {"time-column", GRN_OPTION_TEXT, "", NULL,
                     "the column of the samples' times, or none"},
    [SERIES_COLUMN] =
        {"series-column", GRN_OPTION_TEXT, "", NULL,
         "the columns that set the arms of a time course apart, between commas; or none"},
    [ANNOTATION_COLUMNS] = {"annotation-columns", GRN_OPTION_TEXT, "", NULL,
                            "columns or rows of a table that hold no expression, between commas"},
    [VALUE_COLUMNS] = {"value-columns", GRN_OPTION_TEXT, "", NULL,
                       "columns or rows of a table that do hold expression, between commas"},
    [LIST_COLUMN] = {"list-column", GRN_OPTION_TEXT, "", NULL,
                     "the column of a list that names its genes, or all"},
    [REGULATOR_COLUMN] = {"regulator-column", GRN_OPTION_TEXT, "", NULL,
                          "the column of a network's regulators"},
    [TARGET_COLUMN] = {"target-column", GRN_OPTION_TEXT, "", NULL,
                       "the column of a network's targets"},
    [SCORE_COLUMN] = {"score-column", GRN_OPTION_TEXT, "", NULL,
                      "the column of a network's scores, or none"},
    [SIGN_COLUMN] = {"sign-column", GRN_OPTION_TEXT, "", NULL,
                     "the column of a network's signs, or none"},
    [SCORE_ORDER] =
        {"score-order", GRN_OPTION_CHOICE, "auto", "auto|high|low|signed",
         "whether the best edge has the highest value, the lowest, or the largest of either sign"},
    [REGULATORS_IN] = {"regulators-in", GRN_OPTION_CHOICE, "auto", "auto|rows|columns",
                       "whether the regulators of a network's matrix are its rows or its columns"},
    {0},
};

grn_status grn_reader_new(grn_context *context, grn_reader **reader)
{
    GRN_REQUIRE_IN(context, reader);
    GRN_SCRATCH(pool, context);
    grn_reader *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_options_new(&made->object.pool, "the reader", OPTIONS, NULL, &made->options));
    *reader = grn_retain(made);
    return GRN_OK;
}

void grn_reader_free(grn_reader *reader)
{
    grn_release(reader);
}

grn_options *grn_reader_options(grn_reader *reader)
{
    return reader ? reader->options : NULL;
}

void grn_reader_set_watch(grn_reader *reader, grn_watch_fn watch, void *user)
{
    if (!reader)
        return;
    reader->watch = watch;
    reader->watch_user = user;
}
