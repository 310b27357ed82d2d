/* Chooses the format of a network file. */
#include "io/networks/network_file.h"

#include "core/text.h"
#include "io/networks/dot.h"
#include "io/networks/edge_layout.h"
#include "io/networks/edge_list.h"
#include "io/networks/edge_tables.h"
#include "io/networks/graphml.h"
#include "io/networks/network_matrix.h"
#include "io/networks/sif.h"
#include "io/regulons/conversion.h"
#include "io/regulons/gmt.h"
#include "io/regulons/motif_table.h"
#include "io/regulons/set_names.h"

static const struct {
    const char *name, *extensions; /* those that imply it, or NULL */
    grn_status (*write)(const grn_export *job);
} FORMATS[] = {
    {"tsv", NULL, grn_tsv_write},
    {"matrix", NULL, grn_network_matrix_write},
    {"dream", NULL, grn_dream_edges_write},
    {"scenic", NULL, grn_scenic_write},
    {"beeline", NULL, grn_beeline_write},
    {"sif", "sif", grn_sif_write},
    {"graphml", "graphml", grn_graphml_write},
    {"dot", "dot|gv", grn_dot_write},
};

const char *grn_network_format_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(FORMATS)) ? FORMATS[index].name : NULL;
}

static const char *implied_format(const char *path)
{
    for (int64_t i = 0; i < GRN_COUNT(FORMATS); i++)
        if (FORMATS[i].extensions && grn_path_has_extension(path, FORMATS[i].extensions))
            return FORMATS[i].name;
    return "tsv";
}

grn_status grn_network_write(const grn_network *network, const char *path, const char *format,
                             int64_t top)
{
    GRN_REQUIRE(network, path && top >= 0);
    GRN_SCRATCH(pool, network->object.pool.ctx);
    grn_export job = {.pool = &pool, .path = path, .network = network, .top = top};
    int64_t index;
    GRN_TRY(grn_registry_find(pool.ctx, grn_network_format_list, "format",
                              format ? format : implied_format(path), &index));
    GRN_TRY(grn_writer_open(&pool, path, &job.writer));
    GRN_TRY(FORMATS[index].write(&job));
    return grn_writer_commit(job.writer);
}

static bool names_columns(const grn_network_request *request)
{
    return *request->regulator || *request->target || *request->score || *request->sign;
}

/* A matrix has names in its first column alone. */
static bool is_matrix(const grn_table *table, const grn_columns *columns)
{
    for (int64_t place = 1; place < columns->count; place++)
        if (grn_column_has_names(&columns->items[place]))
            return false;
    return !grn_is_edge_header(table) && grn_is_matrix_header(table);
}

/* A file gives one of these. */
typedef struct {
    grn_network *network;
    grn_regulons *regulons;
    grn_listing sets; /* edges from the names of sets, which may be such as "SPI1(+)" */
} file_content;

static grn_status read_edges(grn_pool *pool, grn_table *table, const grn_network_request *request,
                             file_content *content)
{
    const bool is_named = names_columns(request), has_sets = grn_is_decoupler_header(table);
    grn_columns columns = {0};
    grn_listing edges;
    if (is_named || !grn_is_own_header(table, &(grn_edge_layout){0}))
        GRN_TRY(grn_columns_preview(pool, table, &columns));
    if (!is_named && is_matrix(table, &columns))
        return grn_network_matrix_read(pool, table, request, &content->network);
    GRN_TRY(grn_edge_list_read(table, &columns, request, has_sets ? &content->sets : &edges));
    return has_sets ? GRN_OK : grn_listing_finish(pool, &edges, &content->network);
}

static grn_status read_content(grn_pool *pool, const char *path, const grn_network_request *request,
                               file_content *content)
{
    grn_table table;
    if (strcmp(implied_format(path), "sif") == 0)
        return grn_sif_read(pool, path, &content->network);
    GRN_TRY(grn_table_open(pool, path, &table));
    if (table.count > 0 && (grn_is_graphml_start(&table) || grn_is_dot_start(&table)))
        return GRN_TABLE_FAIL(&table,
                              "this looks like %s, which libgrn writes but does not read; give "
                              "the network as an edge list, such as the format tsv",
                              grn_is_dot_start(&table) ? "Graphviz's DOT" : "GraphML");
    const bool is_named = names_columns(request);
    if (!is_named && grn_is_sif_row(&table))
        return grn_sif_read_table(pool, &table, &content->network);
    if (!is_named && (grn_path_has_extension(path, "gmt") || grn_is_gmt_row(&table)))
        return grn_gmt_read(&table, &content->sets);
    GRN_TRY(grn_table_skip_titles(&table));
    GRN_TRY(grn_is_motif_table_start(&table)
                ? grn_motif_table_read(pool, &table, &content->regulons)
                : read_edges(pool, &table, request, content));
    return grn_table_check_marks(&table);
}

grn_status grn_network_load(grn_pool *pool, const char *path, const grn_network_request *request,
                            grn_network **network)
{
    GRN_SCRATCH(scratch, pool->ctx);
    file_content content = {0};
    GRN_TRY(read_content(&scratch, path, request, &content));
    if (content.regulons) {
        GRN_TRY(grn_network_of_regulons(&scratch, content.regulons, &content.network));
    } else if (!content.network) {
        GRN_TRY(grn_listing_name_regulators(&content.sets));
        GRN_TRY(grn_listing_finish(&scratch, &content.sets, &content.network));
    }
    GRN_NEW_TEXT(&content.network->object.pool, content.network->path, path);
    *network = content.network;
    return grn_pool_hold(pool, content.network);
}

grn_status grn_regulons_load(grn_pool *pool, const char *path, const grn_network_request *request,
                             grn_regulons **regulons)
{
    GRN_SCRATCH(scratch, pool->ctx);
    file_content content = {0};
    GRN_TRY(read_content(&scratch, path, request, &content));
    if (content.network)
        GRN_TRY(grn_regulons_of_network(&scratch, content.network, &content.regulons));
    else if (!content.regulons)
        GRN_TRY(grn_regulons_of_listing(&scratch, &content.sets, &content.regulons));
    *regulons = content.regulons;
    return grn_pool_hold(pool, content.regulons);
}

grn_status grn_network_read(grn_context *context, const char *path, grn_network **network)
{
    GRN_REQUIRE_IN(context, path && network);
    GRN_SCRATCH(pool, context);
    grn_network *made;
    GRN_TRY(grn_network_load(
        &pool, path, &(grn_network_request){.regulator = "", .target = "", .score = "", .sign = ""},
        &made));
    *network = grn_retain(made);
    return GRN_OK;
}
