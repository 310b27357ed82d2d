/* The pruner's handle, which searches each database and gathers the finds into regulons. */
#include "core/options.h"
#include "core/poll.h"
#include "io/regulons/conversion.h"
#include "regulons/motifs/search.h"

enum {
    AUC_FRACTION,
    LEAST_NES,
    RANKS,
    MOST_Q_VALUE,
    LEAST_IDENTITY,
    MOST_MISSING,
    WEIGHTED,
    LEAST_PART
};

static const grn_option_spec OPTIONS[] = {
    [AUC_FRACTION] = {"auc-fraction", GRN_OPTION_REAL, "0.05", "0 to 1",
                      "the top share of a ranking over which recovery is summed"},
    [LEAST_NES] = {"min-nes", GRN_OPTION_REAL, "3", "0 to 1000",
                   "the normalised enrichment score that a motif must reach"},
    [RANKS] = {"max-rank", GRN_OPTION_INT, "5000", "2 to 1000000000",
               "how many ranks a leading edge may span"},
    [MOST_Q_VALUE] = {"max-q-value", GRN_OPTION_REAL, "0.001", "0 to 1",
                      "the largest motif similarity q-value of an annotation"},
    [LEAST_IDENTITY] = {"min-identity", GRN_OPTION_REAL, "0", "0 to 1",
                        "the smallest orthologous identity of an annotation"},
    [MOST_MISSING] = {"max-missing", GRN_OPTION_REAL, "0.2", "0 to 1",
                      "a module is skipped if a database lacks this share of its genes"},
    [WEIGHTED] = {"weighted-recovery", GRN_OPTION_FLAG, "false", NULL,
                  "count each gene by its weight"},
    [LEAST_PART] = {"min-part", GRN_OPTION_INT, "10", "1 to 1000000",
                    "the fewest genes of one sign to test, in a regulon that is not SCENIC's"},
    {0},
};

struct grn_pruner {
    grn_object object;
    grn_options *options;
    grn_motif_links *links; /* or NULL */
    const grn_rankings **databases;
    int64_t database_count, database_capacity;
};

static void release_links(void *pruner)
{
    grn_release(((grn_pruner *)pruner)->links);
}

grn_status grn_pruner_new(grn_context *context, grn_pruner **pruner)
{
    GRN_REQUIRE_IN(context, pruner);
    GRN_SCRATCH(pool, context);
    grn_pruner *made;
    GRN_NEW_OBJECT(&pool, made);
    GRN_TRY(grn_pool_defer(&made->object.pool, release_links, made));
    GRN_TRY(grn_options_new(&made->object.pool, "motifs", OPTIONS, NULL, &made->options));
    *pruner = grn_retain(made);
    return GRN_OK;
}

void grn_pruner_free(grn_pruner *pruner)
{
    grn_release(pruner);
}

grn_options *grn_pruner_options(grn_pruner *pruner)
{
    return pruner ? pruner->options : NULL;
}

grn_status grn_pruner_read_annotations(grn_pruner *pruner, const char *path)
{
    GRN_REQUIRE(pruner, path);
    GRN_SCRATCH(pool, pruner->object.pool.ctx);
    grn_motif_links *links;
    GRN_TRY(grn_motif_links_new(&pool, &links));
    GRN_TRY(grn_motif_links_read(links, path));
    release_links(pruner);
    pruner->links = grn_retain(links);
    return GRN_OK;
}

grn_status grn_pruner_set_annotations(grn_pruner *pruner, int64_t count, const char *const *motifs,
                                      const char *const *regulators, const double *q_values,
                                      const double *identities, const char *const *descriptions)
{
    GRN_REQUIRE(pruner, count > 0 && motifs && regulators);
    GRN_SCRATCH(pool, pruner->object.pool.ctx);
    grn_motif_links *links;
    GRN_TRY(grn_motif_links_new(&pool, &links));
    for (int64_t i = 0; i < count; i++) {
        const double q_value = q_values ? q_values[i] : 0,
                     identity = identities ? identities[i] : 1;
        const char *description = descriptions ? descriptions[i] : "";
        GRN_REQUIRE(pruner, motifs[i] && regulators[i] && description);
        GRN_REQUIRE(pruner, q_value >= 0 && q_value <= 1 && identity >= 0 && identity <= 1);
        GRN_TRY(grn_poll_at(pool.ctx, i));
        GRN_TRY(
            grn_motif_links_add(links, motifs[i], regulators[i], q_value, identity, description));
    }
    release_links(pruner);
    pruner->links = grn_retain(links);
    return GRN_OK;
}

grn_status grn_pruner_add_database(grn_pruner *pruner, const char *name, int64_t motifs,
                                   int64_t genes, const char *const *motif_names,
                                   const char *const *gene_names, const void *ranks,
                                   grn_rank_type rank_type, int64_t motif_stride,
                                   int64_t gene_stride)
{
    GRN_REQUIRE(pruner, name && motif_names && gene_names && ranks);
    GRN_REQUIRE(pruner, motifs > 0 && motifs < INT32_MAX && genes > 0 && genes < INT32_MAX);
    GRN_REQUIRE(pruner, rank_type == GRN_RANK_INT16 || rank_type == GRN_RANK_INT32);
    const size_t rank_size = rank_type == GRN_RANK_INT16 ? sizeof(int16_t) : sizeof(int32_t);
    GRN_REQUIRE(pruner, (uintptr_t)ranks % rank_size == 0);
    GRN_SCRATCH(pool, pruner->object.pool.ctx);
    grn_rankings *made;
    GRN_NEW_OBJECT(&pool, made);
    made->ranks = ranks;
    made->type = rank_type;
    made->motif_stride = motif_stride;
    made->gene_stride = gene_stride;
    GRN_NEW_TEXT(&made->object.pool, made->name, name);
    GRN_TRY(grn_names_from(&made->object.pool, motif_names, motifs, NULL, &made->motifs));
    GRN_TRY(grn_names_from(&made->object.pool, gene_names, genes, NULL, &made->genes));
    GRN_TRY(grn_rankings_check(made));
    GRN_GROW(&pruner->object.pool, pruner->databases, pruner->database_capacity,
             pruner->database_count + 1);
    GRN_TRY(grn_pool_hold(&pruner->object.pool, made));
    pruner->databases[pruner->database_count++] = made;
    return GRN_OK;
}

/* In the order of the regulons' names. A part of very few genes would be enriched by chance. */
static grn_status list_modules(grn_pool *pool, int64_t least_part, grn_motif_search *search)
{
    static const int8_t signs[] = {GRN_SIGN_POSITIVE, GRN_SIGN_NEGATIVE};
    const grn_regulons *regulons = search->regulons;
    grn_module *modules;
    int64_t *by_name;
    GRN_TRY(grn_names_sorted(pool, regulons->names, &by_name));
    GRN_NEW(pool, modules, GRN_COUNT(signs) * regulons->names->count);
    for (int64_t r = 0; r < regulons->names->count; r++)
        for (int64_t i = 0; i < GRN_COUNT(signs); i++)
            if (grn_count_of_sign(regulons, by_name[r], signs[i]) >=
                (regulons->items[by_name[r]].label ? 1 : least_part))
                modules[search->module_count++] = (grn_module){by_name[r], signs[i]};
    search->modules = modules;
    if (search->module_count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "no regulon has the %lld genes of one sign that min-part asks for",
                        (long long)least_part);
    return GRN_OK;
}

static grn_status add_rows(const grn_motif_search *search, grn_module module, const char *database,
                           grn_motif_finds finds, grn_enrichments *found)
{
    const grn_regulons *regulons = search->regulons;
    const grn_regulon *regulon = &regulons->items[module.regulon];
    const grn_member *members = grn_members_of(regulons, module.regulon);
    for (int64_t next = 0; next < finds.size;) {
        const grn_motif_find *find = (void *)(finds.bytes + next);
        const int64_t *edge = (const void *)(find + 1);
        const grn_motif_link *link = &search->links->items[find->link];
        GRN_TRY(grn_enrichments_begin(
            found, (grn_enrichment){.regulator = regulon->regulator,
                                    .motif = search->links->motifs->items[link->motif],
                                    .annotation = link->description,
                                    .database = database,
                                    .label = regulon->label ? regulon->label : "",
                                    .sign = module.sign,
                                    .auc = find->auc,
                                    .nes = find->nes,
                                    .q_value = link->q_value,
                                    .identity = link->identity,
                                    .rank_at_max = find->rank_at_max}));
        for (int64_t i = 0; i < find->count; i++)
            GRN_TRY(grn_enrichments_add(found, regulons->genes->items[members[edge[i]].gene],
                                        members[edge[i]].weight, members[edge[i]].stability));
        next = (const char *)(edge + find->count) - finds.bytes;
    }
    return grn_poll(found->object.pool.ctx);
}

static grn_status find_enrichments(const grn_pruner *pruner, const grn_regulons *modules,
                                   grn_enrichments *found)
{
    GRN_SCRATCH(pool, pruner->object.pool.ctx);
    const grn_options *options = pruner->options;
    grn_motif_search search = {
        .criteria = {.auc_fraction = grn_option_real(options, AUC_FRACTION),
                     .least_nes = grn_option_real(options, LEAST_NES),
                     .most_q_value = grn_option_real(options, MOST_Q_VALUE),
                     .least_identity = grn_option_real(options, LEAST_IDENTITY),
                     .most_missing = grn_option_real(options, MOST_MISSING),
                     .ranks = grn_option_int(options, RANKS),
                     .weighted = grn_option_int(options, WEIGHTED)},
        .links = pruner->links,
        .regulons = modules};
    grn_motif_finds **finds;
    GRN_TRY(list_modules(&pool, grn_option_int(options, LEAST_PART), &search));
    GRN_NEW(&pool, finds, pruner->database_count);
    for (int64_t d = 0; d < pruner->database_count; d++)
        GRN_TRY(grn_search_motifs(&pool, &search, pruner->databases[d], &finds[d]));
    for (int64_t i = 0; i < search.module_count; i++)
        for (int64_t d = 0; d < pruner->database_count; d++)
            GRN_TRY(add_rows(&search, search.modules[i], pruner->databases[d]->name, finds[d][i],
                             found));
    if (found->count == 0)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "no module has a motif of its own regulator with an NES of %g or more",
                        search.criteria.least_nes);
    return GRN_OK;
}

grn_status grn_pruner_run(const grn_pruner *pruner, const grn_regulons *modules,
                          grn_regulons **regulons)
{
    GRN_REQUIRE(pruner, modules && regulons);
    GRN_SCRATCH(pool, pruner->object.pool.ctx);
    grn_enrichments *found;
    grn_regulons *made;
    if (!pruner->links || pruner->database_count == 0)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA, "the pruner has no %s",
                        pruner->links ? "database" : "annotations");
    GRN_TRY(grn_enrichments_new(&pool, &found));
    GRN_TRY(find_enrichments(pruner, modules, found));
    GRN_TRY(grn_regulons_of_enrichments(&pool, found, &made));
    *regulons = grn_retain(made);
    return GRN_OK;
}
