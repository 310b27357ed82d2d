/* AnnData and MuData files. */
#include "io/datasets/hdf5_writer.h"

START_TEST(anndata_reads_in_each_encoding)
{
    for (const char *const *encoding = LIST("", "csr_matrix", "csc_matrix", "csr", "csc");
         *encoding; encoding++) {
        start_anndata(*encoding);
        const grn_dataset *data = read_data(finish(), NULL);
        SAME_TEXT(as_table(data), EXPECTED);
        EQUAL(grn_dataset_is_sparse(data), **encoding != '\0');
        CONTAINS(fact(data, "format"), "AnnData");
        SAME_TEXT(as_table(read_data(path_to("data"), LIST("genes-in", "rows"))),
                  "a b c; c1 1 0 3; c2 0 2.5 4");
    }
}
END_TEST

START_TEST(anndata_layers_and_raw_are_chosen_by_name)
{
    start_anndata("");
    put("layers/counts", H5T_NATIVE_INT, 2, 3, (int[]){1, 2, 3, 4, 5, 6});
    put("raw/X", H5T_NATIVE_DOUBLE, 2, 1, (double[]){7, (double)NAN});
    put_frame("raw/var", LIST("z"));
    erase("X");
    const char *path = finish();
    const grn_dataset *data = read_data(path, LIST("layer", "counts"));
    SAME_TEXT(as_table(data), "c1 c2; a 1 4; b 2 5; c 3 6");
    SAME_TEXT(fact(data, "layer"), "counts");
    SAME_TEXT(as_table(read_data(path, LIST("layer", "raw", "missing", "mean"))), "c1 c2; z 7 7");
    expect_refusal(path, LIST("layer", "raw"), GRN_ERROR_FORMAT,
                   "'nan' of gene z in sample c2 is missing");
    expect_refusal(path, LIST("layer", "spliced"), GRN_ERROR_FORMAT,
                   "no layer 'spliced'; give --layer one of: counts, raw");
    expect_refusal(path, NULL, GRN_ERROR_FORMAT, "no main matrix of expression; give --layer");
}
END_TEST

static const char *const PREFER_COUNTS[] = {"prefer-counts", "true", NULL};
static const char SCALED[] = "c1 c2; a 1 1; b 1 1; c 1 -1";

/* Leaves the file open. */
static void start_scaled_anndata(const char *const *raw_genes, const double *raw)
{
    start_anndata("");
    erase("X");
    put("X", H5T_NATIVE_DOUBLE, 2, 3, (double[]){1, 1, 1, 1, 1, -1});
    put("raw/X", H5T_NATIVE_DOUBLE, 2, length_of(raw_genes), raw);
    put_frame("raw/var", raw_genes);
}

static void expect_layer(const char *const *settings, const char *layer, const char *table)
{
    *logged = '\0';
    const grn_dataset *data = read_data(path_to("data"), settings);
    SAME_TEXT(as_table(data), table);
    SAME_TEXT(fact(data, "layer"), layer);
    EQUAL(strstr(logged, "--layer X reads X") != NULL, settings == PREFER_COUNTS && *layer != 'X');
}

START_TEST(anndata_counts_are_preferred_on_request_unless_a_layer_is_named)
{
    start_scaled_anndata(GENES, BY_CELL);
    put("layers/counts", H5T_NATIVE_INT, 2, 3, (int[]){1, 2, 3, 4, 5, 6});
    finish();
    expect_layer(NULL, "X", SCALED);
    expect_layer(PREFER_COUNTS, "counts", "c1 c2; a 1 4; b 2 5; c 3 6");
    expect_layer(LIST("prefer-counts", "true", "layer", "X"), "X", SCALED);
    expect_layer(LIST("prefer-counts", "true", "layer", "raw"), "raw", EXPECTED);
    SAME_TEXT(as_table(read_data(write_file("table", "gene,c1\na,-1\n"), PREFER_COUNTS)),
              "c1; a -1");
}
END_TEST

START_TEST(anndata_raw_stands_in_only_for_a_scaled_x_whose_genes_it_has)
{
    start_scaled_anndata(LIST("z", "a", "b", "y", "c"), (double[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    finish();
    expect_layer(PREFER_COUNTS, "raw", "c1 c2; a 1 6; b 2 7; c 4 9");
    expect_layer(NULL, "X", SCALED);
    for (int i = 0; i < 3; i++) { /* a gene short, in another order, or scaled too */
        start_scaled_anndata(
            (const char *const *[]){LIST("a", "b", "z"), LIST("b", "a", "c"), GENES}[i],
            (double[]){1, 2, 3, 4, 5, i == 2 ? -6 : 6});
        finish();
        expect_layer(PREFER_COUNTS, "X", SCALED);
    }
    start_anndata("csr_matrix");
    put("raw/X", H5T_NATIVE_INT, 2, 3, (int[]){1, 2, 3, 4, 5, 6});
    put_frame("raw/var", GENES);
    finish();
    expect_layer(PREFER_COUNTS, "X", EXPECTED);
}
END_TEST

START_TEST(anndata_names_may_be_categorical_or_nullable)
{
    start_anndata("");
    erase("obs/names");
    put_texts("obs/names/values", CELLS);
    put("obs/names/mask", H5T_NATIVE_CHAR, 2, 0, (char[]){0, 0});
    put_texts("var/feature_name/categories", LIST("y", "x"));
    put("var/feature_name/codes", H5T_NATIVE_INT, 3, 0, (int[]){1, -1, 0});
    put_texts("var/__categories/feature_types", LIST("Peaks", "Gene Expression"));
    put("var/feature_types", H5T_NATIVE_INT, 3, 0, (int[]){1, 1, 0});
    SAME_TEXT(as_table(read_data(finish(), NULL)), "c1 c2; x 1 0; b 0 2.5");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("gene-names", "ids"))),
              "c1 c2; a 1 0; b 0 2.5");
}
END_TEST

START_TEST(anndata_columns_are_annotations_and_odd_ones_are_left_out)
{
    start_anndata("csr_matrix");
    const hid_t boolean = H5Tenum_create(H5T_NATIVE_CHAR);
    EXPECT(H5Tenum_insert(boolean, "FALSE", &(char){0}) >= 0 &&
           H5Tenum_insert(boolean, "TRUE", &(char){1}) >= 0);
    put("obs/a", H5T_NATIVE_FLOAT, 2, 0, (float[]){0.1F, INFINITY});
    put("obs/b/categories", H5T_NATIVE_INT, 2, 0, (int[]){7, 3});
    put("obs/b/codes", H5T_NATIVE_INT, 2, 0, (int[]){-1, 1});
    put("obs/c/values", H5T_NATIVE_INT, 2, 0, (int[]){1, 5});
    put("obs/c/mask", boolean, 2, 0, (char[]){1, 0});
    put("obs/d", boolean, 2, 0, (char[]){1, 0});
    put_texts("obs/__categories/e", LIST("x", "y"));
    put("obs/e", H5T_NATIVE_INT, 2, 0, (int[]){1, 0});
    put("obs/f", H5T_NATIVE_INT64, 2, 0, (int64_t[]){INT64_MAX, INT64_MAX - 1});
    put("obs/matrix", H5T_NATIVE_INT, 2, 2, NULL);
    put("obs/short", H5T_NATIVE_INT, 1, 0, NULL);
    put_texts("obs/uncoded/categories", LIST("x"));
    put("obs/uncoded/codes", H5T_NATIVE_INT, 2, 0, (int[]){0, 1});
    put("obs/vast/categories", H5T_NATIVE_INT, INT64_C(1) << 40, 0, NULL);
    put("obs/vast/codes", H5T_NATIVE_INT, 2, 0, NULL);
    EXPECT(H5Lcreate_soft("/nowhere", file, "obs/lost", links, H5P_DEFAULT) >= 0);
    put_texts("var/feature_types", LIST("Gene Expression", "Peaks", "Gene Expression"));
    put("var/length", H5T_NATIVE_INT, 3, 0, (int[]){10, 20, 30});
    EXPECT(H5Tclose(boolean) >= 0);
    const grn_dataset *data = read_data(finish(), NULL);
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES),
              "a: 0.1 NA; b: NA '3'; c: NA 5; d: 'true' 'false'; e: 'y' 'x'; "
              "f: '9223372036854775807' '9223372036854775806'");
    CONTAINS(annotations_of(data, GRN_AXIS_GENES), "; length: 10 30");
    CONTAINS(logged, "is left out: lost, matrix, short, uncoded, vast");
    grn_dataset *first = NULL;
    OK(grn_dataset_where(data, "a", LIST("0.1"), 1, &first));
    SAME_TEXT(as_table(keep(first)), "c1; a 1; c 3");

    const char *sheet = write_file("sheet", "sample,b,g\nc2,u,1\nc1,v,2\n");
    data = read_data(path_to("data"), LIST("samples", sheet));
    CONTAINS(annotations_of(data, GRN_AXIS_SAMPLES), "a: 0.1 NA; b: 'v' 'u'; c: ");
    CONTAINS(annotations_of(data, GRN_AXIS_SAMPLES), "; g: 2 1");
    CONTAINS(annotations_of(read_data(path_to("data"), LIST("genes-in", "rows")), GRN_AXIS_SAMPLES),
             "length: 10 30");
}
END_TEST

START_TEST(old_anndata_has_arrays_of_records)
{
    typedef struct {
        char index[4];
        int symbol;
    } record;
    start();
    const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(record)), text = H5Tcopy(H5T_C_S1);
    EXPECT(H5Tset_size(text, 4) >= 0 && H5Tinsert(type, "index", 0, text) >= 0);
    EXPECT(H5Tinsert(type, "gene_symbols", offsetof(record, symbol), H5T_NATIVE_INT) >= 0);
    put("obs", type, 2, 0, (record[]){{"c1", 0}, {"c2", 0}});
    put("var", type, 3, 0, (record[]){{"E1", 2}, {"E2", 0}, {"E3", 1}});
    put("raw.var", type, 1, 0, (record[]){{"E2", 0}});
    EXPECT(H5Tclose(type) >= 0 && H5Tclose(text) >= 0);
    put_fixed_texts("uns/gene_symbols_categories", LIST("b", "c", "a"));
    put("X", H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
    put("raw.X", H5T_NATIVE_DOUBLE, 2, 1, (double[]){8, 9});
    SAME_TEXT(as_table(read_data(finish(), NULL)), EXPECTED);
    SAME_TEXT(annotations_of(read_data(path_to("data"), NULL), GRN_AXIS_GENES),
              "gene_symbols: 'a' 'b' 'c'");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("layer", "raw", "gene-names", "ids"))),
              "c1 c2; E2 8 9");
}
END_TEST

static const char *const IDS[] = {"ENSG00000000001", "ENSG00000000002", "ENSG00000000003", NULL};

/* Leaves the file open. */
static void start_indexed_by(const char *const *index)
{
    start_anndata("");
    erase("var/names");
    put_texts("var/names", index);
}

static void expect_genes(const char *const *settings, const char *expected)
{
    const grn_dataset *data = read_data(path_to("data"), settings);
    SAME_TEXT(format_text("%s %s %s", grn_dataset_gene_name(data, 0),
                          grn_dataset_gene_name(data, 1), grn_dataset_gene_name(data, 2)),
              expected);
}

START_TEST(an_index_of_ids_or_row_numbers_gives_way_to_symbols_under_any_heading)
{
    const char *const *const indexes[] = {IDS, LIST("0", "1", "2"), LIST("7157", "672", "4609"),
                                          LIST("Pt.01G0100", "Pt.01G0200", "Pt.02G0100")};
    for (int64_t i = 0; i < GRN_COUNT(indexes); i++) {
        for (const char *const *heading = LIST("gene_name", "SYMBOL", "features", "V2"); *heading;
             heading++) {
            start_indexed_by(indexes[i]);
            put_texts("var/biotype", LIST("lncRNA", "miRNA", "snRNA"));
            put_texts("var/havana_gene", LIST("OTTHUMG0001", "OTTHUMG0002", "OTTHUMG0003"));
            put_texts(format_text("var/%s", *heading), LIST("Sox2", "nan", "Myc"));
            finish();
            expect_genes(NULL, format_text("Sox2 %s Myc", indexes[i][1]));
        }
        expect_genes(LIST("gene-names", "ids"),
                     format_text("%s %s %s", indexes[i][0], indexes[i][1], indexes[i][2]));
    }
    start_indexed_by(LIST("0", "1", "2"));
    put_texts("var/ensembl", IDS);
    CONTAINS(as_table(read_data(finish(), NULL)), "; ENSG00000000002 0 2.5;");
}
END_TEST

START_TEST(an_index_stays_if_it_has_symbols_or_the_names_of_the_regulators)
{
    start_indexed_by(LIST("Sox2", "Tbce", "Tbce-1"));
    put_texts("var/human_symbol", LIST("SOX2", "TBCE", "TBCE2"));
    finish();
    expect_genes(NULL, "Sox2 Tbce Tbce-1");
    expect_genes(LIST("gene-column", "human_symbol", "gene-names", "ids"), "SOX2 TBCE TBCE2");
    expect_refusal(path_to("data"), LIST("gene-column", "alias"), GRN_ERROR_FORMAT,
                   "no column 'alias'; give --gene-column one of: names, human_symbol");
    start_indexed_by(IDS);
    put_texts("var/gene_name", LIST("Sox2", "Tbce", "Myc"));
    finish();
    expect_genes(LIST("regulators", write_file("list", IDS[0])),
                 "ENSG00000000001 ENSG00000000002 ENSG00000000003");
}
END_TEST

START_TEST(two_columns_of_symbols_that_differ_need_a_choice)
{
    start_indexed_by(IDS);
    put_texts("var/human_symbol", LIST("SOX2", "TP53", "MYC"));
    put_texts("var/mouse_symbol", LIST("Sox2", "Trp53", "Myc"));
    expect_refusal(finish(), NULL, GRN_ERROR_FORMAT, "both human_symbol and mouse_symbol could");
    CONTAINS(grn_context_error(ctx), "--gene-column");
    expect_genes(LIST("gene-column", "mouse_symbol"), "Sox2 Trp53 Myc");
    expect_genes(LIST("regulators", write_file("list", "Trp53\n")), "Sox2 Trp53 Myc");
}
END_TEST

START_TEST(ids_may_be_reals_and_a_gene_may_have_no_type)
{
    start_anndata("");
    put("var/gene_id", H5T_NATIVE_DOUBLE, 3, 0, (double[]){1e6, (double)NAN, 100506334});
    SAME_TEXT(as_table(read_data(finish(), NULL)), EXPECTED);
    expect_genes(LIST("gene-names", "ids"), "1000000 b 100506334");
    for (const char *const *heading = LIST("feature_types", "kind"); *heading; heading++) {
        start_anndata("");
        put_texts(format_text("var/%s/categories", *heading), LIST("Gene Expression", "Peaks"));
        put(format_text("var/%s/codes", *heading), H5T_NATIVE_INT, 3, 0, (int[]){0, 1, -1});
        SAME_TEXT(as_table(read_data(finish(), NULL)), "c1 c2; a 1 0; c 3 4");
    }
    start_anndata("");
    put_texts("var/feature_types", LIST("Peaks"));
    expect_refusal(finish(), NULL, GRN_ERROR_FORMAT, "/var/feature_types has 1 items");
}
END_TEST

START_TEST(raw_need_not_state_its_index_and_a_layer_may_share_its_name)
{
    start_anndata("");
    put("raw/X", H5T_NATIVE_INT, 2, 1, (int[]){7, 8});
    put_texts("raw/var/_index", LIST("z"));
    put("layers/raw", H5T_NATIVE_INT, 2, 3, (int[]){1, 2, 3, 4, 5, 6});
    SAME_TEXT(as_table(read_data(finish(), LIST("layer", "raw"))), "c1 c2; z 7 8");
    CONTAINS(logged, "--layer layers/raw");
    SAME_TEXT(as_table(read_data(path_to("data"), LIST("layer", "layers/raw"))),
              "c1 c2; a 1 4; b 2 5; c 3 6");
}
END_TEST

static void put_numbered(const char *group, bool is_frame, const char *const *names)
{
    put_texts(format_text("%s/%s", group, is_frame ? "columns" : "keys"), names);
    put_attribute(group, "encoding-type", text_type, 1, LIST(is_frame ? "dataframe" : "dict"));
    put_attribute(group, "encoding-version", text_type, 1, LIST(is_frame ? "0.3.0" : "0.2.0"));
    if (is_frame)
        put_attribute(group, "df:index", H5T_NATIVE_INT, 1, (int[]){0});
}

START_TEST(members_may_be_numbered_as_in_anndata_0_14)
{
    start();
    put("X", H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
    put_numbered("obs", true, LIST("", "CD4/CD8"));
    put_texts("obs/column_0", CELLS);
    put("obs/column_1", H5T_NATIVE_INT, 2, 0, (int[]){5, 6});
    put_numbered("var", true, LIST("", "gene_symbols"));
    put_texts("var/column_0", IDS);
    put_texts("var/column_1", GENES);
    put_numbered("layers", false, LIST("counts"));
    put("layers/item_0", H5T_NATIVE_INT, 2, 3, (int[]){1, 2, 3, 4, 5, 6});
    SAME_TEXT(annotations_of(read_data(finish(), NULL), GRN_AXIS_SAMPLES), "CD4/CD8: 5 6");
    expect_layer(NULL, "X", EXPECTED);
    expect_layer(PREFER_COUNTS, "counts", "c1 c2; a 1 4; b 2 5; c 3 6");
    expect_refusal(path_to("data"), LIST("layer", "keys"), GRN_ERROR_FORMAT, "one of: counts");
}
END_TEST

static const char *write_mudata(const char *expression)
{
    start();
    put_frame("obs", LIST("c3", "c2", "c1"));
    put("obs/age", H5T_NATIVE_INT, 3, 0, (int[]){30, 20, 10});
    put(format_text("obs/%s:depth", expression), H5T_NATIVE_INT, 3, 0, (int[]){0, 7, 4});
    put_frame("mod/adt/obs", LIST("c3"));
    put_frame("mod/adt/var", LIST("CD3"));
    put("mod/adt/X", H5T_NATIVE_INT, 1, 1, (int[]){9});
    put_frame(format_text("mod/%s/obs", expression), CELLS);
    put(format_text("mod/%s/obs/depth", expression), H5T_NATIVE_INT, 2, 0, (int[]){4, 7});
    put_frame(format_text("mod/%s/var", expression), GENES);
    put(format_text("mod/%s/X", expression), H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
    put(format_text("mod/%s/layers/counts", expression), H5T_NATIVE_INT, 2, 3,
        (int[]){1, 2, 3, 4, 5, 6});
    return finish();
}

START_TEST(mudata_gives_its_expression_or_the_modality_that_is_named)
{
    const grn_dataset *data = read_data(write_mudata("RNA"), NULL);
    SAME_TEXT(as_table(data), EXPECTED);
    SAME_TEXT(fact(data, "modality"), "RNA");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "depth: 4 7; age: 10 20");
    expect_layer(LIST("layer", "adt"), "X", "c3; CD3 9");
    expect_layer(LIST("layer", "counts"), "counts", "c1 c2; a 1 4; b 2 5; c 3 6");
    expect_refusal(write_mudata("other"), NULL, GRN_ERROR_FORMAT, "--layer one of: adt, other");
    expect_layer(LIST("layer", "other/counts"), "counts", "c1 c2; a 1 4; b 2 5; c 3 6");
}
END_TEST

SUITE(anndata_reads_in_each_encoding, anndata_layers_and_raw_are_chosen_by_name,
      anndata_counts_are_preferred_on_request_unless_a_layer_is_named,
      anndata_raw_stands_in_only_for_a_scaled_x_whose_genes_it_has,
      anndata_names_may_be_categorical_or_nullable,
      anndata_columns_are_annotations_and_odd_ones_are_left_out, old_anndata_has_arrays_of_records,
      an_index_of_ids_or_row_numbers_gives_way_to_symbols_under_any_heading,
      an_index_stays_if_it_has_symbols_or_the_names_of_the_regulators,
      two_columns_of_symbols_that_differ_need_a_choice,
      ids_may_be_reals_and_a_gene_may_have_no_type,
      raw_need_not_state_its_index_and_a_layer_may_share_its_name,
      members_may_be_numbered_as_in_anndata_0_14,
      mudata_gives_its_expression_or_the_modality_that_is_named)
