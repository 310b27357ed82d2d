#include "regulons/motifs/database.h"

#include "exec/executor.h"

enum {
    TILE_GENES = 32, /* a unit, whose ranks for one motif fill a cache line if they lie together */
    HIT_BITS = 31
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
    int32_t ranks;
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

/* A tile's result is the starts of each gene's bands, and then the hits. */
enum {
    GENE_STARTS = GRN_HIT_BANDS + 1,
    TILE_STARTS = GENE_STARTS * TILE_GENES
};

/* Every rank is written and only hits are kept, since a branch here would be a guess. `hits` may
 * start at or before `ranks`. */
static uint32_t keep_hits(const scan *job, const uint32_t *ranks, uint32_t *hits)
{
    const uint32_t motifs = (uint32_t)job->database->motifs->count, limit = (uint32_t)job->ranks;
    const int bits = job->index->motif_bits;
    uint32_t count = 0;
    for (uint32_t motif = 0; motif < motifs; motif++) {
        const uint32_t rank = ranks[motif];
        hits[count] = rank << bits | motif;
        count += rank < limit;
    }
    return count;
}

static void deal_hits(const grn_hit_index *index, const uint32_t *hits, uint32_t count,
                      uint32_t *starts, uint32_t *banded)
{
    const int shift = index->motif_bits + index->band_bits;
    for (uint32_t i = 0; i < count; i++)
        starts[hits[i] >> shift]++;
    for (int band = 0; band < GRN_HIT_BANDS; band++)
        starts[band + 1] += starts[band];
    for (uint32_t i = 0; i < count; i++)
        banded[--starts[hits[i] >> shift]] = hits[i];
}

static grn_status index_tile(const void *user, int64_t tile, grn_worker *worker)
{
    const scan *job = user;
    const int64_t motifs = job->database->motifs->count, width = tile_width(job->database, tile);
    uint32_t counts[TILE_GENES] = {0}, *const room = worker->scratch;
    int64_t total = 0;
    fetch_tile(job->database, tile, worker->scratch);
    for (int64_t gene = 0; gene < width; total += counts[gene++])
        if (job->wanted[tile * TILE_GENES + gene])
            counts[gene] = keep_hits(job, room + gene * motifs, room + total);
    GRN_TRY(grn_worker_resize(worker, (TILE_STARTS + total) * (int64_t)sizeof *room));
    uint32_t *result = worker->bytes;
    for (int64_t gene = 0, first = 0; gene < width; first += counts[gene++])
        deal_hits(job->index, room + first, counts[gene], result + gene * GENE_STARTS,
                  result + TILE_STARTS + first);
    return GRN_OK;
}

static grn_status keep_tile(void *user, int64_t tile, const void *bytes, int64_t size)
{
    const scan *job = user;
    uint32_t *starts;
    GRN_NEW(job->pool, starts, size / (int64_t)sizeof *starts);
    memcpy(starts, bytes, (size_t)size);
    const uint32_t *hits = starts + TILE_STARTS;
    for (int64_t gene = 0; gene < tile_width(job->database, tile); gene++, starts += GENE_STARTS) {
        job->index->genes[tile * TILE_GENES + gene] = (grn_hits){hits, starts};
        hits += starts[GRN_HIT_BANDS];
    }
    return GRN_OK;
}

static int bits_for(int64_t count)
{
    int bits = 0;
    while (INT64_C(1) << bits < count)
        bits++;
    return bits;
}

grn_status grn_index_hits(grn_pool *pool, const grn_rankings *database, const bool *wanted,
                          int32_t ranks, grn_hit_index *index)
{
    const int64_t motifs = database->motifs->count;
    scan job = {database, .wanted = wanted, .ranks = ranks, .pool = pool, .index = index};
    index->motif_bits = bits_for(motifs);
    index->band_bits = bits_for(grn_blocks(ranks, GRN_HIT_BANDS));
    const int64_t most = INT64_C(1) << (HIT_BITS - index->motif_bits);
    if (ranks > most)
        return GRN_FAIL(pool->ctx, GRN_ERROR_LIMIT, "with %lld motifs, max-rank is at most %lld",
                        (long long)motifs, (long long)most);
    GRN_TRY(grn_check_budget(pool->ctx, "top ranks", motifs, ranks, sizeof(uint32_t)));
    GRN_NEW(pool, index->genes, database->genes->count);
    return scan_tiles(
        pool->ctx,
        (grn_stage){.name = "top ranks", .job = &job, .compute = index_tile, .absorb = keep_tile});
}
