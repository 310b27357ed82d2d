/* Recognising a screen among the annotations, and which way it moves its genes. */
#include <math.h>

#include "core/poll.h"
#include "data/guides.h"
#include "data/perturbations.h"
#include "data/views.h"

/* Of a column's genes, these shares must be measured, and be measured or spelled like symbols. */
static const double MEASURED_SHARE = 0.2, SYMBOL_SHARE = 0.8;
/* Each gene's change in its own samples is a z-score, cut to this size. The direction is clear if
 * their mean and their combined z-score reach these, and this share of the notable ones agree. */
static const double LARGEST_Z = 4, MEAN_Z = 1, COMBINED_Z = 4, NOTABLE_Z = 2, AGREEING_SHARE = 0.75;
enum {
    FEWEST_GENES = 2,
    MANY_GENES = 10 /* fewer beside a plain "control" could be treatments, such as IL6 and TNF */
};

/* The share of the column's genes that are measured, or 0 if it is no screen. */
static grn_status rate_column(const grn_dataset *data, const grn_labels *labels, double *rating)
{
    const grn_names *genes = labels->genes;
    const int64_t measured = grn_names_overlap(genes, data->base->measured);
    int64_t symbols = 0;
    for (int64_t i = 0; i < genes->count; i++)
        symbols += grn_names_find(data->base->measured, genes->items[i]) >= 0 ||
                   strpbrk(genes->items[i], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    *rating = 0;
    if (!labels->control || genes->count < FEWEST_GENES ||
        (double)measured < MEASURED_SHARE * (double)genes->count ||
        (double)symbols < SYMBOL_SHARE * (double)genes->count)
        return GRN_OK;
    const grn_annotation *guides;
    GRN_TRY(grn_find_guide_column(data, labels, &guides));
    if (labels->control == GRN_NON_TARGETING || labels->holds_guides || guides ||
        measured >= MANY_GENES)
        *rating = (double)measured / (double)genes->count;
    return GRN_OK;
}

/* Of two columns that say the same, the one of genes is taken, since the other then gives the
 * guides. */
static grn_status choose_column(const grn_dataset *data, const grn_names *controls,
                                const grn_annotation **chosen)
{
    const grn_annotations *columns = &data->annotations[GRN_AXIS_SAMPLES];
    double best = 0;
    *chosen = NULL;
    for (int64_t i = 0; i < columns->count; i++) {
        GRN_SCRATCH(scratch, data->object.pool.ctx);
        grn_labels labels;
        grn_names *seen;
        double rating;
        if (!columns->items[i]->labels)
            continue;
        GRN_TRY(grn_names_new(&scratch, &seen));
        GRN_TRY(grn_labels_read(&scratch, data, columns->items[i], controls, seen, &labels));
        GRN_TRY(rate_column(data, &labels, &rating));
        if (rating == 0 || grn_names_overlap(controls, seen) < controls->count || rating < best ||
            (rating == best && labels.holds_guides))
            continue;
        best = rating;
        *chosen = columns->items[i];
    }
    return GRN_OK;
}

/* The reciprocal of each sample's total; or 1, if the values are not amounts. */
static grn_status find_scales(const grn_dataset *whole, const grn_gene_buffer *buffer,
                              double *scales)
{
    bool negative = false;
    for (int64_t gene = 0; gene < whole->genes->count && !negative; gene++) {
        GRN_TRY(grn_poll(whole->object.pool.ctx));
        const grn_const_entries entries = grn_dataset_fetch_entries(whole, gene, buffer);
        for (int64_t i = 0; i < entries.count; i++) {
            scales[grn_entry_sample(entries, i)] += entries.values[i];
            negative |= entries.values[i] < 0;
        }
    }
    for (int64_t s = 0; s < whole->samples->count; s++)
        scales[s] = negative || !(scales[s] > 1 / GRN_MAX_VALUE) ? 1 : 1 / scales[s];
    return GRN_OK;
}

/* Student's t of a gene's own samples against the controls, with `sizes` of each. */
static double own_change(const grn_dataset *data, int64_t gene, grn_const_entries entries,
                         const double *scales, const double sizes[2])
{
    double sums[2] = {0}, squares = 0;
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t s = grn_entry_sample(entries, i);
        const grn_sample *info = &data->sample_info[s];
        bool own = false;
        for (int64_t j = 0; j < info->perturbed_count; j++)
            own |= info->perturbed[j].gene == gene;
        const double level = own || info->wildtype ? entries.values[i] * scales[s] : 0;
        sums[own] += level;
        squares += level * level;
    }
    const double means[] = {sums[0] / sizes[0], sums[1] / sizes[1]};
    const double residual =
        fmax(squares - sums[0] * means[0] - sums[1] * means[1], 1e-12 * squares);
    const double variance = residual / (sizes[0] + sizes[1] - 2) * (1 / sizes[0] + 1 / sizes[1]);
    return variance > 0 ? (means[1] - means[0]) / sqrt(variance) : 0;
}

/* -1 if the perturbed genes clearly fall, 1 if they clearly rise, and otherwise 0. */
static grn_status find_direction(const grn_dataset *data, int *direction)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const grn_dataset whole = grn_dataset_as_read(data);
    const double controls = (double)grn_dataset_kind_count(data, GRN_SAMPLE_WILDTYPE);
    grn_gene_buffer buffer;
    int64_t *sizes;
    double *scales, sum = 0, tested = 0, notable[2] = {0};
    GRN_TRY(grn_gene_buffer_init(&pool, data, &buffer));
    GRN_NEW(&pool, scales, data->samples->count);
    GRN_TRY(grn_dataset_count_perturbed(&pool, data, &sizes));
    GRN_TRY(find_scales(&whole, &buffer, scales));
    for (int64_t gene = 0; controls > 1 && gene < data->genes->count; gene++) {
        const int64_t stored = grn_names_find(whole.genes, data->genes->items[gene]);
        if (sizes[gene] == 0 || stored < 0)
            continue;
        GRN_TRY(grn_poll(pool.ctx));
        const double z = own_change(data, gene, grn_dataset_fetch_entries(&whole, stored, &buffer),
                                    scales, (double[]){controls, (double)sizes[gene]});
        sum += fmax(-LARGEST_Z, fmin(z, LARGEST_Z));
        tested += z != 0;
        notable[z > 0] += fabs(z) >= NOTABLE_Z;
    }
    const bool clear = tested > 0 &&
                       fabs(sum) >= fmax(MEAN_Z * tested, COMBINED_Z * sqrt(tested)) &&
                       notable[sum > 0] >= AGREEING_SHARE * (notable[0] + notable[1]);
    *direction = !clear ? 0 : sum > 0 ? 1 : -1;
    return GRN_OK;
}

/* `made` is left NULL, with a warning, if the column cannot be taken as it is. */
static grn_status take_screen(grn_pool *pool, const grn_dataset *data, grn_perturbing *job,
                              grn_dataset **made)
{
    const char *name = job->labels.column->name;
    grn_dataset *view;
    int direction;
    GRN_TRY(grn_dataset_view_samples(pool, data, NULL, &view));
    const grn_status status = grn_perturbing_apply(job, view);
    if (status == GRN_ERROR_DATA) {
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "the column %s looks like a screen, but is not used: %s", name, pool->ctx->error);
        return GRN_OK;
    }
    GRN_TRY(status);
    GRN_TRY(find_direction(view, &direction));
    if (direction == 0) {
        grn_log(pool->ctx, GRN_LOG_WARNING,
                "the column %s looks like a screen, but is not used, since its genes neither "
                "clearly fall nor clearly rise in their own samples; give --knockout-column, "
                "--knockdown-column or --overexpression-column",
                name);
        return GRN_OK;
    }
    job->kind = direction < 0 ? GRN_PERTURBATION_KNOCKDOWN : GRN_PERTURBATION_OVEREXPRESSION;
    for (int64_t s = 0; s < view->samples->count; s++)
        for (int64_t i = 0; i < view->sample_info[s].perturbed_count; i++)
            view->sample_info[s].perturbed[i].kind = job->kind;
    grn_log(pool->ctx, GRN_LOG_NOTE, "the column %s describes a screen, whose genes %s", name,
            direction < 0 ? "fall in their own samples, so they are taken as knocked down; "
                            "--knockout-column states a knock-out"
                          : "rise in their own samples, so they are taken as over-expressed");
    *made = view;
    return grn_perturbing_report(job, view);
}

grn_status grn_dataset_find_perturbations(const grn_dataset *dataset, const char *const *controls,
                                          int64_t control_count, const char *guide_column,
                                          grn_dataset **view)
{
    GRN_REQUIRE(dataset, view && (control_count == 0 || (controls && control_count > 0)));
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    grn_perturbing job = {0};
    const grn_annotation *column = NULL;
    grn_names *stated;
    grn_dataset *made = NULL;
    GRN_TRY(grn_names_from(&pool, controls, control_count, NULL, &stated));
    if (!grn_has_perturbations(dataset))
        GRN_TRY(choose_column(dataset, stated, &column));
    if (column) {
        GRN_TRY(grn_guide_column_named(&pool, dataset, guide_column, &job.guides));
        GRN_TRY(grn_labels_read(&pool, dataset, column, stated, NULL, &job.labels));
        GRN_TRY(take_screen(&pool, dataset, &job, &made));
    }
    *view = made ? grn_retain(made) : NULL;
    return GRN_OK;
}
