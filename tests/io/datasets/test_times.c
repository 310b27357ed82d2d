/* Times as people write them, and the series that they make. */
#include "data/dataset.h"
#include "io/datasets/account.h"

static const char TABLE[] = "gene s1 s2 s3 s4\nAa 1 2 3 4\nBb 8 5 7 6\n";

/* Each sample's series and time, such as "0@0 0@30 1@0 -". */
static const char *courses_of(const grn_dataset *data)
{
    const char *text = "";
    for (int64_t s = 0; s < grn_dataset_sample_count(data); s++) {
        const grn_sample *info = &data->sample_info[s];
        text = format_text("%s%s%s", text, s ? " " : "",
                           info->series < 0 ? "-"
                                            : format_text("%d@%g", (int)info->series, info->time));
    }
    return text;
}

/* `rows` are the fields after each sample's name, between bars. */
static const char *sheet_of(const char *header, const char *rows)
{
    const char *text = format_text("sample\t%s\n", header);
    for (int sample = 1; sample <= 4; sample++) {
        const int length = (int)strcspn(rows, "|");
        text = format_text("%ss%d\t%.*s\n", text, sample, length, rows);
        rows += length + (rows[length] != '\0');
    }
    return write_file("sheet.tsv", text);
}

static const char *from_sheet(const char *header, const char *rows, const char *option,
                              const char *value)
{
    return courses_of(read_data(write_file("table.txt", TABLE),
                                LIST("samples", sheet_of(header, rows), option, value)));
}

static void expect_question(const char *header, const char *rows, const char *words)
{
    expect_refusal(write_file("table.txt", TABLE), LIST("samples", sheet_of(header, rows)),
                   GRN_ERROR_FORMAT, words);
}

START_TEST(units_clocks_and_dates_come_to_one_scale)
{
    for (const char *const *rows =
             LIST("0|30min|1h|1.5 hours", "0h|30 m|1 hr|1h30min", "0:00|0:30|1:00|01:30:00",
                  "T0|T30|T60|T90", "t=0min|t=30min|t=60min|t=90min",
                  "12:00 am|12:30 AM|1:00am|1:30 am");
         *rows; rows++)
        SAME_TEXT(from_sheet("time", *rows, NULL, NULL), "0@0 0@30 0@60 0@90");
    for (const char *const *rows = LIST(
             "day 0|Day1|d2|D14", "0d|1 day|2d|2wk", "2024-02-28|2024-02-29|2024-03-01|2024-03-13",
             "28.02.2024|29.02.2024|01.03.2024|13.03.2024", "2/28/24|2/29/24|3/1/24|3/13/24",
             "2023-12-31T06:00|2024-01-01 06:00|2024-01-02 06:00:00|2024-01-14T06:00Z");
         *rows; rows++)
        SAME_TEXT(from_sheet("Time point", *rows, NULL, NULL), "0@0 0@1 0@2 0@14");
    SAME_TEXT(from_sheet("Time (h)", "-1|0|0,5|NA", NULL, NULL), "0@-1 0@0 0@0.5 -");
    SAME_TEXT(from_sheet("day\tnote", "1\ta|2\tb|3\tc|4\td", "time-column", "day"),
              "0@1 0@2 0@3 0@4");
    SAME_TEXT(from_sheet("time", "1|2|3|4", "time-column", "none"), "- - - -");

    expect_question("time", "0|30|1h|2h",
                    "line 3: sample s2 needs a time, but '30' is not on the scale");
    expect_question("time", "E14|E18|P0|P7", "is not on the scale");
    expect_question("time", "1/2/2024|2/2/2024|3/2/2024|4/2/2024", "its day or its month first");
    expect_question("time", "2024-02-28|2024-02-30|2024-03-01|2024-03-02",
                    "'2024-02-30' is none of");
    expect_question("time", "22:00|23:00|0:00|1:00", "'0:00' could be on the next day");
    expect_question("time_h\ttime_min", "0\t0|1\t60|2\t120|3\t180", "--time-column");
}
END_TEST

START_TEST(arms_are_series_of_their_own_and_replicates_are_not)
{
    static const char arms[] = "0@0 0@5 1@0 1@5", pooled[] = "0@0 0@5 0@0 0@5";
    static const char rows[] = "x\t0|x\t5|y\t0|y\t5";
    for (const char *const *heading = LIST("condition", "Cell line", "stimulus", "drug_dose");
         *heading; heading++)
        SAME_TEXT(from_sheet(format_text("%s\ttime", *heading), rows, NULL, NULL), arms);
    for (const char *const *heading = LIST("replicate", "batch", "donor", "leiden", "nCount_RNA");
         *heading; heading++)
        SAME_TEXT(from_sheet(format_text("%s\ttime", *heading), rows, NULL, NULL), pooled);
    SAME_TEXT(from_sheet("what\ttime", "DMSO\t0|DMSO\t5|dex\t0|Dex\t5", NULL, NULL), arms);
    SAME_TEXT(from_sheet("what\ttime", "rep1\t0|rep1\t5|rep2\t0|rep2\t5", NULL, NULL), pooled);
    expect_question("what\ttime", rows,
                    "differ in 'what', so they could be replicates or the arms");
    SAME_TEXT(from_sheet("what\ttime", rows, "series-column", "what"), arms);
    SAME_TEXT(from_sheet("what\ttime", rows, "series-column", "none"), pooled);
    SAME_TEXT(from_sheet("treatment\ttime", "x\t0|x\t10|y\t5|y\t15", NULL, NULL),
              "0@0 0@10 1@5 1@15");
    /* Phases and pulses follow each other within one series. */
    SAME_TEXT(from_sheet("condition\ttime", "x\t0|x\t1|y\t2|y\t3", NULL, NULL), "0@0 0@1 0@2 0@3");
    SAME_TEXT(from_sheet("stimulus\ttime", "x\t0|\t1|x\t2|\t3", NULL, NULL), "0@0 0@1 0@2 0@3");
}
END_TEST

START_TEST(a_strain_is_one_series_however_it_is_spelled)
{
    for (const char *const *rows =
             LIST("WT\t0|\t1|wild type\t2|none\t3", "non-targeting\t0|NTC\t1|siCtrl\t2|mock\t3",
                  "Aa,Bb\t0|Bb;Aa\t1|Aa+Bb\t2|Bb, Aa\t3");
         *rows; rows++)
        SAME_TEXT(from_sheet("knockout\ttime", *rows, NULL, NULL), "0@0 0@1 0@2 0@3");
    const grn_dataset *data =
        read_data(write_file("table.txt", TABLE),
                  LIST("samples", sheet_of("knockdown", "shScr|empty vector|Aa|Untreated")));
    EQUAL(grn_dataset_kind_count(data, GRN_SAMPLE_WILDTYPE), 3);
    EQUAL(grn_dataset_gene_count(data), 2);
}
END_TEST

START_TEST(a_table_s_own_times_make_series)
{
    static const char *const cases[][2] = {
        {"Time Aa\n3 1\n2 2\n1 4\n0 8\n", "0@3 0@2 0@1 0@0"},
        {"Time Aa\n0 1\n120 2\n30 4\n60 8\n", "0@0 0@120 0@30 0@60"},
        {"timepoint,replicate,Aa\n0h,1,1\n1h,1,2\n0h,2,4\n1h,2,8\n", "0@0 0@1 1@0 1@1"},
        {"sample,condition,time,Aa\na,x,0,1\nb,y,0,2\nc,x,5,4\nd,y,5,8\n", "0@0 1@0 0@5 1@5"},
        {"condition,time,Aa\nx,0,1\ny,0,2\nx,5,4\ny,5,8\n", "0@0 1@0 0@5 1@5"},
        {"gene,a,b,c,d\ntime,0,0,2,2\nAa,1,2,4,8\n", "0@0 0@0 0@2 0@2"},
        {"sample,time,status,Aa\na,310,1,1\nb,25,0,2\nc,977,1,4\nd,84,0,8\n", "- - - -"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++) {
        const grn_dataset *data = read_data(write_file("table.txt", cases[i][0]), NULL);
        SAME_TEXT(courses_of(data), cases[i][1]);
        CONTAINS(as_table(data), "; Aa 1 2 4 8");
        EQUAL(grn_dataset_gene_count(data), 1);
    }
    expect_refusal(write_file("table.txt", "Time Aa\n0 1\nNA 2\n"), NULL, GRN_ERROR_FORMAT,
                   "line 3: the time is missing");
}
END_TEST

START_TEST(a_sheet_is_joined_on_the_column_that_has_the_samples_names)
{
    const char *table = write_file("table.txt", ",s1,s2\nAa,1,2\nBb,3,4\n");
    for (const char *const *text =
             LIST("Sample Name,Run,time\nGSM2,s2,5\nGSM1,s1,0\n",
                  "sample,sample_id,time\nx,s1,0\ny,s2,5\n", "id,time\ns1,0\ns2,5\n");
         *text; text++)
        SAME_TEXT(courses_of(read_data(table, LIST("samples", write_file("sheet.csv", *text)))),
                  "0@0 0@5");
    const char *files = write_file(
        "counts.txt", "Geneid,Length,bam/s_1.sorted.bam,bam/s_12Aligned.out.bam\nAa,900,1,2\n");
    SAME_TEXT(courses_of(read_data(
                  files, LIST("samples", write_file("sheet.csv", "sample,time\ns_12,5\ns_1,0\n")))),
              "0@0 0@5");
    const char *sheet = write_file("sheet.csv", "one,other,time\ns1,s2,0\ns2,s1,5\n");
    expect_refusal(table, LIST("samples", sheet), GRN_ERROR_FORMAT, "--sample-column");
    SAME_TEXT(courses_of(read_data(table, LIST("samples", sheet, "sample-column", "other"))),
              "0@5 0@0");
}
END_TEST

SUITE(units_clocks_and_dates_come_to_one_scale, arms_are_series_of_their_own_and_replicates_are_not,
      a_strain_is_one_series_however_it_is_spelled, a_table_s_own_times_make_series,
      a_sheet_is_joined_on_the_column_that_has_the_samples_names)
