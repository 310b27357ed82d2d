/* The words in which the field heads its columns. */
#ifndef GRN_IO_HEADINGS_H
#define GRN_IO_HEADINGS_H

typedef enum {
    GRN_TOPIC_GENE,
    GRN_TOPIC_SAMPLE,
    GRN_TOPIC_INDEX, /* of rows that could be either */
    GRN_TOPIC_REGULATOR,
    GRN_TOPIC_TARGET,
    GRN_TOPIC_SCORE,
    GRN_TOPIC_P_VALUE,
    GRN_TOPIC_RANK,
    GRN_TOPIC_SIGN,
    GRN_TOPIC_TIME,
    GRN_TOPIC_ARM,      /* what sets time courses apart */
    GRN_TOPIC_NUISANCE, /* what sets replicates apart */
    GRN_TOPIC_GENE_NOTE,
    GRN_TOPIC_SAMPLE_NOTE,
    GRN_TOPICS
} grn_topic;

typedef enum {
    GRN_SILENT,
    GRN_MENTIONS, /* among other words, or in a word that is also used as a name */
    GRN_STATES
} grn_statement;

grn_statement grn_heading_on(const char *heading, grn_topic topic);

#endif
