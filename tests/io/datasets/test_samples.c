/* Sample sheets, and the folders that describe their own samples. */
#include <sys/stat.h>

#include "data/dataset.h"
#include "io/datasets/account.h"

static const char TABLE[] = "gene\tw\tk\td\tt0\tt1\na\t1\t0\t3\t4\t5\nb\t5\t4\t3\t2\t1\n";

static grn_status try_sheet(const char *sheet, grn_dataset **data)
{
    return try_reading(write_file("table.tsv", TABLE),
                       LIST("samples", write_file("sheet.txt", sheet)), data);
}

/* The sheet that the library would write, without its header or any annotations. */
static const char *describe(const grn_dataset *data)
{
    grn_dataset bare = *data;
    bare.annotations[GRN_AXIS_SAMPLES] = (grn_annotations){0};
    OK(grn_dataset_write(&bare, path_to("written")));
    return strchr(read_file(path_to("written/samples.tsv")), '\n') + 1;
}

START_TEST(sheets_as_people_save_them_read_alike)
{
    static const char *const forms[] = {
        "sample\twildtype\tknockout\tknockdown\tseries\ttime\tstimulus\nw\ttrue\nk\t\ta\nd\t\t\ta,"
        "b\nt0\t\t\t\tx\t0\theat\nt1\t\t\t\tx\t2.5\n",
        "My "
        "samples\nTime;Sample;Knock-out;Knock_down;Stimulus;Notes\n2,5;t1;;;;late\n0;t0;;;heat;\n;"
        "w;WT;;;\n;k;a;;;\n;d;;a, b;;\n",
        "\"wildtype\",\"knockout\",\"knockdown\",\"series\",\"time\",\"stimulus\"\n\"w\",TRUE,NA,"
        "NA,NA,NA,NA\n\"k\",FALSE,\"a\",NA,NA,NA,NA\n"
        "\"d\",FALSE,NA,\"a;b\",NA,NA,NA\n\"t0\",FALSE,NA,NA,1,0,\"heat\"\n\"t1\",FALSE,NA,NA,1,2."
        "5,NA\n",
    };
    for (int64_t i = 0; i < GRN_COUNT(forms); i++) {
        grn_dataset *data = NULL;
        OK(try_sheet(forms[i], &data));
        SAME_TEXT(describe(keep(data)), "w\ttrue\t\t\t\t\t\t\t\t\n"
                                        "k\tfalse\ta\t\t\t\t\t\t\t\n"
                                        "d\tfalse\t\t\"a,b\"\t\t\t\t\t\t\n"
                                        "t0\tfalse\t\t\t\theat\t1\t0\t\t\n"
                                        "t1\tfalse\t\t\t\t\t1\t2.5\t\t\n");
    }
    CONTAINS(logged,
             "columns are annotations, for options such as --where, --adjust and --by: Notes");

    grn_dataset *data = NULL;
    OK(try_sheet("sample,series,time\nw,,\nk,,\nd,,5\nt0,x,0\nt1,X,1\n", &data));
    keep(data);
    CONTAINS(logged, "count as steady states (3): d, t0, t1");
}
END_TEST

START_TEST(inferelator_metadata_links_samples_and_may_repeat_rows)
{
    grn_dataset *data = NULL;
    OK(try_sheet(
        "isTs\tis1stLast\tprevCol\tdel."
        "t\tcondName\rFALSE\te\tNA\tNA\tw\rFALSE\te\tNA\tNA\tk\rTRUE\tf\tNA\tNA\tt0\r"
        "TRUE\tl\tt0\t15\tt1\rTRUE\tf\tNA\tNA\tt0\rTRUE\tl\tt0\t30\td\rFALSE\te\tNA\tNA\tgone\r",
        &data));
    CONTAINS(describe(keep(data)), "d\tfalse\t\t\t\t\t\t\tt0\t30\n");
    CONTAINS(describe(data), "t1\tfalse\t\t\t\t\t\t\tt0\t15\n");
    CONTAINS(logged, "identical rows count once (1): t0");
    CONTAINS(logged, "match no sample are not used (1): gone");
}
END_TEST

START_TEST(sheets_that_do_not_line_up_are_refused)
{
    static const char *const cases[][2] = {
        {"sample,knockout\nw,\nk,a\ne,\nt0,\n",
         "2 of 5 samples have no row: d, t1; rows that match no sample: e"},
        {"sample,knockout\nw,\nk,a\nd,\nt0,\nt1,\nk,b\n", "line 7: sample k has conflicting rows"},
        {"sample,knockout\nw,\nk,A\nd,\nt0,\nt1,\n",
         "line 3: the perturbed gene 'A' is not a gene of the data, but would match a in another "
         "letter case"},
        {"sample,knockout,wildtype\nw,a,yes\nk\nd,,\nt0,,\nt1,,\n",
         "line 2: sample w cannot be a wild type and"},
        {"sample,wildtype\nw,perhaps\nk,\nd,\nt0,\nt1,\n", "it takes true or false"},
        {"sample,series,time\nw,,\nk,,\nd,,\nt0,x,0\nt1,x,late\n",
         "line 6: sample t1 needs a time, but 'late' is"},
        {"sample,previous,step\nw,,\nk,,\nd,,\nt0,,\nt1,t0,0\n", "line 6: sample t1 must come"},
        {"name,kind\nx,control\n", "a column named sample"},
        {"name,kind\nw,control\n", "4 of 5 samples have no row"},
        {"name,kind\nw,a\nk,b,c\nd,a\n", "line 3: the table is ragged"},
        {"", "needs a header"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++) {
        grn_dataset *data = NULL;
        EXPECT(try_sheet(cases[i][0], &data) != GRN_OK && !data);
        CONTAINS(grn_context_error(ctx), cases[i][1]);
    }
}
END_TEST

START_TEST(a_written_folder_reads_back_whole)
{
    grn_dataset *data = simulate(LIST("genes", "8", "series", "2", "points", "5"), NULL);
    OK(grn_dataset_set_regulators(data, LIST("G5"), 1));
    const char *sheet = describe(data);
    const grn_dataset *copy = read_data(path_to("written"), NULL);
    SAME_TEXT(describe(copy), sheet);
    EXPECT(copy->regulators.count == 1 && copy->regulators.genes[0] == 4 &&
           copy->targets.count == 8);
    for (int64_t i = 0; i < 8 * grn_dataset_sample_count(data); i++)
        EQUAL(copy->values[i], data->values[i]);
}
END_TEST

START_TEST(a_dream4_folder_is_annotated_by_row)
{
    EQUAL(mkdir(path_to("set"), 0700), 0);
    write_file("set/x_wildtype.tsv", "a\tb\n1\t2\n");
    write_file("set/x_knockouts.tsv", "b\ta\n0.01\t3\n4\t0\n");
    write_file("set/x_dualknockouts_indexes.tsv", "G_i\tG_j\n1\t2\n");
    write_file("set/x_timeseries.tsv", "Time\ta\tb\n\n0\t1\t2\n50\t1\t2\n100\t1\t2\n");
    const grn_dataset *data = read_data(path_to("set"), NULL);
    SAME_TEXT(describe(data), "wildtype_1\ttrue\t\t\t\t\t\t\t\t\n"
                              "knockouts_1\tfalse\tb\t\t\t\t\t\t\t\n"
                              "knockouts_2\tfalse\ta\t\t\t\t\t\t\t\n"
                              "timeseries_1\ttrue\t\t\t\tstimulus1\t1\t0\t\t\n"
                              "timeseries_2\tfalse\t\t\t\t\t1\t50\t\t\n"
                              "timeseries_3\tfalse\t\t\t\t\t1\t100\t\t\n");
    EQUAL(values_of(data)[1], 3);

    grn_dataset *bad = NULL;
    write_file("set/x_knockouts.tsv", "a\tb\n4\t0\n");
    FAILS(try_reading(path_to("set"), NULL, &bad), GRN_ERROR_FORMAT, "row i must perturb gene i");
    write_file("set/x_knockouts.tsv", "a\tc\n0\t1\n1\t0\n");
    FAILS(try_reading(path_to("set"), NULL, &bad), GRN_ERROR_FORMAT, "its genes are not those of");
    write_file("set/y_knockouts.tsv", "");
    FAILS(try_reading(path_to("set"), NULL, &bad), GRN_ERROR_FORMAT, "keep one of them");
}
END_TEST

START_TEST(a_dream3_folder_counts_its_wild_type_once)
{
    EQUAL(mkdir(path_to("set"), 0700), 0);
    write_file("set/x-null-mutants.tsv", "strain\ta\tb\nwt\t1\t2\nb(-/-)\t3\t0\n");
    write_file("set/x-heterozygous.tsv", "strain\ta\tb\nwt\t1\t2\na(+/-)\t0.5\t2\n");
    write_file("set/x-trajectories.tsv", "Time\ta\tb\n0\t1\t2\n10\t1\t2\n");
    SAME_TEXT(describe(read_data(path_to("set"), NULL)),
              "null-mutants_1\ttrue\t\t\t\t\t\t\t\t\n"
              "null-mutants_2\tfalse\tb\t\t\t\t\t\t\t\n"
              "heterozygous_2\tfalse\t\ta\t\t\t\t\t\t\n"
              "trajectories_1\tfalse\t\t\t\t\t1\t0\t\t\n"
              "trajectories_2\tfalse\t\t\t\t\t1\t10\t\t\n");
}
END_TEST

START_TEST(dream5_chip_features_are_joined_by_row)
{
    static const char chips[] = "#Experiment\tPerturbations\tPerturbationLevels\tTreatment\tDeleted"
                                "Genes\tOverexpressedGenes\tTime\tRepeat\n"
                                "1\tNA\tNA\tNA\tNA\tNA\tNA\t1\n"
                                "1\tNA\tNA\tNA\tG1,G2\tNA\tNA\t1\n"
                                "2\tP1\t0.5\tNA\tNA\tG2\t2\t1\n"
                                "2\tP1\t0.5\tNA\tNA\tG2\t0\t1\n"
                                "2\tNA\tNA\tNA\tNA\tNA\t0\t1\n"
                                "2\tNA\tNA\tNA\tNA\tNA\t3\t1\n";
    EQUAL(mkdir(path_to("set"), 0700), 0);
    write_file("set/net1_chip_features.tsv", chips);
    write_file("set/net1_transcription_factors.tsv", "G2\n");
    write_file("set/net1_expression_data.tsv", "G1\tG2\n1\t2\n3\t4\n5\t6\n7\t8\n9\t1\n2\t3\n");
    const grn_dataset *data = read_data(path_to("set"), NULL);
    SAME_TEXT(describe(data), "S1\ttrue\t\t\t\t\t\t\t\t\n"
                              "S2\tfalse\t\"G1,G2\"\t\t\t\t\t\t\t\n"
                              "S3\tfalse\t\t\tG2\tP1/0.5/\t1\t2\t\t\n"
                              "S4\tfalse\t\t\tG2\tP1/0.5/\t1\t0\t\t\n"
                              "S5\tfalse\t\t\t\t\t2\t0\t\t\n"
                              "S6\tfalse\t\t\t\t\t2\t3\t\t\n");
    SAME_TEXT(fact(data, "format"), "table, in a DREAM5 folder");
    SAME_TEXT(fact(data, "regulators"), "1 of 1 matched");

    grn_dataset *bad = NULL;
    FAILS(try_sheet(chips, &bad), GRN_ERROR_FORMAT, "there are 6 rows for 5 samples");
}
END_TEST

static const char *beeline_folder(void)
{
    EQUAL(mkdir(path_to("set"), 0700), 0);
    write_file("set/ExpressionData.csv",
               ",c1,c2,c3,c4,c5\na,1,2,3,4,5\nb,5,3,4,2,1\nc,2,9,4,7,1\n");
    return path_to("set");
}

/* The annotations of data that have no series, which a project folder must keep. */
static const char *trajectories_of(const grn_dataset *data)
{
    OK(grn_dataset_write(data, path_to("project")));
    const grn_dataset *again = read_data(path_to("project"), NULL);
    const char *columns = annotations_of(data, GRN_AXIS_SAMPLES);
    EXPECT(grn_dataset_series_count(data) == 0 && grn_dataset_series_count(again) == 0);
    SAME_TEXT(annotations_of(again, GRN_AXIS_SAMPLES),
              format_text("wildtype: 'false' 'false' 'false' 'false' 'false'; %s", columns));
    return columns;
}

START_TEST(beeline_trajectories_are_numeric_annotations)
{
    const char *folder = beeline_folder();
    SAME_TEXT(fact(read_data(folder, NULL), "orientation"),
              "genes in rows, from the kind of folder");
    for (const char *const *text = LIST(
             "PseudoTime1,PseudoTime2\nc2,0.5,NA\nc1,1,7\nc3,NA,2\nc4,NA,1\nc5,NA,NA\n",
             "PseudoTime1,PseudoTime2\nc2,0.5,\nc1,1,7\nc3,,2\nc4,NaN,1\nc5,,\n",
             ",PseudoTime1,PseudoTime2\nc2,0.5,\nc1,1,7\nc3,,2\nc4,,1\nc5,,\n",
             "Cell ID;PseudoTime1;PseudoTime2\r\nc2;0,5;NA\r\nc1;1;7\r\nc3;;2\r\nc4;;1\r\nc5;;");
         *text; text++) {
        write_file("set/PseudoTime.csv", *text);
        SAME_TEXT(trajectories_of(read_data(folder, NULL)),
                  "PseudoTime1: 1 0.5 NA NA NA; PseudoTime2: 7 NA 2 1 NA");
    }
    write_file("set/PseudoTime.csv", "PseudoTime\nc1,5\nc2,4\nc3,3\nc4,2\nc5,1\n");
    SAME_TEXT(trajectories_of(read_data(folder, NULL)), "PseudoTime: 5 4 3 2 1");
    EXPECT(!strstr(logged, "PseudoTime1"));
    write_file("set/PseudoTime.csv", "PseudoTime\nc1,5\nc2,late\nc3,3\nc4,2\nc5,1\n");
    expect_refusal(folder, NULL, GRN_ERROR_FORMAT,
                   "sample c2 needs a number for its pseudotime, and has 'late'");
}
END_TEST

START_TEST(pseudotime_in_an_ordinary_sheet_is_an_annotation_too)
{
    const char *folder = beeline_folder();
    const char *sheet = write_file("sheet", "sample,dpt_PSEUDOtime,type\nc1,0.5,B\nc2,,B\n"
                                            "c3,0,T\nc4,1,T\nc5,0.25,T\n");
    SAME_TEXT(trajectories_of(read_data(folder, LIST("samples", sheet))),
              "dpt_PSEUDOtime: 0.5 NA 0 1 0.25; type: 'B' 'B' 'T' 'T' 'T'");
    CONTAINS(logged, "are annotations, for options such as --where, --adjust and --by: type\n");
    write_file("sheet", "sample,pseudotime_bin\nc1,early\nc2,early\nc3,late\nc4,late\nc5,\n");
    SAME_TEXT(trajectories_of(read_data(folder, LIST("samples", sheet))),
              "pseudotime_bin: 'early' 'early' 'late' 'late' NA");
    CONTAINS(logged,
             "are annotations, for options such as --where, --adjust and --by: pseudotime_bin\n");
}
END_TEST

START_TEST(trees_take_a_beeline_folder_as_they_take_its_table)
{
    const grn_dataset *table =
        read_data(format_text("%s/ExpressionData.csv", beeline_folder()), LIST("genes-in", "rows"));
    write_file("set/PseudoTime.csv", "PseudoTime\nc1,5\nc2,4\nc3,3\nc4,2\nc5,1\n");
    const grn_dataset *folder = read_data(path_to("set"), NULL);
    for (const char *const *method = LIST("forest", "boosting"); *method; method++)
        SAME_TEXT(as_text(infer(*method, NULL, folder)), as_text(infer(*method, NULL, table)));
}
END_TEST

START_TEST(dropping_what_a_sheet_names_leaves_it_in_order)
{
    const char *table = write_file(
        "table.tsv", "gene\tk\tt0\tr0\tt1\tt2\tend\na\t0\tNA\t1\tNA\t3\tNA\nb\t5\t4\t3\t2\t1\t0\n");
    const char *sheet = write_file(
        "sheet.csv",
        "sample,knockout,series,time\nk,a,,\nt0,,x,0\nr0,,x,0\nt1,,x,2\nt2,,x,5\nend,,x,9\n");
    const grn_dataset *data = read_data(table, LIST("samples", sheet, "missing", "drop-samples"));
    SAME_TEXT(as_table(data), "k r0 t2; a 0 1 3; b 5 3 1");
    const grn_sample *info = data->sample_info;
    EXPECT(info[1].point == 1 && info[1].followed && info[1].previous == -1);
    EXPECT(info[2].previous == 1 && info[2].step == 5 && !info[2].followed);
    EQUAL(grn_sample_knockout(&info[0]), 0);
    data = read_data(table, LIST("samples", sheet, "missing", "drop-genes"));
    EXPECT(data->genes->count == 1 && !data->sample_info[0].perturbed_count &&
           !data->sample_info[0].wildtype);
}
END_TEST

SUITE(dream5_chip_features_are_joined_by_row, beeline_trajectories_are_numeric_annotations,
      pseudotime_in_an_ordinary_sheet_is_an_annotation_too,
      trees_take_a_beeline_folder_as_they_take_its_table,
      dropping_what_a_sheet_names_leaves_it_in_order, sheets_as_people_save_them_read_alike,
      inferelator_metadata_links_samples_and_may_repeat_rows,
      sheets_that_do_not_line_up_are_refused, a_written_folder_reads_back_whole,
      a_dream4_folder_is_annotated_by_row, a_dream3_folder_counts_its_wild_type_once)
