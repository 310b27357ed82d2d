/* Reads networks, regulons and lists with a reader's options, beside the input that they must
 * match. */
#include "data/dataset.h"
#include "io/datasets/reader_handle.h"
#include "io/gene_list.h"
#include "io/networks/network_file.h"

/* The genes of whichever other input there is, or NULL. */
static grn_status find_other_genes(grn_pool *pool, const grn_dataset *data,
                                   const grn_network *network, const grn_names **genes)
{
    grn_names *linked = NULL;
    if (!data && network)
        GRN_TRY(grn_network_genes(pool, network, &linked));
    *genes = data ? data->genes : linked;
    return GRN_OK;
}

static grn_status make_request(grn_pool *pool, const grn_options *options, const grn_dataset *data,
                               const grn_network *other, grn_network_request *request)
{
    *request =
        (grn_network_request){.regulator = grn_option_text(options, REGULATOR_COLUMN),
                              .target = grn_option_text(options, TARGET_COLUMN),
                              .score = grn_option_text(options, SCORE_COLUMN),
                              .sign = grn_option_text(options, SIGN_COLUMN),
                              .order = (grn_score_order)grn_option_int(options, SCORE_ORDER),
                              .axis = (grn_regulator_axis)grn_option_int(options, REGULATORS_IN),
                              .regulators = data    ? data->listed_regulators
                                            : other ? other->regulators
                                                    : NULL};
    return find_other_genes(pool, data, other, &request->genes);
}

grn_status grn_reader_read_network(const grn_reader *reader, const char *path,
                                   const grn_dataset *dataset, const grn_network *other,
                                   grn_network **network)
{
    GRN_REQUIRE(reader, path && network);
    GRN_SCRATCH(pool, reader->object.pool.ctx);
    grn_network *made;
    grn_network_request request;
    GRN_TRY(make_request(&pool, reader->options, dataset, other, &request));
    GRN_TRY(grn_network_load(&pool, path, &request, &made));
    *network = grn_retain(made);
    return GRN_OK;
}

grn_status grn_reader_read_regulons(const grn_reader *reader, const char *path,
                                    const grn_dataset *dataset, grn_regulons **regulons)
{
    GRN_REQUIRE(reader, path && regulons);
    GRN_SCRATCH(pool, reader->object.pool.ctx);
    grn_regulons *made;
    grn_network_request request;
    GRN_TRY(make_request(&pool, reader->options, dataset, NULL, &request));
    GRN_TRY(grn_regulons_load(&pool, path, &request, &made));
    *regulons = grn_retain(made);
    return GRN_OK;
}

grn_status grn_reader_read_gene_list(const grn_reader *reader, const char *path, grn_list_role role,
                                     const grn_dataset *dataset, const grn_network *network,
                                     grn_gene_list **list)
{
    static const grn_topic topics[] = {[GRN_LIST_GENES] = GRN_TOPIC_GENE,
                                       [GRN_LIST_REGULATORS] = GRN_TOPIC_REGULATOR,
                                       [GRN_LIST_TARGETS] = GRN_TOPIC_TARGET};
    GRN_REQUIRE(reader, path && *path && grn_in_range(role, GRN_COUNT(topics)) && list);
    GRN_SCRATCH(pool, reader->object.pool.ctx);
    const grn_names *genes;
    GRN_TRY(find_other_genes(&pool, dataset, network, &genes));
    return grn_gene_list_load(pool.ctx, path, topics[role],
                              grn_option_text(reader->options, LIST_COLUMN), genes, list);
}
