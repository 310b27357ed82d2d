#include "regulons/activity/pleiotropy.h"

#include <float.h>

#include "core/poll.h"

/* The regulons that stand out in the sample are its leaders, numbered in the order of their names.
 */
typedef struct {
    int64_t column, rivals; /* how many others it is compared with */
    bool penalised;
} leader;

/* One of a gene's leaders, and their link in the membership's `by_column`. */
typedef struct {
    int64_t leader, link;
} claim;

typedef struct {
    grn_tails sums;
    int64_t genes;
} shared_part;

struct grn_pleiotropy {
    grn_pool *pool;
    const grn_membership *members;
    const grn_pleiotropy_rule *rule;
    leader *leaders;
    int64_t count;

    claim *claims; /* laid out as the membership's `by_gene` */
    int32_t *claim_counts;
    int64_t *claimed, claimed_count; /* the genes that have any */
    double *likelihoods;             /* by link */

    /* [j][k]: the score within j of the genes that it shares with k, or NaN if they are too few.
     * Later, for j < k: what multiplies their likelihoods, negated if it is k that is penalised. */
    double *pairs;
    int64_t pair_capacity;

    shared_part *parts; /* by leader */
    double *offsets;    /* of one leader's genes */
    grn_ties ties;
    grn_tails *tails;
};

grn_status grn_pleiotropy_new(grn_pool *pool, const grn_membership *members, int64_t genes,
                              const grn_pleiotropy_rule *rule, grn_pleiotropy **room)
{
    const int64_t columns = members->names->count, links = members->by_column.starts[columns];
    grn_pleiotropy *made;
    GRN_NEW(pool, made, 1);
    *made = (grn_pleiotropy){.pool = pool, .members = members, .rule = rule};
    GRN_NEW(pool, made->leaders, columns);
    GRN_NEW(pool, made->claims, links);
    GRN_NEW(pool, made->claim_counts, genes);
    GRN_NEW(pool, made->claimed, genes + 1);
    GRN_NEW(pool, made->likelihoods, links);
    GRN_NEW(pool, made->parts, columns);
    GRN_NEW(pool, made->offsets, genes);
    GRN_NEW(pool, made->tails, genes + 1);
    *room = made;
    return grn_ties_init(pool, genes, &made->ties);
}

static claim *claims_on(const grn_pleiotropy *room, int64_t gene)
{
    return room->claims + room->members->by_gene.starts[gene];
}

/* A regulon with no more genes than the overlap can have no rival. */
static void find_leaders(grn_pleiotropy *room, const double *scores)
{
    const grn_links *links = &room->members->by_column;
    while (room->claimed_count > 0)
        room->claim_counts[room->claimed[--room->claimed_count]] = 0;
    room->count = 0;
    for (int64_t place = 0; place < room->members->names->count; place++) {
        const int64_t column = room->rule->by_name[place];
        if (fabs(scores[column]) <= room->rule->least_score ||
            grn_link_count(links, column) <= room->rule->overlap)
            continue;
        for (int64_t i = links->starts[column]; i < links->starts[column + 1]; i++) {
            const int64_t gene = links->items[i].other;
            room->claimed[room->claimed_count] = gene;
            room->claimed_count += room->claim_counts[gene] == 0;
            claims_on(room, gene)[room->claim_counts[gene]++] = (claim){room->count, i};
            room->likelihoods[i] = 1;
        }
        room->leaders[room->count++] = (leader){.column = column};
    }
}

/* Ranks one leader's genes among themselves, and scores the part that it shares with each other. */
static grn_status score_shared_parts(grn_pleiotropy *room, grn_signature sample, int64_t j,
                                     double score)
{
    const grn_links *links = &room->members->by_column;
    const int64_t column = room->leaders[j].column, size = grn_link_count(links, column);
    const grn_link *own = links->items + links->starts[column];
    shared_part *parts = room->parts;
    for (int64_t i = 0; i < size; i++)
        room->offsets[i] = sample.offsets[sample.tie_of[own[i].other]];
    GRN_TRY(grn_find_ties(room->pool->ctx, room->offsets, size, 0, &room->ties));
    const int64_t widest = grn_widest_offset(&room->ties, size);
    for (int64_t tie = room->ties.items[0].size == 0; tie < room->ties.count; tie++) {
        room->tails[tie] = grn_tails_at(grn_tie_offset(room->ties.items[tie], size), widest, size);
        room->tails[tie].one *= copysign(1, score);
    }
    GRN_ZERO(parts, room->count);
    for (int64_t i = 0; i < size; i++) {
        const grn_tails tails = grn_tails_of_mode(room->tails[room->ties.tie_of[i]], own[i].weight);
        const claim *claims = claims_on(room, own[i].other);
        for (int32_t c = 0, count = room->claim_counts[own[i].other]; c < count; c++) {
            shared_part *part = &parts[claims[c].leader];
            part->sums.one += tails.one;
            part->sums.two += tails.two;
            part->genes++;
        }
    }
    for (int64_t k = 0; k < room->count; k++) {
        const bool rival = k != j && parts[k].genes > room->rule->overlap;
        room->leaders[j].rivals += rival;
        room->pairs[j * room->count + k] =
            rival ? grn_enrichment(parts[k].sums, 1) / sqrt((double)parts[k].genes) : (double)NAN;
    }
    return GRN_OK;
}

/* log10 of the upper tail at `second`, less that at `first`. decoupler takes a tail as 1 minus the
 * rest, which is coarse beyond 7 and is 0 beyond 8.3, and so that is done here. If both are 0 it
 * has no result, and the exact tails decide. */
static double log_ratio_of_tails(double first, double second)
{
    const double exact[2] = {erfc(first * M_SQRT1_2) / 2, erfc(second * M_SQRT1_2) / 2},
                 coarse[2] = {1 - (1 - exact[0]), 1 - (1 - exact[1])};
    return coarse[0] > 0 || coarse[1] > 0
               ? log10(coarse[1] / coarse[0])
               : log10(fmax(exact[1], DBL_MIN) / fmax(exact[0], DBL_MIN));
}

static void judge_pairs(grn_pleiotropy *room, int64_t j)
{
    for (int64_t k = j + 1; k < room->count; k++) {
        double *pair = &room->pairs[j * room->count + k];
        if (isnan(*pair)) {
            *pair = 1;
            continue;
        }
        const double difference = log_ratio_of_tails(*pair, room->pairs[k * room->count + j]);
        leader *loser = &room->leaders[difference > 0 ? j : k];
        const double factor =
            pow(1 + fabs(difference), -room->rule->penalty / (double)loser->rivals);
        loser->penalised = true;
        *pair = difference > 0 ? factor : -factor;
    }
}

/* A leader that has lost a gene altogether no longer shares it. */
static void penalise(grn_pleiotropy *room, int64_t gene)
{
    const claim *claims = claims_on(room, gene);
    const int32_t count = room->claim_counts[gene];
    for (int32_t a = 0; a + 1 < count; a++) {
        const double *factors = room->pairs + claims[a].leader * room->count;
        double first = room->likelihoods[claims[a].link];
        for (int32_t b = a + 1; b < count && first != 0; b++) {
            double *second = &room->likelihoods[claims[b].link];
            const double factor = *second != 0 ? factors[claims[b].leader] : 1;
            const double both[2] = {1, fabs(factor)};
            const bool of_second = signbit(factor);
            first *= both[!of_second];
            *second *= both[of_second];
        }
        room->likelihoods[claims[a].link] = first;
    }
}

/* 0 if the regulon has lost every gene. */
static double rescore(const grn_pleiotropy *room, grn_signature sample, int64_t column)
{
    const grn_links *links = &room->members->by_column;
    const int64_t start = links->starts[column], size = grn_link_count(links, column);
    const double largest = grn_range_of(room->likelihoods + start, size).high;
    grn_tails sums = {0};
    double total = 0, squares = 0;
    if (largest == 0)
        return 0;
    for (int64_t i = start; i < start + size; i++) {
        const grn_link link = links->items[i];
        const double likelihood = room->likelihoods[i] / largest;
        const grn_tails tails =
            grn_tails_of_mode(sample.tails[sample.tie_of[link.other]], link.weight);
        sums.one += likelihood * tails.one;
        sums.two += likelihood * tails.two;
        total += likelihood;
        squares += likelihood * likelihood;
    }
    return grn_enrichment(sums, 0) / total * sqrt(squares);
}

grn_status grn_correct_pleiotropy(grn_pleiotropy *room, grn_signature sample, double *scores)
{
    grn_context *ctx = room->pool->ctx;
    find_leaders(room, scores);
    const int64_t count = room->count;
    if (count < 2)
        return GRN_OK;
    GRN_TRY(grn_check_budget(ctx, "pairs of regulons", count, count, sizeof(double)));
    GRN_GROW(room->pool, room->pairs, room->pair_capacity, count * count);
    for (int64_t j = 0; j < count; j++) {
        GRN_TRY(grn_poll(ctx));
        GRN_TRY(score_shared_parts(room, sample, j, scores[room->leaders[j].column]));
    }
    for (int64_t j = 0; j < count; j++) {
        GRN_TRY(grn_poll(ctx));
        judge_pairs(room, j);
    }
    for (int64_t i = 0; i < room->claimed_count; i++) {
        GRN_TRY(grn_poll(ctx));
        penalise(room, room->claimed[i]);
    }
    for (const leader *next = room->leaders; next < room->leaders + count; next++)
        if (next->penalised)
            scores[next->column] = rescore(room, sample, next->column);
    return GRN_OK;
}
