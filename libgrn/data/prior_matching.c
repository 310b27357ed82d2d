#include "data/prior_matching.h"

#include "core/poll.h"
#include "data/near_misses.h"
#include "data/network.h"

enum {
    SOURCE,
    TARGET,
    ENDS,
    CLEARLY_MORE = 2 /* times as many edges */
};

/* A way to take the prior's names for genes. Each starts from the plain one, and adds to it. */
typedef struct {
    enum {
        PLAIN,
        BY_VERSION,
        BY_CASE,
        SWAPPED,
        BY_ANNOTATION
    } kind;
    const char *annotation;
    int64_t *genes[ENDS];   /* by the prior's regulator or target: a gene, or -1 */
    int64_t matched;        /* edges */
    const char *example[2]; /* the prior's name and the data's; or if swapped, an edge */
} reading;

typedef struct {
    grn_pool *pool;
    const grn_dataset *data;
    const grn_network *prior;
    const char *noun;
    const grn_names *names[ENDS];
    bool *may_regulate; /* by gene */
    bool *may_be_added; /* by the prior's regulator */
    reading *readings;  /* the first is the plain one */
    int64_t count;
} matching;

/* Steps through the prior's edges. It starts zeroed. */
typedef struct {
    int64_t next, ends[ENDS];
} cursor;

static bool next_edge(const grn_network *prior, cursor *at)
{
    while (at->next < prior->cells && !(prior->scores[at->next] > 0))
        at->next++;
    if (at->next == prior->cells)
        return false;
    at->ends[SOURCE] = grn_cell_regulator(prior, at->next);
    at->ends[TARGET] = grn_cell_target(prior, at->next++);
    return true;
}

static grn_status start_reading(matching *job, reading started)
{
    for (int end = 0; end < ENDS; end++)
        GRN_TRY(
            grn_names_locate(job->pool, job->names[end], job->data->genes, &started.genes[end]));
    job->readings[job->count++] = started;
    return GRN_OK;
}

/* A gene that a view leaves out is still that gene, and no other. */
static bool is_unknown(const matching *job, int end, int64_t name)
{
    return job->readings->genes[end][name] < 0 &&
           grn_names_find(job->data->base->measured, job->names[end]->items[name]) < 0;
}

static grn_status read_by_spelling(matching *job)
{
    const grn_names *genes = job->data->genes;
    reading *by_version = job->readings + job->count, *by_case = by_version + 1;
    GRN_TRY(start_reading(job, (reading){.kind = BY_VERSION}));
    GRN_TRY(start_reading(job, (reading){.kind = BY_CASE}));
    for (int end = 0; end < ENDS; end++) {
        const grn_names *names = job->names[end];
        int64_t *near;
        GRN_TRY(grn_names_near_misses(job->pool, names, genes, &near));
        for (int64_t i = 0; i < names->count; i++)
            if (near[i] >= 0 && is_unknown(job, end, i))
                (grn_misses_by_version(names->items[i], genes->items[near[i]]) ? by_version
                                                                               : by_case)
                    ->genes[end][i] = near[i];
    }
    return GRN_OK;
}

/* A column of types or modules has few values, and names no gene. Nor do fractions. */
static bool could_name_genes(const grn_annotation *column)
{
    int64_t present = 0;
    for (int64_t gene = 0; gene < column->count; gene++)
        present += column->codes[gene] >= 0;
    for (int64_t level = 0; !column->labels && level < column->level_count; level++)
        if (column->numbers[level] != floor(column->numbers[level]))
            return false;
    return 2 * column->level_count > present;
}

static grn_status read_by_annotation(matching *job, const grn_annotation *column)
{
    GRN_SCRATCH(pool, job->pool->ctx);
    reading *made = job->readings + job->count;
    const char **texts;
    grn_names *aliases;
    GRN_TRY(start_reading(job, (reading){.kind = BY_ANNOTATION, .annotation = column->name}));
    GRN_TRY(grn_annotation_as_texts(&pool, column, &texts));
    GRN_TRY(grn_names_from(&pool, texts, column->count, NULL, &aliases));
    for (int end = 0; end < ENDS; end++) {
        const grn_names *names = job->names[end];
        int64_t *near;
        GRN_TRY(grn_names_near_misses(&pool, names, aliases, &near));
        for (int64_t i = 0; i < names->count; i++)
            if (is_unknown(job, end, i))
                made->genes[end][i] = GRN_MAX(near[i], grn_names_find(aliases, names->items[i]));
    }
    return GRN_OK;
}

/* With a short list of regulators, a prior that is the right way round may well have more edges
 * into them than out of them. But it has more targets than regulators. */
static grn_status read_swapped(matching *job)
{
    bool *seen[ENDS];
    int64_t distinct[ENDS] = {0};
    for (int end = 0; end < ENDS; end++)
        GRN_NEW(job->pool, seen[end], job->names[end]->count);
    for (cursor at = {0}; next_edge(job->prior, &at);)
        for (int end = 0; end < ENDS; end++) {
            distinct[end] += !seen[end][at.ends[end]];
            seen[end][at.ends[end]] = true;
        }
    return distinct[SOURCE] >= distinct[TARGET] ? start_reading(job, (reading){.kind = SWAPPED})
                                                : GRN_OK;
}

static grn_status find_readings(matching *job)
{
    const grn_annotations *columns = &job->data->annotations[GRN_AXIS_GENES];
    GRN_NEW(job->pool, job->readings, BY_ANNOTATION + columns->count);
    GRN_TRY(start_reading(job, (reading){.kind = PLAIN}));
    GRN_TRY(read_by_spelling(job));
    if (job->data->listed_regulators)
        GRN_TRY(read_swapped(job));
    for (int64_t i = 0; i < columns->count; i++) {
        GRN_TRY(grn_poll(job->pool->ctx));
        if (could_name_genes(columns->items[i]))
            GRN_TRY(read_by_annotation(job, columns->items[i]));
    }
    return GRN_OK;
}

/* Decides on each regulator that is not a gene. */
static void sort_absent(matching *job, bool may_add, grn_examples *misnamed)
{
    const grn_names *listed = job->data->listed_regulators;
    for (int64_t r = 0; r < job->names[SOURCE]->count; r++) {
        const char *name = job->names[SOURCE]->items[r];
        const bool allowed = !listed || grn_names_find(listed, name) >= 0;
        int64_t way = 0, gene = -1;
        while (gene < 0 && way < job->count)
            gene = job->readings[way++].genes[SOURCE][r];
        job->may_be_added[r] = may_add && allowed && gene < 0;
        if (gene < 0 || way == 1 || !(allowed || job->may_regulate[gene]))
            continue;
        char pair[GRN_MESSAGE_SIZE];
        grn_format(job->pool->ctx, pair, sizeof pair, "%s (%s)", name,
                   job->data->genes->items[gene]);
        grn_examples_add(misnamed, pair);
    }
}

static bool matches(const matching *job, const reading *way, const int64_t ends[ENDS])
{
    const bool swapped = way->kind == SWAPPED;
    const int64_t first = way->genes[SOURCE][ends[SOURCE]],
                  second = way->genes[TARGET][ends[TARGET]], regulator = swapped ? second : first,
                  target = swapped ? first : second;
    if (target < 0 || !grn_gene_is_measured(job->data, target))
        return false;
    return regulator >= 0 ? job->may_regulate[regulator]
                          : !swapped && job->may_be_added[ends[SOURCE]];
}

static void count_matches(const matching *job, reading *way)
{
    for (cursor at = {0}; next_edge(job->prior, &at);) {
        if (!matches(job, way, at.ends))
            continue;
        way->matched++;
        if (way->example[0] || matches(job, job->readings, at.ends))
            continue;
        const int end = way->kind == SWAPPED || job->readings->genes[SOURCE][at.ends[SOURCE]] !=
                                                    way->genes[SOURCE][at.ends[SOURCE]]
                            ? SOURCE
                            : TARGET,
                  other = way->kind == SWAPPED ? TARGET : end;
        way->example[0] = job->names[end]->items[at.ends[end]];
        way->example[1] = job->data->genes->items[way->genes[other][at.ends[other]]];
    }
}

static grn_status list_unmeasured(const matching *job, grn_names *unmeasured)
{
    for (cursor at = {0}; next_edge(job->prior, &at);)
        if (job->may_be_added[at.ends[SOURCE]] && matches(job, job->readings, at.ends))
            GRN_TRY(grn_names_intern(unmeasured, job->names[SOURCE]->items[at.ends[SOURCE]], NULL));
    return GRN_OK;
}

static const char *renaming_advice(const grn_dataset *data)
{
    const struct grn_fact *naming = grn_facts_find(&data->facts, "gene names");
    if (!naming)
        return "use the same kind of name in both";
    return strncmp(naming->value, "ids", 3) == 0
               ? "if those are the file's symbols, give --gene-names symbols"
               : "if those are the file's ids, give --gene-names ids";
}

static void describe(const matching *job, const reading *way, char text[GRN_MESSAGE_SIZE])
{
    const grn_context *ctx = job->pool->ctx;
    const long long matched = way->matched;
    if (way->kind == SWAPPED)
        grn_format(ctx, text, GRN_MESSAGE_SIZE,
                   "%lld would match with regulator and target swapped, such as '%s' -> '%s'; put "
                   "the regulator first",
                   matched, way->example[0], way->example[1]);
    else if (way->kind == BY_ANNOTATION)
        grn_format(ctx, text, GRN_MESSAGE_SIZE,
                   "%lld would match by the names in the genes' annotation %s, such as the %s's "
                   "'%s' and the data's '%s'; %s",
                   matched, way->annotation, job->noun, way->example[0], way->example[1],
                   renaming_advice(job->data));
    else
        grn_format(ctx, text, GRN_MESSAGE_SIZE,
                   "%lld would match %s, such as the %s's '%s' and the data's '%s'; spell both "
                   "alike",
                   matched, grn_near_miss_text(way->kind == BY_VERSION), job->noun, way->example[0],
                   way->example[1]);
}

static grn_examples first_of(const grn_names *names)
{
    grn_examples first = {0};
    for (int64_t i = 0; i < names->count; i++)
        grn_examples_add(&first, names->items[i]);
    return first;
}

static void show_both_sides(const matching *job, char text[GRN_MESSAGE_SIZE])
{
    const bool listed = job->data->listed_regulators;
    grn_format(job->pool->ctx, text, GRN_MESSAGE_SIZE,
               "check that both use the same kind of name, and that the regulator comes first. The "
               "%s has the regulators %s and the targets %s; the data have %s%s%sthe genes %s",
               job->noun, first_of(job->names[SOURCE]).text, first_of(job->names[TARGET]).text,
               listed ? "the regulators " : "",
               listed ? first_of(job->data->regulators.names).text : "", listed ? " and " : "",
               first_of(job->data->measured).text);
}

grn_status grn_match_prior(grn_pool *pool, const grn_dataset *data, const grn_network *prior,
                           const char *noun, bool may_add, grn_prior_match *match)
{
    GRN_SCRATCH(scratch, pool->ctx);
    matching job = {.pool = &scratch,
                    .data = data,
                    .prior = prior,
                    .noun = noun,
                    .names = {prior->regulators, prior->targets}};
    *match = (grn_prior_match){.edges = grn_network_edge_count(prior)};
    GRN_TRY(grn_names_new(pool, &match->unmeasured));
    GRN_NEW(&scratch, job.may_regulate, data->genes->count);
    GRN_NEW(&scratch, job.may_be_added, prior->regulators->count);
    for (int64_t r = 0; r < data->regulators.count; r++)
        job.may_regulate[data->regulators.genes[r]] = true;
    GRN_TRY(find_readings(&job));
    sort_absent(&job, may_add, &match->misnamed);
    const reading *best = job.readings;
    for (reading *way = job.readings; way < job.readings + job.count; way++) {
        GRN_TRY(grn_poll(pool->ctx));
        count_matches(&job, way);
        if (way->matched > best->matched)
            best = way;
    }
    match->matched = job.readings->matched;
    if (best->matched == 0)
        show_both_sides(&job, match->objection);
    else if (best->matched >= CLEARLY_MORE * match->matched)
        describe(&job, best, match->objection);
    return list_unmeasured(&job, match->unmeasured);
}
