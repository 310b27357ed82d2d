#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/support.h"

#define HEADER "regulator\ttarget\tscore\tsign\n"

START_TEST(edge_lists_and_matrices_read_alike)
{
    static const char *const forms[] = {
        "regulator\ttarget\tscore\tsign\na\tb\t2\t?\nb\tc\t0.5\t?\n",
        "a b 2\nb c 0.5\na b 1\na a 9\n",
        "Exported network\nTF;target;importance\na;b;2\nb;c;0,5\n",
        ",TF,target,importance\n0,a,b,2\n1,b,c,0.5\n",
        ("\"regulatoryGene\" \"targetGene\" \"weight\"\n"
         "\"1\" \"a\" \"b\" 2\n\"2\" \"b\" \"c\" 0.5\n"),
        "target\tregulator\tcombined_confidences\tgold_standard\nb\ta\t2\t1\nc\tb\t0.5\t0\n",
        "A\tB\tstrength\na\tb\t2\nb\tc\t0.5\na\tc\t0\n",
        "regulator\tb\tc\na\t2\tNA\nb\t0\t0.5\n",
        "\"a\"\t\"b\"\r\"b\"\t2\t0\r\"c\"\t0\t0.5\r",
        ",a,b\nb,2,0\nc,0,0.5\n",
        "\357\273\277Gene1,Gene2,EdgeWeight,,\r\na,b,2,,\r\n,,,,\r\nb,c,\"0,5\",,\r\n",
        "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"a\",\"b\",2\n\"2\",\"b\",\"c\",5e-01\n",
        "gene,TF,score\nb,a,2\nc,b,0.5\n",
        "symbol,TF,strength\nb,a,2\nc,b,0.5\n",
        "source\tinteraction\ttarget\tweight\na\tpd\tb\t2\nb\tpd\tc\t0.5\n",
        ("target\tregulator\tcombined_confidences\tgold_standard\tprecision\tbeta.sign.sum\n"
         "b\ta\t2\t1\t1\t0\nc\tb\t0.5\t\t\t\n"),
    };
    for (int64_t i = 0; i < GRN_COUNT(forms); i++)
        SAME_TEXT(as_text(network_of(forms[i])), forms[0]);
}
END_TEST

START_TEST(signs_come_from_a_column_or_from_the_score)
{
    const char *expected = HEADER "a\tb\t1\t+\na\tc\t1\t-\nb\tc\t1\t?\n";
    for (const char *const *text = LIST(
             "a\tb\t+\na\tc\t-\nb\tc\t+-\n", "Gene1,Gene2,Type\na,b,+\na,c,-\nb,c,+\nb,c,-\n",
             "regulator\ttarget\tsign\tevidence\na\tb\t1\tWeak\na\tc\t-1\tWeak\nb\tc\t+-\tStrong\n",
             "a\tb\t1\t+\na\tc\t1\t-\nb\tc\t1\t?\n",
             "from,type,to\na,activates,b\na,inhibition,c\nb,binding,c\n",
             (HEADER "a\tb\t1\t+\na\tc\t-1\t\nb\tc\t1\n"));
         *text; text++)
        SAME_TEXT(as_text(network_of(*text)), expected);
    SAME_TEXT(as_text(network_of("a\tb\nb\tc\n")), HEADER "a\tb\t1\t?\nb\tc\t1\t?\n");
    SAME_TEXT(as_text(network_of("\"V1\",\"V2\"\n\"a\",\"b\"\n")), HEADER "a\tb\t1\t?\n");
    SAME_TEXT(as_text(network_of(HEADER)), HEADER);
}
END_TEST

START_TEST(bad_networks_get_a_message_that_names_the_cause)
{
    static const char *const cases[][2] = {
        {"a\tb\t1\nb\tc\tNaN\n", "line 2: 'NaN' is neither a finite score nor a sign"},
        {"a\tb\t1\nb\tc\t1\nb\n", "line 3: the table is ragged"},
        {"a\tb\tabout 2\nb\tc\t1\n", "line 1: 'about 2' is neither"},
        {"a\tb\t50%\nb\tc\t1\n", "line 1: '50%' is neither"},
        {"a\tb\tInf\nb\tc\t1\n", "line 1: 'Inf' is neither"},
        {"a,b,0,5\nb,c,1,25\n", "line 1: either column 3 or column 4 could hold the scores"},
        {"Gene2,Type\na,+\n", "but has only 'Gene2'"},
        {"target\timportance\na\t1\n", "but has only 'target'"},
        {"regulator\tb\na\t1\nTotal\t1\n", "line 3: the row 'Total' looks like a total"},
        {"a\nb\n", "a regulator and a target on each row"},
        {"x\ta\tb\tc\td\na\t0\t1\t0\t0\n", "corner cell 'x'"},
        {"regulator\ta\tb\na\t0\tyes\n", "line 2: 'yes' is not a finite number"},
    };
    grn_network *network = NULL;
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        FAILS(grn_network_read(ctx, write_file("bad.tsv", cases[i][0]), &network), GRN_ERROR_FORMAT,
              cases[i][1]);
}
END_TEST

START_TEST(odd_names_and_exact_scores_survive_every_table)
{
    const char *const *names = LIST("a \"b\"", "\"c", "#d", " e ", "f,g;h\\", "i\tj", "NA", "1",
                                    "\xce\xb2\xc2\xa0", "k\nl");
    double *scores = normals(100);
    for (int i = 0; i < 100; i++)
        scores[i] = exp(-20 * fabs(scores[i])); /* below 1, which dream leaves as they are */
    grn_network *network = NULL;
    OK(grn_network_from_dense(ctx, 10, 10, names, names, scores, NULL, &network));
    keep(network);
    for (const char *const *format = LIST("tsv", "matrix", "dream", "scenic", "beeline"); *format;
         format++) {
        OK(grn_network_write(network, path_to("odd.csv.gz"), *format, 0));
        EQUAL((unsigned char)read_file(path_to("odd.csv.gz"))[1], 0x8b);
        const grn_network *copy = read_network(path_to("odd.csv.gz"));
        for (int i = 0; i < 100; i++)
            EQUAL(score_of(copy, names[i / 10], names[i % 10]), i % 11 ? scores[i] : 0);
    }
}
END_TEST

START_TEST(a_matrix_may_have_genes_named_like_columns)
{
    EQUAL(score_of(network_of("regulator\tgene1\tgene2\n7\t3\t4\n"), "7", "gene2"), 4);
    EQUAL(score_of(network_of("regulator\tna\ta\tb\tc\n7\t3\t4\t5\t6\n"), "7", "na"), 3);
    EQUAL(score_of(network_of("regulator\tto\tTF\n7\t3\t4\n"), "7", "to"), 3);
    EQUAL(score_of(network_of("gene1\tgene2\tgene3\nx\t3\t4\t5\n"), "gene2", "x"), 4);
}
END_TEST

START_TEST(further_columns_and_unscored_pairs_read_back)
{
    const char *text = "regulator\ttarget\tscore\tsign\tfrequency\na\tb\t2\t-\t0.25\n";
    SAME_TEXT(as_text(network_of(text)), text);
    OK(grn_network_write(network_of("regulator\tb\tc\td\na\t2\tNA\t1\n"), path_to("top.tsv"),
                         "matrix", 1));
    SAME_TEXT(read_file(path_to("top.tsv")), "regulator\tb\tc\td\na\t2\tNA\t0\n");
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_nothing_else)
{
    const grn_network *network = network_of("a\tb\t2\n");
    const char *path = write_file("out.tsv", "old");
    struct rlimit limit;
    EQUAL(getrlimit(RLIMIT_FSIZE, &limit), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    const int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, limit.rlim_max});
    const grn_status status = grn_network_write(network, path, "tsv", 0);
    EQUAL(setrlimit(RLIMIT_FSIZE, &limit) + limited, 0);
    FAILS(status, GRN_ERROR_FILE, "out.tsv: File too large");
    grn_context_cancel(ctx);
    FAILS(grn_network_write(network, path, "tsv", 0), GRN_CANCELLED, "");
    FAILS(grn_network_write(network, path, "pdf", 0), GRN_ERROR_OPTION, "use one of: tsv, matrix");
    FAILS(grn_context_check_destination(ctx, path_to("absent/out.tsv")), GRN_ERROR_FILE,
          "No such file");
    FAILS(grn_context_check_destination(ctx, path_to(".")), GRN_ERROR_FILE, "Is a directory");
    OK(grn_context_check_destination(ctx, path_to("new.tsv")));
    SAME_TEXT(read_file(path), "old");
    EQUAL(count_files(), 2);
}
END_TEST

START_TEST(writing_follows_a_link_and_keeps_permissions)
{
    const char *real = write_file("real.tsv", "old"), *link = path_to("link.tsv");
    struct stat status;
    EXPECT(chmod(real, 0600) == 0 && symlink(real, link) == 0);
    OK(grn_network_write(network_of("a\tb\t2\n"), link, "tsv", 0));
    CONTAINS(read_file(real), "a\tb\t2");
    EXPECT(stat(real, &status) == 0 && (status.st_mode & 0777) == 0600);
    EXPECT(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
}
END_TEST

SUITE(edge_lists_and_matrices_read_alike, signs_come_from_a_column_or_from_the_score,
      bad_networks_get_a_message_that_names_the_cause,
      odd_names_and_exact_scores_survive_every_table, a_matrix_may_have_genes_named_like_columns,
      further_columns_and_unscored_pairs_read_back,
      a_failed_write_leaves_the_old_file_and_nothing_else,
      writing_follows_a_link_and_keeps_permissions)
