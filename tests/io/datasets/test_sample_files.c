/* Folders with a file for each sample, as each tool writes them. */
#include "io/datasets/account.h"
#include "io/datasets/folders.h"

#define SUMMARY "__no_feature\t90\n__ambiguous\t9\n"
#define STAR                                                                                       \
    "N_unmapped\t9\t9\t9\nN_multimapping\t9\t9\t9\nN_noFeature\t9\t900\t9\nN_ambiguous\t9\t9\t9\n"
#define SALMON "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
#define KALLISTO "target_id\tlength\teff_length\test_counts\ttpm\n"
#define RSEM "\tlength\teffective_length\texpected_count\tTPM\tFPKM\n"
#define FEATURECOUNTS                                                                              \
    "# Program:featureCounts v2.0.1; Command:\"featureCounts\" \"-a\" "                            \
    "\"x.gtf\"\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t"
#define GDC                                                                                        \
    "# gene-model: GENCODE "                                                                       \
    "v36\ngene_id\tgene_name\tgene_type\tunstranded\tstranded_first\tstranded_second\ttpm_"        \
    "unstranded\nN_unmapped\t\t\t9\t9\t9\n"

static const char EXPECTED[] = "ko wt; Sox2 10 30; Myc 20 40";
static const char FIRST[] = "Sox2\t10\nMyc\t20\n" SUMMARY, SECOND[] = "Myc\t40\nSox2\t30\n" SUMMARY,
                  SALMON_FIRST[] = SALMON "Sox2\t9\t8\t1\t10\nMyc\t9\t8\t2\t20\n",
                  SALMON_SECOND[] = SALMON "Sox2\t9\t8\t3\t30\nMyc\t9\t8\t4\t40\n",
                  TRANSCRIPTS[] = SALMON "T1\t9\t8\t1\t5\n";

START_TEST(each_tools_files_are_joined_and_its_logs_passed_over)
{
    const char *const *const folders[] = {
        LIST("HTSeq", "ko.counts.txt", FIRST, "wt.counts.txt.gz", SECOND, "all.counts.txt",
             "gene\tko\twt\nSox2\t10\t30\n", "tfs.txt", "Sox2\nMyc\n", "README", "Made in May\n",
             "sizes.txt", "ko\t30\nwt\t70\n", "empty.log", ""),
        LIST("HTSeq", "ko.txt", "FBgn1\tSox2\t10\nFBgn2\tMyc\t20\n__no_feature\t\t9\n", "wt.txt",
             "FBgn1\tSox2\t30\nFBgn2\tMyc\t40\n__no_feature\t\t9\n"),
        LIST("two-column", "counts_ko.csv", "gene,n\nSox2,10\nMyc,20\n", "counts_wt.csv",
             "gene,n\nSox2,30\nMyc,40\n"),
        LIST("STAR", "koReadsPerGene.out.tab", (STAR "Sox2\t11\t1\t10\nMyc\t20\t0\t20\n"),
             "wtReadsPerGene.out.tab", (STAR "Sox2\t31\t1\t30\nMyc\t42\t2\t40\n"),
             "koLog.final.out", "  Number of input reads |\t31\n  Average length |\t50\n",
             "koSJ.out.tab", "chr1\t5\t9\t1\t1\t0\t3\t0\t20\n"),
        LIST("featureCounts", "ko.txt",
             FEATURECOUNTS "ko.bam\nSox2\t1;1\t1;5\t3;9\t+;+\t8\t10\nMyc\t2\t1\t9\t-\t9\t20\n",
             "wt.txt",
             FEATURECOUNTS "wt.bam\nSox2\t1;1\t1;5\t3;9\t+;+\t8\t30\nMyc\t2\t1\t9\t-\t9\t40\n",
             "ko.txt.summary", "Status\tko.bam\nAssigned\t30\n", "all.txt",
             FEATURECOUNTS "ko.bam\twt.bam\nSox2\t1\t1\t3\t+\t8\t10\t30\n"),
        LIST("salmon", "ko_quant/quant.genes.sf", SALMON_FIRST, "wt_quant/quant.genes.sf",
             SALMON_SECOND, "ko_quant/quant.sf", TRANSCRIPTS, "wt_quant/quant.sf", TRANSCRIPTS,
             "ko_quant/cmd_info.json", "{\n\"threads\": 4\n}\n"),
        LIST("kallisto", "ko/abundance.tsv", KALLISTO "Sox2\t9\t8\t10\t1\nMyc\t9\t8\t20\t2\n",
             "wt/abundance.tsv.gz", KALLISTO "Sox2\t9\t8\t30\t1\nMyc\t9\t8\t40\t2\n",
             "ko/abundance.h5", "\211HDF\r\n\032\n"),
        LIST("RSEM", "ko.genes.results",
             "gene_id\ttranscript_id(s)" RSEM
             "Sox2\tT1,T2\t9\t8\t10.00\t1\t1\nMyc\tT3\t9\t8\t20.00\t1\t1\n",
             "wt.genes.results",
             "gene_id\ttranscript_id(s)" RSEM
             "Sox2\tT1,T2\t9\t8\t30.00\t1\t1\nMyc\tT3\t9\t8\t40.00\t1\t1\n",
             "ko.isoforms.results", "transcript_id\tgene_id" RSEM "T1\tSox2\t9\t8\t5\t1\t1\n"),
        LIST(
            "GDC", "ko/1f.star_gene_counts.tsv",
            GDC
            "ENSG00000000001.1\tSox2\tx\t10\t1\t9\t1\nENSG00000000002.1\tMyc\tx\t20\t1\t19\t1\n",
            "wt/7c.star_gene_counts.tsv",
            GDC
            "ENSG00000000001.1\tSox2\tx\t30\t1\t29\t1\nENSG00000000002.1\tMyc\tx\t40\t1\t39\t1\n")};
    for (int64_t i = 0; i < GRN_COUNT(folders); i++) {
        const char *folder = write_folder(folders[i] + 1);
        const grn_dataset *data = read_data(folder, NULL);
        SAME_TEXT(as_table(data), EXPECTED);
        CONTAINS(fact(data, "format"), format_text("2 %s files", folders[i][0]));
        SAME_TEXT(grn_dataset_source(data, 0), format_text("%s/%s", folder, folders[i][1]));
        if (strcmp(folders[i][0], "two-column") != 0)
            expect_refusal(grn_dataset_source(data, 0), NULL, GRN_ERROR_FORMAT, "give the folder");
    }
    CONTAINS(logged, "these files count transcripts");
}
END_TEST

static const char *as_star(const char *first, const char *second)
{
    return write_folder(LIST("a_ReadsPerGene.out.tab", format_text(STAR "G\t%s\n", first),
                             "b_ReadsPerGene.out.tab", format_text(STAR "G\t%s\n", second)));
}

START_TEST(stars_strand_is_told_once_from_all_the_counts)
{
    SAME_TEXT(as_table(read_data(as_star("99\t52\t49", "80\t39\t42"), NULL)), "a b; G 99 80");
    SAME_TEXT(as_table(read_data(as_star("99\t95\t5", "3\t1\t2"), NULL)), "a b; G 95 1");
    const char *mixed = as_star("99\t5\t95", "80\t39\t42");
    expect_refusal(mixed, NULL, GRN_ERROR_FORMAT, "b_ReadsPerGene.out.tab has 48%; give --layer");
    expect_refusal(as_star("99\t28\t72", "99\t28\t72"), NULL, GRN_ERROR_FORMAT, "fits neither");
    const grn_dataset *data = read_data(mixed, LIST("layer", "reverse"));
    SAME_TEXT(as_table(data), "a b; G 95 42");
    SAME_TEXT(fact(data, "layer"), "reverse");
    expect_refusal(mixed, LIST("layer", "TPM"), GRN_ERROR_FORMAT, "no layer 'TPM'");
}
END_TEST

START_TEST(a_layer_is_another_column)
{
    const char *folder =
        write_folder(LIST("ko/quant.sf", SALMON_FIRST, "wt/quant.sf", SALMON_SECOND));
    SAME_TEXT(as_table(read_data(folder, LIST("layer", "tpm"))), "ko wt; Sox2 1 3; Myc 2 4");
    expect_refusal(folder, LIST("layer", "FPKM"), GRN_ERROR_FORMAT, "TPM, NumReads");
    expect_refusal(format_text("%s/ko", folder), NULL, GRN_ERROR_FORMAT, "give the folder");
}
END_TEST

START_TEST(samples_are_named_by_what_differs_or_as_the_sheet_has_them)
{
    static const char *const cases[][3] = {{"s_10.txt", "s_2.txt", "s_2 s_10;"},
                                           {"run.a1.htseq", "run.a2.htseq", "a1 a2;"},
                                           {"a.txt", "a_b.txt", "a a_b;"},
                                           {"x/a.txt", "x/b.txt", "a b;"},
                                           {"GSM1_a.txt.gz", "GSM2_b.txt.gz", "GSM1_a GSM2_b;"}};
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        CONTAINS(format_text(">%s", as_table(read_data(
                                        write_folder(LIST(cases[i][0], FIRST, cases[i][1], SECOND)),
                                        NULL))),
                 format_text(">%s", cases[i][2]));
    const grn_dataset *data =
        read_data(write_folder(LIST("GSM1_ko.txt", FIRST, "GSM2_wt.txt", SECOND, "samples.tsv",
                                    "sample\tdose\nGSM2\t0\nGSM1\t5\n", "regulators.txt", "Myc\n")),
                  NULL);
    SAME_TEXT(as_table(data), "GSM1 GSM2; Sox2 10 30; Myc 20 40");
    SAME_TEXT(annotations_of(data, GRN_AXIS_SAMPLES), "dose: 5 0");
    EQUAL(grn_dataset_regulator_count(data), 1);
}
END_TEST

START_TEST(no_sample_is_lost_or_joined_wrongly)
{
    static const char *const cases[][3] = {
        {"c.txt", "Sox2\t1\nKlf4\t2\n" SUMMARY,
         "a.txt and c.txt have different genes: 1 are only in the first, such as Myc"},
        {"c.txt", "Myc\t1\nSox2\t2\nMyc\t3\n" SUMMARY, "names repeat"},
        {"c.txt", "Sox2\t1\nMyc\t2", "c.txt: it is not laid out as a.txt is"},
        {"c.txt", "Counts of c\n\nSox2\t1\nMyc\t2\n" SUMMARY, "c.txt: it is not laid out"},
        {"c.txt", "\xff\xfeS", "c.txt, line 1: this is UTF-16"},
        {"c.txt", "", "c.txt: the file is empty"},
        {"c.txt", "Sox2\t1\nMyc\tNA\n" SUMMARY,
         "c.txt, line 2: the value 'NA' of gene Myc in sample c"},
        {"c.txt", "Sox2\t1\nMyc\t2\t3\n" SUMMARY, "c.txt, line 2: the table is ragged"},
        {"old/b.txt", SECOND, "both in the folder and below it"},
        {"b.txt.gz", SECOND, "b.txt and b.txt.gz are the same sample"},
        {"c/quant.genes.sf", SALMON_FIRST,
         "a.txt is from HTSeq, but c/quant.genes.sf is from salmon"}};
    for (int64_t i = 0; i < GRN_COUNT(cases); i++)
        expect_refusal(
            write_folder(LIST("a.txt", FIRST, "b.txt", SECOND, cases[i][0], cases[i][1])), NULL,
            GRN_ERROR_FORMAT, cases[i][2]);
    expect_refusal(write_folder(LIST("a/quant.sf", SALMON_FIRST, "b/quant.sf", SALMON_SECOND,
                                     "c/quant.sf", "Name\tLen")),
                   NULL, GRN_ERROR_FORMAT, "c/quant.sf: it is not laid out");
    expect_refusal(write_folder(LIST("a/quant.genes.sf", SALMON_FIRST, "b/quant.genes.sf",
                                     SALMON_SECOND, "a/quant.sf", TRANSCRIPTS, "b/quant.sf",
                                     TRANSCRIPTS, "c/quant.sf", TRANSCRIPTS)),
                   NULL, GRN_ERROR_FORMAT, "3 samples have a file of transcripts, but only 2");
}
END_TEST

SUITE(each_tools_files_are_joined_and_its_logs_passed_over,
      stars_strand_is_told_once_from_all_the_counts, a_layer_is_another_column,
      samples_are_named_by_what_differs_or_as_the_sheet_has_them,
      no_sample_is_lost_or_joined_wrongly)
