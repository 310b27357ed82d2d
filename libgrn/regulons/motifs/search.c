#include "regulons/motifs/search.h"

#include <math.h>

#include "exec/executor.h"
#include "regulons/motifs/recovery.h"

typedef struct {
    const grn_motif_search *search;
    const grn_rankings *database;
    int32_t auc_ranks;
    int64_t *genes;      /* by gene of the regulons: the database's, or -1 */
    int64_t *motifs;     /* by motif of the links: the database's, or -1 */
    int64_t *last_links; /* by module: its regulator's last link, or -1 if it is not tested */
    grn_hit_index index;
    grn_pool *pool;
    grn_motif_finds *finds;
} searching;

typedef struct {
    grn_recovery_curves curves;
    int64_t *members; /* by place in the curves' set: that among the regulon's members */
    int64_t *links;   /* by motif: the link that keeps it for this module, plus 1; or 0 */
    char *bytes;
    int64_t size, capacity;
} search_room;

static grn_status prepare_room(const void *user, grn_worker *worker)
{
    const searching *job = user;
    search_room *room;
    GRN_NEW(&worker->pool, room, 1);
    GRN_NEW(&worker->pool, room->members, job->database->genes->count);
    GRN_NEW(&worker->pool, room->links, job->database->motifs->count);
    room->curves = (grn_recovery_curves){.pool = &worker->pool,
                                         .database = job->database,
                                         .index = &job->index,
                                         .auc_ranks = job->auc_ranks,
                                         .ranks = (int32_t)job->search->criteria.ranks};
    worker->scratch = room;
    return grn_recovery_prepare(&room->curves);
}

static void take_module(const searching *job, grn_module module, search_room *room)
{
    const grn_regulons *regulons = job->search->regulons;
    const grn_member *members = grn_members_of(regulons, module.regulon);
    grn_recovery_curves *curves = &room->curves;
    curves->count = 0;
    for (int64_t i = 0; i < regulons->items[module.regulon].count; i++) {
        if (members[i].weight * module.sign <= 0 || job->genes[members[i].gene] < 0)
            continue;
        room->members[curves->count] = i;
        curves->genes[curves->count] = job->genes[members[i].gene];
        /* Only ratios matter, and the first weight is the largest, so no sum can overflow. */
        curves->weights[curves->count++] =
            job->search->criteria.weighted ? members[i].weight / members[room->members[0]].weight
                                           : 1;
    }
}

static bool is_usable(const searching *job, const grn_motif_link *link)
{
    const grn_motif_criteria *criteria = &job->search->criteria;
    return job->motifs[link->motif] >= 0 && link->q_value <= criteria->most_q_value &&
           link->identity >= criteria->least_identity;
}

/* Gives each enriched motif its best link to the regulator, and says whether there is any. */
static bool keep_motifs(const searching *job, int64_t last_link, const search_room *room)
{
    const grn_motif_link *links = job->search->links->items;
    bool any = false;
    for (int64_t i = last_link; i >= 0; i = links[i].previous) {
        const int64_t motif = job->motifs[links[i].motif];
        if (!is_usable(job, &links[i]) ||
            grn_recovery_nes(&room->curves, motif) < job->search->criteria.least_nes)
            continue;
        const grn_motif_link *rival = &links[room->links[motif] ? room->links[motif] - 1 : i];
        if (links[i].q_value < rival->q_value ||
            (links[i].q_value == rival->q_value && links[i].identity >= rival->identity))
            room->links[motif] = i + 1;
        any = true;
    }
    return any;
}

static grn_status add_find(search_room *room, int64_t motif)
{
    const grn_recovery_curves *curves = &room->curves;
    GRN_GROW(curves->pool, room->bytes, room->capacity,
             room->size + (int64_t)sizeof(grn_motif_find) +
                 curves->count * (int64_t)sizeof(int64_t));
    grn_motif_find *find = (void *)(room->bytes + room->size);
    int64_t *edge = (void *)(find + 1);
    *find = (grn_motif_find){.link = room->links[motif] - 1,
                             .auc = grn_recovery_auc(curves, motif),
                             .nes = grn_recovery_nes(curves, motif)};
    find->count = grn_leading_edge(curves, motif, &find->rank_at_max, edge);
    for (int64_t i = 0; i < find->count; i++)
        edge[i] = room->members[edge[i]];
    if (find->count > 0)
        room->size = (char *)(edge + find->count) - room->bytes;
    room->links[motif] = 0;
    return GRN_OK;
}

static grn_status search_module(const void *user, int64_t module, grn_worker *worker)
{
    const searching *job = user;
    search_room *room = worker->scratch;
    GRN_TRY(grn_worker_resize(worker, 0));
    if (job->last_links[module] < 0)
        return GRN_OK;
    take_module(job, job->search->modules[module], room);
    grn_recovery_score(&room->curves);
    if (!keep_motifs(job, job->last_links[module], room))
        return GRN_OK;
    GRN_TRY(grn_recovery_envelope(&room->curves));
    room->size = 0;
    for (int64_t motif = 0; motif < job->database->motifs->count; motif++)
        if (room->links[motif])
            GRN_TRY(add_find(room, motif));
    GRN_TRY(grn_worker_resize(worker, room->size));
    if (room->size > 0)
        memcpy(worker->bytes, room->bytes, (size_t)room->size);
    return GRN_OK;
}

static grn_status keep_finds(void *user, int64_t module, const void *bytes, int64_t size)
{
    const searching *job = user;
    if (size == 0)
        return GRN_OK;
    GRN_NEW(job->pool, job->finds[module].bytes, size);
    memcpy(job->finds[module].bytes, bytes, (size_t)size);
    job->finds[module].size = size;
    return GRN_OK;
}

/* The last usable link of the module's regulator, or -1. */
static int64_t find_last_link(const searching *job, grn_module module)
{
    const grn_motif_links *links = job->search->links;
    const int64_t regulator =
        grn_names_find(links->regulators, job->search->regulons->items[module.regulon].regulator);
    int64_t link = regulator < 0 ? -1 : links->last[regulator];
    while (link >= 0 && !is_usable(job, &links->items[link]))
        link = links->items[link].previous;
    return link;
}

/* Whether enough of its genes are ranked. If so, and `wanted` is not NULL, marks them there. */
static bool is_ranked(const searching *job, grn_module module, bool *wanted)
{
    const grn_regulons *regulons = job->search->regulons;
    const grn_member *members = grn_members_of(regulons, module.regulon);
    const int64_t count = regulons->items[module.regulon].count;
    int64_t size = 0, missing = 0;
    for (int64_t i = 0; i < count; i++) {
        size += members[i].weight * module.sign > 0;
        missing += members[i].weight * module.sign > 0 && job->genes[members[i].gene] < 0;
    }
    if (missing > 0 && (double)missing / (double)size >= job->search->criteria.most_missing)
        return false;
    for (int64_t i = 0; wanted && i < count; i++)
        if (job->genes[members[i].gene] >= 0)
            wanted[job->genes[members[i].gene]] = true;
    return true;
}

static grn_status refuse_genes(grn_pool *pool, const searching *job)
{
    const grn_names *genes = job->search->regulons->genes, *ranked = job->database->genes;
    const int64_t known = grn_names_overlap(genes, ranked);
    grn_names *lower, *lower_ranked;
    GRN_TRY(grn_names_lowered(pool, genes, &lower));
    GRN_TRY(grn_names_lowered(pool, ranked, &lower_ranked));
    return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                    "no module has enough of its genes in the database %s, which has %lld of their "
                    "%lld; it has names such as '%s', and lacks %s; %s",
                    job->database->name, (long long)known, (long long)genes->count,
                    ranked->items[ranked->count / 2], grn_names_lacking(genes, ranked).text,
                    grn_names_overlap(lower, lower_ranked) > 2 * known
                        ? "they differ in letter case, so it is probably for another species"
                    : 2 * known < genes->count
                        ? "it may be for another species, or use another kind of name"
                        : "raise max-missing, or leave those genes out of the network");
}

static grn_status refuse_links(grn_context *ctx, const searching *job)
{
    const grn_motif_search *search = job->search;
    const grn_motif_links *links = search->links;
    if (grn_names_overlap(links->motifs, job->database->motifs) == 0)
        return GRN_FAIL(ctx, GRN_ERROR_DATA,
                        "the annotations name no motif of the database %s: they have such as '%s', "
                        "and it has '%s'; both must be of one collection, such as v10_clust",
                        job->database->name, links->motifs->items[0],
                        job->database->motifs->items[0]);
    return GRN_FAIL(ctx, GRN_ERROR_DATA,
                    "the annotations link no motif of the database %s to a module's regulator, "
                    "such as '%s', within max-q-value and min-identity; they have genes such as "
                    "'%s', and may be for another species",
                    job->database->name, search->regulons->items[0].regulator,
                    links->regulators->items[0]);
}

/* Decides which modules to test, and marks their genes. */
static grn_status choose_modules(grn_pool *pool, searching *job, bool *wanted)
{
    const grn_motif_search *search = job->search;
    int64_t ranked = 0, tested = 0;
    GRN_NEW(pool, job->last_links, search->module_count);
    for (int64_t i = 0; i < search->module_count; i++) {
        const int64_t link = find_last_link(job, search->modules[i]);
        const bool has_genes = is_ranked(job, search->modules[i], link >= 0 ? wanted : NULL);
        GRN_TRY(grn_poll_at(pool->ctx, i));
        job->last_links[i] = has_genes ? link : -1;
        ranked += has_genes;
        tested += job->last_links[i] >= 0;
    }
    if (tested == 0)
        return ranked == 0 ? refuse_genes(pool, job) : refuse_links(pool->ctx, job);
    grn_log(pool->ctx, 2 * ranked < search->module_count ? GRN_LOG_WARNING : GRN_LOG_NOTE,
            "testing %lld of %lld modules against %s; %lld lack too many genes there, and %lld a "
            "motif for their regulator",
            (long long)tested, (long long)search->module_count, job->database->name,
            (long long)(search->module_count - ranked), (long long)(ranked - tested));
    return GRN_OK;
}

static grn_status check_ranks(grn_context *ctx, const searching *job)
{
    const long long genes = job->database->genes->count, ranks = job->search->criteria.ranks;
    if (ranks >= genes)
        return GRN_FAIL(ctx, GRN_ERROR_OPTION,
                        "max-rank is %lld, and must be less than the %lld genes of the database %s",
                        ranks, genes, job->database->name);
    if (job->auc_ranks < 2 || job->auc_ranks > ranks)
        return GRN_FAIL(ctx, GRN_ERROR_OPTION,
                        "auc-fraction takes %d of the %lld genes of the database %s, and must take "
                        "from 2 to max-rank, which is %lld",
                        job->auc_ranks, genes, job->database->name, ranks);
    return GRN_OK;
}

grn_status grn_search_motifs(grn_pool *pool, const grn_motif_search *search,
                             const grn_rankings *database, grn_motif_finds **finds)
{
    GRN_SCRATCH(scratch, pool->ctx);
    const double span = search->criteria.auc_fraction * (double)database->genes->count;
    searching job = {search, database, .auc_ranks = (int32_t)nearbyint(span), .pool = pool};
    bool *wanted;
    GRN_NEW(&scratch, wanted, database->genes->count);
    GRN_TRY(grn_names_locate(&scratch, search->regulons->genes, database->genes, &job.genes));
    GRN_TRY(grn_names_locate(&scratch, search->links->motifs, database->motifs, &job.motifs));
    GRN_TRY(choose_modules(&scratch, &job, wanted));
    GRN_TRY(check_ranks(pool->ctx, &job));
    GRN_TRY(
        grn_index_hits(&scratch, database, wanted, (int32_t)search->criteria.ranks, &job.index));
    GRN_NEW(pool, job.finds, search->module_count);
    *finds = job.finds;
    return grn_execute(pool->ctx, &(grn_stage){.name = "motifs",
                                               .units = search->module_count,
                                               .local = true,
                                               .job = &job,
                                               .prepare = prepare_room,
                                               .compute = search_module,
                                               .absorb = keep_finds});
}
