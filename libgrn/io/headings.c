#include "io/headings.h"

#include "io/name_kinds.h"

#define NAMING                                                                                     \
    "id|ids|name|names|symbol|symbols|gene|genes|genesymbol|genename|geneid|"                      \
    "ensembl|entrez|hgnc|mgi|locus|tag"
#define UNITS "s|sec|seconds|min|mins|minutes|h|hr|hrs|hour|hours|d|day|days|weeks"

/* A heading states a topic if it has one of its words, and only those and their companions. */
#define TOPIC(words, companions, doubtful)                                                         \
    {                                                                                              \
        words, words "|" companions, words "|" doubtful                                            \
    }
static const struct {
    const char *words, *all, *mentions;
} TOPICS[GRN_TOPICS] = {
    [GRN_TOPIC_GENE] =
        TOPIC("gene|genes|geneid|genename|genesymbol|symbol|symbols|probe|probes|probeid|probeset|"
              "feature|features|transcript|transcripts|tx|locus|orf|entrez|entrezid|entrezgene|"
              "ensembl|ensg|hugo|hgnc|refseq|idref|trackingid|systematicname|protein|node",
              NAMING "|stable|external|official|ncbi|set|version|a|b", "gene"),
    [GRN_TOPIC_SAMPLE] =
        TOPIC("sample|samples|sampleid|samplename|cell|cells|cellid|barcode|barcodes|strain|"
              "condition|experiment|patient|subject|donor|specimen|library|run",
              "id|ids|name|names|line|accession", "sample"),
    [GRN_TOPIC_INDEX] =
        TOPIC("id|ids|name|names|index|row|rownames|unnamed|identifier", "number|label", "id"),
    [GRN_TOPIC_REGULATOR] =
        TOPIC("regulator|regulators|tf|tfs|transcriptionfactor|transcriptionfactors|source|from|"
              "regulatorygene|regulating|src|parent|upstream|factor|regulon|tfname|tfid|reg",
              NAMING "|node|is|a|list|official", "tf"),
    [GRN_TOPIC_TARGET] = TOPIC("target|targets|targetgene|to|regulated|tg|tgt|child|downstream|"
                               "destination|dest|dst|regulatee",
                               NAMING "|node|is|a|list|official", "target"),
    [GRN_TOPIC_SCORE] =
        TOPIC("score|scores|weight|weights|importance|edgeweight|confidence|confidences|strength|"
              "force|mi|likelihood|probability|prob|posterior|z|zscore|coef|coefficient|beta|cor|"
              "corr|correlation|pcor|rho|r|pearson|spearman|logfc|foldchange|lfc|nes|gain|value",
              "edge|combined|mean|abs|log|regulatory|interaction|total|final", "score"),
    [GRN_TOPIC_P_VALUE] = TOPIC("p|pvalue|pvalues|pval|pvals|padj|q|qvalue|qval|fdr|lfdr|evalue|"
                                "bonferroni|fwer|logp",
                                "value|adj|adjusted|val|log|neg|minus", "p"),
    [GRN_TOPIC_RANK] = TOPIC("rank|ranks|ranking|ranked|distance", "mean|edge|avg|average", "rank"),
    [GRN_TOPIC_SIGN] = TOPIC("sign|effect|mor|mode|regulation|direction|function",
                             "of|beta|sum|edge|type|interaction", "interaction|relation|type"),
    [GRN_TOPIC_TIME] =
        TOPIC("time|times|timepoint|timepoints|zeit",
              UNITS "|point|points|in|elapsed|sampling|post|after|treatment|infection",
              "hour|hours|hr|hrs|minutes|days|day|hpi|hpf|dpi|dpf"),
    [GRN_TOPIC_ARM] =
        TOPIC("condition|conditions|treatment|treatments|treated|stimulus|stimuli|stimulation|stim|"
              "genotype|strain|group|arm|drug|compound|dose|concentration|agent|ligand|tissue|"
              "cellline|celltype|medium|diet|temperature|infection|perturbation|series|course",
              "name|id|type", "arm"),
    [GRN_TOPIC_NUISANCE] =
        TOPIC("replicate|replicates|rep|repeat|biorep|batch|lane|run|plate|well|flowcell|donor|"
              "subject|patient|animal|mouse|individual|sex|gender|age|operator|rin|date|note|notes|"
              "comment|comments|experiment|library|platform|instrument",
              "id|number|no|biological|technical|bio|tech", "rep"),
    [GRN_TOPIC_GENE_NOTE] =
        TOPIC("length|genelength|len|width|size|entrez|entrezid|entrezgene|geneid|taxid|chr|chrom|"
              "chromosome|seqnames|strand|position|tss|gccontent|percentgc|pvalue|pval|padj|qvalue|"
              "qval|fdr|logfc|lfc|foldchange|basemean|lfcse|stat|aveexpr|logcpm|average|avg|mean|"
              "median|sd|stdev|variance|dispersion|rowsums|rowmeans|index|unnamed|rank|id|version",
              "gene|transcript|tx|exon|exonic|effective|eff|bp|kb|start|end|gc|log|adj|adjusted|"
              "expression|row|ncbi|hgnc|value|of|all|samples",
              "start|end|stop|gc|fc|lr|var|cv|min|max|total|sum|score|cluster|module|"
              "exons|number|count"),
    [GRN_TOPIC_SAMPLE_NOTE] =
        TOPIC("time|timepoint|timepoints|pseudotime|hours|minutes|days|batch|replicate|age|sex|"
              "gender|dose|condition|treatment|genotype|tissue|donor|patient|subject|sample|"
              "cluster|clusters|leiden|louvain|umap|tsne|ncount|ncounts|nfeature|ngenes|numi|"
              "totalcounts|percentmt|percentmito|pctcounts|librarysize|libsize|sizefactor|weight|"
              "height|temperature|purity|survival|status|index|unnamed",
              UNITS "|point|id|number|years|rna|mt|seurat|dpt|biological|technical|at|in",
              "rep|run|rin|day|hour|hr|lane|plate|well|group|stage|grade|type|class|label|id|bmi|"
              "total|totals|sum|depth|score|phase|event"),
};

grn_statement grn_heading_on(const char *heading, grn_topic topic)
{
    if (grn_heading_has(heading, TOPICS[topic].words) &&
        grn_heading_has_only(heading, TOPICS[topic].all))
        return GRN_STATES;
    return grn_heading_has(heading, TOPICS[topic].mentions) ? GRN_MENTIONS : GRN_SILENT;
}
