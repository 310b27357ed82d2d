#include "data/enrichments.h"

#include <math.h>

grn_status grn_signed_name(grn_pool *pool, const char *name, int8_t sign, const char *label,
                           const char **spelled)
{
    const size_t size = strlen(name) + sizeof "(+):" + (label ? strlen(label) : 0);
    char *text;
    GRN_NEW(pool, text, (int64_t)size);
    grn_format(pool->ctx, text, size, "%s(%c)%s%s", name, sign < 0 ? '-' : '+', label ? ":" : "",
               label ? label : "");
    *spelled = text;
    return GRN_OK;
}

grn_status grn_enrichments_new(grn_pool *pool, grn_enrichments **found)
{
    grn_enrichments *made;
    GRN_NEW_OBJECT(pool, made);
    GRN_TRY(grn_names_new(&made->object.pool, &made->regulons));
    GRN_TRY(grn_names_new(&made->object.pool, &made->genes));
    GRN_TRY(grn_names_new(&made->object.pool, &made->texts));
    *found = made;
    return GRN_OK;
}

/* Adds the row's regulon if it is new, and notes whether the row is its best. */
static grn_status join_regulon(grn_enrichments *found, grn_enrichment *row)
{
    GRN_SCRATCH(scratch, found->object.pool.ctx);
    const int64_t known = found->regulons->count;
    const char *name;
    GRN_TRY(grn_signed_name(&scratch, row->regulator, row->sign, NULL, &name));
    GRN_TRY(grn_names_intern(found->regulons, name, &row->regulon));
    GRN_GROW(&found->object.pool, found->best, found->best_capacity, known + 1);
    if (row->regulon == known || row->nes > found->rows[found->best[row->regulon]].nes)
        found->best[row->regulon] = found->count;
    return GRN_OK;
}

grn_status grn_enrichments_begin(grn_enrichments *found, grn_enrichment row)
{
    const char **const texts[] = {&row.regulator, &row.motif, &row.annotation, &row.database,
                                  &row.label};
    for (int64_t i = 0, place; i < GRN_COUNT(texts); i++) {
        GRN_TRY(grn_names_intern(found->texts, *texts[i], &place));
        *texts[i] = found->texts->items[place];
    }
    row.first = found->member_count;
    row.count = 0;
    GRN_GROW(&found->object.pool, found->rows, found->capacity, found->count + 1);
    GRN_TRY(join_regulon(found, &row));
    found->rows[found->count++] = row;
    return GRN_OK;
}

grn_status grn_enrichments_add(grn_enrichments *found, const char *gene, double weight,
                               double stability)
{
    grn_enrichment *row = &found->rows[found->count - 1];
    grn_member member = {.weight = copysign(weight, row->sign), .stability = stability};
    if (weight == 0)
        return GRN_OK;
    GRN_TRY(grn_names_intern(found->genes, gene, &member.gene));
    GRN_GROW(&found->object.pool, found->members, found->member_capacity, found->member_count + 1);
    found->members[found->member_count++] = member;
    row->count++;
    return GRN_OK;
}

int64_t grn_regulons_motif_count(const grn_regulons *regulons)
{
    return regulons && regulons->enrichments ? regulons->enrichments->count : 0;
}

int64_t grn_regulons_best_motif(const grn_regulons *regulons, int64_t regulon)
{
    return grn_in_range(regulon, grn_regulons_count(regulons)) && regulons->enrichments
               ? regulons->enrichments->best[regulon]
               : -1;
}

static const grn_enrichment *row_of(const grn_regulons *regulons, int64_t row)
{
    return grn_in_range(row, grn_regulons_motif_count(regulons)) ? &regulons->enrichments->rows[row]
                                                                 : NULL;
}

grn_status grn_regulons_motif(const grn_regulons *regulons, int64_t row, int64_t *regulon,
                              const char **motif, double *nes, double *auc, int64_t *rank_at_max)
{
    const grn_enrichment *found = row_of(regulons, row);
    GRN_REQUIRE(regulons, found);
    if (regulon)
        *regulon = found->regulon;
    if (motif)
        *motif = found->motif;
    if (nes)
        *nes = found->nes;
    if (auc)
        *auc = found->auc;
    if (rank_at_max)
        *rank_at_max = found->rank_at_max;
    return GRN_OK;
}

grn_status grn_regulons_motif_source(const grn_regulons *regulons, int64_t row,
                                     const char **database, const char **module,
                                     const char **annotation, double *q_value, double *identity)
{
    const grn_enrichment *found = row_of(regulons, row);
    GRN_REQUIRE(regulons, found);
    if (database)
        *database = found->database;
    if (module)
        *module = found->label;
    if (annotation)
        *annotation = found->annotation;
    if (q_value)
        *q_value = found->q_value;
    if (identity)
        *identity = found->identity;
    return GRN_OK;
}

const char *grn_regulons_motif_target(const grn_regulons *regulons, int64_t row, int64_t target)
{
    const grn_enrichment *found = row_of(regulons, row);
    if (!found || !grn_in_range(target, found->count))
        return NULL;
    const grn_enrichments *all = regulons->enrichments;
    return all->genes->items[all->members[found->first + target].gene];
}
