#include "regulons/contrast/edges.h"

#include "core/poll.h"
#include "regulons/contrast/edge_tests.h"
#include "regulons/contrast/layout.h"

/* The members that are measured, of the regulons whose regulator is, in the order of their names.
 * A regulator that is its own member is no edge. */
static grn_status list_edges(grn_pool *pool, const grn_regulons *regulons, const grn_names *genes,
                             grn_gene_pair **edges, grn_tabulation *how)
{
    grn_examples unmeasured = {0};
    int64_t *order, *gene_of;
    GRN_TRY(grn_names_sorted(pool, regulons->names, &order));
    GRN_TRY(grn_names_locate(pool, regulons->genes, genes, &gene_of));
    GRN_NEW(pool, *edges, regulons->member_count);
    GRN_NEW(pool, how->regulators, regulons->member_count);
    GRN_NEW(pool, how->targets, regulons->member_count);
    for (const int64_t *r = order; r < order + regulons->names->count; r++) {
        const int64_t regulator = grn_names_find(genes, regulons->items[*r].regulator);
        const grn_member *members = grn_members_of(regulons, *r);
        GRN_TRY(grn_poll(pool->ctx));
        if (regulator < 0)
            grn_examples_add(&unmeasured, regulons->names->items[*r]);
        for (int64_t m = 0; regulator >= 0 && m < regulons->items[*r].count; m++) {
            const int64_t target = gene_of[members[m].gene];
            if (target < 0 || target == regulator)
                continue;
            how->regulators[how->features] = regulons->names->items[*r];
            how->targets[how->features] = regulons->genes->items[members[m].gene];
            (*edges)[how->features++] = (grn_gene_pair){regulator, target};
        }
    }
    if (unmeasured.count)
        grn_log(pool->ctx, how->features ? GRN_LOG_NOTE : GRN_LOG_WARNING,
                "regulators that are not measured have no edges to compare (%lld): %s",
                (long long)unmeasured.count, unmeasured.text);
    return GRN_OK;
}

grn_status grn_compare_edges(grn_pool *pool, const grn_study_request *request,
                             const grn_regulons *regulons, const grn_measurement *measurement,
                             grn_differences *table)
{
    grn_study study;
    grn_tabulation how = {0};
    grn_gene_pair *edges;
    GRN_TRY(grn_lay_out_study(pool, request, measurement->data, NULL, &study));
    GRN_TRY(grn_pool_hold(&table->object.pool, regulons));
    GRN_TRY(list_edges(pool, regulons, measurement->data->measured, &edges, &how));
    GRN_TRY((study.cells ? grn_prepare_cell_edges
                         : grn_prepare_bulk_edges)(pool, &study, measurement, edges, &how));
    return grn_tabulate(pool->ctx, &study, &how, table);
}
