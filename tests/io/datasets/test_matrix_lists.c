/* The lists of names beside a Matrix Market file, as each tool writes them. */
#include "io/datasets/account.h"
#include "io/datasets/folders.h"

#define BANNER "%%MatrixMarket matrix coordinate integer general\n"
#define E1 "ENSG00000000001"
#define E2 "ENSG00000000002"
#define E3 "ENSG00000000003"

static const char BY_GENE[] = BANNER "3 2 3\n1 1 1\n2 2 2\n3 1 3\n",
                  BY_CELL[] = BANNER "2 3 3\n1 1 1\n2 2 2\n1 3 3\n",
                  SQUARE[] = BANNER "2 2 1\n1 2 7\n";
static const char GENES[] = E1 "\tSox2\n" E2 "\tMyc\n" E3 "\tKlf4\n",
                  IDS[] = E1 "\n" E2 "\n" E3 "\n", SYMBOLS[] = "Sox2\nMyc\nKlf4\n",
                  CELLS[] = "c1\nc2\n", EXPECTED[] = "c1 c2; Sox2 1 0; Myc 0 2; Klf4 3 0";

static const char *with_lists(const char *genes, const char *cells)
{
    return write_folder(LIST("matrix.mtx", BY_GENE, "genes.tsv", genes, "barcodes.tsv", cells));
}

START_TEST(lists_may_have_headers_and_their_columns_any_order)
{
    for (const char *const *genes =
             LIST("ENSEMBL\tSYMBOL\tCHR\n" E1 "\tSox2\t3\n" E2 "\tMyc\t8\n" E3 "\tKlf4\t9\n",
                  "gene_name,gene_id\nSox2," E1 "\nMyc," E2 "\nKlf4," E3 "\n",
                  "\"\",\"x\"\n\"1\",\"Sox2\"\n\"2\",\"Myc\"\n\"3\",\"Klf4\"\n",
                  "symbol\n" E1 "\tSox2\n" E2 "\tMyc\n" E3 "\tKlf4\n", "0\nSox2\nMyc\nKlf4\n",
                  "Sox2\t" E1 "\nMyc\t" E2 "\nKlf4\t" E3 "\n",
                  "Sox2\tGene Expression\nMyc\tGene Expression\nKlf4\tGene Expression\n",
                  E1 "\tSox2\tchr3\n" E2 "\tMyc\tNA\n" E3 "\tKlf4\tchr9\n");
         *genes; genes++)
        for (const char *const *cells = LIST(CELLS, "barcode\nc1\nc2\n", ",cell_id\n0,c1\n1,c2\n",
                                             "sample,well\nx,c1\nx,c2\n");
             *cells; cells++)
            SAME_TEXT(as_table(read_data(with_lists(*genes, *cells), NULL)), EXPECTED);
    expect_refusal(with_lists(GENES, "cell1\ncell2\ncell3\n"), NULL, GRN_ERROR_FORMAT,
                   "3 features and 3 barcodes");
}
END_TEST

START_TEST(further_columns_are_annotations_and_any_can_name_the_genes)
{
    const char *folder = write_folder(
        LIST("count_matrix.mtx", BY_CELL, "cell_metadata.csv",
             "bc_wells,sample,reads\nc1,a,4\nc2,b,2\n", "all_genes.csv",
             "gene_id,gene_name,entrez\n" E1 ",Sox2,6657\n" E2 ",Myc,4609\n" E3 ",Klf4,9314\n"));
    const grn_dataset *data = read_data(folder, NULL);
    SAME_TEXT(as_table(data), EXPECTED);
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "sample: 'a' 'b'; reads: 4 2");
    CONTAINS(annotations_of(data, GRN_AXIS_GENES), "entrez: 6657 4609 9314");
    CONTAINS(as_table(read_data(folder, LIST("gene-names", "ids"))), "; " E2 " 0 2;");
    CONTAINS(as_table(read_data(folder, LIST("gene-column", "entrez"))), "; 4609 0 2;");
    expect_refusal(folder, LIST("gene-column", "x"), GRN_ERROR_FORMAT,
                   "gene_id, gene_name, entrez");
    expect_refusal(with_lists(GENES, CELLS), LIST("gene-column", "x"), GRN_ERROR_FORMAT,
                   "gene_ids, gene_symbols");
}
END_TEST

START_TEST(a_third_column_of_types_leaves_out_antibodies_under_either_name)
{
    const char *folder = with_lists(E1 "\tSox2\tGene Expression\nCD3\tCD3\tAntibody Capture\n" E3
                                       "\tKlf4\tGene Expression\n",
                                    CELLS);
    SAME_TEXT(as_table(read_data(folder, NULL)), "c1 c2; Sox2 1 0; Klf4 3 0");
}
END_TEST

START_TEST(each_tools_file_names_are_known)
{
    const char *const *const folders[] = {
        LIST("DGE.mtx", BY_CELL, "genes.csv", GENES, "cell_metadata.csv", "cell\nc1\nc2\n"),
        LIST("cells_x_genes.mtx", BY_CELL, "cells_x_genes.genes.txt", IDS,
             "cells_x_genes.genes.names.txt", SYMBOLS, "cells_x_genes.barcodes.txt", CELLS),
        LIST("UniqueAndMult-EM.mtx", BY_GENE, "features.tsv", GENES, "barcodes.tsv", CELLS),
        LIST("counts.mtx", BY_GENE, "gene_names.txt", SYMBOLS, "cell_names.txt", CELLS),
        LIST("E-1.counts.mtx", BY_GENE, "E-1.counts.mtx_rows", GENES, "E-1.counts.mtx_cols", CELLS),
        LIST("GSM1_a_counts.mtx.gz", BY_GENE, "GSE9_genes.tsv.gz", GENES, "GSM1_a_cells.tsv.gz",
             CELLS, "GSM2_b_cells.tsv.gz", "x\ny\n", "cells.tsv", "x\ny\n")};
    for (int64_t i = 0; i < GRN_COUNT(folders); i++)
        SAME_TEXT(as_table(read_data(write_folder(folders[i]), NULL)), EXPECTED);
    expect_refusal(write_folder(LIST("a.mtx", BY_GENE, "genes.tsv", GENES, "all_genes.csv", GENES)),
                   NULL, GRN_ERROR_FORMAT, "could both go with a.mtx");
    expect_refusal(write_folder(LIST("spliced.mtx", BY_GENE, "unspliced.mtx", BY_GENE)), NULL,
                   GRN_ERROR_FORMAT, "give its path");
}
END_TEST

static const char *as_alevin(const char *matrix, const char *rows, const char *columns)
{
    return write_folder(LIST("quants_mat.mtx.gz", matrix, "quants_mat_rows.txt", rows,
                             "quants_mat_cols.txt", columns));
}

START_TEST(what_does_not_show_its_way_round_needs_the_option)
{
    const char *const *in_columns = LIST("genes-in", "columns");
    SAME_TEXT(
        as_table(read_data(as_alevin(SQUARE, "AAACCCGGGTTT\nAAACCCGGGTTA\n", "A\nB\n"), NULL)),
        "AAACCCGGGTTT AAACCCGGGTTA; A 0 0; B 7 0");
    for (const char *const *folder =
             LIST(as_alevin(SQUARE, CELLS, "A\nB\n"),
                  write_folder(LIST("count_matrix.mtx", SQUARE, "all_genes.csv", "gene\nA\nB\n",
                                    "cell_metadata.csv", "cell\nc1\nc2\n")));
         *folder; folder++) {
        expect_refusal(*folder, NULL, GRN_ERROR_FORMAT, "give --genes-in");
        SAME_TEXT(as_table(read_data(*folder, in_columns)), "c1 c2; A 0 0; B 7 0");
    }
    expect_refusal(as_alevin(BY_CELL, CELLS, E1 "\n" E1 "-U\n" E1 "-A\n"), NULL, GRN_ERROR_FORMAT,
                   "spliced, unspliced and ambiguous");
}
END_TEST

SUITE(lists_may_have_headers_and_their_columns_any_order,
      further_columns_are_annotations_and_any_can_name_the_genes,
      a_third_column_of_types_leaves_out_antibodies_under_either_name,
      each_tools_file_names_are_known, what_does_not_show_its_way_round_needs_the_option)
