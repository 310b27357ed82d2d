/* Models as tables. Each row starts with its kind; docs/outputs.md lists them. */
#include <math.h>

#include "data/model.h"
#include "io/table.h"
#include "io/writer.h"

static const char MAGIC[] = "libgrn-model";
/* By grn_perturbation, and by whether effects multiply. */
static const char *const KINDS[] = {"knockout", "knockdown", "overexpression"};
static const char *const SCALES[] = {"additive", "multiplicative"};
enum {
    DYNAMICS_VERSION = 1,
    SCREEN_VERSION = 2,
    GENE_NUMBERS = 5,
    TERM_NUMBERS = 4
};

static grn_status write_row(grn_writer *writer, const char *const *texts, const double *numbers,
                            int64_t count)
{
    for (; *texts; texts++)
        grn_write_text(writer, *texts);
    for (int64_t i = 0; i < count; i++)
        grn_write_number(writer, numbers[i]);
    return grn_writer_end_row(writer);
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static grn_status write_dynamics(grn_writer *writer, const grn_model *model)
{
    const char *const *names = model->genes->items;
    const grn_knockouts *knockouts = &model->knockouts;
    const int64_t genes = model->genes->count;
    GRN_TRY(write_row(writer, TEXTS(MAGIC), (double[]){DYNAMICS_VERSION}, 1));
    GRN_TRY(write_row(writer, TEXTS("tau"), &model->tau, 1));
    for (int64_t g = 0; g < genes; g++) {
        const double numbers[GENE_NUMBERS] = {model->equations[g].intercept,
                                              model->equations[g].power, knockouts->wildtype[g],
                                              knockouts->median[g], knockouts->deviation[g]};
        GRN_TRY(write_row(writer, TEXTS("gene", names[g]), numbers, GENE_NUMBERS));
    }
    for (int64_t i = 0; i < model->term_count; i++) {
        const grn_term *term = &model->terms[i];
        const double numbers[TERM_NUMBERS] = {term->coefficient, term->low, term->high,
                                              term->frequency};
        GRN_TRY(write_row(writer, TEXTS("term", names[term->regulator], names[term->target]),
                          numbers, TERM_NUMBERS));
    }
    for (int64_t g = 0; g < genes; g++)
        if (knockouts->profiles[g])
            GRN_TRY(write_row(writer, TEXTS("knockout", names[g]), knockouts->profiles[g], genes));
    return model->combines_effects ? write_row(writer, TEXTS("effects"), NULL, 0) : GRN_OK;
}

static grn_status write_screen(grn_writer *writer, const grn_model *model)
{
    const char *const *names = model->genes->items;
    const int64_t genes = model->genes->count, measured = grn_model_measured_count(model);
    GRN_TRY(write_row(writer, TEXTS(MAGIC), (double[]){SCREEN_VERSION}, 1));
    GRN_TRY(write_row(writer, TEXTS("screen", SCALES[model->multiplicative]), NULL, 0));
    for (int64_t g = 0; g < genes; g++)
        GRN_TRY(write_row(writer, TEXTS(g < measured ? "control" : "unmeasured", names[g]),
                          &model->knockouts.wildtype[g], g < measured));
    for (int64_t g = 0; g < genes; g++)
        if (model->screen[g].values)
            GRN_TRY(write_row(writer, TEXTS(KINDS[model->screen[g].kind], names[g]),
                              model->screen[g].values, measured));
    return GRN_OK;
}

grn_status grn_model_write(const grn_model *model, const char *path)
{
    GRN_REQUIRE(model, path);
    GRN_SCRATCH(pool, model->object.pool.ctx);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    GRN_TRY((model->screen ? write_screen : write_dynamics)(writer, model));
    GRN_TRY(write_row(writer, TEXTS("end"), NULL, 0));
    return grn_writer_commit(writer);
}

static bool row_is(const grn_table *table, const char *kind)
{
    return strcmp(grn_table_field(table, 0), kind) == 0;
}

/* Reads the numbers that end the row, and moves on. Only a gene's intercept may be NA. */
static grn_status read_numbers(grn_table *table, int64_t first, double *numbers, int64_t count)
{
    GRN_TRY(grn_table_expect_width(table, first + count));
    for (int64_t i = 0; i < count; i++) {
        const char *text = table->fields[first + i];
        numbers[i] = (double)NAN;
        if (!(i == 0 && row_is(table, "gene") && grn_is_missing(text)) &&
            !grn_table_number(table, text, &numbers[i]))
            return GRN_TABLE_FAIL(table, "'%.60s' is not a finite number", text);
    }
    return grn_table_next(table);
}

static grn_status read_gene_name(const grn_table *table, const grn_model *model, int64_t field,
                                 int64_t *gene)
{
    *gene = grn_names_find(model->genes, grn_table_field(table, field));
    return *gene >= 0 ? GRN_OK
                      : GRN_TABLE_FAIL(table, "'%s' is not a gene of the model",
                                       grn_table_field(table, field));
}

static grn_status add_gene(const grn_table *table, grn_names *genes)
{
    if (grn_names_find(genes, grn_table_field(table, 1)) >= 0)
        return GRN_TABLE_FAIL(table, "gene %s is listed twice", grn_table_field(table, 1));
    return grn_names_append(genes, grn_table_field(table, 1));
}

static grn_status read_version(grn_table *table, double *version)
{
    if (!row_is(table, MAGIC))
        return GRN_TABLE_FAIL(table, "this is not a model; a model starts with %s", MAGIC);
    GRN_TRY(read_numbers(table, 1, version, 1));
    if (*version != DYNAMICS_VERSION && *version != SCREEN_VERSION)
        return GRN_FAIL_AT(
            table->lines.pool->ctx, table->lines.path, 0,
            "the model has format version %g, and this libgrn reads versions up to %d; "
            "upgrade libgrn",
            *version, SCREEN_VERSION);
    return GRN_OK;
}

static grn_status read_tau(grn_table *table, double *tau)
{
    if (!row_is(table, "tau"))
        return GRN_TABLE_FAIL(table, "tau is expected here");
    GRN_TRY(read_numbers(table, 1, tau, 1));
    return *tau >= 0 ? GRN_OK
                     : GRN_FAIL_AT(table->lines.pool->ctx, table->lines.path, 0, "tau is negative");
}

static grn_status read_genes(grn_pool *pool, grn_table *table, double tau, grn_model **model)
{
    grn_names *genes;
    double(*numbers)[GENE_NUMBERS] = NULL;
    GRN_TRY(grn_names_new(pool, &genes));
    for (int64_t capacity = 0; row_is(table, "gene");) {
        GRN_TRY(add_gene(table, genes));
        GRN_GROW(pool, numbers, capacity, genes->count);
        double *row = numbers[genes->count - 1];
        const int64_t line = table->line;
        GRN_TRY(read_numbers(table, 2, row, GENE_NUMBERS));
        if (row[1] < 0 || row[1] > 1 || row[4] < 0)
            return GRN_FAIL_AT(pool->ctx, table->lines.path, line,
                               "a gene needs an explanatory power from 0 to 1, and a standard "
                               "deviation of at least 0");
    }
    if (!numbers)
        return GRN_TABLE_FAIL(table, "the model has no genes");
    GRN_TRY(grn_model_new(pool, genes, tau, model));
    grn_knockouts *knockouts = &(*model)->knockouts;
    GRN_TRY(grn_knockouts_allocate(&(*model)->object.pool, genes->count, knockouts));
    for (int64_t g = 0; g < genes->count; g++) {
        (*model)->equations[g] = (grn_equation){numbers[g][0], numbers[g][1]};
        knockouts->wildtype[g] = numbers[g][2];
        knockouts->median[g] = numbers[g][3];
        knockouts->deviation[g] = numbers[g][4];
    }
    return GRN_OK;
}

static grn_status read_dynamics(grn_pool *pool, grn_table *table, grn_model **model)
{
    double tau;
    GRN_TRY(read_tau(table, &tau));
    GRN_TRY(read_genes(pool, table, tau, model));
    grn_model *made = *model;
    while (row_is(table, "term")) {
        int64_t regulator, target;
        double numbers[TERM_NUMBERS];
        GRN_TRY(read_gene_name(table, made, 1, &regulator));
        GRN_TRY(read_gene_name(table, made, 2, &target));
        GRN_TRY(read_numbers(table, 3, numbers, TERM_NUMBERS));
        GRN_TRY(grn_model_add_term(
            made, (grn_term){regulator, target, numbers[0], numbers[1], numbers[2], numbers[3]}));
    }
    for (int64_t count = 1; row_is(table, "knockout"); count++) {
        int64_t gene;
        GRN_TRY(grn_check_budget(pool->ctx, "levels", count, made->genes->count, sizeof(double)));
        GRN_TRY(read_gene_name(table, made, 1, &gene));
        if (made->knockouts.profiles[gene])
            return GRN_TABLE_FAIL(table, "the knock-out of %s is listed twice", table->fields[1]);
        GRN_NEW(&made->object.pool, made->knockouts.profiles[gene], made->genes->count);
        GRN_TRY(read_numbers(table, 2, made->knockouts.profiles[gene], made->genes->count));
    }
    made->combines_effects = row_is(table, "effects");
    return made->combines_effects ? read_numbers(table, 1, NULL, 0) : GRN_OK;
}

/* The place of a field among `words`, or -1. */
static int64_t find_word(const grn_table *table, int64_t field, const char *const *words,
                         int64_t count)
{
    while (--count >= 0 && strcmp(grn_table_field(table, field), words[count]) != 0)
        continue;
    return count;
}

static grn_status read_controls(grn_pool *pool, grn_table *table, bool multiplicative,
                                grn_model **model)
{
    grn_names *genes;
    double *levels = NULL;
    GRN_TRY(grn_names_new(pool, &genes));
    for (int64_t capacity = 0; row_is(table, "control");) {
        GRN_TRY(add_gene(table, genes));
        GRN_GROW(pool, levels, capacity, genes->count);
        GRN_TRY(read_numbers(table, 2, &levels[genes->count - 1], 1));
    }
    if (!levels)
        return GRN_TABLE_FAIL(table, "the model has no measured genes");
    const int64_t measured = genes->count;
    while (row_is(table, "unmeasured")) {
        GRN_TRY(add_gene(table, genes));
        GRN_TRY(read_numbers(table, 2, NULL, 0));
    }
    GRN_TRY(grn_model_new(pool, genes, 0, model));
    GRN_TRY(grn_model_start_screen(*model, multiplicative, genes->count - measured));
    GRN_COPY((*model)->knockouts.wildtype, levels, measured);
    return GRN_OK;
}

static grn_status read_screen(grn_pool *pool, grn_table *table, grn_model **model)
{
    const int64_t scale = find_word(table, 1, SCALES, GRN_COUNT(SCALES));
    if (!row_is(table, "screen") || scale < 0)
        return GRN_TABLE_FAIL(table, "screen is expected here, with %s or %s", SCALES[0],
                              SCALES[1]);
    GRN_TRY(read_numbers(table, 2, NULL, 0));
    GRN_TRY(read_controls(pool, table, scale, model));
    grn_model *made = *model;
    for (int64_t count = 1, kind; (kind = find_word(table, 0, KINDS, GRN_COUNT(KINDS))) >= 0;
         count++) {
        int64_t gene;
        double *effects;
        GRN_TRY(grn_check_budget(pool->ctx, "effects", count, made->genes->count, sizeof(double)));
        GRN_TRY(read_gene_name(table, made, 1, &gene));
        if (made->screen[gene].values)
            return GRN_TABLE_FAIL(table, "the effects of %s are listed twice", table->fields[1]);
        GRN_TRY(grn_model_add_effects(made, gene, (grn_perturbation)kind, &effects));
        GRN_TRY(read_numbers(table, 2, effects, grn_model_measured_count(made)));
    }
    return GRN_OK;
}

grn_status grn_model_read(grn_context *context, const char *path, grn_model **model)
{
    GRN_REQUIRE_IN(context, path && model);
    GRN_SCRATCH(pool, context);
    grn_table table;
    grn_model *made;
    double version;
    GRN_TRY(grn_table_open(&pool, path, &table));
    GRN_TRY(read_version(&table, &version));
    GRN_TRY((version == SCREEN_VERSION ? read_screen : read_dynamics)(&pool, &table, &made));
    if (!row_is(&table, "end"))
        return GRN_TABLE_FAIL(&table,
                              "the model is truncated or damaged: its last row must be 'end'");
    *model = grn_retain(made);
    return GRN_OK;
}

grn_status grn_model_write_states(const grn_model *model, const char *path, const double *states,
                                  const double *times, int64_t count)
{
    GRN_REQUIRE(model, path && states && count >= 0);
    GRN_SCRATCH(pool, model->object.pool.ctx);
    const int64_t genes = model->genes->count, measured = grn_model_measured_count(model);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    if (times)
        grn_write_text(writer, "Time");
    for (int64_t gene = 0; gene < measured; gene++)
        grn_write_text(writer, model->genes->items[gene]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t row = 0; row < count; row++) {
        if (times)
            grn_write_number(writer, times[row]);
        GRN_TRY(write_row(writer, TEXTS(NULL), states + row * genes, measured));
    }
    return grn_writer_commit(writer);
}
