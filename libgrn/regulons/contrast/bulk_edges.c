/* An edge's strength on each side is the partial correlation of its genes' levels across units, and
 * the sides are compared on Fisher's scale. */
#include <math.h>

#include "core/order.h"
#include "core/poll.h"
#include "core/summary.h"
#include "data/views.h"
#include "regulons/contrast/constants.h"
#include "regulons/contrast/edge_tests.h"
#include "stats/basis.h"

/* A count is whole within the first. Residuals under the second share of the levels are rounding
 * errors, and no correlation is taken to be nearer than that to 1. */
static const double NEARLY_WHOLE = 0.05, ROUNDING = 1e-12;

typedef struct {
    const grn_gene_pair *edges;
    int64_t edge_count;
    grn_summary **genes; /* the levels of each gene that has an edge, by pseudobulk */
} edge_job;

/* One gene on one side. */
typedef struct {
    double *residuals, squares; /* the sum is 0 if the gene has nothing to tell */
    double reliability;         /* the share of its variance that is not counting noise */
} side_gene;

typedef struct {
    const grn_observation **observations;
    grn_basis basis;
    double *room;
    side_gene regulator, target;
} side_model;

static void add_variable(const grn_study *study, const double *variable, side_model *side)
{
    double *room = grn_basis_vector(&side->basis, side->basis.rank);
    for (int64_t i = 0; i < side->basis.length; i++)
        room[i] = grn_observed_mean(study, side->observations[i], variable);
    grn_basis_extend(&side->basis);
}

/* Each of the side's groups has a mean of its own, so that their differences make no correlation.
 */
static grn_status init_side(grn_pool *pool, const grn_comparison *comparison, int which,
                            side_model *side)
{
    const grn_study *study = comparison->study;
    const int64_t length = comparison->units[which];
    double *indicator;
    bool *occurs;
    int64_t count = 0, groups = 0;
    GRN_NEW(pool, side->observations, length);
    GRN_NEW(pool, side->room, length);
    GRN_NEW(pool, side->regulator.residuals, length);
    GRN_NEW(pool, side->target.residuals, length);
    GRN_NEW(pool, indicator, study->count);
    GRN_NEW(pool, occurs, study->by->level_count);
    for (int64_t i = 0; i < comparison->count; i++) {
        const grn_observation *own = &comparison->observations[i];
        if (own->side != which)
            continue;
        side->observations[count++] = own;
        for (int64_t k = 0; k < own->pseudobulk_count; k++) {
            groups += !occurs[study->pseudobulks[own->pseudobulks[k]].group];
            occurs[study->pseudobulks[own->pseudobulks[k]].group] = true;
        }
    }
    GRN_TRY(grn_basis_init(pool, length, groups + study->covariate_count, &side->basis));
    for (int64_t group = 0; group < study->by->level_count; group++) {
        if (!occurs[group])
            continue;
        GRN_TRY(grn_poll(pool->ctx));
        for (int64_t i = 0; i < study->count; i++)
            indicator[i] = study->pseudobulks[i].group == group;
        add_variable(study, indicator, side);
    }
    for (int64_t c = 0; c < study->covariate_count; c++) {
        GRN_TRY(grn_poll(pool->ctx));
        add_variable(study, study->covariates + c * study->count, side);
    }
    return GRN_OK;
}

/* The reciprocal of the variance of Fisher's z, if the levels are normal. */
static double freedom_of(const side_model *side)
{
    return (double)(side->basis.length - side->basis.rank - 2);
}

/* Otherwise two samples that are outliers in both genes would make a correlation between them. */
static void clip_outliers(const side_model *side, double *residuals)
{
    const int64_t length = side->basis.length;
    GRN_COPY(side->room, residuals, length);
    const double centre = grn_median(side->room, length);
    for (int64_t i = 0; i < length; i++)
        side->room[i] = fabs(residuals[i] - centre);
    const double reach = OUTLYING_DEVIATIONS * grn_median(side->room, length);
    for (int64_t i = 0; i < length; i++)
        residuals[i] = fmin(fmax(residuals[i], centre - reach), centre + reach);
    grn_basis_remove(&side->basis, residuals);
}

static void load_gene(const grn_study *study, const grn_summary *levels, const side_model *side,
                      side_gene *gene)
{
    const int64_t length = side->basis.length;
    double noise = 0, detected = 0;
    for (int64_t i = 0; i < length; i++) {
        const grn_summary own = grn_observed_summary(study, side->observations[i], levels);
        gene->residuals[i] = own.estimate;
        noise += (double)own.noise / side->observations[i]->size;
        detected += own.support > 0;
    }
    const double before = grn_dot_product(gene->residuals, gene->residuals, length);
    grn_basis_remove(&side->basis, gene->residuals);
    const double after = grn_dot_product(gene->residuals, gene->residuals, length);
    noise *= 1 - (double)side->basis.rank / (double)length;
    gene->reliability = after > noise ? 1 - noise / after : 0;
    clip_outliers(side, gene->residuals);
    gene->squares = grn_dot_product(gene->residuals, gene->residuals, length);
    if (gene->squares <= ROUNDING * ROUNDING * before || detected < DETECTED_SHARE * (double)length)
        gene->squares = 0;
}

static double fisher_z(double products, double first_squares, double second_squares)
{
    const double r = products / sqrt(fmax(first_squares * second_squares, 0));
    return atanh(fmin(fmax(r, ROUNDING - 1), 1 - ROUNDING));
}

/* The jackknife's variance of z, which one outlying sample raises. */
static double jackknife(const side_model *side, double products)
{
    const double count = (double)side->basis.length, share = count / (count - 1);
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < side->basis.length; i++) {
        const double x = side->regulator.residuals[i], y = side->target.residuals[i];
        const double z = fisher_z(products - share * x * y, side->regulator.squares - share * x * x,
                                  side->target.squares - share * y * y);
        sum += z;
        squares += z * z;
    }
    return (squares - sum * sum / count) / share;
}

/* Counting noise weakens a correlation, and more so where a gene has fewer counts. This is the
 * factor that weakens the better side's to match. */
static double attenuation(const side_gene *own, const side_gene *other)
{
    return own->reliability > other->reliability ? sqrt(other->reliability / own->reliability) : 1;
}

static void compare_sides(const side_model sides[GRN_SIDES], bool tested, grn_finding *finding)
{
    double z[GRN_SIDES], variance = 0, satterthwaite = 0;
    for (int which = 0; which < GRN_SIDES; which++) {
        const side_model *own = &sides[which], *other = &sides[!which];
        if (own->regulator.squares == 0 || own->target.squares == 0 || freedom_of(own) < 0)
            return;
        const double products =
            grn_dot_product(own->regulator.residuals, own->target.residuals, own->basis.length);
        z[which] = fisher_z(products * attenuation(&own->regulator, &other->regulator) *
                                attenuation(&own->target, &other->target),
                            own->regulator.squares, own->target.squares);
        finding->units[which] = (int32_t)own->basis.length;
        if (!tested)
            continue;
        const double part = fmax(1 / freedom_of(own), jackknife(own, products));
        variance += part;
        satterthwaite += part * part / freedom_of(own);
    }
    finding->clarity = finding->effect = z[GRN_GROUP_SIDE] - z[GRN_REFERENCE_SIDE];
    if (tested) {
        finding->error = sqrt(variance);
        finding->freedom = variance * variance / satterthwaite;
    }
}

static grn_status compare(grn_pool *pool, const void *argument, const grn_comparison *comparison,
                          grn_finding *findings, grn_verdict *verdict)
{
    const edge_job *job = argument;
    side_model sides[GRN_SIDES];
    for (int which = 0; which < GRN_SIDES; which++)
        GRN_TRY(init_side(pool, comparison, which, &sides[which]));
    const bool tested = fmin(freedom_of(&sides[0]), freedom_of(&sides[1])) >= FEWEST_BULK_FREEDOM;
    *verdict = tested ? GRN_TESTED : GRN_TOO_FEW_SAMPLES;
    for (int64_t e = 0; e < job->edge_count; e++) {
        const grn_gene_pair *edge = &job->edges[e];
        GRN_TRY(grn_poll(pool->ctx));
        for (side_model *side = sides; side < sides + GRN_SIDES; side++) {
            if (e == 0 || edge->regulator != edge[-1].regulator)
                load_gene(comparison->study, job->genes[edge->regulator], side, &side->regulator);
            load_gene(comparison->study, job->genes[edge->target], side, &side->target);
        }
        findings[e] = (grn_finding){.effect = (double)NAN, .error = (double)NAN};
        compare_sides(sides, tested, &findings[e]);
    }
    return GRN_OK;
}

/* The noise is Poisson's, by the delta method. Counts that are not whole have no known noise. */
static void summarise(const grn_study *study, const grn_measurement *measurement,
                      const double *values, grn_summary *levels)
{
    bool whole = measurement->sizes;
    for (int64_t s = 0; whole && s < study->by->count; s++) {
        const double count = grn_measured_count(measurement, s, values[s]);
        whole = fabs(count - round(count)) < NEARLY_WHOLE;
    }
    for (int64_t s = 0; s < study->by->count; s++) {
        const int32_t place = study->pseudobulk_of[s];
        if (place < 0)
            continue;
        const double size = (double)study->pseudobulks[place].size,
                     count = grn_measured_count(measurement, s, values[s]);
        levels[place].estimate += grn_measured_level(measurement, s, values[s]) / size;
        levels[place].support += (float)(values[s] != 0);
        if (whole)
            levels[place].noise += (float)(count / pow(count + measurement->sizes[s], 2) / size);
    }
}

grn_status grn_prepare_bulk_edges(grn_pool *pool, const grn_study *study,
                                  const grn_measurement *measurement, const grn_gene_pair *edges,
                                  grn_tabulation *how)
{
    const grn_dataset data = grn_dataset_unadjusted(measurement->data);
    edge_job *job;
    double *buffer;
    GRN_NEW(pool, job, 1);
    GRN_NEW(pool, buffer, data.samples->count);
    *job = (edge_job){.edges = edges, .edge_count = how->features};
    GRN_NEW(pool, job->genes, data.genes->count);
    for (int64_t i = 0; i < 2 * how->features; i++) {
        const int64_t gene = i % 2 ? edges[i / 2].target : edges[i / 2].regulator;
        if (job->genes[gene])
            continue;
        GRN_TRY(grn_poll(pool->ctx));
        GRN_NEW(pool, job->genes[gene], study->count);
        summarise(study, measurement, grn_dataset_fetch(&data, gene, buffer), job->genes[gene]);
    }
    how->compare = compare;
    how->job = job;
    return GRN_OK;
}
