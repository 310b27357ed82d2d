/* Matrix Market, GCT and GEO files, and the options that all formats share. */
#include <locale.h>
#include <sys/stat.h>

#include "io/datasets/account.h"
#include "io/datasets/gzipped.h"

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

static const char COUNTS[] = BANNER "%\n3 2 4\n3 1 5\n1 1 1\n2 2 0.5\n3 2 -7\n";

START_TEST(matrix_market_reads_in_each_form)
{
    const char *const *in_rows = LIST("genes-in", "rows");
    for (const char *const *text =
             LIST(COUNTS,
                  "\xef\xbb\xbf%%MatrixMarket MATRIX Coordinate Real General\r\n\r\n 3\t2  6 \r\n3 "
                  "2 -7e0\r\n% a note\r\n\r\n1 1 +1\r\n3 1 2\r\n2 1 0\r\n  2 2 .5 \r\n3 1 3",
                  "%%MatrixMarket matrix array real general\r3 2\r1\r0\r5\r0\r0.5\r-7\r");
         *text; text++) {
        const grn_dataset *data = read_data(write_file("any.txt", *text), in_rows);
        SAME_TEXT(as_table(data), "S1 S2; G1 1 0; G2 0 0.5; G3 5 -7");
        EXPECT(grn_dataset_is_sparse(data));
    }
    CONTAINS(logged, "no list of features");
    const char *path =
        write_file("any.txt", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n");
    SAME_TEXT(as_table(read_data(path, LIST("genes-in", "columns"))), "S1; G1 0; G2 1");
    expect_refusal(path, NULL, GRN_ERROR_FORMAT, "--genes-in");
    SAME_TEXT(as_table(read_data(write_file("any.txt", BANNER "1 2 0\n"), in_rows)),
              "S1 S2; G1 0 0");
}
END_TEST

START_TEST(bad_matrix_market_files_name_the_cause)
{
    static const char *const cases[][2] = {
        {BANNER "2 2 3\n1 1 1\n2 2 1\n", "line 4: the file ends after 2 of its 3 entries"},
        {BANNER "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries than the 1"},
        {BANNER "2 2 1\n1 1", "line 3: the entry has no value"},
        {BANNER "2 2 1\n0 1 1\n", "line 3: an entry must start with a row from 1 to 2"},
        {BANNER "2 2 1\n1 3 1\n", "a column from 1 to 2"},
        {BANNER "2 2 1\n1 18446744073709551617 1\n", "a column from 1 to 2"},
        {BANNER "2 2 1\n1 1.5\n", "a column from 1 to 2"},
        {BANNER "2 2 1\n1 1 1 1\n", "line 3: the entry has too many fields"},
        {BANNER "2 2 1\n2 1 nan\n", "line 3: the value 'nan' of gene G2 in sample S1 is missing"},
        {BANNER "2 2 1\n2 1 1,5\n",
         "line 3: the value '1,5' of gene G2 in sample S1 has a decimal comma"},
        {BANNER "2 2 1\n2 1 1e31\n", "limit of 1e30"},
        {BANNER "2 2\n", "line 2: expected the numbers of rows, columns and entries"},
        {BANNER "0 2 0\n", "empty"},
        {BANNER "%\n", "the shape is missing"},
        {"%%MatrixMarket matrix coordinate real symmetric\n1 1 0\n", "symmetric"},
        {"%%MatrixMarket matrix coordinate complex general\n1 1 0\n", "complex"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        expect_refusal(write_file("bad.mtx", cases[i][0]), LIST("genes-in", "rows"),
                       GRN_ERROR_FORMAT, cases[i][1]);
}
END_TEST

START_TEST(a_header_that_claims_too_much_is_refused_with_the_estimate)
{
    OK(grn_context_set_memory_budget(ctx, 100000000));
    expect_refusal(write_file("big", BANNER "20000 500000 5000000000\n"), NULL, GRN_ERROR_LIMIT,
                   "line 2: a matrix of 20000 x 500000 needs 650");
    expect_refusal(write_file("big", BANNER "2000000000 9 1\n"), NULL, GRN_ERROR_LIMIT,
                   "the memory budget is 100.0 MB");
    expect_refusal(write_file("big", BANNER "3000000000 9 1\n"), NULL, GRN_ERROR_LIMIT,
                   "past the limit");
    expect_refusal(write_file("big", "#1.2\n50000\t20000\n"), NULL, GRN_ERROR_LIMIT, "needs 80");
}
END_TEST

START_TEST(a_10x_folder_gives_genes_with_distinct_names)
{
    EQUAL(mkdir(path_to("v3"), 0700), 0);
    write_gzip("v3/matrix.mtx.gz", BANNER "4 2 4\n1 1 1\n2 1 9\n3 2 3\n4 1 4\n");
    write_gzip("v3/barcodes.tsv.gz", "AAC-1\nAAG-1\n");
    write_gzip("v3/features.tsv.gz",
               "E1\tTBCE\tGene Expression\nCD3\tCD3\tAntibody Capture\nE2\tTBCE\tGene "
               "Expression\nE3\tCD3\tGene Expression\n");
    const grn_dataset *data = read_data(path_to("v3"), NULL);
    SAME_TEXT(as_table(data), "AAC-1 AAG-1; TBCE_E1 1 0; TBCE_E2 0 3; CD3 4 0");
    SAME_TEXT(fact(data, "features left out"), "1 of 4: Antibody Capture");
    SAME_TEXT(fact(data, "duplicates"), "1 made unique as SYMBOL_ID: TBCE");
    CONTAINS(fact(data, "format"), "10x v3");
    CONTAINS(logged, "1 of 4 features are not Gene Expression");
    CONTAINS(grn_dataset_source(data, 2), "barcodes.tsv.gz");
    SAME_TEXT(as_table(read_data(path_to("v3"), LIST("gene-names", "ids"))),
              "AAC-1 AAG-1; E1 1 0; E2 0 3; E3 4 0");
    SAME_TEXT(as_table(read_data(path_to("v3"), LIST("duplicates", "sum"))),
              "AAC-1 AAG-1; TBCE 1 3; CD3 4 0");
    expect_refusal(path_to("v3"), LIST("regulators", write_file("list", "E3\n")), GRN_ERROR_DATA,
                   "--gene-names");
    expect_refusal(path_to("v3"), LIST("layer", "counts"), GRN_ERROR_FORMAT, "leave out --layer");
}
END_TEST

START_TEST(lists_are_found_by_the_matrix_files_name_and_must_fit)
{
    const char *first = write_file("GSM1_a_matrix.mtx", COUNTS);
    write_file("GSM1_a_genes.tsv", "E1\ta\nE2\tb\nE3\tc\n");
    write_gzip("GSM1_a_barcodes.tsv.gz", "cell 1\ncell 2\n");
    SAME_TEXT(as_table(read_data(path_to("."), NULL)), "cell 1 cell 2; a 1 0; b 0 0.5; c 5 -7");

    const char *second = write_file("GSM2.matrix.mtx", COUNTS);
    write_file("GSM2.features.tsv", "x\ny\n");
    expect_refusal(path_to("."), NULL, GRN_ERROR_FORMAT, "give its path");
    SAME_TEXT(grn_dataset_gene_name(read_data(first, NULL), 0), "a");
    SAME_TEXT(as_table(read_data(second, NULL)), "S1 S2 S3; x 1 0 5; y 0 0.5 -7");
    write_file("GSM1_a_genes.tsv", "E0\tz\nE1\ta\nE2\tb\nE3\tc\n");
    expect_refusal(first, NULL, GRN_ERROR_FORMAT,
                   "3 x 2, but the lists beside it have 4 features and 2 barcodes");
}
END_TEST

START_TEST(sparse_data_are_written_as_matrix_market_and_read_back)
{
    grn_dataset *data = NULL;
    OK(grn_dataset_from_csr(ctx, 3, 3, LIST("a, \"b\"", "#2", "NA"), LIST("s 1", "#s", "x;y"),
                            (int64_t[]){0, 2, 2, 3}, (int64_t[]){2, 0, 1},
                            (double[]){0.1, -1e-20, 3}, &data));
    OK(grn_dataset_set_regulators(keep(data), LIST("#2"), 1));
    OK(grn_dataset_add_perturbation(data, 1, GRN_PERTURBATION_KNOCKOUT, 2));
    OK(grn_dataset_write(data, path_to("project")));
    const grn_dataset *copy = read_data(path_to("project"), NULL);
    SAME_TEXT(as_table(copy), "s 1 #s x;y; a, \"b\" -1e-20 0 0.1; #2 0 0 0; NA 0 3 0");
    EXPECT(grn_dataset_is_sparse(copy) && grn_dataset_regulator_count(copy) == 1);
    EQUAL(grn_dataset_kind_count(copy, GRN_SAMPLE_KNOCKOUT), 1);
    OK(grn_dataset_write(copy, path_to("project")));
    FAILS(grn_dataset_write(dense_data(1, 1, normals(1)), path_to("project")), GRN_ERROR_FILE,
          "matrix.mtx belongs to other data");
}
END_TEST

static const char GCT[] =
    "#1.2\n2\t2\nName\tDescription\ts1\ts2\n1007_at\tna\t1.5\t2\nb\t5' end, \"short\"\t3\t4\n";
static const char GEO[] =
    "!Series_title\t\"A 5\" plate\"\n\n!Sample_title\t\"x\"\t\"y\"\n!series_matrix_table_begin\n"
    "\"ID_REF\"\t\"s1\"\t\"s2\"\n\"1007_at\"\t1.5\t2\n\"b\"\t3\t4\n!series_matrix_table_end\n";

START_TEST(gct_and_geo_files_skip_their_notes)
{
    static const char annotated[] = "#1.3\n2\t2\t2\t1\nid\tsymbol\tlength\ts1\ts2\n"
                                    "dose\tna\tna\t10\t20\n"
                                    "1007_at\tx\t900\t1.5\t2\nb\ty\t80\t3\t4\n";
    for (const char *const *text =
             LIST(GCT, GEO,
                  "#1.2;;;\r\n2;2;;\r\nName;Description;s1;s2\r\n1007_at;;1,5;2\r\nb;7;3;4\r\n",
                  annotated, "#1.3\n2\t2\t0\t0\nid\ts1\ts2\n1007_at\t1.5\t2\nb\t3\t4\n");
         *text; text++) {
        const grn_dataset *data = read_data(write_gzip("table.csv", *text),
                                            *text == annotated ? LIST("gene-names", "ids") : NULL);
        SAME_TEXT(as_table(data), "s1 s2; 1007_at 1.5 2; b 3 4");
        SAME_TEXT(fact(data, "orientation"), "genes in rows, from the format");
    }
    SAME_TEXT(fact(read_data(write_file("table", GEO), NULL), "format"), "GEO series matrix");
    SAME_TEXT(as_table(read_data(write_file("table", GCT), LIST("genes-in", "columns"))),
              "1007_at b; s1 1.5 3; s2 2 4");
    CONTAINS(logged, "this format has genes in rows");

    static const char *const cases[][2] = {
        {"#1.2\n3\t1\nName\tDescription\ts1\na\tx\t1\n",
         "1 rows of values, but its shape says 3; it may be truncated"},
        {"#1.2\n1\t2\nName\tDescription\ts1\na\tx\t1\n",
         "line 3: the header has 3 fields, but the shape on line 2 makes 4"},
        {"#1.3\n1\t1\nid\ts1\na\t1\n", "line 2: after its version"},
        {"#1.2\n1\t1\nName\tDescription\ts1\na\tx\tNaN\n",
         "line 4: the value 'NaN' of gene a in sample s1"},
        {"!Series_title\tx\n", "there is no !series_matrix_table_begin"},
        {"!series_matrix_table_begin\nID_REF\ts1\na\t1\n", "there is no !series_matrix_table_end"},
        {"!series_matrix_table_begin\nID_REF\ts1\n!series_matrix_table_end\n",
         "supplementary files"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        expect_refusal(write_file("bad", cases[i][0]), NULL, GRN_ERROR_FORMAT, cases[i][1]);
}
END_TEST

static const char *write_gct(const char *const *names, const char *const *descriptions)
{
    const char *text = "#1.2\n3\t1\nName\tDescription\ts\n";
    for (int i = 0; i < 3; i++)
        text = format_text("%s%s\t%s\t%d\n", text, names[i], descriptions[i], i + 1);
    return write_file("table", text);
}

START_TEST(gct_genes_are_named_by_their_description_only_if_it_has_symbols_for_ids)
{
    const char *const *ids = LIST("1_at", "2_at", "3_at"), *by_id = "s; 1_at 1; 2_at 2; 3_at 3";
    const char *path = write_gct(ids, LIST("Sox2", "Myc", "Myc"));
    SAME_TEXT(as_table(read_data(path, NULL)), "s; Sox2 1; Myc_2_at 2; Myc_3_at 3");
    SAME_TEXT(as_table(read_data(path, LIST("duplicates", "sum"))), "s; Sox2 1; Myc 5");
    SAME_TEXT(as_table(read_data(path, LIST("gene-names", "ids"))), by_id);
    SAME_TEXT(as_table(read_data(path, LIST("gene-column", "Name"))), by_id);
    SAME_TEXT(as_table(read_data(path, LIST("regulators", write_file("list", "2_at\n")))), by_id);
    expect_refusal(path, LIST("gene-column", "x"), GRN_ERROR_FORMAT, "one of: Name, Description");
    SAME_TEXT(as_table(read_data(write_gct(ids, LIST("Sox2", "---", "Myc")), NULL)),
              "s; Sox2 1; 2_at 2; Myc 3");
    const char *const *const others[] = {LIST("na", "na", "na"),
                                         LIST("kinase", "receptor", "channel"),
                                         LIST("Heat shock 70", "SRY box 2", "Myc")};
    for (int64_t i = 0; i < GRN_COUNT(others); i++)
        SAME_TEXT(as_table(read_data(write_gct(ids, others[i]), NULL)), by_id);
    SAME_TEXT(as_table(read_data(
                  write_gct(LIST("Sox2", "Myc", "Klf4"), LIST("SOX2", "MYC", "KLF4")), NULL)),
              "s; Sox2 1; Myc 2; Klf4 3");
}
END_TEST

START_TEST(a_soft_data_set_is_read_and_other_soft_files_are_named)
{
    static const char start[] =
        "^DATABASE = Geo\n^DATASET = GDS1\n!dataset_title = A 5\" plate\n"
        "^SUBSET = GDS1_1\n!subset_description = wild type\n!subset_sample_id = GSM2\n!subset_type "
        "= strain\n"
        "^SUBSET = GDS1_2\n!subset_description = mutant\n!subset_sample_id = "
        "GSM9,GSM1\n!subset_type = strain\n"
        "^Annotation\n#ID_REF = Platform reference identifier\n!dataset_table_begin\n";
    for (const char *const *table =
             LIST("ID_REF\tIDENTIFIER\tGSM1\tGSM2\np1\tA\t1\t2\np2\tA\t3\t4\np3\t\t5\t6\n",
                  "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene title\tGene ID\n"
                  "p1\tA\t1\t2\tan A\t7\np2\tA\t3\t4\tan A\t7\np3\t\t5\t6\t\t\n");
         *table; table++) {
        const char *path =
            write_gzip("set", format_text("%s%s!dataset_table_end\n", start, *table));
        const grn_dataset *data = read_data(path, NULL);
        SAME_TEXT(as_table(data), "GSM1 GSM2; A_p1 1 2; A_p2 3 4; p3 5 6");
        SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "strain: 'mutant' 'wild type'");
        SAME_TEXT(as_table(read_data(path, LIST("gene-column", "ID_REF"))),
                  "GSM1 GSM2; p1 1 2; p2 3 4; p3 5 6");
        expect_refusal(write_file("cut", format_text("%s%s", start, *table)), NULL,
                       GRN_ERROR_FORMAT, "there is no !dataset_table_end");
    }
    for (const char *const *text =
             LIST("^DATABASE = GeoMiame\n^SERIES = GSE1\n", "^PLATFORM=GPL1\n");
         *text; text++)
        expect_refusal(write_file("other", *text), NULL, GRN_ERROR_FORMAT, "use the series matrix");
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_no_format)
{
    const char *sheet = write_file("sheet", "sample,time\ns1,0.5\ns2,0.25\n");
    EXPECT(setlocale(LC_ALL, "de_DE.UTF-8"));
    const grn_dataset *counts = read_data(write_file("counts", COUNTS), LIST("genes-in", "rows"));
    OK(grn_dataset_write(counts, path_to("project")));
    const grn_dataset *table = read_data(write_file("table", GCT), LIST("samples", sheet));
    OK(grn_dataset_write(table, path_to("timed")));
    EXPECT(setlocale(LC_ALL, "C"));
    CONTAINS(read_file(path_to("project/matrix.mtx")), "\n2\t2\t0.5\n");
    CONTAINS(read_file(path_to("timed/samples.tsv")), "\t1\t0.25\t");
    EQUAL(values_of(table)[0], 1.5);
}
END_TEST

/* One matrix of four genes and three samples: with genes in rows, in columns, and sparse. */
static const char *write_form(int form, const char *const *genes, const char *const *cells)
{
    const char *rows = "gene,s1,s2,s3\n", *list = "", *entries = BANNER "4 3 12\n";
    const char *columns[] = {"sample", "s1", "s2", "s3"};
    for (int gene = 0; gene < 4; gene++) {
        rows = format_text("%s%s,%s,%s,%s\n", rows, genes[gene], cells[0], cells[1], cells[2]);
        list = format_text("%s%s\n", list, genes[gene]);
        columns[0] = format_text("%s,%s", columns[0], genes[gene]);
        for (int sample = 1; sample <= 3; sample++, cells++) {
            columns[sample] = format_text("%s,%s", columns[sample], *cells);
            entries =
                format_text("%s%d %d %s\n", entries, gene + 1, sample, **cells ? *cells : "NaN");
        }
    }
    write_file("genes.tsv", list);
    write_file("barcodes.tsv", "s1\ns2\ns3\n");
    const char *forms[] = {
        rows, format_text("%s\n%s\n%s\n%s\n", columns[0], columns[1], columns[2], columns[3]),
        entries};
    return write_file("matrix", forms[form]);
}

START_TEST(duplicates_are_refused_summed_dropped_or_renamed)
{
    for (int form = 0; form < 3; form++) {
        const char *path =
            write_form(form, LIST("a", "a", "a-1", "a"),
                       LIST("1", "0", "2", "0", "3", "-2", "4", "5", "0", "6", "0", "0"));
        expect_refusal(path, NULL, GRN_ERROR_FORMAT,
                       form ? "'a' is both gene 1 and gene 2"
                            : "line 3: duplicate gene name: 'a' is also on line 2");
        CONTAINS(grn_context_error(ctx), "--duplicates");
        const grn_dataset *data = read_data(path, LIST("duplicates", "sum"));
        SAME_TEXT(as_table(data), "s1 s2 s3; a 7 3 0; a-1 4 5 0");
        SAME_TEXT(fact(data, "duplicates"), "1 summed: a");
        SAME_TEXT(as_table(read_data(path, LIST("duplicates", "first"))),
                  "s1 s2 s3; a 1 0 2; a-1 4 5 0");
        SAME_TEXT(as_table(read_data(path, LIST("duplicates", "suffix"))),
                  "s1 s2 s3; a 1 0 2; a-2 0 3 -2; a-1 4 5 0; a-3 6 0 0");
    }
    expect_refusal(write_file("table", "gene,s\na,1e30\na,1e30\n"), LIST("duplicates", "sum"),
                   GRN_ERROR_FORMAT, "limit of 1e30");
}
END_TEST

START_TEST(missing_values_are_refused_dropped_or_filled_in)
{
    const char *const *genes = LIST("a", "b", "c", "d");
    for (int form = 0; form < 3; form++) {
        const char *path = write_form(
            form, genes, LIST("NA", "0", "3", "1", "0", "2", "-Inf", "4", "", "0", "5", "0"));
        expect_refusal(
            path, NULL, GRN_ERROR_FORMAT,
            "the value 'NA' of gene a in sample s1 is missing; correct it, or give --missing");
        const grn_dataset *data = read_data(path, LIST("missing", "mean"));
        SAME_TEXT(as_table(data), "s1 s2 s3; a 1.5 0 3; b 1 0 2; c 4 4 4; d 0 5 0");
        SAME_TEXT(fact(data, "missing values"), "3 set to the gene's mean, in 2 of 4 genes: a, c");
        SAME_TEXT(as_table(read_data(path, LIST("missing", "zero"))),
                  "s1 s2 s3; a 0 0 3; b 1 0 2; c 0 4 0; d 0 5 0");
        SAME_TEXT(as_table(read_data(path, LIST("missing", "drop-genes"))),
                  "s1 s2 s3; b 1 0 2; d 0 5 0");
        data = read_data(path, LIST("missing", "drop-samples"));
        SAME_TEXT(as_table(data), "s2; a 0; b 0; c 4; d 5");
        SAME_TEXT(fact(data, "missing values"), "3 dropped with 2 of 3 samples: s1, s3");
        EQUAL(grn_dataset_is_sparse(data), form == 2);

        path = write_form(form, genes,
                          LIST("1", "1", "1", "NA", "NA", "NA", "1", "1", "1", "1", "1", "1"));
        expect_refusal(path, LIST("missing", "drop-samples"), GRN_ERROR_FORMAT,
                       "none would be left");
        path = write_form(form, genes,
                          LIST("1", "1", "1", "NA", "high", "1", "1", "1", "1", "1", "1", "1"));
        expect_refusal(path, LIST("missing", "zero"), GRN_ERROR_FORMAT,
                       "'high' of gene b in sample s2");
    }
    const char *const *zero = LIST("missing", "zero");
    SAME_TEXT(as_table(read_data(write_file("table", "a,b\n1.5,2\nNA,3\n,4\nNA,5\n"), zero)),
              "S1 S2 S3 S4; a 1.5 0 0 0; b 2 3 4 5");
    expect_refusal(write_file("table", "Time,a\n0,1\nNA,2\n"), zero, GRN_ERROR_FORMAT,
                   "line 3: the time is missing");
}
END_TEST

START_TEST(a_gene_that_is_constant_within_a_resample_has_finite_scores)
{
    /* A third of all resamples lack the one sample in which the gene rare is seen. */
    const grn_dataset *data = read_data(
        write_file("table",
                   "sample,a,b,rare\ns1,1,2,0\ns2,2,3,0\ns3,3,5,0\ns4,4,4,0\ns5,5,7,9\ns6,6,8,0\n"),
        NULL);
    for (const char *const *method = LIST("correlation", "clr", "tlclr-inferelator", "forest");
         *method; method++) {
        const grn_network *network = infer(*method, LIST("resamples", "20"), data);
        for (int64_t cell = 0; cell < 9; cell++)
            EXPECT(cell / 3 == cell % 3 ||
                   isfinite(score_of(network, grn_dataset_gene_name(data, cell / 3),
                                     grn_dataset_gene_name(data, cell % 3))));
    }
}
END_TEST

SUITE(gct_genes_are_named_by_their_description_only_if_it_has_symbols_for_ids,
      a_soft_data_set_is_read_and_other_soft_files_are_named,
      a_gene_that_is_constant_within_a_resample_has_finite_scores, matrix_market_reads_in_each_form,
      bad_matrix_market_files_name_the_cause,
      a_header_that_claims_too_much_is_refused_with_the_estimate,
      a_10x_folder_gives_genes_with_distinct_names,
      lists_are_found_by_the_matrix_files_name_and_must_fit,
      sparse_data_are_written_as_matrix_market_and_read_back, gct_and_geo_files_skip_their_notes,
      a_decimal_comma_locale_changes_no_format, duplicates_are_refused_summed_dropped_or_renamed,
      missing_values_are_refused_dropped_or_filled_in)
