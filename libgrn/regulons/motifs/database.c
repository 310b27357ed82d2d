#include "regulons/motifs/database.h"

#include "exec/executor.h"

enum {
    TILE_GENES = 32, /* a unit, whose ranks for one motif fill a cache line if they lie together */
    HIT_BITS = 32
};

static int64_t tile_width(const grn_rankings *database, int64_t tile)
{
    return GRN_MIN(TILE_GENES, database->genes->count - tile * TILE_GENES);
}

/* Copies a tile's ranks as [gene][motif], whatever their type and layout. */
static void fetch_tile(const grn_rankings *database, int64_t tile, int32_t *ranks)
{
    const int64_t motifs = database->motifs->count, first = tile * TILE_GENES,
                  width = tile_width(database, tile);
    if (database->motif_stride != 1) {
        for (int64_t motif = 0; motif < motifs; motif++)
            for (int64_t gene = 0; gene < width; gene++)
                ranks[gene * motifs + motif] = grn_rank_of(database, motif, first + gene);
        return;
    }
    for (int64_t gene = first; gene < first + width; gene++, ranks += motifs) {
        const int64_t start = gene * database->gene_stride;
        if (database->type == GRN_RANK_INT32)
            GRN_COPY(ranks, (const int32_t *)database->ranks + start, motifs);
        else
            for (int64_t motif = 0; motif < motifs; motif++)
                ranks[motif] = ((const int16_t *)database->ranks)[start + motif];
    }
}

typedef struct {
    const grn_rankings *database;
    uint32_t *sums; /* by motif: of its ranks, then of their squares, then how many are too large */

    const bool *wanted;
    int32_t near, far;
    grn_pool *pool;
    grn_hit_index *index;
} scan;

enum {
    SUMS = 3
};

static grn_status prepare_tile(const void *user, grn_worker *worker)
{
    const scan *job = user;
    int32_t *ranks;
    GRN_NEW(&worker->pool, ranks, TILE_GENES * job->database->motifs->count);
    worker->scratch = ranks;
    return GRN_OK;
}

static grn_status scan_tiles(grn_context *ctx, grn_stage stage)
{
    const scan *job = stage.job;
    stage.units = grn_blocks(job->database->genes->count, TILE_GENES);
    stage.local = true;
    stage.prepare = prepare_tile;
    return grn_execute(ctx, &stage);
}

static grn_status sum_tile(const void *user, int64_t tile, grn_worker *worker)
{
    const grn_rankings *database = ((const scan *)user)->database;
    const int64_t motifs = database->motifs->count;
    const uint32_t genes = (uint32_t)database->genes->count, *ranks = worker->scratch;
    GRN_TRY(grn_worker_resize(worker, SUMS * motifs * (int64_t)sizeof(uint32_t)));
    uint32_t *sums = worker->bytes;
    fetch_tile(database, tile, worker->scratch);
    for (int64_t gene = 0; gene < tile_width(database, tile); gene++, ranks += motifs) {
#pragma omp simd
        for (int64_t motif = 0; motif < motifs; motif++) {
            sums[motif] += ranks[motif];
            sums[motifs + motif] += ranks[motif] * ranks[motif];
            sums[2 * motifs + motif] += ranks[motif] >= genes;
        }
    }
    return GRN_OK;
}

static grn_status add_sums(void *user, int64_t tile, const void *bytes, int64_t size)
{
    const scan *job = user;
    (void)tile;
    for (int64_t i = 0; i < size / (int64_t)sizeof *job->sums; i++)
        job->sums[i] += ((const uint32_t *)bytes)[i];
    return GRN_OK;
}

/* Such as chr1:9000-9500, or chr1-reg12 in older databases. */
static bool is_region(const char *name)
{
    const char *place = strrchr(name, ':');
    if (!place)
        return strncmp(name, "chr", strlen("chr")) == 0 && strstr(name, "-reg");
    return strchr(place, '-') && !place[1 + strspn(place + 1, "0123456789-")];
}

/* The sums of a ranking and of its squares are known, and ties or gaps would change them. That is
 * far quicker than to tick off each rank, and nothing is unsafe if some other numbers pass. */
grn_status grn_rankings_check(const grn_rankings *database)
{
    GRN_SCRATCH(pool, database->object.pool.ctx);
    const int64_t motifs = database->motifs->count, genes = database->genes->count;
    int64_t regions = 0;
    uint32_t sum = 0, squares = 0;
    scan job = {.database = database};
    GRN_TRY(grn_names_check_distinct(pool.ctx, database->motifs, "motif"));
    GRN_TRY(grn_names_check_distinct(pool.ctx, database->genes, "gene"));
    for (uint32_t rank = 0; rank < genes; rank++) {
        regions += is_region(database->genes->items[rank]);
        sum += rank;
        squares += rank * rank;
    }
    if (2 * regions > genes)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "the database %s ranks regions, such as '%s', and not genes; use one of "
                        "genes_vs_motifs",
                        database->name, database->genes->items[0]);
    GRN_NEW(&pool, job.sums, SUMS * motifs);
    GRN_TRY(scan_tiles(pool.ctx, (grn_stage){.name = "checking ranks",
                                             .job = &job,
                                             .compute = sum_tile,
                                             .absorb = add_sums}));
    for (int64_t motif = 0; motif < motifs; motif++) {
        const bool in_range = job.sums[2 * motifs + motif] == 0;
        if (in_range && job.sums[motif] == sum && job.sums[motifs + motif] == squares)
            continue;
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "in the database %s, the motif '%s' does not give its %lld genes each rank "
                        "from 0 to %lld; %s",
                        database->name, database->motifs->items[motif], (long long)genes,
                        (long long)genes - 1,
                        in_range ? "it has ties, or holds scores and not rankings"
                                 : "it may count from 1, have lost genes, or hold scores and not "
                                   "rankings");
    }
    return GRN_OK;
}

/* A tile's result is each gene's count of near hits and of all, and then the hits. */
enum {
    TILE_COUNTS = 2 * TILE_GENES
};

/* Every rank is written, and only hits are kept, since a branch here would be a guess. */
static grn_status index_tile(const void *user, int64_t tile, grn_worker *worker)
{
    const scan *job = user;
    const int64_t motifs = job->database->motifs->count, width = tile_width(job->database, tile);
    const int bits = job->index->motif_bits;
    const uint32_t near = (uint32_t)job->near, far = (uint32_t)job->far;
    uint32_t counts[TILE_COUNTS] = {0}, *const hits = worker->scratch;
    int64_t total = 0;
    fetch_tile(job->database, tile, worker->scratch);
    for (int64_t gene = 0; gene < width; gene++) {
        if (!job->wanted[tile * TILE_GENES + gene])
            continue;
        const uint32_t *ranks = hits + gene * motifs;
        uint32_t *own = hits + total, count = 0, near_count = 0;
        for (uint32_t motif = 0; motif < motifs; motif++) {
            const uint32_t rank = ranks[motif];
            own[count] = rank << bits | motif;
            count += rank < far;
        }
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t hit = own[i];
            own[i] = own[near_count];
            own[near_count] = hit;
            near_count += hit >> bits < near;
        }
        counts[2 * gene] = near_count;
        counts[2 * gene + 1] = count;
        total += count;
    }
    GRN_TRY(grn_worker_resize(worker, (TILE_COUNTS + total) * (int64_t)sizeof *hits));
    uint32_t *result = worker->bytes;
    GRN_COPY(result, counts, TILE_COUNTS);
    GRN_COPY(result + TILE_COUNTS, hits, total);
    return GRN_OK;
}

static grn_status keep_tile(void *user, int64_t tile, const void *bytes, int64_t size)
{
    const scan *job = user;
    uint32_t *counts;
    GRN_NEW(job->pool, counts, size / (int64_t)sizeof *counts);
    memcpy(counts, bytes, (size_t)size);
    const uint32_t *hits = counts + TILE_COUNTS;
    for (int64_t gene = 0; gene < tile_width(job->database, tile); gene++, counts += 2) {
        job->index->genes[tile * TILE_GENES + gene] =
            (grn_hits){.items = hits, .near = (int32_t)counts[0], .count = (int32_t)counts[1]};
        hits += counts[1];
    }
    return GRN_OK;
}

grn_status grn_index_hits(grn_pool *pool, const grn_rankings *database, const bool *wanted,
                          int32_t near, int32_t far, grn_hit_index *index)
{
    const int64_t motifs = database->motifs->count;
    scan job = {database, .wanted = wanted, .near = near, .far = far, .pool = pool, .index = index};
    for (index->motif_bits = 0; INT64_C(1) << index->motif_bits < motifs;)
        index->motif_bits++;
    const int64_t most = INT64_C(1) << (HIT_BITS - index->motif_bits);
    if (far > most)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT, "with %lld motifs, max-rank is at most %lld",
                        (long long)motifs, (long long)most);
    GRN_TRY(grn_check_budget(pool->ctx, "top ranks", motifs, far, sizeof(uint32_t)));
    GRN_NEW(pool, index->genes, database->genes->count);
    return scan_tiles(
        pool->ctx,
        (grn_stage){.name = "top ranks", .job = &job, .compute = index_tile, .absorb = keep_tile});
}
