#include "regulons/activity/membership.h"

#include "core/poll.h"
#include "regulons/activity/constants.h"
#include "regulons/matching.h"

typedef struct {
    const grn_regulons *regulons;
    grn_member_rule rule;
    int64_t *gene_of; /* by the regulons' gene: its place among the levels, or -1 */
    int64_t most;     /* members that any regulon has there */
    grn_examples small, partial, mixed, negative, scaled;
} matching;

static grn_status locate_members(grn_pool *pool, const grn_levels *levels, matching *job)
{
    const grn_regulons *regulons = job->regulons;
    int64_t found = 0, all = 0;
    GRN_TRY(grn_names_locate(pool, regulons->genes, levels->stored.measured, &job->gene_of));
    for (int64_t r = 0; r < regulons->names->count; r++)
        for (int64_t i = 0; i < regulons->items[r].count; i++, all++)
            found += job->gene_of[grn_members_of(regulons, r)[i].gene] >= 0;
    /* Otherwise no other reading of the names could match twice as many. */
    if (2 * found <= all)
        GRN_TRY(grn_check_regulon_names(pool->ctx, regulons, &levels->stored));
    for (int64_t i = 0; i < regulons->genes->count; i++)
        job->gene_of[i] = job->gene_of[i] < 0 ? -1 : levels->place_of[job->gene_of[i]];
    return GRN_OK;
}

static void add_with_counts(grn_context *ctx, grn_examples *examples, const char *name,
                            int64_t count, int64_t wanted)
{
    char text[sizeof examples->text / 4];
    grn_format(ctx, text, sizeof text, "%.60s (%lld of %lld)", name, (long long)count,
               (long long)wanted);
    grn_examples_add(examples, text);
}

/* Gives the number of links, which is 0 for a regulon that is left out. */
static int64_t link_regulon(grn_context *ctx, matching *job, int64_t regulon, grn_link *links)
{
    const grn_member *members = grn_members_of(job->regulons, regulon);
    const char *name = job->regulons->names->items[regulon];
    const int64_t size = job->regulons->items[regulon].count;
    int64_t raised = 0, count = 0;
    for (int64_t i = 0; i < size; i++)
        raised += members[i].weight > 0;
    const bool only_raised = job->rule.one_sign && raised > 0;
    const int64_t wanted = only_raised ? raised : size;
    for (int64_t i = 0; i < size; i++)
        if (job->gene_of[members[i].gene] >= 0 && (members[i].weight > 0 || !only_raised))
            links[count++] = (grn_link){members[i].weight, job->gene_of[members[i].gene]};
    job->most = GRN_MAX(job->most, count);
    if (count < job->rule.fewest) {
        add_with_counts(ctx, &job->small, name, count, wanted);
        return 0;
    }
    if ((double)count < ENOUGH_MEASURED * (double)wanted)
        add_with_counts(ctx, &job->partial, name, count, wanted);
    if (job->rule.one_sign && raised < size)
        grn_examples_add(raised ? &job->mixed : &job->negative, name);

    const double largest = fabs(links[0].weight),
                 divisor = job->rule.keeps_small ? fmax(largest, 1) : largest;
    if (job->rule.keeps_small && largest > 1)
        grn_examples_add(&job->scaled, name);
    for (int64_t i = 0; i < count; i++)
        links[i].weight = job->rule.equal_weights ? 1 : links[i].weight / divisor;
    return count;
}

static void log_examples(grn_context *ctx, grn_log_level level, const char *what,
                         const grn_examples *examples)
{
    if (examples->count)
        grn_log(ctx, level, "%s (%lld): %s", what, (long long)examples->count, examples->text);
}

static void log_matching(grn_context *ctx, const matching *job)
{
    if (job->small.count)
        grn_log(ctx, GRN_LOG_WARNING,
                "regulons with fewer than %lld measured genes are left out (%lld of %lld): %s",
                (long long)job->rule.fewest, (long long)job->small.count,
                (long long)job->regulons->names->count, job->small.text);
    log_examples(ctx, GRN_LOG_WARNING,
                 "regulons whose genes are mostly not measured are scored by the rest",
                 &job->partial);
    log_examples(ctx, GRN_LOG_NOTE,
                 "regulons of both signs are scored by the genes that they raise", &job->mixed);
    log_examples(ctx, GRN_LOG_NOTE,
                 "regulons that only lower genes score high where those genes are high",
                 &job->negative);
    log_examples(ctx, GRN_LOG_NOTE, "regulons with weights above 1 are divided by their largest",
                 &job->scaled);
}

static grn_status list_by_gene(grn_pool *pool, int64_t genes, grn_membership *made)
{
    const grn_links *from = &made->by_column;
    const int64_t columns = made->names->count, count = from->starts[columns];
    grn_links *to = &made->by_gene;
    GRN_NEW(pool, to->starts, genes + 2);
    GRN_NEW(pool, to->items, count);
    /* Each gene's start is kept one place late, and filling its links moves that to its end. */
    for (int64_t i = 0; i < count; i++)
        to->starts[from->items[i].other + 2]++;
    for (int64_t gene = 0; gene < genes; gene++)
        to->starts[gene + 2] += to->starts[gene + 1];
    for (int64_t column = 0; column < columns; column++) {
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = from->starts[column]; i < from->starts[column + 1]; i++)
            to->items[to->starts[from->items[i].other + 1]++] =
                (grn_link){from->items[i].weight, column};
    }
    return GRN_OK;
}

grn_status grn_membership_init(grn_pool *pool, const grn_regulons *regulons,
                               const grn_levels *levels, grn_member_rule rule,
                               grn_membership *membership)
{
    GRN_SCRATCH(scratch, pool->ctx);
    matching job = {.regulons = regulons, .rule = rule, .small.all = true};
    grn_links *links = &membership->by_column;
    GRN_TRY(locate_members(&scratch, levels, &job));
    GRN_TRY(grn_names_new(pool, &membership->names));
    GRN_NEW(pool, membership->regulon_of, regulons->names->count);
    GRN_NEW(pool, links->starts, regulons->names->count + 1);
    GRN_NEW(pool, links->items, regulons->member_count);
    for (int64_t r = 0; r < regulons->names->count; r++) {
        GRN_TRY(grn_poll(pool->ctx));
        const int64_t column = membership->names->count, start = links->starts[column];
        links->starts[column + 1] = start + link_regulon(pool->ctx, &job, r, links->items + start);
        membership->regulon_of[column] = r;
        if (links->starts[column + 1] > start)
            GRN_TRY(grn_names_append(membership->names, regulons->names->items[r]));
    }
    if (membership->names->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA,
                        "no regulon has %lld measured genes, which the option min-genes asks for; "
                        "the most is %lld: %s",
                        (long long)rule.fewest, (long long)job.most, job.small.text);
    log_matching(pool->ctx, &job);
    return list_by_gene(pool, levels->gene_count, membership);
}
