#include <locale.h>
#include <zlib.h>

#include "io/writer.h"
#include "support/support.h"

#define HEADER "regulator\ttarget\tscore\tsign\n"

static const grn_network *example(void)
{
    return network_of("regulator\ttarget\tscore\tsign\tt=5\n"
                      "b\tc\t0.5\t?\tNA\na\tb\t4\t+\t1.5\na\tc\t1\t-\t1e-09\nd\ta\t0\t?\t0\n");
}

static const char *written(const grn_network *network, const char *name, const char *format,
                           int64_t top)
{
    OK(grn_network_write(network, path_to(name), format, top));
    return read_file(path_to(name));
}

static const char *unzipped(const char *path)
{
    enum {
        SIZE = 4096
    };
    char *text = zeroed(SIZE, 1);
    gzFile file = gzopen(path, "rb");
    EXPECT(gzread(file, text, SIZE - 1) > 0);
    gzclose(file);
    return text;
}

/* One edge, from `name` to "t". */
static const grn_network *edge_from(const char *name)
{
    grn_network *network = NULL;
    OK(grn_network_from_dense(ctx, 1, 1, LIST(name), LIST("t"), (double[]){1}, NULL, &network));
    return keep(network);
}

static void expect_layouts(void)
{
    static const char *const cases[][3] = {
        {"net.txt", "dream", "a\tb\t1\na\tc\t0.25\nb\tc\t0.125\n"},
        {"net.tsv", "scenic", "TF\ttarget\timportance\na\tb\t4\na\tc\t1\nb\tc\t0.5\n"},
        {"net.CSV", "scenic", "TF,target,importance\na,b,4\na,c,1\nb,c,0.5\n"},
        {"rankedEdges.csv", "beeline", "Gene1\tGene2\tEdgeWeight\na\tb\t4\na\tc\t1\nb\tc\t0.5\n"},
        {"net.txt", "sif", "a\tactivates\tb\na\trepresses\tc\nb\tregulates\tc\n"},
        {"net.txt", "dot",
         ("digraph network {\n  \"b\";\n  \"a\";\n  \"c\";\n"
          "  \"a\" -> \"b\" [score=\"4\", sign=\"+\", \"t=5\"=\"1.5\"];\n"
          "  \"a\" -> \"c\" [score=\"1\", sign=\"-\", arrowhead=tee, \"t=5\"=\"1e-09\"];\n"
          "  \"b\" -> \"c\" [score=\"0.5\", sign=\"?\"];\n}\n")},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        SAME_TEXT(written(example(), cases[i][0], cases[i][1], 0), cases[i][2]);
    const char *xml = written(example(), "net.txt", "graphml", 0);
    CONTAINS(xml, "<key id=\"c0\" for=\"edge\" attr.name=\"t=5\" attr.type=\"double\"/>");
    CONTAINS(xml, "<edge source=\"a\" target=\"b\"><data key=\"score\">4</data>"
                  "<data key=\"sign\">+</data><data key=\"c0\">1.5</data></edge>");
    CONTAINS(xml, ">0.5</data><data key=\"sign\">?</data></edge>\n  </graph>\n</graphml>\n");
}

START_TEST(each_format_has_its_layout)
{
    expect_layouts();
    SAME_TEXT(written(network_of("a b 0.5\n"), "net", "dream", 0), "a\tb\t0.5\n");
    CONTAINS(written(network_of("a b 1e300\na c 1e-300\n"), "net", "dream", 0), "e-324\n");
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_no_format)
{
    EXPECT(setlocale(LC_ALL, "de_DE.UTF-8"));
    SAME_TEXT(localeconv()->decimal_point, ",");
    expect_layouts();
    SAME_TEXT(written(network_of("TF;target;importance\na;b;1,25e-40\n"), "net.csv", "scenic", 0),
              "TF,target,importance\na,b,1.25e-40\n");
    EXPECT(setlocale(LC_ALL, "C"));
}
END_TEST

START_TEST(top_leaves_out_the_other_edges_and_their_genes)
{
    const grn_network *network = network_of("a first 3\na second 2\nlone third 1\n");
    for (const char *const *format =
             LIST("tsv", "dream", "scenic", "beeline", "sif", "graphml", "dot");
         *format; format++) {
        const char *text = written(network, "net", *format, 2);
        EXPECT(strstr(text, "second") && !strstr(text, "third") && !strstr(text, "lone"));
        CONTAINS(written(network, "net", *format, 9), "third");
    }
}
END_TEST

START_TEST(without_a_format_the_extension_chooses)
{
    static const char *const cases[][2] = {{"a.graphml", "graphml"},
                                           {"a.graphml.gz", "graphml"},
                                           {"a.SIF", "sif"},
                                           {"a.sif.gz", "sif"},
                                           {"a.dot", "dot"},
                                           {"a.gv.gz", "dot"},
                                           {"a.csv", "tsv"},
                                           {"a.dot.txt", "tsv"},
                                           {"dot", "tsv"},
                                           {"a.gz", "tsv"},
                                           {"a.graphml-and-a-long-tail", "tsv"}};
    for (int64_t i = 0; i < GRN_COUNT(cases); i++) {
        const char *twin = strstr(cases[i][0], ".gz")    ? "twin.gz"
                           : strstr(cases[i][0], ".csv") ? "twin.csv"
                                                         : "twin";
        OK(grn_network_write(example(), path_to(cases[i][0]), NULL, 0));
        OK(grn_network_write(example(), path_to(twin), cases[i][1], 0));
        SAME_TEXT(unzipped(path_to(cases[i][0])), unzipped(path_to(twin)));
    }
    OK(grn_network_write(example(), path_to("a.csv.gz"), "scenic", 0));
    CONTAINS(unzipped(path_to("a.csv.gz")), "TF,target,importance\n");
}
END_TEST

START_TEST(names_are_escaped_as_each_format_asks)
{
    static const char *const cases[][3] = {
        {"scenic", "a,\"b\"", "\n\"a,\"\"b\"\"\",t,1\n"},
        {"sif", "\"a, b\\", "\"a, b\\\tregulates\tt\n"},
        {"graphml", "<\"&\t\r>", "source=\"&lt;&quot;&amp;&#9;&#13;&gt;\""},
        {"graphml", "\xf0\x9f\xa7\xac", "\"name\">\xf0\x9f\xa7\xac<"},
        {"dot", "a\"b", "\n  \"a\\\"b\" -> "},
        {"dot", "a\\n&", "\n  \"a\\n&\" [label=\"a\\\\n&amp;\"];"},
        {"dot", "a\\", "\n  <a\\> [label=\"a\\\\\"];"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        CONTAINS(written(edge_from(cases[i][1]), "net.csv", cases[i][0], 0), cases[i][2]);
    for (int length = 1; length < 20000; length += length < 40 ? 1 : length) {
        char *name = memset(zeroed(length + 1, 1), 'x', (size_t)length);
        const char *text = written(edge_from(name), "net", "dream", 0);
        EQUAL(strspn(text, "x"), length);
        SAME_TEXT(text + length, "\tt\t1\n");
    }
}
END_TEST

START_TEST(a_name_that_a_format_cannot_hold_is_refused)
{
    static const char *const cases[][3] = {
        {"sif", "a\tb", "gene 'a\\x09b' has a tab or a line end, which SIF"},
        {"sif", "a\n", "gene 'a\\x0a' has a tab or a line end"},
        {"sif", "a ", "gene 'a ' has a space at one end"},
        {"graphml", "a\x1b", "gene 'a\\x1b' has a control character, which GraphML"},
        {"graphml", "caf\xe9", "gene 'caf\\xe9' has bytes that are not UTF-8"},
        {"graphml", "\xc0\x80", "not UTF-8"},
        {"graphml", "\xed\xa0\x80", "not UTF-8"},
        {"graphml", "\xef\xbf\xbf", "not UTF-8"},
        {"graphml", "\xf4\x90\x80\x80", "not UTF-8"},
        {"dot", "caf\xe9", "which DOT cannot hold"},
        {"dot", "a>\\", "gene 'a>\\' has both an unmatched angle bracket"},
    };
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        FAILS(grn_network_write(edge_from(cases[i][1]), path_to("net"), cases[i][0], 0),
              GRN_ERROR_DATA, cases[i][2]);
    EQUAL(count_files(), 0);
    /* A gene that is not written is no obstacle. */
    CONTAINS(written(network_of("a\tb\t2\na\tcaf\xe9\t1\n"), "net", "graphml", 1), "\"b\"");
}
END_TEST

START_TEST(sif_reads_back_whatever_the_file_is_called)
{
    const char *const *names = LIST("a", "\"b", "\"c\"", "#d", "e f", "g,h\\", "1.5", "pp");
    double scores[64];
    int8_t signs[64];
    for (int i = 0; i < 64; i++) {
        scores[i] = i == 4 ? 2 : 1;
        signs[i] = (int8_t)(i % 3 - 1);
    }
    grn_network *network = NULL;
    OK(grn_network_from_dense(ctx, 8, 8, names, names, scores, signs, &network));
    keep(network);
    for (const char *const *file = LIST("net.sif", "net.sif.gz", "net.txt"); *file; file++) {
        OK(grn_network_write(network, path_to(*file), "sif", 0));
        const grn_network *copy = read_network(path_to(*file));
        EQUAL(grn_network_edge_count(copy), 56);
        for (int i = 0; i < 64; i++)
            if (i % 9)
                EQUAL(sign_of(copy, names[i / 8], names[i % 8]), signs[i]);
    }
}
END_TEST

START_TEST(sif_from_other_programs_reads_alike)
{
    for (const char *const *text =
             LIST("a pd b c\nlone\n\nb -1 c", "\357\273\277a\tpp\tb \tc\r\nb\tinhibits\tc\t\r\n",
                  "# made by hand\ra  x  b\ra y c\rb represses c\r",
                  ("source\tinteraction\ttarget\n\"a\"\t\"pp\"\t\"b\"\t\"c\"\n"
                   "\"b\"\t\"represses\"\t\"c\"\n"));
         *text; text++)
        SAME_TEXT(as_text(read_network(write_file("net.sif", *text))),
                  HEADER "a\tb\t1\t?\na\tc\t1\t?\nb\tc\t1\t-\n");
    EQUAL(score_of(network_of("a pp b\n"), "a", "b"), 1);
    EQUAL(score_of(network_of("a pp 3\n"), "a", "pp"), 3);

    static const char *const cases[][2] = {
        {"a pp b\r\nb c\r\n", "line 2: a line of SIF needs a regulator, a relation and a target"},
        {"a,pp,b\n", "there are no edges"},
        {"a\tb\t0.5\n", "line 1: this is an edge list"},
        {HEADER "a\tb\t1\t+\n", "line 1: this is an edge list"},
    };
    grn_network *network = NULL;
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        FAILS(grn_network_read(ctx, write_file("bad.sif", cases[i][0]), &network), GRN_ERROR_FORMAT,
              cases[i][1]);
}
END_TEST

START_TEST(sif_lines_survive_any_buffer_boundary)
{
    enum {
        LINES = 12000,
        SIZE = 20
    };
    char *text = zeroed(LINES + 1, SIZE);
    for (int padding = 0; padding < 18; padding++) {
        char *end = text + sprintf(text, "%*s", padding, "");
        for (int i = 0; i < LINES; i++)
            end += sprintf(end, "r\tpd\ttarget%05d\r\n", i);
        EQUAL(grn_network_edge_count(read_network(write_file("long.sif", text))), LINES);
        (void)sprintf(end, "a\tb");
        grn_network *network = NULL;
        FAILS(grn_network_read(ctx, write_file("long.sif", text), &network), GRN_ERROR_FORMAT,
              "line 12001:");
    }
}
END_TEST

START_TEST(graphml_and_dot_are_not_mistaken_for_tables)
{
    grn_network *network = NULL;
    OK(grn_network_write(example(), path_to("net.txt"), "graphml", 0));
    FAILS(grn_network_read(ctx, path_to("net.txt"), &network), GRN_ERROR_FORMAT,
          "looks like GraphML, which libgrn writes but does not read");
    for (const char *const *text =
             LIST(written(example(), "net.txt", "dot", 0), "strict digraph {\na -> b\n}\n",
                  "graph{a--b}", "/* drawn */\ndigraph G\n{\n\ta -> b;\n}\n");
         *text; text++)
        FAILS(grn_network_read(ctx, write_file("net.txt", *text), &network), GRN_ERROR_FORMAT,
              "looks like Graphviz's DOT");
    EQUAL(score_of(network_of("graph\tdigraphs\t2\n"), "graph", "digraphs"), 2);
}
END_TEST

START_TEST(raw_bytes_are_written_as_they_are)
{
    enum {
        SIZE = 200001
    }; /* several buffers */
    char *bytes = zeroed(SIZE, 1), *back = zeroed(SIZE + 8, 1);
    for (int i = 0; i < SIZE; i++)
        bytes[i] = (char)(i % 127);
    grn_writer *writer = NULL;
    OK(grn_writer_open(&pool, path_to("raw"), &writer));
    grn_write_raw(writer, "\" ");
    grn_write_bytes(writer, bytes, SIZE);
    OK(grn_writer_commit(writer));
    gzFile file = gzopen(path_to("raw"), "rb");
    EQUAL(gzread(file, back, SIZE + 8), SIZE + 2);
    gzclose(file);
    EXPECT(memcmp(back, "\" ", 2) == 0 && memcmp(back + 2, bytes, SIZE) == 0);
}
END_TEST

SUITE(each_format_has_its_layout, a_decimal_comma_locale_changes_no_format,
      top_leaves_out_the_other_edges_and_their_genes, without_a_format_the_extension_chooses,
      names_are_escaped_as_each_format_asks, a_name_that_a_format_cannot_hold_is_refused,
      sif_reads_back_whatever_the_file_is_called, sif_from_other_programs_reads_alike,
      sif_lines_survive_any_buffer_boundary, graphml_and_dot_are_not_mistaken_for_tables,
      raw_bytes_are_written_as_they_are)
