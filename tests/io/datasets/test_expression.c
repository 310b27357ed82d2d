#include <locale.h>
#include <zlib.h>

#include "data/dataset.h"
#include "support/support.h"

static const char CLEAN[] = "gene\ts1\ts2\ts3\nNA\t1.5\t2\t-3\n1-Mar\t0.25\t1e3\t6\n";

static void expect_clean_table(const grn_dataset *data)
{
    static const double expected[] = {1.5, 2, -3, 0.25, 1000, 6};
    EQUAL(grn_dataset_gene_count(data), 2);
    EQUAL(grn_dataset_sample_count(data), 3);
    SAME_TEXT(grn_dataset_gene_name(data, 0), "NA");
    SAME_TEXT(grn_dataset_gene_name(data, 1), "1-Mar");
    for (int i = 0; i < 6; i++)
        EQUAL(values_of(data)[i], expected[i]);
}

START_TEST(tables_as_people_save_them_read_alike)
{
    static const char *const forms[] = {
        CLEAN,
        "gene,s1,s2,s3\r\nNA,1.5,2,-3\r\n1-Mar,0.25,1e3,6\r\n",
        "Gene\ts1\ts2\ts3\rNA\t1.5\t2\t-3\r1-Mar\t0.25\t1e3\t6",
        "\xef\xbb\xbfGENE;s1;s2;s3\nNA;1,5;2;-3\n1-Mar;0,25;1,0E+03;6\n",
        "gene\ts1\ts2\ts3\nNA\t1,5\t2\t-3\n1-Mar\t0,250\t1000\t6\n",
        "gene   s1  s2   s3\n  NA   1.5 2    -3\n1-Mar  .25 1000 +6 \n",
        ("\"gene\",\"s,1\",\"s "
         "\"\"2\"\"\",\"s\n3\"\n\"NA\",\"1.5\",\"2\",\"-3\"\n\"1-Mar\",0.25,1e3,6\n"),
        ("Study 7, normalised\n\n# log scale\ngene,s1,s2,s3\n\nNA,1.5,2,-3\n,,,\n"
         "# checked\n1-Mar,0.25,1e3,6\n\n"),
        "sep=;\nTitle;;;\ngene;s1;s2;s3;;\nNA;1.5;2;-3;;\n1-Mar;0.25;1e3;6;;\n",
        "#gene\ts1\ts2\ts3\nNA\t1.5\t2\t-3\n1-Mar\t0.25\t1e3\t6\n",
        "gene, s1, s2, s3\nNA , 1.5, 2, -3\n1-Mar\xc2\xa0, 0.25, 1e3, 6\n",
        "gene,nuclear,cytosolic,total\nNA,1.5,2,-3\n1-Mar,0.25,1e3,6\n",
        "sample\tNA\t1-Mar\ns1\t1.5\t0.25\ns2\t2\t1e3\ns3\t-3\t6\n",
        "NA\t1-Mar\n1.5\t0.25\n2\t1e3\n-3\t6\n",
    };
    for (int64_t i = 0; i < GRN_COUNT(forms); i++)
        expect_clean_table(read_data(write_file("table.txt", forms[i]), NULL));
    SAME_TEXT(logged, "");
}
END_TEST

static const char *write_gzip(const char *text)
{
    gzFile file = gzopen(path_to("table.gz"), "wb");
    EXPECT(gzputs(file, text) > 0);
    EQUAL(gzclose(file), Z_OK);
    return path_to("table.gz");
}

START_TEST(gzip_reads_unless_it_is_cut_short)
{
    grn_dataset *data = NULL;
    expect_clean_table(read_data(write_gzip(CLEAN), NULL));
    FAILS(try_reading(write_bytes("cut.gz", read_file(path_to("table.gz")), 40), NULL, &data),
          GRN_ERROR_FORMAT, "truncated");
}
END_TEST

START_TEST(rows_survive_any_buffer_boundary)
{
    enum {
        GENES = 30000
    };
    for (int shift = 0; shift < 16; shift += 3) {
        char *text = zeroed(GENES, 32), *end = text + sprintf(text, "gene,%*s\r\n", shift + 1, "s");
        for (int gene = 0; gene < GENES; gene++)
            end += sprintf(end, "\"g\"\"%d\",%d\r\n", gene, gene);
        const grn_dataset *data = read_data(write_file("long.csv", text), NULL);
        const double *values = values_of(data);
        EQUAL(grn_dataset_gene_count(data), GENES);
        for (int gene = 0; gene < GENES; gene++)
            EXPECT(values[gene] == gene &&
                   strtol(grn_dataset_gene_name(data, gene) + 2, NULL, 10) == gene);
        grn_dataset *broken = NULL;
        stpcpy(end, "last,x\r\n");
        FAILS(try_reading(write_file("long.csv", text), NULL, &broken), GRN_ERROR_FORMAT,
              "line 30002");
    }
}
END_TEST

START_TEST(bad_tables_get_a_message_that_names_the_cause)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"gene\ts1\ts2\n", "no rows below"},
        {"gene\ts1\ts2\na\t1\t2\nb\t3\nc\t4\t5\n", "line 3: the table is ragged"},
        {"gene\ts1\ts2\na\t1\t2\nb\t3\t4\t5\nc\t4\t5\n", "line 3: the table is ragged"},
        {"gene\ts1\ts2\na\t1\t2\nb\t3\t4\nc\t4", "may be truncated"},
        {"gene\ts1\ts2\na\t1\t2\t3\nb\t3\t4\t5\n", "header is one field shorter"},
        {"gene\ts1\ts2\na\t1\t2\nb\tNA\t4\n",
         "line 3: the value 'NA' of gene b in sample s1 is missing"},
        {"gene,s1,s2\na,1,\nb,3,4\n", "line 2: the value '' of gene a in sample s2 is missing"},
        {"sample\ta\tb\ns1\t1\t2\ns2\t3\tInf\n",
         "'Inf' of gene b in sample s2 is not a finite number"},
        {"a\tb\n1.5\t2\nhigh\t4\n2.5\t1\n", "line 3: the value 'high' of gene a"},
        {"gene,s1,s2\na,n.d.,1\nb,n.d.,2\n", "line 2: the value 'n.d.' of gene a in sample s1"},
        {"gene\ts1\ts2\na\t1e31\t2\n", "limit of 1e30"},
        {"gene\ts1\ts2\na\t1\t2\nb\t1\t2\na\t3\t4\n",
         "line 4: duplicate gene name: 'a' is also on line 2"},
        {"sample\ta\tb\ta\ns1\t1\t2\t3\n", "'a' is both gene 1 and gene 3"},
        {"gene\ts1\ts2\n\t1\t2\n", "line 2: the gene has no name"},
        {"0.5\t1.5\t2.5\n1\t3.5\t4.5\n", "a header of names is expected"},
        {"gene;s1;s2\na;1.135;745\nb;2.301;12.007\n", "could be 12007"},
        {"gene\ts1\ts2\na\t1,234\t17\n", "decimals or thousands"},
        {"gene;s1;s2\na;1,5;1.234\n", "one decimal mark"},
        {"gene,s1,s2\n\"a,1,2\nb,3,4\n", "line 2: a quotation mark is never closed"},
        {"\xff\xfeg", "UTF-16"},
        {"PK\3\4", ".xlsx"},
    };
    grn_dataset *data = NULL;
    for (int64_t i = 0; i < GRN_COUNT(cases); i++) {
        FAILS(try_reading(write_file("bad.tsv", cases[i][0]), NULL, &data), GRN_ERROR_FORMAT,
              cases[i][1]);
        CONTAINS(grn_context_error(ctx), "bad.tsv");
    }
    FAILS(try_reading(write_bytes("bad.tsv", "gene\ts1\na\t\0\n", 12), NULL, &data),
          GRN_ERROR_FORMAT, "line 2: this is a binary file");
    FAILS(try_reading(path_to("absent.tsv"), NULL, &data), GRN_ERROR_FILE,
          "absent.tsv: No such file");
    FAILS(try_reading(path_to("."), NULL, &data), GRN_ERROR_FORMAT, "neither an expression.tsv");
    EXPECT(!data);
}
END_TEST

START_TEST(orientation_needs_evidence)
{
    const char *list = write_file("list.txt", "1-Mar\n"),
               *sheet = write_file("sheet.tsv", "sample\twildtype\ns1\t1\ns2\t0\ns3\t0\n");
    grn_dataset *data = NULL;
    for (const char *const *corner = LIST("\t", "", "id\t"); *corner; corner++) {
        const char *path =
            write_file("table.tsv", format_text("%s%s", *corner, CLEAN + strlen("gene\t")));
        FAILS(try_reading(path, NULL, &data), GRN_ERROR_FORMAT, "--genes-in");
        expect_clean_table(read_data(path, LIST("genes-in", "rows")));
        expect_clean_table(read_data(path, LIST("regulators", list)));
        expect_clean_table(read_data(path, LIST("samples", sheet)));
        SAME_TEXT(grn_dataset_gene_name(read_data(path, LIST("genes-in", "columns")), 2), "s3");
    }
    FAILS(try_reading(write_file("table.tsv", CLEAN),
                      LIST("regulators", write_file("list.txt", "s2\n")), &data),
          GRN_ERROR_FORMAT,
          "the corner cell says that genes are rows, but the list of regulators says columns");
}
END_TEST

START_TEST(a_first_column_of_distinct_integers_could_be_ids)
{
    grn_dataset *data = NULL;
    const char *path = write_file("table.tsv", "x\ty\n7157\t1.5\n672\t2.5\n");
    FAILS(try_reading(path, NULL, &data), GRN_ERROR_FORMAT, "--genes-in");
    SAME_TEXT(grn_dataset_gene_name(read_data(path, LIST("genes-in", "rows")), 0), "7157");
    EQUAL(values_of(read_data(path, LIST("genes-in", "columns")))[1], 672);
    path = write_file("table.tsv", "x,y\n1,0\n2,0\n3,0\n4,0\n5,0\n6,0\n7,0\n8,0\n9,0\n9,0\n");
    FAILS(try_reading(path, NULL, &data), GRN_ERROR_FORMAT, "--genes-in");
}
END_TEST

START_TEST(a_time_column_makes_series)
{
    for (const char *const *text = LIST("Time\ta\n0\t1\n5\t2\n\n0\t3\n7\t4\n",
                                        "time a\nr1 0 1\nr2 5 2\nr3 0 3\nr4 7 4\n");
         *text; text++) {
        const grn_dataset *data = read_data(write_file("series.tsv", *text), NULL);
        EXPECT(grn_dataset_gene_count(data) == 1 && data->series_count == 2 &&
               values_of(data)[3] == 4);
        EXPECT(data->sample_info[2].previous == -1 && data->sample_info[3].previous == 2 &&
               data->sample_info[3].step == 7);
    }
}
END_TEST

START_TEST(gene_lists_take_a_header_a_row_or_more_columns)
{
    for (const char *const *text =
             LIST("a\nb\n", "\"a\"\r\"b\"\r", "Regulator\na\n\nb\na\n", "a,b\n",
                  "gene,family\na,bZIP\nb,HLH\n", "family;Symbol\nbZIP;a\nHLH;b\n",
                  "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b\"\n", "\"x\"\n\"1\" \"a\"\n\"2\" \"b\"\n",
                  "\"x\"\n\"a\"\n\"b\"\n", ",0\n0,a\n1,b\n", ",score\na,1\nb,2\n",
                  "gene\tfamily\n4\ta\tbZIP\n9\tb\tHLH\n");
         *text; text++) {
        grn_gene_list *list = NULL;
        OK(grn_gene_list_read(ctx, write_file("list.txt", *text), &list));
        EQUAL(grn_gene_list_count(keep(list)), 2);
        SAME_TEXT(grn_gene_list_names(list)[1], "b");
    }
}
END_TEST

/* The build compiles the locale, and names its folder in LOCPATH. */
START_TEST(a_decimal_comma_locale_changes_nothing)
{
    EXPECT(setlocale(LC_ALL, "de_DE.UTF-8"));
    SAME_TEXT(localeconv()->decimal_point, ",");
    expect_clean_table(read_data(write_file("table.tsv", CLEAN), NULL));
    CONTAINS(as_text(network_of("a\tb\t0.5\nb\ta\t1.25e-40\n")), "\t0.5\t?\nb\ta\t1.25e-40\t");
    OK(grn_ranker_set_real(new_ranker("tlclr", NULL), "tau", 2.5e-20));
    EXPECT(setlocale(LC_ALL, "C"));
}
END_TEST

SUITE(tables_as_people_save_them_read_alike, gzip_reads_unless_it_is_cut_short,
      rows_survive_any_buffer_boundary, bad_tables_get_a_message_that_names_the_cause,
      orientation_needs_evidence, a_first_column_of_distinct_integers_could_be_ids,
      a_time_column_makes_series, gene_lists_take_a_header_a_row_or_more_columns,
      a_decimal_comma_locale_changes_nothing)
