#include "regulons/activity/credits.h"

#include "core/poll.h"

typedef struct grn_bundle {
    double weights[GRN_BUNDLE];
    int32_t columns[GRN_BUNDLE], next;
} grn_bundle;

grn_status grn_bundles_init(grn_pool *pool, const grn_membership *members, int64_t genes,
                            grn_bundles *bundles)
{
    const grn_links *links = &members->by_gene;
    int64_t count = 0;
    for (int64_t gene = 0; gene < genes; gene++)
        count += grn_blocks(grn_link_count(links, gene), GRN_BUNDLE);
    if (count >= INT32_MAX)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT, "the regulons have too many members");
    GRN_NEW(pool, bundles->items, count + 1);
    GRN_NEW(pool, bundles->first, genes);
    bundles->count = 0;
    for (int64_t gene = 0; gene < genes; gene++) {
        const int64_t end = links->starts[gene + 1];
        GRN_TRY(grn_poll_at(pool->ctx, gene));
        for (int64_t start = links->starts[gene]; start < end; start += GRN_BUNDLE) {
            grn_bundle *bundle = &bundles->items[++bundles->count];
            for (int i = 0; i < GRN_BUNDLE; i++) {
                const grn_link link = start + i < end ? links->items[start + i]
                                                      : (grn_link){0, members->names->count + i};
                bundle->weights[i] = link.weight;
                bundle->columns[i] = (int32_t)link.other;
            }
            bundle->next = bundles->first[gene];
            bundles->first[gene] = (int32_t)bundles->count;
        }
    }
    return GRN_OK;
}

void grn_settle_credits(const grn_bundles *bundles, grn_credit *queue, grn_credit *end,
                        double *restrict sums)
{
    for (; queue < end; queue++) {
        const grn_bundle *bundle = &bundles->items[queue->bundle];
        const double earning = queue->earning;
        *end = (grn_credit){earning, bundle->next};
        end += bundle->next != 0;
        for (int i = 0; i < GRN_BUNDLE; i++)
            sums[bundle->columns[i]] += bundle->weights[i] * earning;
    }
}
