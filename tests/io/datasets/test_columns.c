/* What the rows and columns of a table are, and which column of a list is meant. */
#include "core/text.h"
#include "io/datasets/account.h"
#include "support/counts.h"

enum {
    GENES = 40,
    SAMPLES = 10,
    MOST_NOTES = 3,
    TRIALS = 150
};

static const grn_dataset *table_of(const char *text, const char *const *settings)
{
    return read_data(write_file("table.txt", text), settings);
}

static void expect_question(const char *text, const char *const *settings, const char *option)
{
    expect_refusal(write_file("table.txt", text), settings, GRN_ERROR_FORMAT, option);
}

static const char VALUES[] = "s1 s2 s3; Aa 5 7 6; Bb 20 31 12";

START_TEST(counting_tools_tables_give_only_their_counts)
{
    for (const char *const *text = LIST(
             "gene s1 s2 s3\nAa 5 7 6\nBb 20 31 12\n__no_feature 900 800 700\n__ambiguous 9 8 7\n",
             "gene s1 s2 s3\nN_unmapped 9 8 7\nAa 5 7 6\nN_noFeature 90 80 70\nBb 20 31 12\n",
             ("# featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\ts3\n"
              "Aa\t1\t10\t90\t+\t81\t5\t7\t6\nBb\tX;X\t1;50\t9;70\t-;-\t30\t20\t31\t12\n"),
             "gene_id,gene_name,s1,s2,s3\nENSG00000000001,Aa,5,7,6\nENSG00000000002,Bb,20,31,12\n",
             "gene_id,transcript_id(s),symbol,s1,s2,s3\ng1,\"t1,t2\",Aa,5,7,6\ng2,t3,Bb,20,31,12\n",
             "\"\",SYMBOL,s1,s2,s3,ENTREZID\n1,Aa,5,7,6,7157\n2,Bb,20,31,12,672\n",
             ("gene,baseMean,log2FoldChange,padj,s1,s2,s3\nAa,6,-1.2,NA,5,7,6\nBb,21,.3,.04,20,31,"
              "12\n"),
             "chr,gene,s1,s2,s3,Sum\nchr1,Aa,5,7,6,18\nchr1,Bb,20,31,12,63\n",
             "s1,s2,s3,symbol\n5,7,6,Aa\n20,31,12,Bb\n",
             "gene,s1,s2,s3\nAa,5,7,6\nBb,20,31,12\nTotal,25,38,18\n",
             "gene,s1,s2,s3\ngroup,wt,ko,ko\nAa,5,7,6\nBb,20,31,12\n",
             "sample,sex,Aa,Bb,age\ns1,f,5,20,31\ns2,m,7,31,58\ns3,f,6,12,44\n",
             ",sample,batch,Aa,Bb\n0,s1,1,5,20\n1,s2,1,7,31\n2,s3,2,6,12\n");
         *text; text++)
        SAME_TEXT(as_table(table_of(*text, NULL)), VALUES);
    SAME_TEXT(as_table(table_of("Aa 5 7 7\nBb 20 31 12\n", LIST("genes-in", "rows"))),
              "S1 S2 S3; Aa 5 7 7; Bb 20 31 12");
    expect_question("Aa 5 7 6\nBb 20 31 12\n", LIST("genes-in", "rows"), "could be a header");
}
END_TEST

START_TEST(notes_become_annotations_and_any_can_name_the_genes)
{
    const char *text = "gene_id,symbol,length,s1,s2,s3\nbatch,,,1,1,2\n"
                       "ENSG00000000001,Aa,900,5,7,6\nENSG00000000002,2310009E13,80,20,31,12\n"
                       "ENSG00000000003,NA,70,1,2,3\n";
    const grn_dataset *data = table_of(text, NULL);
    SAME_TEXT(as_table(data), "s1 s2 s3; Aa 5 7 6; 2310009E13 20 31 12; ENSG00000000003 1 2 3");
    CONTAINS(annotations_of(data, GRN_AXIS_GENES), "length: 900 80 70");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "batch: 1 1 2");
    const char *ids = write_file("ids", "ENSG00000000002\n");
    SAME_TEXT(grn_dataset_gene_name(table_of(text, LIST("regulators", ids)), 0), "ENSG00000000001");
    SAME_TEXT(grn_dataset_gene_name(table_of(text, LIST("gene-names", "ids")), 0),
              "ENSG00000000001");
    SAME_TEXT(grn_dataset_gene_name(table_of(text, LIST("gene-column", "3")), 0), "900");
    expect_question(text, LIST("gene-column", "name"), "one of: gene_id, symbol, length");
    expect_question(",human_symbol,mouse_symbol,s1\n0,AA,Aa,1\n1,BB,Bb,2\n",
                    LIST("genes-in", "rows"), "--gene-column");
}
END_TEST

START_TEST(a_sparse_table_loses_its_notes_in_place)
{
    enum {
        ROWS = 1100,
        COLUMNS = 1000,
        RARITY = 20
    };
    char *text = zeroed(ROWS + 2, (int64_t)8 * COLUMNS), *end = stpcpy(text, "gene,length");
    for (int column = 0; column < COLUMNS; column++)
        end += sprintf(end, ",c%d", column);
    for (int row = -1; row < ROWS; row++) {
        end += row < 0 ? sprintf(end, "\nN_unmapped,") : sprintf(end, "\ng%d,%d", row, 500 + row);
        for (int column = 0; column < COLUMNS; column++)
            end += sprintf(end, ",%d", row < 0 ? 9 : planted(row, column, RARITY));
    }
    expect_planted(table_of(text, NULL), ROWS, COLUMNS, RARITY);
}
END_TEST

/* Counts of genes whose levels differ, as they do in any library. */
static double *draw_table(void)
{
    double *counts = zeroed((int64_t)GENES * SAMPLES, sizeof *counts);
    for (int gene = 0; gene < GENES; gene++) {
        const double level = 4 + 1.5 * *normals(1);
        for (int sample = 0; sample < SAMPLES; sample++)
            counts[gene * SAMPLES + sample] = draw_poisson(exp(level + 0.3 * *normals(1)));
    }
    return counts;
}

typedef struct {
    const char *heading, *cells[GENES];
} line;

static int64_t below(int64_t count)
{
    return grn_random_below(&seeded, count);
}

static const char *random_word(void)
{
    char word[8] = "";
    for (int64_t i = 0, length = 4 + below(4); i < length; i++)
        word[i] = (char)('a' + below(26));
    return format_text("%s", word);
}

static line gene_note(const double *counts, int64_t kind)
{
    static const char *const headings[] = {"ENTREZID", "Length", "Average", "gc",   "biotype",
                                           "row",      "logFC",  "max",     "is_tf"};
    line note = {.heading = headings[kind]};
    for (int gene = 0; gene < GENES; gene++) {
        double sum = 0, most = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            sum += counts[gene * SAMPLES + sample];
            most = fmax(most, counts[gene * SAMPLES + sample]);
        }
        const double numbers[] = {(double)below(100000),
                                  round(exp(7.5 + 0.6 * *normals(1))),
                                  sum / SAMPLES,
                                  0.3 + 0.003 * (double)below(100),
                                  0,
                                  gene + 1,
                                  *normals(1),
                                  most,
                                  (double)below(2)};
        note.cells[gene] = kind == 4 ? (below(3) ? "protein_coding" : "lncRNA")
                                     : format_text("%.6g", numbers[kind]);
    }
    return note;
}

static line sample_note(int64_t kind)
{
    static const char *const headings[] = {"batch", "age", "treatment", "RIN", "replicate"};
    line note = {.heading = headings[kind]};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double numbers[] = {1 + (sample >= SAMPLES / 2), 20 + (double)below(60), 0,
                                  6.05 + 0.1 * (double)below(35), 1 + sample % 3};
        note.cells[sample] =
            kind == 2 ? (below(2) ? "heat" : "cold") : format_text("%g", numbers[kind]);
    }
    return note;
}

/* The table with genes in its rows or its columns, and with the notes at random among its columns.
 */
static const char *spell_table(const double *counts, bool genes_in_rows, const line *notes,
                               int64_t count)
{
    const int64_t rows = genes_in_rows ? GENES : SAMPLES, columns = genes_in_rows ? SAMPLES : GENES;
    int64_t places[MOST_NOTES];
    char *text = zeroed((int64_t)(GENES + 1) * (SAMPLES + MOST_NOTES + 1), 32), *end = text;
    for (int64_t i = 0; i < count; i++)
        places[i] = below(2) ? 0 : below(columns + 1);
    for (int64_t row = -1; row < rows; row++) {
        end += row < 0 ? sprintf(end, "%s", genes_in_rows ? "gene" : "sample")
                       : sprintf(end, "\n%c%d", genes_in_rows ? 'G' : 'S', (int)row + 1);
        for (int64_t column = 0; column <= columns; column++) {
            for (int64_t i = 0; i < count; i++)
                if (places[i] == column)
                    end += sprintf(end, ",%s", row < 0 ? notes[i].heading : notes[i].cells[row]);
            if (column < columns && row < 0)
                end += sprintf(end, ",%c%d", genes_in_rows ? 'S' : 'G', (int)column + 1);
            else if (column < columns)
                end += sprintf(
                    end, ",%g",
                    counts[genes_in_rows ? row * SAMPLES + column : column * SAMPLES + row]);
        }
    }
    return text;
}

static bool has_same_values(const grn_dataset *data, const double *counts)
{
    bool same = grn_dataset_gene_count(data) == GENES && grn_dataset_sample_count(data) == SAMPLES;
    const double *values = same ? values_of(data) : NULL;
    for (int i = 0; same && i < GENES * SAMPLES; i++)
        same = values[i] == counts[i];
    return same && strcmp(grn_dataset_gene_name(data, 0), "G1") == 0;
}

START_TEST(notes_that_are_added_moved_or_renamed_give_the_same_data_or_a_question)
{
    int read[2] = {0};
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        const bool genes_in_rows = trial % 2, renamed = trial >= TRIALS;
        const double *counts = draw_table();
        const int64_t count = 1 + below(MOST_NOTES), first = below(9);
        line notes[MOST_NOTES];
        for (int64_t i = 0; i < count; i++) {
            notes[i] = genes_in_rows ? gene_note(counts, (first + 4 * i) % 9)
                                     : sample_note((first + i) % 5);
            notes[i].heading = renamed ? random_word() : notes[i].heading;
        }
        const char *text = spell_table(counts, genes_in_rows, notes, count);
        grn_dataset *data = NULL;
        if (try_reading(write_file("table.csv", text), NULL, &data) != GRN_OK) {
            CONTAINS(grn_context_error(ctx), "--annotation-columns");
            continue;
        }
        if (!has_same_values(keep(data), counts))
            fail_at(__FILE__, __LINE__, "trial %d gave other data: %.300s", trial, text);
        read[renamed]++;
    }
    EXPECT(read[false] > 0.9 * TRIALS && read[true] > 0.5 * TRIALS);
}
END_TEST

START_TEST(a_column_in_doubt_is_settled_by_an_option_or_by_the_sheet)
{
    const double *counts = draw_table();
    line note = gene_note(counts, 7);
    note.heading = "peak";
    const char *text = spell_table(counts, true, &note, 1), *sheet = "sample,kind\n";
    expect_question(text, NULL, "the column 'peak' is unlike the others");
    EXPECT(has_same_values(table_of(text, LIST("annotation-columns", "peak")), counts));
    EQUAL(grn_dataset_sample_count(table_of(text, LIST("value-columns", "peak"))), SAMPLES + 1);
    expect_question(text, LIST("value-columns", "top"), "'top', which heads no column");
    expect_question(
        "gene pct s1 s2 s3\nAa 41.5 7.1 9.2 8.3\nBb 38.2 9.4 7.7 8.1\nCc 52.9 8.2 8.6 9.9\n"
        "Dd 44.1 7.5 9.8 7.2\nEe 47.3 9.1 7.3 8.8\nFf 39.6 8.9 8.4 7.6\n",
        NULL, "'pct' is unlike");
    for (int sample = 1; sample <= SAMPLES; sample++)
        sheet = format_text("%sS%d,a\n", sheet, sample);
    EXPECT(has_same_values(table_of(text, LIST("samples", write_file("sheet", sheet))), counts));
}
END_TEST

START_TEST(samples_and_genes_with_odd_names_stay)
{
    const double *counts = draw_table();
    for (const char *const *name = LIST("start", "total", "pool", "GC", "B", "blank", "failed");
         *name; name++) {
        line sample = {.heading = *name};
        const bool is_empty = grn_text_is(*name, "blank|failed");
        for (int gene = 0; gene < GENES; gene++)
            sample.cells[gene] = format_text(
                "%g", draw_poisson(
                          (is_empty ? 0.002 : 3) * counts[gene * SAMPLES + gene % SAMPLES] + 0.01));
        EQUAL(grn_dataset_sample_count(table_of(spell_table(counts, true, &sample, 1), NULL)),
              SAMPLES + 1);
    }
    SAME_TEXT(
        as_table(table_of("gene s1 s2\nrep 5 7\nrun 2 9\nage-1 3 3\nMAX 1 8\nSET 4 4\n", NULL)),
        "s1 s2; rep 5 7; run 2 9; age-1 3 3; MAX 1 8; SET 4 4");
    const char *with_transgene =
        format_text("%s\ntdTomato,0,0,3,51,0,17,0,0,260,4\n", spell_table(counts, true, NULL, 0));
    EQUAL(grn_dataset_gene_count(table_of(with_transgene, NULL)), GENES + 1);
}
END_TEST

START_TEST(a_table_never_gives_a_network_of_samples)
{
    for (const char *const *text =
             LIST("sample TCGA-AA-0001-01 TCGA-AA-0002-01\nAa 1 2\nBb 3 4\n",
                  ",SRR100001,SRR100002\nAa,1,2\nBb,3,4\n", "x.bam y.bam\nAa 1 2\nBb 3 4\n",
                  "name,Aa,Bb\nAAACCTGAGAAGGCCT-1,1,3\nAAACCTGAGACAGACC-1,2,4\n");
         *text; text++)
        SAME_TEXT(grn_dataset_gene_name(table_of(*text, NULL), 1), "Bb");
    SAME_TEXT(grn_dataset_gene_name(table_of(",x,y\nYAL001C,1,2\nYAL002W,3,4\n", NULL), 0),
              "YAL001C");
    const char *headed_sample =
        format_text("sample%s", spell_table(draw_table(), true, NULL, 0) + strlen("gene"));
    expect_question(headed_sample, NULL, "the spread of the rows' levels says that genes are rows");
    EQUAL(grn_dataset_gene_count(
              table_of(headed_sample, LIST("regulators", write_file("list", "G7\n")))),
          GENES);
    expect_question("ncbi,s1,s2,s3\n17,1,2,3\n17,4,5,6\n23,7,8,9\n", NULL, "--genes-in");
}
END_TEST

static grn_status try_list(const char *text, grn_list_role role, const char *column,
                           const char **names)
{
    const grn_dataset *data = table_of("gene s1\nAa 1\nBb 2\nCc 3\nDd 4\nEe 5\n", NULL);
    grn_reader *reader = NULL;
    grn_gene_list *list = NULL;
    OK(grn_reader_new(ctx, &reader));
    set_options(grn_reader_options(keep(reader)), LIST("list-column", column));
    GRN_TRY(
        grn_reader_read_gene_list(reader, write_file("list.txt", text), role, data, NULL, &list));
    *names = "";
    for (int64_t i = 0; i < grn_gene_list_count(list); i++)
        *names = format_text("%s%s", *names, grn_gene_list_names(list)[i]);
    keep(list);
    return GRN_OK;
}

START_TEST(a_list_gives_the_column_that_fits_its_role_and_the_data)
{
    const char *names = "";
    for (const char *const *text =
             LIST("TF,gene\nAa,Cc\nBb,Dd\nBb,Ee\n", "target,regulator\nCc,Aa\nDd,Bb\n",
                  "TF,partner\nAa,Cc\nBb,Dd\n", "gene_id,gene_name\nE1,Aa\nE2,Bb\n",
                  "E1\tAa\nE2\tBb\n", "kind,what\nbZIP,Aa\nHLH,Bb\n",
                  (",Ensembl ID,HGNC symbol,Is TF?,Tested\n"
                   "0,E1,Aa,Yes,No\n1,E3,Cc,No,No\n2,E2,Bb,Yes,Yes\n"),
                  "Aa\tCc\nAa\tDd\nBb\tEe\n", "My regulons\n\nTF,gene\nAa,Cc\nBb,Dd\n",
                  "Is TF?,symbol\nYes,Aa\nNo,Cc\nYes,Bb\n", "Aa,regulator\nBb,regulator\n");
         *text; text++) {
        OK(try_list(*text, GRN_LIST_REGULATORS, "", &names));
        SAME_TEXT(names, "AaBb");
    }
    OK(try_list("TF,gene\nAa,Cc\nBb,Dd\n", GRN_LIST_TARGETS, "", &names));
    SAME_TEXT(names, "CcDd");
    OK(try_list("Aa, Bb, Cc\nDd, Ee\n", GRN_LIST_REGULATORS, "", &names));
    SAME_TEXT(names, "AaBbCcDdEe");
    OK(try_list("SRC\nAa\n", GRN_LIST_GENES, "name", &names));
    SAME_TEXT(names, "SRCAa");

    FAILS(try_list("Aa,Bb\nCc,Dd\n", GRN_LIST_REGULATORS, "", &names), GRN_ERROR_FORMAT,
          "--list-column");
    OK(try_list("Aa,Bb\nCc,Dd\n", GRN_LIST_REGULATORS, "2", &names));
    SAME_TEXT(names, "BbDd");
    OK(try_list("Aa,Bb\nCc,Dd\n", GRN_LIST_REGULATORS, "all", &names));
    SAME_TEXT(names, "AaBbCcDd");
    FAILS(try_list("gene,curated\nAa,yes\nBb,no\n", GRN_LIST_REGULATORS, "", &names),
          GRN_ERROR_FORMAT, "'curated' may say which rows are regulators");
    OK(try_list("gene,curated\nAa,yes\nBb,no\n", GRN_LIST_REGULATORS, "gene", &names));
    SAME_TEXT(names, "AaBb");
}
END_TEST

SUITE(counting_tools_tables_give_only_their_counts,
      notes_become_annotations_and_any_can_name_the_genes, a_sparse_table_loses_its_notes_in_place,
      notes_that_are_added_moved_or_renamed_give_the_same_data_or_a_question,
      a_column_in_doubt_is_settled_by_an_option_or_by_the_sheet,
      samples_and_genes_with_odd_names_stay, a_table_never_gives_a_network_of_samples,
      a_list_gives_the_column_that_fits_its_role_and_the_data)
