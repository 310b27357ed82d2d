/* Annotations from text files, and through a project folder. */
#include <sys/stat.h>

#include "io/datasets/account.h"

static const char TABLE[] = "gene,a,b,c\nG1,1,2,3\nG2,4,5,7\n";

static const char *from_sheet(const char *sheet)
{
    return annotations_of(
        read_data(write_file("table", TABLE), LIST("samples", write_file("sheet", sheet))),
        GRN_AXIS_SAMPLES);
}

START_TEST(any_sheet_that_names_the_samples_gives_its_columns)
{
    for (const char *const *sheet =
             LIST("sample,genotype,age\nc,ko,NA\na,wt,1.5\nb,wt,2\n",
                  "id,genotype,age\nA,wt,1.5\nB,wt,2\nC,ko,\nD,ko,old\n",
                  "My mice\ngenotype\tRun\tage\nwt\ta\t1.5\nwt\tb\t2\nko\tc\n",
                  "\"genotype\" \"age\"\n\"a\" \"wt\" 1.5\n\"b\" \"wt\" 2\n\"c\" \"ko\" NA\n",
                  ";genotype;age\r\na;wt;1,5\r\nb;wt;2\r\nc;ko;\r\na;wt;1,5\r\n");
         *sheet; sheet++)
        SAME_TEXT(from_sheet(*sheet), "genotype: 'wt' 'wt' 'ko'; age: 1.5 2 NA");
    SAME_TEXT(from_sheet("batch\na\t1\nb\t1\nc\t2\n"), "batch: 1 1 2");
    SAME_TEXT(from_sheet(",sample,type\na,p1,B\nb,p1,T\nc,p2,T\n"),
              "sample: 'p1' 'p1' 'p2'; type: 'B' 'T' 'T'");
}
END_TEST

START_TEST(columns_that_describe_the_experiment_are_annotations_too)
{
    SAME_TEXT(from_sheet("sample,Time,knockout,stimulus\na,0,,\nb,5,,\nc,,G1,\n"),
              "Time: 0 5 NA; knockout: NA NA 'G1'");
    SAME_TEXT(from_sheet("PseudoTime1,PseudoTime2\na,0,NA\nb,1,NA\nc,NA,2\n"),
              "PseudoTime1: 0 1 NA; PseudoTime2: NA NA 2");
    CONTAINS(from_sheet("#Experiment,Perturbations,PerturbationLevels,Treatment,DeletedGenes,"
                        "OverexpressedGenes,Time\n1,P1,1,NA,NA,NA,NA\n1,NA,NA,NA,G1,NA,NA\n"
                        "2,NA,NA,NA,NA,NA,NA\n"),
             "Experiment: 1 1 2; Perturbations: 'P1' NA NA; ");
    SAME_TEXT(annotations_of(read_data(write_file("table", "Time,G1\n0,1\n5,2\n"), NULL),
                             GRN_AXIS_SAMPLES),
              "time: 0 5");
}
END_TEST

START_TEST(a_column_holds_numbers_only_if_that_loses_nothing)
{
    SAME_TEXT(from_sheet("sample\tu\tv\tw\tx\ty:factor\tz:number\n"
                         "a\t01\t1,200\t1234567890123456789\t1\t1\t01\n"
                         "b\t1\t3,400\t1\t2\tNA\t2\n"
                         "c\t2\t5\t2\t3a\t\t\n"),
              "u: '01' '1' '2'; v: '1,200' '3,400' '5'; w: '1234567890123456789' '1' '2'; "
              "x: '1' '2' '3a'; y: '1' 'NA' NA; z: 1 2 NA");
    SAME_TEXT(from_sheet("sample,lane,sex\na,1,f\na,2,f\nb,1,m\nc,2,m\n"),
              "lane: NA 1 2; sex: 'f' 'm' 'm'");
    CONTAINS(logged, "where the rows of one sample differ, it has no value for: lane");
}
END_TEST

START_TEST(a_written_folder_keeps_every_annotation_and_interprets_none)
{
    const char *const *names = LIST("plain", "time", "Knock-out", "sample", "x:text", "a,\"b\"\tc");
    const char *const *texts = LIST("1", "2.50", "NA", "", "#x", " y ", "a\nb", "\"", "G1", "1,5");
    for (int trial = 0; trial < 30; trial++) {
        grn_dataset *data = dense_data(3, 3, normals(9));
        for (int i = 0; i < 12; i++) {
            const char *labels[3];
            double numbers[3];
            for (int row = 0; row < 3; row++) {
                labels[row] = texts[grn_random_below(&seeded, 1 + trial % 10)];
                numbers[row] = grn_random_below(&seeded, 2) ? (double)NAN : 1e15 * row;
            }
            OK(grn_random_below(&seeded, 3)
                   ? grn_dataset_set_text_annotation(data, (grn_axis)(i % 2), names[i / 2], labels)
                   : grn_dataset_set_numeric_annotation(data, (grn_axis)(i % 2), names[i / 2],
                                                        numbers));
        }
        OK(grn_dataset_write(data, path_to("folder")));
        const grn_dataset *copy = read_data(path_to("folder"), NULL);
        SAME_TEXT(annotations_of(copy, GRN_AXIS_GENES), annotations_of(data, GRN_AXIS_GENES));
        SAME_TEXT(annotations_of(copy, GRN_AXIS_SAMPLES),
                  format_text("wildtype: 'false' 'false' 'false'; %s",
                              annotations_of(data, GRN_AXIS_SAMPLES)));
        EQUAL(grn_dataset_kind_count(copy, GRN_SAMPLE_KNOCKOUT), 0);
        EQUAL(grn_dataset_series_count(copy), 0);
        const char *sheet = read_file(path_to("folder/samples.tsv"));
        OK(grn_dataset_write(copy, path_to("folder")));
        SAME_TEXT(read_file(path_to("folder/samples.tsv")), sheet);
    }
}
END_TEST

START_TEST(a_folder_s_gene_annotations_cannot_stop_it_being_read)
{
    EQUAL(mkdir(path_to("folder"), 0700), 0);
    write_file("folder/expression.csv", TABLE);
    write_file("folder/gene_annotations.csv", "chromosome,length\nG9,X,1\nG2,Y,2\nG2,Z,3\n");
    SAME_TEXT(annotations_of(read_data(path_to("folder"), NULL), GRN_AXIS_GENES),
              "chromosome: NA 'Y'; length: NA 2");
    for (const char *const *text = LIST("", "PK\3\4", "id,x\nother,1\n"); *text; text++) {
        *logged = '\0';
        write_file("folder/gene_annotations.csv", *text);
        SAME_TEXT(annotations_of(read_data(path_to("folder"), NULL), GRN_AXIS_GENES), "");
        CONTAINS(logged, "the genes' annotations are left out");
    }
}
END_TEST

START_TEST(notes_of_a_gct_file_follow_duplicates_missing_values_and_preparations)
{
    const char *path = write_file("data", "#1.3\n4\t3\t1\t2\nid\tlength\ta\tb\tc\n"
                                          "dose\tna\t1\t-666\t3\ndrug\tna\tx\ty\tz\n"
                                          "A\t10\t1\t2\t3\nB\t20\t1\tNA\t3\n"
                                          "A\t30\t4\t5\t6\nC\t-666\t7\t8\t9\n");
    const grn_dataset *data = read_data(path, LIST("duplicates", "suffix", "missing", "zero"));
    SAME_TEXT(annotations_of(data, GRN_AXIS_GENES), "length: 10 20 30 NA");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "dose: 1 NA 3; drug: 'x' 'y' 'z'");
    grn_dataset *changes = NULL, *smaller = NULL;
    OK(grn_dataset_prepare(data, "difference", &changes));
    OK(grn_dataset_keep_genes(keep(changes), LIST("C", "A-1"), 2, &smaller));
    SAME_TEXT(annotations_of(keep(smaller), GRN_AXIS_GENES), "length: 30 NA");
    SAME_TEXT(annotations_of(smaller, GRN_AXIS_SAMPLES), "dose: NA 3; drug: 'y' 'z'");

    data = read_data(path, LIST("duplicates", "sum", "missing", "drop-genes"));
    SAME_TEXT(annotations_of(data, GRN_AXIS_GENES), "length: 10 NA");
    data = read_data(path, LIST("duplicates", "first", "missing", "drop-samples"));
    SAME_TEXT(annotations_of(data, GRN_AXIS_GENES), "length: 10 20 NA");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "dose: 1 3; drug: 'x' 'z'");
}
END_TEST

START_TEST(geo_characteristics_are_joined_by_accession)
{
    const char *path = write_file(
        "series", "!Series_title\t\"A 5\" study\"\n!Sample_title\t\"one\"\t\"two: late\"\n"
                  "!Sample_geo_accession\t\"GSM1\"\t\"GSM2\"\n"
                  "!Sample_characteristics_ch1\t\"tissue: liver\"\t\"age: 7\"\n"
                  "!Sample_characteristics_ch1\t\"age: 5\"\t\"\"\n!Sample_status\t\"x\"\t\"x\"\n"
                  "!series_matrix_table_begin\n\"ID_REF\"\t\"GSM2\"\t\"GSM1\"\n\"p\"\t1\t2\n"
                  "!series_matrix_table_end\n");
    SAME_TEXT(annotations_of(read_data(path, NULL), GRN_AXIS_SAMPLES),
              "title: 'two: late' 'one'; tissue: NA 'liver'; age: 7 5");
}
END_TEST

START_TEST(tenx_features_give_the_names_that_are_not_used)
{
    const char *path =
        write_file("matrix.mtx", "%%MatrixMarket matrix coordinate real general\n3 1 1\n1 1 5\n");
    write_file("features.tsv", "E1\tA\tGene Expression\nE2\tB\tPeaks\nE3\tC\tGene Expression\n");
    SAME_TEXT(annotations_of(read_data(path, NULL), GRN_AXIS_GENES),
              "gene_ids: 'E1' 'E3'; feature_types: 'Gene Expression' 'Gene Expression'");
    CONTAINS(annotations_of(read_data(path, LIST("gene-names", "ids")), GRN_AXIS_GENES),
             "gene_symbols: 'A' 'C'; ");
    write_file("features.tsv", "A\tA\nB\tB\nC\tC\n");
    SAME_TEXT(annotations_of(read_data(path, NULL), GRN_AXIS_GENES), "");
}
END_TEST

SUITE(any_sheet_that_names_the_samples_gives_its_columns,
      columns_that_describe_the_experiment_are_annotations_too,
      a_column_holds_numbers_only_if_that_loses_nothing,
      a_written_folder_keeps_every_annotation_and_interprets_none,
      a_folder_s_gene_annotations_cannot_stop_it_being_read,
      notes_of_a_gct_file_follow_duplicates_missing_values_and_preparations,
      geo_characteristics_are_joined_by_accession, tenx_features_give_the_names_that_are_not_used)
