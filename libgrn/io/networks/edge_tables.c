#include "io/networks/edge_tables.h"

#include "io/networks/spelling.h"

const char *const grn_own_header[] = {"regulator", "target", "score", "sign"};
const char *const grn_decoupler_header[] = {"source", "target", "weight", "stability"};

static grn_status enclose(grn_pool *pool, const char *opening, const char *name,
                          const char **spelled)
{
    *spelled = name;
    return opening ? grn_escape(pool, &(grn_escapes){opening, "\"", "\"", {"\"\""}}, name, spelled)
                   : GRN_OK;
}

static grn_status spell_own(grn_pool *pool, const char *name, const char **spelled)
{
    return enclose(pool, grn_field_opening(name), name, spelled);
}

/* Another program would keep a formula's mark, and the name would no longer match its data. */
static grn_status spell_foreign(grn_pool *pool, const char *name, const char **spelled)
{
    return enclose(pool, grn_needs_quotes(name) ? "\"" : NULL, name, spelled);
}

static bool has_commas(const grn_export *job)
{
    return grn_writer_separator(job->writer) == ',';
}

grn_status grn_tsv_write(const grn_export *job)
{
    const int64_t columns = grn_network_column_count(job->network);
    const char **separators;
    GRN_NEW(job->pool, separators, columns);
    for (int64_t i = 0; i < GRN_COUNT(grn_own_header); i++)
        grn_write_text(job->writer, grn_own_header[i]);
    for (int64_t i = 0; i < columns; i++) {
        grn_write_text(job->writer, grn_network_column_name(job->network, i));
        separators[i] = has_commas(job) ? "," : "\t";
    }
    GRN_TRY(grn_writer_end_row(job->writer));
    const char *pattern = has_commas(job) ? "%r,%t,%v,%s%c\n" : "%r\t%t\t%v\t%s%c\n";
    return grn_write_edge_rows(job, &(grn_row_style){.pattern = pattern,
                                                     .spell = spell_own,
                                                     .signs = {"-", "?", "+"},
                                                     .column_starts = separators,
                                                     .column_end = "",
                                                     .missing = "NA"});
}

static grn_status write_table(const grn_export *job, const char *header, const char *pattern)
{
    grn_write_raw(job->writer, header);
    return grn_write_edge_rows(job, &(grn_row_style){.pattern = pattern, .spell = spell_foreign});
}

grn_status grn_dream_edges_write(const grn_export *job)
{
    return write_table(job, "", "%r\t%t\t%u\n");
}

/* pySCENIC tells the separator from the extension. */
grn_status grn_scenic_write(const grn_export *job)
{
    return has_commas(job) ? write_table(job, "TF,target,importance\n", "%r,%t,%v\n")
                           : write_table(job, "TF\ttarget\timportance\n", "%r\t%t\t%v\n");
}

/* BEELINE reads tabs, although it calls the file rankedEdges.csv. */
grn_status grn_beeline_write(const grn_export *job)
{
    return write_table(job, "Gene1\tGene2\tEdgeWeight\n", "%r\t%t\t%v\n");
}
