#include "regulons/motifs/annotations.h"

#include "io/table.h"

enum {
    MOTIF,
    REGULATOR,
    Q_VALUE,
    IDENTITY,
    DESCRIPTION,
    COLUMNS
};

static const char *const HEADINGS[COLUMNS] = {"motif_id", "gene_name", "motif_similarity_qvalue",
                                              "orthologous_identity", "description"};

grn_status grn_motif_links_new(grn_pool *pool, grn_motif_links **links)
{
    grn_motif_links *made;
    GRN_NEW_OBJECT(pool, made);
    GRN_TRY(grn_names_new(&made->object.pool, &made->motifs));
    GRN_TRY(grn_names_new(&made->object.pool, &made->regulators));
    *links = made;
    return GRN_OK;
}

grn_status grn_motif_links_add(grn_motif_links *links, const char *motif, const char *regulator,
                               double q_value, double identity, const char *description)
{
    grn_pool *pool = &links->object.pool;
    const int64_t known = links->regulators->count;
    grn_motif_link link = {.q_value = q_value, .identity = identity};
    int64_t place;
    GRN_TRY(grn_names_intern(links->motifs, motif, &link.motif));
    GRN_TRY(grn_names_intern(links->regulators, regulator, &place));
    GRN_NEW_TEXT(pool, link.description, description);
    GRN_GROW(pool, links->last, links->last_capacity, known + 1);
    GRN_GROW(pool, links->items, links->capacity, links->count + 1);
    link.previous = place < known ? links->last[place] : -1;
    links->last[place] = links->count;
    links->items[links->count++] = link;
    return GRN_OK;
}

static grn_status read_link(grn_table *table, const int64_t places[COLUMNS], grn_motif_links *links)
{
    const char *fields[COLUMNS];
    double numbers[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        fields[column] = grn_table_field(table, places[column]);
        if (column < Q_VALUE ? !*fields[column] : grn_is_missing(fields[column]))
            return GRN_OK;
    }
    for (int column = Q_VALUE; column <= IDENTITY; column++)
        if (!grn_table_number_at(table, places[column], &numbers[column]))
            return GRN_TABLE_FAIL(table, "'%.60s' under %s is not a number", fields[column],
                                  HEADINGS[column]);
    return grn_motif_links_add(links, fields[MOTIF], fields[REGULATOR], numbers[Q_VALUE],
                               numbers[IDENTITY], fields[DESCRIPTION]);
}

grn_status grn_motif_links_read(grn_motif_links *links, const char *path)
{
    GRN_SCRATCH(pool, links->object.pool.ctx);
    grn_table table;
    int64_t places[COLUMNS];
    GRN_TRY(grn_table_open(&pool, path, &table));
    GRN_TRY(grn_table_skip_titles(&table));
    const int64_t width = table.count;
    for (int column = 0; column < COLUMNS; column++) {
        places[column] = grn_table_find(&table, column == MOTIF ? "motif_id|#motif_id|x.motif_id"
                                                                : HEADINGS[column]);
        if (places[column] < 0)
            return GRN_TABLE_FAIL(&table,
                                  "there is no column %s; motif annotations are a table such as "
                                  "cisTarget's motifs-v10nr_clust-nr.hgnc-m0.001-o0.0.tbl",
                                  HEADINGS[column]);
    }
    GRN_TRY(grn_table_next(&table));
    while (table.count > 0) {
        GRN_TRY(grn_table_expect_width(&table, width));
        GRN_TRY(read_link(&table, places, links));
        GRN_TRY(grn_table_next(&table));
    }
    if (links->count == 0)
        return GRN_FAIL_AT(pool.ctx, table.lines.path, 0,
                           "no row has a motif, a gene, a q-value, an identity and a description");
    return grn_table_check_marks(&table);
}
