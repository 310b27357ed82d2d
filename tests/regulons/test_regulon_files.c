/* Regulons in GMT, decoupler's table and pySCENIC's table. */
#include "regulons/listing.h"

#define MOTIF_GROUPS                                                                               \
    ",,Enrichment,Enrichment,Enrichment,Enrichment,Enrichment,Enrichment,Enrichment,Enrichment\n"
#define MOTIF_HEADER                                                                               \
    MOTIF_GROUPS                                                                                   \
    ",,AUC,NES,MotifSimilarityQvalue,OrthologousIdentity,Annotation,Context,TargetGenes,"          \
    "RankAtMax\nTF,MotifID,,,,,,,,\n"

static const char MOTIFS[] = MOTIF_HEADER
    "Aa,m1,0.1,3.5,0.0,1.0,direct,\"frozenset({'top50', 'activating', 'db'})\","
    "\"[('Bb', 2.0), ('Aa', 1.0)]\",40\n"
    "Aa,m2,0.2,3.25,,,\"similar, too\",\"frozenset({'repressing', 'weight>75.0%', 'db'})\","
    "\"[(np.str_('Cc'), np.float64(5e-1))]\",7\n"
    "Aa,m3,0.3,4.5,1e-05,0.8,x,\"frozenset({'db', 'activating'})\","
    "\"[('Bb', 3), (\"\"E'e\"\", 0.25), ('\\xe9\\u20ac\\\\', 0.125)]\",9\n";

static grn_regulons *regulons_of(const char *name, const char *text)
{
    return regulons_in(write_file(name, text));
}

static void expect_refusal(const char *text, const char *words)
{
    grn_regulons *regulons = NULL;
    FAILS(try_regulons(write_file("bad.csv", text), &regulons), GRN_ERROR_FORMAT, words);
    EXPECT(!regulons);
}

START_TEST(gmt_keeps_sets_apart_and_gives_them_their_signs)
{
    SAME_TEXT(described(regulons_of("a.gmt", "Aa(+)\tna\tCc\tAa\nAa(-)\t\tDd\n"
                                             "Aa_extended (2g)\tx\tEe\tEe\n"
                                             "HALLMARK_HYPOXIA\thttps://example.org\t7157\n")),
              "Aa(+) of Aa: Aa=1 Cc=1\nAa(-) of Aa: Dd=-1\nAa_extended (2g) of Aa: Ee=1\n"
              "HALLMARK_HYPOXIA of HALLMARK_HYPOXIA: 7157=1\n");
    for (const char *const *text =
             LIST("Aa(+),\t,tf=Aa,score=3.2,\tBb\tCc\n", "Aa(+)\ttf=Aa\tscore=3.2\tBb\tCc\n",
                  "Aa(+),tf=Aa,score=3.2,Bb,Cc\n");
         *text; text++)
        SAME_TEXT(described(regulons_of("unnamed", *text)), "Aa(+) of Aa: Bb=1 Cc=1\n");
}
END_TEST

START_TEST(signs_modules_and_odd_names_survive_each_format)
{
    static const char table[] =
        "source\ttarget\tweight\tstability\nAa\tAa\t2\t1\nAa\t\"'=B "
        "b\"\t-1.5\t0.5\nAa\t1.5\t1\tNA\n"
        "Cc(+):top50\tBb\t3\t1\nCc(+):top5perTarget\tBb\t3\t1\nCc(-):top50\tDd\t-3\t1\n"
        "Dd\tBb\t-1\t1\nEe(-)\tBb\t1\t1\n";
    const grn_regulons *regulons = regulons_of("table", table);
    SAME_TEXT(written(regulons, "copy.tsv", NULL), table);
    CONTAINS(written(regulons, "copy.csv", NULL), "source,target,weight,stability\n");
    SAME_TEXT(described(regulons_in(path_to("copy.csv"))), described(regulons));
    CONTAINS(written(regulons, "copy.gmt", NULL), "Aa(+)\tregulon_part\tAa\t1.5\n");
    for (const char *const *name = LIST("copy.gmt.gz", "copy", "copy.csv"); *name; name++) {
        OK(grn_regulons_write(regulons, path_to(*name), "gmt"));
        SAME_TEXT(described(regulons_in(path_to(*name))),
                  "Aa of Aa: 1.5=1 =B b=-1 Aa=1\nCc(+):top50 of Cc: Bb=1\n"
                  "Cc(+):top5perTarget of Cc: Bb=1\nCc(-):top50 of Cc: Dd=-1\nDd of Dd: Bb=-1\n"
                  "Ee(-) of Ee: Bb=1\n");
    }
    FAILS(grn_regulons_write(regulons, path_to("x"), "pyscenic"), GRN_ERROR_DATA, "were pruned");
    FAILS(grn_regulons_write(regulons, path_to("x"), "gtm"), GRN_ERROR_OPTION, "gmt");
}
END_TEST

START_TEST(any_network_gives_regulons)
{
    SAME_TEXT(described(regulons_of("mor", "source,confidence,target,mor\nAa,A,Bb,-1\nCc,B,Bb,1\n"
                                           "Aa,A,Aa,1\n")),
              "Aa of Aa: Aa=1 Bb=-1\nCc of Cc: Bb=1\n");
    SAME_TEXT(described(regulons_of("sign", "source,target,weight,sign\nAa,Bb,2,-\nAa,Cc,3,+\n")),
              "Aa of Aa: Cc=3 Bb=-2\n");
    SAME_TEXT(described(regulons_of("own", "regulator,target,score,sign\nAa,Bb,2,-\n")),
              "Aa of Aa: Bb=-2\n");
    for (const char *const *text = LIST("Source,Target,Weight,Stability\nAa,Bb,-2,0.5\n",
                                        "stability,target,note,source,weight\n0.5,Bb,x,Aa,-2\n");
         *text; text++)
        SAME_TEXT(described(regulons_of("moved", *text)), "Aa of Aa: Bb=-2@0.5\n");
    grn_regulons *none = NULL;
    FAILS(try_regulons(write_file("none", "source,target,weight\n"), &none), GRN_ERROR_DATA,
          "no members");
}
END_TEST

START_TEST(pyscenics_table_gives_unions_and_keeps_its_rows)
{
    const grn_regulons *regulons = regulons_of("regulons.csv", MOTIFS);
    const char *motif, *database, *module, *annotation;
    double nes, auc, q_value, identity;
    int64_t regulon, rank;
    SAME_TEXT(described(regulons), "Aa(+) of Aa: Bb=3 Aa=1 E'e=0.25 \xc3\xa9\xe2\x82\xac\\=0.125\n"
                                   "Aa(-) of Aa: Cc=-0.5\n");
    EQUAL(grn_regulons_motif_count(regulons), 3);
    EQUAL(grn_regulons_best_motif(regulons, 0), 2);
    OK(grn_regulons_motif(regulons, 1, &regulon, &motif, &nes, &auc, &rank));
    OK(grn_regulons_motif_source(regulons, 1, &database, &module, &annotation, &q_value,
                                 &identity));
    SAME_TEXT(format_text("%d %s %g %g %d %s %s %s", (int)regulon, motif, nes, auc, (int)rank,
                          database, module, annotation),
              "1 m2 3.25 0.2 7 db weight>75.0% similar, too");
    EXPECT(isnan(q_value) && isnan(identity));
    SAME_TEXT(grn_regulons_motif_target(regulons, 0, 1), "Aa");
    EXPECT(!grn_regulons_motif_target(regulons, 0, 2));

    const char *copy = written(regulons, "copy.csv", NULL);
    CONTAINS(copy, MOTIF_HEADER "Aa,m1,0.1,3.5,0,1,direct,\"frozenset({'activating', 'db', "
                                "'top50'})\",\"[('Bb', 2), ('Aa', 1)]\",40\n");
    CONTAINS(copy, "('E\\x27e', 0.25)");
    written(regulons, "tabs", "pyscenic");
    SAME_TEXT(written(regulons_in(path_to("tabs")), "again.csv", NULL), copy);
}
END_TEST

START_TEST(files_of_regulons_open_as_networks)
{
    const grn_network *network = read_network(write_file("regulons.csv", MOTIFS));
    EQUAL(grn_network_edge_count(network), 4);
    EQUAL(score_of(network, "Aa", "Bb"), 3);
    EQUAL(sign_of(network, "Aa", "Cc"), -1);
    SAME_TEXT(as_text(network_of("source,target,weight\nAa(+):top50,Bb,2\nAa(-),Cc,-1\n")),
              "regulator\ttarget\tscore\tsign\nAa\tBb\t2\t+\nAa\tCc\t1\t-\n");
}
END_TEST

START_TEST(a_damaged_table_of_motifs_is_refused_with_its_line)
{
    for (const char *const *targets =
             LIST("[('Bb', 2.0), ('C", "[('Bb', 2.0)", "[('Bb', nan)]", "[(2.0, 'Bb')]",
                  "[('\\q', 1)]", "[('\\x0', 1)]", "[('\\x00', 1)]", "__import__('os').getpid()");
         *targets; targets++)
        expect_refusal(
            format_text(MOTIF_HEADER "Aa,m,0.1,3,0,1,x,frozenset(),\"%s\",4\n", *targets),
            "line 4: TargetGenes is not written as");
    expect_refusal(MOTIF_HEADER "Aa,m,0.1,3,0,1,x,top50,[],4\n", "Context is not");
    expect_refusal(MOTIF_HEADER "Aa,m,0.1,high,0,1,x,(),[],4\n", "'high' under NES");
    expect_refusal(MOTIF_HEADER "Aa,m,0.1,3,0,1,x,(),[],-4\n", "not a rank");
    expect_refusal(MOTIF_HEADER "Aa,m,0.1,3,0,1,x,()\n", "no TargetGenes");
    expect_refusal(MOTIF_HEADER, "no target genes");
    expect_refusal(MOTIF_GROUPS ",,AUC,NES\n", "MotifSimilarityQvalue");
}
END_TEST

SUITE(gmt_keeps_sets_apart_and_gives_them_their_signs,
      signs_modules_and_odd_names_survive_each_format, any_network_gives_regulons,
      pyscenics_table_gives_unions_and_keeps_its_rows, files_of_regulons_open_as_networks,
      a_damaged_table_of_motifs_is_refused_with_its_line)
