/* Screens in sample sheets, and Cell Ranger's guide calls. */
#include <sys/stat.h>

#include "data/genotypes.h"

static const char TABLE[] = "gene\ta\tb\tc\td\te\nA\t1\t0\t3\t4\t5\nB\t5\t4\t3\t2\t1\n";

static const grn_dataset *with_sheet(const char *sheet, const char *option, const char *value)
{
    return read_data(write_file("table.tsv", TABLE),
                     LIST("samples", write_file("sheet.csv", sheet), option, value));
}

START_TEST(a_sheet_may_name_controls_guides_and_unmeasured_genes)
{
    const grn_dataset *data = with_sheet(
        "sample,knockdown,guide\na,A,p\nb,X,q\nc,non-targeting,n\nd,,\ne,control,m\n", NULL, NULL);
    SAME_TEXT(genotypes(data), "~A(p) ~X(q) wt(n) . wt(m)");
    SAME_TEXT(as_table(data), "a b c d e; A 1 0 3 4 5; B 5 4 3 2 1; X 0 0 0 0 0");
    SAME_TEXT(
        genotypes(with_sheet("sample,ko,oe\na,A,B\nb,X,\nc,WT,\nd,,\ne,unassigned,\n", NULL, NULL)),
        "-A^B -X wt wt .");
    SAME_TEXT(genotypes(with_sheet("sample,ko,wildtype\na,Ag1,\nb,NTg1,\nc,NTg2,no\nd,,yes\ne,,\n",
                                   NULL, NULL)),
              "-A(Ag1) wt(NTg1) . wt .");
    static const char decoy[] = "sample,ko,oe,oligo\na,A,,p\nb,,decoy,m\nc,,B,q\nd,,,\ne,GFP,,n\n";
    SAME_TEXT(genotypes(with_sheet(decoy, "control", "decoy,GFP")), "-A wt ^B . wt");
    SAME_TEXT(genotypes(with_sheet(decoy, "guide-column", "oligo")),
              "-A(p) ^decoy(m) ^B(q) wt -GFP(n)");
    expect_refusal(path_to("table.tsv"), LIST("samples", path_to("sheet.csv"), "control", "sham"),
                   GRN_ERROR_DATA, "unknown control 'sham'");
}
END_TEST

START_TEST(lists_and_missing_values_allow_for_unmeasured_genes)
{
    static const char sheet[] = "sample,knockout\na,X\nb,Y\nc,\nd,A\ne,\n";
    SAME_TEXT(roles(with_sheet(sheet, "regulators", write_file("list", "Y\n"))),
              "A B X Y; 2 unmeasured; Y -> A B");
    EXPECT(!strstr(logged, "not in the data"));
    const char *gaps =
        write_file("gaps.tsv", "gene\ta\tb\tc\td\te\nA\t1\tNA\t3\t4\t5\nB\t5\t4\t3\t2\t1\n");
    const grn_dataset *data =
        read_data(gaps, LIST("samples", path_to("sheet.csv"), "missing", "drop-genes"));
    SAME_TEXT(as_table(data), "a b c d e; B 5 4 3 2 1; X 0 0 0 0 0; Y 0 0 0 0 0");
    SAME_TEXT(genotypes(data), "-X -Y wt . wt");
    data = read_data(gaps, LIST("samples", path_to("sheet.csv"), "missing", "drop-samples"));
    SAME_TEXT(as_table(data), "a c d e; A 1 3 4 5; B 5 3 2 1; X 0 0 0 0; Y 0 0 0 0");
}
END_TEST

static const char CALLS[] = "outs/crispr_analysis/protospacer_calls_per_cell.csv";

static const char *cell_ranger_run(void)
{
    for (const char *const *folder = LIST("outs", "outs/filtered", "outs/crispr_analysis"); *folder;
         folder++)
        EQUAL(mkdir(path_to(*folder), 0700), 0);
    write_file("outs/filtered/matrix.mtx",
               "%%MatrixMarket matrix coordinate integer general\n2 5 2\n1 1 5\n2 3 7\n");
    write_file("outs/filtered/features.tsv", "E1\tA\tGene Expression\nE2\tB\tGene Expression\n");
    write_file("outs/filtered/barcodes.tsv", "a-1\nb-1\nc-1\nd-1\ne-1\n");
    write_file(CALLS, "cell_barcode,num_features,feature_call,num_umis\nd-1,1,n,40\na-1,3,q|r|p,9|"
                      "20|31\nz-1,1,p,12\nb-1,2,n|r,8|8\ne-1,1,junk,5\n");
    write_file(
        "outs/crispr_analysis/feature_reference.csv",
        "id,name,read,pattern,sequence,feature_type,target_gene_id,target_gene_name\n"
        "CD3,CD3,R2,(BC),AA,Antibody Capture,,\n"
        "p,p,R2,(BC),AC,CRISPR Guide Capture,E1,A\nq,q,R2,(BC),AG,CRISPR Guide Capture,E1,A\n"
        "r,r,R2,(BC),AT,CRISPR Guide Capture,E9,X\njunk,junk,R2,(BC),CC,CRISPR Guide "
        "Capture,Ignore,Ignore\n"
        "n,n,R2,(BC),CA,CRISPR Guide Capture,Non-Targeting,Non-Targeting\n");
    return path_to("outs/filtered");
}

static const char *knocked_down(const grn_dataset *data)
{
    grn_dataset *view = NULL;
    OK(grn_dataset_with_perturbations(data, "target", GRN_PERTURBATION_KNOCKDOWN, NULL, 0, NULL,
                                      &view));
    return genotypes(keep(view));
}

START_TEST(guide_calls_are_found_beside_the_matrix)
{
    const char *matrix = cell_ranger_run();
    const grn_dataset *data = read_data(matrix, NULL);
    SAME_TEXT(
        annotations_of(data, GRN_AXIS_SAMPLES),
        "guide: 'q|r|p' 'n|r' NA 'n' NA; target: 'A|X|A' 'Non-Targeting|X' NA 'Non-Targeting' NA");
    SAME_TEXT(fact(data, "guide calls"), "3 of 5 cells have a guide");
    CONTAINS(logged, "calls that match no cell are not used (1): z-1");
    SAME_TEXT(knocked_down(data), "~A(p|q)~X(r) ~X(r) . wt(n) .");
    SAME_TEXT(knocked_down(read_data(matrix, LIST("gene-names", "ids"))),
              "~E1(p|q)~E9(r) ~E9(r) . wt(n) .");

    EQUAL(rename(path_to("outs/crispr_analysis/feature_reference.csv"),
                 path_to("outs/feature_reference.csv")),
          0);
    SAME_TEXT(knocked_down(read_data(path_to("outs/filtered/matrix.mtx"), NULL)),
              "~A(p|q)~X(r) ~X(r) . wt(n) .");
    EQUAL(remove(path_to("outs/feature_reference.csv")), 0);
    SAME_TEXT(annotations_of(read_data(matrix, NULL), GRN_AXIS_SAMPLES),
              "guide: 'q|r|p' 'n|r' NA 'n' 'junk'");
    CONTAINS(logged, "only the guides' own names can show their genes");
}
END_TEST

START_TEST(faulty_guide_calls_are_an_error_only_if_they_were_asked_for)
{
    static const char *const cases[][2] = {
        {"cell,guide\na-1,p\n", "need the columns cell_barcode and feature_call"},
        {"cell_barcode,feature_call\na-1,s\n", "line 2: the guide 's' is not in"},
        {"cell_barcode,feature_call\na-1,p\na-1,q\n", "line 3: the cell a-1 has a second row"},
        {"cell_barcode,feature_call\na,p\n",
         "no cell of the data, such as a-1, has a guide; the calls are for a"},
        {"cell_barcode,num_features,feature_call\na-1,1,p\nb-1,1,p\nc-1,1\n",
         "line 4: the table is ragged"},
    };
    const char *matrix = cell_ranger_run();
    for (int64_t i = 0; i < GRN_COUNT(cases); i++) {
        expect_refusal(matrix, LIST("guides", write_file(CALLS, cases[i][0])), GRN_ERROR_FORMAT,
                       cases[i][1]);
        EQUAL(grn_dataset_annotation_count(read_data(matrix, NULL), GRN_AXIS_SAMPLES), 0);
        CONTAINS(logged, cases[i][1]);
    }
}
END_TEST

SUITE(a_sheet_may_name_controls_guides_and_unmeasured_genes,
      lists_and_missing_values_allow_for_unmeasured_genes, guide_calls_are_found_beside_the_matrix,
      faulty_guide_calls_are_an_error_only_if_they_were_asked_for)
