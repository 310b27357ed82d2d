/* Motif pruning, beside a plain version that holds every recovery curve. */
#include <gsl/gsl_statistics_double.h>

#include "regulons/listing.h"

enum {
    MOTIFS = 90,
    GENES = 410, /* a twentieth of which rounds to even */
    AUC_RANKS = 20,
    RANKS = 100,
    SIZE = 30,  /* G1 raises the first so many genes, and lowers the next */
    RAISING = 6 /* the first so many motifs favour the raised genes, and the next two the lowered */
};

static int32_t ranks[MOTIFS][GENES];
static const char *motif_names[MOTIFS], *gene_names[GENES];

/* The first enriched motifs are another regulator's, so that to take a kept motif's curve by its
 * place among the enriched ones, as pySCENIC 0.12.1 does, gives other leading edges. */
#define ANNOTATION_HEADER                                                                          \
    "#motif_id\tmotif_name\tgene_name\tmotif_similarity_qvalue\torthologous_identity\t"            \
    "description\n"
static const char ANNOTATIONS[] = ANNOTATION_HEADER
    "m0\tx\tG2\t0\t1\tdirect\nm1\tx\tG1\t0.01\t1\ttoo unlike\nm2\tx\tG1\t\t1\tno q-value\n"
    "m2\tx\tG1\t0\t1\t\nm5\tx\tG1\t1e-5\t0.5\tlow identity\nm5\tx\tG1\t1e-5\t0.9\tbest\n"
    "m5\tx\tG1\t1e-4\t1\tlarger q\nm4\tx\tG1\t0\t1\tdirect\nm7\tx\tG1\t0\t1\tdirect\n"
    "absent\tx\tG1\t0\t1\tdirect\nm50\tx\tG1\t0\t1\tnot enriched\n";

static void draw_ranks(void)
{
    for (int gene = 0; gene < GENES; gene++)
        gene_names[gene] = format_text("G%d", gene + 1);
    for (int motif = 0; motif < MOTIFS; motif++) {
        const int first = motif < RAISING ? 0 : SIZE;
        double keys[GENES];
        motif_names[motif] = format_text("m%d", motif);
        for (int gene = 0; gene < GENES; gene++) {
            const bool favoured = motif < RAISING + 2 && gene >= first && gene < first + SIZE &&
                                  (gene + motif) % 3 != 0;
            keys[gene] = grn_random_uniform(&seeded) / (favoured ? 60 : 1);
        }
        for (int gene = 0; gene < GENES; gene++) {
            ranks[motif][gene] = 0;
            for (int other = 0; other < GENES; other++)
                ranks[motif][gene] += keys[other] < keys[gene];
        }
    }
}

static double weight_of(int gene)
{
    return (gene < SIZE ? 1 : -1) * (1 + gene % 4 / 4.0);
}

static const grn_regulons *signed_regulon(const char *more)
{
    const char *text = "source,target,weight,stability\n";
    for (int gene = 0; gene < 2 * SIZE; gene++)
        text = format_text("%sG1,G%d,%g,0.5\n", text, gene + 1, weight_of(gene));
    return regulons_in(write_file("modules", format_text("%s%s", text, more)));
}

static grn_status add_ranks(grn_pruner *pruner, const char *name)
{
    return grn_pruner_add_database(pruner, name, MOTIFS, GENES, motif_names, gene_names, ranks,
                                   GRN_RANK_INT32, GENES, 1);
}

static grn_pruner *new_pruner(const char *const *settings)
{
    grn_pruner *pruner = NULL;
    OK(grn_pruner_new(ctx, &pruner));
    set_options(grn_pruner_options(keep(pruner)), LIST("max-rank", "100", "min-nes", "2"));
    set_options(grn_pruner_options(pruner), settings);
    OK(grn_pruner_read_annotations(pruner, write_file("motifs.tbl", ANNOTATIONS)));
    return pruner;
}

static grn_pruner *full_pruner(const char *const *settings)
{
    grn_pruner *pruner = new_pruner(settings);
    OK(add_ranks(pruner, "db"));
    return pruner;
}

static const grn_regulons *pruned(const grn_pruner *pruner, const grn_regulons *modules)
{
    grn_regulons *regulons = NULL;
    OK(grn_pruner_run(pruner, modules, &regulons));
    return keep(regulons);
}

typedef struct {
    double auc, nes;
    int rank_at_max;
} plain_row;

static plain_row plain_row_of(int motif, int first, bool weighted)
{
    double aucs[MOTIFS] = {0}, *curves = zeroed((int64_t)RANKS * MOTIFS, sizeof *curves), total = 0;
    for (int gene = first; gene < first + SIZE; gene++) {
        const double weight = weighted ? fabs(weight_of(gene)) : 1;
        total += weight;
        for (int m = 0; m < MOTIFS; m++) {
            aucs[m] += weight * fmax(AUC_RANKS - 1 - ranks[m][gene], 0);
            for (int k = ranks[m][gene]; k < RANKS; k++)
                curves[k * MOTIFS + m] += weight;
        }
    }
    const double mean = gsl_stats_mean(aucs, 1, MOTIFS);
    plain_row row = {aucs[motif] / (AUC_RANKS * total),
                     (aucs[motif] - mean) / gsl_stats_sd_with_fixed_mean(aucs, 1, MOTIFS, mean), 0};
    double best = -HUGE_VAL;
    for (int k = 0; k < RANKS; k++, curves += MOTIFS) {
        const double middle = gsl_stats_mean(curves, 1, MOTIFS),
                     gap = curves[motif] - middle -
                           2 * gsl_stats_sd_with_fixed_mean(curves, 1, MOTIFS, middle);
        row.rank_at_max = gap > best ? k : row.rank_at_max;
        best = fmax(best, gap);
    }
    return row;
}

/* Marks the genes of its leading edge. */
static void expect_row(const grn_regulons *regulons, int64_t row, int motif, bool weighted,
                       bool *in_edge)
{
    const int first = motif < RAISING ? 0 : SIZE;
    const plain_row plain = plain_row_of(motif, first, weighted);
    const char *name;
    double nes, auc;
    int64_t regulon, rank_at_max, count = 0;
    OK(grn_regulons_motif(regulons, row, &regulon, &name, &nes, &auc, &rank_at_max));
    SAME_TEXT(name, motif_names[motif]);
    SAME_TEXT(grn_regulons_name(regulons, regulon), first ? "G1(-)" : "G1(+)");
    NEAR(nes, plain.nes, 1e-12);
    NEAR(auc, plain.auc, 1e-15);
    EQUAL(rank_at_max, plain.rank_at_max);
    for (int rank = 0; rank <= plain.rank_at_max; rank++) {
        for (int gene = first; gene < first + SIZE; gene++) {
            if (ranks[motif][gene] != rank)
                continue;
            SAME_TEXT(grn_regulons_motif_target(regulons, row, count++), gene_names[gene]);
            in_edge[gene] = true;
        }
    }
    EXPECT(count > SIZE / 3 && count < SIZE && !grn_regulons_motif_target(regulons, row, count));
}

START_TEST(each_kept_motif_has_its_own_leading_edge_and_regulons_are_their_unions)
{
    static const int kept[] = {4, 5, 7};
    draw_ranks();
    for (int weighted = 0; weighted < 2; weighted++) {
        const grn_regulons *regulons =
            pruned(full_pruner(LIST("weighted-recovery", weighted ? "true" : "false")),
                   signed_regulon(""));
        bool in_edge[GENES] = {0};
        int64_t members = 0;
        EXPECT(plain_row_of(0, 0, weighted).nes > 2 && plain_row_of(1, 0, weighted).nes > 2);
        EQUAL(grn_regulons_motif_count(regulons), GRN_COUNT(kept));
        for (int64_t row = 0; row < GRN_COUNT(kept); row++)
            expect_row(regulons, row, kept[row], weighted, in_edge);
        for (int gene = 0; gene < 2 * SIZE; members += in_edge[gene++])
            EQUAL(weight_in(regulons, gene < SIZE ? "G1(+)" : "G1(-)", gene_names[gene]),
                  in_edge[gene] * weight_of(gene));
        EQUAL(total_size(regulons), members);
        EQUAL(grn_regulons_best_motif(regulons, 0),
              plain_row_of(5, 0, weighted).nes > plain_row_of(4, 0, weighted).nes);
        CONTAINS(written(regulons, "regulons.csv", NULL), ",0.9,best,");
        CONTAINS(described(regulons), "@0.5");
    }
}
END_TEST

START_TEST(the_type_layout_gene_order_and_threads_change_nothing)
{
    static int16_t turned[GENES][MOTIFS];
    const char *reversed[GENES];
    draw_ranks();
    for (int gene = 0; gene < GENES; gene++) {
        reversed[gene] = gene_names[GENES - 1 - gene];
        for (int motif = 0; motif < MOTIFS; motif++)
            turned[gene][motif] = (int16_t)ranks[motif][GENES - 1 - gene];
    }
    const grn_regulons *modules = signed_regulon("");
    const char *expected = written(pruned(full_pruner(NULL), modules), "first.csv", NULL);
    OK(grn_context_set_threads(ctx, 3));
    grn_pruner *pruner = new_pruner(NULL);
    OK(grn_pruner_add_database(pruner, "db", MOTIFS, GENES, motif_names, reversed, turned,
                               GRN_RANK_INT16, 1, MOTIFS));
    SAME_TEXT(written(pruned(pruner, modules), "second.csv", NULL), expected);

    OK(add_ranks(pruner, "other"));
    const grn_regulons *twice = pruned(pruner, modules);
    EQUAL(grn_regulons_motif_count(twice), 6);
    EQUAL(total_size(twice), total_size(regulons_in(path_to("first.csv"))));
    CONTAINS(written(twice, "twice.csv", NULL), "{'repressing', 'other'}");
}
END_TEST

START_TEST(options_and_missing_genes_decide_what_is_tested)
{
    draw_ranks();
    const char *absent = "";
    for (int i = 0; i < 10; i++)
        absent = format_text("%sG1,X%d,1,1\n", absent, i);
    const grn_regulons *whole = signed_regulon(""), *lacking = signed_regulon(absent);
    EQUAL(grn_regulons_motif_count(pruned(full_pruner(LIST("max-q-value", "0.01")), whole)), 4);
    EQUAL(grn_regulons_motif_count(pruned(full_pruner(LIST("min-identity", "1")), whole)), 3);
    EQUAL(grn_regulons_motif_count(pruned(full_pruner(LIST("max-q-value", "0")), whole)), 2);
    EQUAL(grn_regulons_motif_count(pruned(full_pruner(LIST("max-missing", "0.25")), lacking)), 1);
    CONTAINS(logged, "testing 1 of 2 modules against db; 1 lack too many genes");
    SAME_TEXT(described(pruned(full_pruner(LIST("max-missing", "0.26")), lacking)),
              described(pruned(full_pruner(NULL), whole)));

    grn_pruner *pruner = full_pruner(NULL);
    OK(grn_pruner_set_annotations(pruner, 1, LIST("m0"), LIST("G1"), NULL, NULL, NULL));
    expect_row(pruned(pruner, whole), 0, 0, false, (bool[GENES]){0});
}
END_TEST

static void expect_refusal(const grn_pruner *pruner, grn_status status, const char *words)
{
    grn_regulons *regulons = NULL;
    FAILS(grn_pruner_run(pruner, signed_regulon(""), &regulons), status, words);
    EXPECT(!regulons);
}

START_TEST(what_cannot_be_pruned_is_refused_with_the_cause)
{
    draw_ranks();
    expect_refusal(new_pruner(NULL), GRN_ERROR_DATA, "no database");
    expect_refusal(full_pruner(LIST("max-rank", "410")), GRN_ERROR_OPTION, "less than the 410");
    expect_refusal(full_pruner(LIST("auc-fraction", "0.5")), GRN_ERROR_OPTION, "takes 205");
    expect_refusal(full_pruner(LIST("min-nes", "50")), GRN_ERROR_DATA, "an NES of 50");
    expect_refusal(full_pruner(LIST("min-part", "31")), GRN_ERROR_DATA, "31 genes of one sign");
    grn_pruner *pruner = full_pruner(NULL);
    OK(grn_pruner_set_annotations(pruner, 1, LIST("jaspar__1"), LIST("G1"), NULL, NULL, NULL));
    expect_refusal(pruner, GRN_ERROR_DATA, "name no motif of the database db");
    OK(grn_pruner_set_annotations(pruner, 1, LIST("m0"), LIST("g1"), NULL, NULL, NULL));
    expect_refusal(pruner, GRN_ERROR_DATA, "to a module's regulator, such as 'G1'");
    for (int gene = 0; gene < GENES; gene++)
        gene_names[gene] = format_text("g%d", gene + 1);
    expect_refusal(full_pruner(NULL), GRN_ERROR_DATA, "letter case");
    for (int gene = 0; gene < GENES; gene++)
        gene_names[gene] = format_text("ENSG%d", gene + 1);
    expect_refusal(full_pruner(NULL), GRN_ERROR_DATA, "another kind of name");
}
END_TEST

START_TEST(what_is_no_database_or_annotation_table_is_refused)
{
    draw_ranks();
    grn_pruner *pruner = new_pruner(NULL);
    ranks[70][0] = ranks[70][1];
    FAILS(add_ranks(pruner, "db"), GRN_ERROR_DATA, "'m70' does not give its 410 genes each rank");
    CONTAINS(grn_context_error(ctx), "ties");
    for (int gene = 0; gene < GENES; gene++)
        ranks[3][gene]++;
    FAILS(add_ranks(pruner, "db"), GRN_ERROR_DATA, "count from 1");
    gene_names[1] = gene_names[0];
    FAILS(add_ranks(pruner, "db"), GRN_ERROR_DATA, "G1");
    for (int gene = 0; gene < GENES; gene++)
        gene_names[gene] = format_text("chr1:%d-%d", gene, gene + 500);
    FAILS(add_ranks(pruner, "db"), GRN_ERROR_DATA, "ranks regions");
    FAILS(grn_pruner_read_annotations(pruner, write_file("a", "motif_id,TF\nm0,G1\n")),
          GRN_ERROR_FORMAT, "no column gene_name");
    FAILS(grn_pruner_read_annotations(pruner,
                                      write_file("a", ANNOTATION_HEADER "m\tx\tG1\t\t1\tx\n")),
          GRN_ERROR_FORMAT, "no row has");
    FAILS(grn_pruner_read_annotations(pruner,
                                      write_file("a", ANNOTATION_HEADER "m\tx\tG1\tlow\t1\tx\n")),
          GRN_ERROR_FORMAT, "line 2: 'low' under motif_similarity_qvalue");
}
END_TEST

SUITE(each_kept_motif_has_its_own_leading_edge_and_regulons_are_their_unions,
      the_type_layout_gene_order_and_threads_change_nothing,
      options_and_missing_genes_decide_what_is_tested,
      what_cannot_be_pruned_is_refused_with_the_cause,
      what_is_no_database_or_annotation_table_is_refused)
