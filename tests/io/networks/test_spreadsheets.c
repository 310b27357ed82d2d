/* Tables that a spreadsheet will open. */
#include "support/support.h"

static const char *const NAMES[] = {"=1+1",     "+A1",  "-1",  "@SUM(A1)", "-",
                                    "=a,\"b\"", " =c",  "'=d", "'=e f",    "''=e f",
                                    "'g h",     "5'-i", "j,k", "l;m"};
enum {
    GENES = sizeof NAMES / sizeof *NAMES,
    SAMPLES = 3
};

static const grn_dataset *named_data(void)
{
    grn_dataset *data;
    OK(grn_dataset_from_dense(ctx, GENES, SAMPLES, NAMES, NAMES, normals((int64_t)GENES * SAMPLES),
                              SAMPLES, 1, &data));
    keep(data);
    OK(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "dose", (double[]){-1.5, 0, 2}));
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "@note", LIST("=2+2", "+", "x")));
    return data;
}

static const char *written(const grn_network *network, const char *name, const char *format)
{
    OK(grn_network_write(network, path_to(name), format, 0));
    return read_file(path_to(name));
}

START_TEST(the_extension_chooses_the_separator_unless_the_format_fixes_it)
{
    const grn_network *network =
        network_of("regulator\ttarget\tscore\tsign\tfdr\n=A\tB,1\t0.5\t-\tNA\n");
    SAME_TEXT(written(network, "net.CSV", NULL),
              "regulator,target,score,sign,fdr\n\"'=A\",\"B,1\",0.5,-,NA\n");
    SAME_TEXT(written(network, "net.csv.txt", NULL),
              "regulator\ttarget\tscore\tsign\tfdr\n\"'=A\"\t\"B,1\"\t0.5\t-\tNA\n");
    CONTAINS(written(network, "net.csv", "matrix"), "\n\"'=A\",");
    /* Other programs must find the names of their own data. */
    SAME_TEXT(written(network, "net.csv", "scenic"), "TF,target,importance\n=A,\"B,1\",0.5\n");
    SAME_TEXT(written(network, "net.csv", "dream"), "=A\t\"B,1\"\t0.5\n");
    CONTAINS(written(network, "net.csv", "beeline"), "EdgeWeight\n=A\t\"B,1\"\t0.5\n");
    SAME_TEXT(written(network, "net.csv", "sif"), "=A\trepresses\tB,1\n");
}
END_TEST

START_TEST(networks_read_back_with_their_names)
{
    const grn_network *network = infer("correlation", NULL, named_data());
    for (const char *const *name = LIST("net.tsv", "net.csv", "net.csv.gz"); *name; name++) {
        OK(grn_network_write(network, path_to(*name), NULL, 0));
        SAME_TEXT(as_text(read_network(path_to(*name))), as_text(network));
        OK(grn_network_write(network, path_to(*name), "matrix", 0));
        const grn_network *matrix = read_network(path_to(*name));
        for (int gene = 1; gene < GENES; gene++)
            EQUAL(score_of(matrix, NAMES[gene], NAMES[gene - 1]),
                  score_of(network, NAMES[gene], NAMES[gene - 1]));
    }
}
END_TEST

START_TEST(a_project_marks_names_and_text_but_not_numbers)
{
    OK(grn_dataset_write(named_data(), path_to("project")));
    const char *sheet = read_file(path_to("project/samples.tsv"));
    CONTAINS(sheet, "\t\"'@note\"\n");
    CONTAINS(sheet, "\t-1.5\t\"'=2+2\"\n");
    CONTAINS(sheet, "\t0\t+\n\"'-1\"\t");
    const grn_dataset *data = read_data(path_to("project"), NULL);
    EQUAL(grn_dataset_regulator_count(data), GENES);
    for (int gene = 0; gene < GENES; gene++)
        SAME_TEXT(grn_dataset_gene_name(data, gene), NAMES[gene]);
    EQUAL(grn_dataset_find_sample(data, "-1"), 2);
    const int64_t note = grn_dataset_find_annotation(data, GRN_AXIS_SAMPLES, "@note");
    SAME_TEXT(grn_dataset_annotation_text(data, GRN_AXIS_SAMPLES, note, 0), "=2+2");
}
END_TEST

START_TEST(names_as_release_1_0_wrote_them_keep_their_apostrophes)
{
    const grn_network *network = network_of("regulator\ttarget\tscore\tsign\n'=A\t=B\t3\t+\n"
                                            "\"'C D\"\t\"=E F\"\t2\t-\n''-G\t'\t1\t?\n");
    EQUAL(score_of(network, "'=A", "=B"), 3);
    EQUAL(score_of(network, "'C D", "=E F"), 2);
    EQUAL(score_of(network, "''-G", "'"), 1);
}
END_TEST

START_TEST(a_hosts_table_is_written_as_ours_are)
{
    const char *const *cells = LIST("name", "value", "=A", "-2e-3", "B C", "-");
    OK(grn_context_write_table(ctx, path_to("own.csv"), cells, 6, 2));
    SAME_TEXT(read_file(path_to("own.csv")), "name,value\n\"'=A\",-2e-3\n\"B C\",-\n");
    OK(grn_context_write_table(ctx, path_to("own"), LIST("T, naive", "a; =b", "=A", "-1"), 4, 2));
    SAME_TEXT(read_file(path_to("own")), "T, naive\t\"a; =b\"\n\"'=A\"\t-1\n");
    FAILS(grn_context_write_table(ctx, path_to("own.csv"), cells, 5, 2), GRN_ERROR_ARGUMENT, "");
}
END_TEST

START_TEST(a_workbook_is_refused)
{
    const grn_network *network = network_of("A\tB\n");
    const int64_t files = count_files();
    for (const char *const *name = LIST("a.xlsx", "a.XLS", "a.ods", "a.xlsx.gz"); *name; name++) {
        FAILS(grn_context_check_destination(ctx, path_to(*name)), GRN_ERROR_FILE, "in .csv");
        FAILS(grn_network_write(network, path_to(*name), "tsv", 0), GRN_ERROR_FILE, "in .csv");
    }
    EQUAL(count_files(), files);
}
END_TEST

SUITE(the_extension_chooses_the_separator_unless_the_format_fixes_it,
      networks_read_back_with_their_names, a_project_marks_names_and_text_but_not_numbers,
      names_as_release_1_0_wrote_them_keep_their_apostrophes, a_hosts_table_is_written_as_ours_are,
      a_workbook_is_refused)
