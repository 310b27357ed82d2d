#include "data/derived.h"

#include <math.h>

#include "core/random.h"
#include "exec/executor.h"

/* Writes no further on than it has read, so `to` may have the memory that `entries` are in. */
static void copy_entries(grn_entries entries, const grn_derivation *how, const int64_t *new_sample,
                         grn_dataset *to, int64_t gene)
{
    int64_t end = to->offsets ? to->offsets[gene] : 0;
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t old = grn_entries_column(entries, i), sample = new_sample[old];
        if (sample < 0)
            continue;
        const double level = entries.values[i];
        /* -0 becomes 0, as it would in a sparse matrix. */
        const double value =
            (how->map && level != 0 ? how->map(how->user, old, level) : level) + 0.0;
        if (!to->offsets) {
            to->values[gene * to->samples->count + sample] = value;
        } else if (value != 0) {
            to->values[end] = value;
            to->indexes[end++] = (int32_t)sample;
        }
    }
    if (to->offsets)
        to->offsets[gene + 1] = end;
}

static grn_status derive_values(grn_pool *pool, const grn_dataset *from, const grn_derivation *how,
                                const int64_t *new_sample, grn_dataset *to)
{
    const grn_gene_subset *genes = how->genes ? how->genes : &from->all;
    const int64_t samples = to->samples->count;
    double *buffer, *derived;
    int64_t *same_sample, capacities[2] = {0};
    GRN_NEW(pool, buffer, from->samples->count);
    GRN_NEW(pool, derived, samples);
    GRN_NEW(pool, same_sample, samples);
    for (int64_t s = 0; s < samples; s++)
        same_sample[s] = s;
    for (int64_t gene = 0; gene < genes->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        grn_entries entries = grn_dataset_entries(from, genes->genes[gene]);
        if (how->derive) {
            GRN_TRY(how->derive(how->user, grn_dataset_fetch(from, genes->genes[gene], buffer),
                                derived));
            entries = (grn_entries){derived, NULL, samples};
        }
        if (to->offsets && !how->donor) {
            const int64_t needed = to->offsets[gene] + entries.count;
            GRN_GROW(&to->object.pool, to->values, capacities[0], needed);
            GRN_GROW(&to->object.pool, to->indexes, capacities[1], needed);
        }
        copy_entries(entries, how, how->derive ? same_sample : new_sample, to, gene);
    }
    return GRN_OK;
}

static void take_memory(grn_dataset *donor, grn_dataset *to)
{
    to->values = donor->values;
    to->indexes = donor->indexes;
    grn_pool_move(&donor->object.pool, &to->object.pool, to->values);
    if (to->indexes)
        grn_pool_move(&donor->object.pool, &to->object.pool, to->indexes);
}

/* The new number of the first replicate that is kept, from `sample` on, or -1. */
static int64_t first_kept(const grn_dataset *from, const int64_t *new_sample, int64_t sample)
{
    while (sample >= 0 && new_sample[sample] < 0)
        sample = from->sample_info[sample].next_replicate;
    return sample < 0 ? -1 : new_sample[sample];
}

/* Links a sample to the latest time point before it that is kept. */
static void link_back(const grn_dataset *from, const int64_t *new_sample, const grn_sample *info,
                      grn_sample *copy)
{
    for (; copy->previous < 0 && info->previous >= 0; info = &from->sample_info[info->previous]) {
        copy->previous = first_kept(from, new_sample, info->previous);
        copy->step += info->step;
    }
}

static void mark_followed(grn_dataset *data)
{
    grn_sample *info = data->sample_info;
    for (int64_t s = 0; s < data->samples->count; s++)
        if (info[s].previous >= 0)
            info[info[s].previous].followed = true;
    for (int64_t s = 0; s < data->samples->count; s++)
        info[s].followed = info[info[s].point].followed;
}

/* A sample that perturbs a gene that is left out becomes a plain one, so that a double knock-out
 * cannot pass for a single. */
static grn_status copy_genotype(const grn_dataset *from, const grn_sample *info, grn_dataset *to,
                                int64_t sample)
{
    to->sample_info[sample].wildtype = info->wildtype;
    for (int64_t i = 0; i < info->perturbed_count; i++) {
        const int64_t gene = grn_names_find(to->genes, from->genes->items[info->perturbed[i].gene]);
        if (gene < 0) {
            to->sample_info[sample].perturbed_count = 0;
            break;
        }
        GRN_TRY(grn_dataset_add_perturbation(to, sample, info->perturbed[i].kind, gene));
    }
    return GRN_OK;
}

static grn_status copy_samples(const grn_dataset *from, bool anonymous, const int64_t *new_sample,
                               grn_dataset *to)
{
    to->series_count = from->series_count;
    GRN_TRY(grn_names_intern_all(to->stimuli, from->stimuli));
    GRN_TRY(grn_names_intern_all(to->sources, from->sources));
    for (int64_t s = 0; s < from->samples->count; s++) {
        const grn_sample *info = &from->sample_info[s];
        if (new_sample[s] < 0)
            continue;
        to->sample_info[new_sample[s]] =
            (grn_sample){.stimulus = info->stimulus,
                         .series = info->series,
                         .time = info->time,
                         .point = first_kept(from, new_sample, info->point),
                         .next_replicate = first_kept(from, new_sample, info->next_replicate),
                         .previous = -1};
        link_back(from, new_sample, info, &to->sample_info[new_sample[s]]);
        if (!anonymous)
            GRN_TRY(copy_genotype(from, info, to, new_sample[s]));
    }
    mark_followed(to);
    return GRN_OK;
}

static grn_status copy_role(grn_pool *pool, const grn_gene_subset *subset, const char *role,
                            grn_dataset *to, grn_gene_subset *copy)
{
    grn_names *present;
    GRN_TRY(grn_names_new(pool, &present));
    for (int64_t i = 0; i < subset->count; i++)
        if (grn_names_find(to->genes, subset->names->items[i]) >= 0)
            GRN_TRY(grn_names_append(present, subset->names->items[i]));
    if (present->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "none of the chosen genes is one of the %s",
                        role);
    return grn_dataset_match(&to->object.pool, to, present, role, copy);
}

grn_status grn_dataset_derive(grn_pool *pool, const grn_dataset *from, const grn_derivation *how,
                              grn_dataset **derived)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *samples;
    int64_t *new_sample;
    GRN_TRY(grn_names_new(&scratch, &samples));
    GRN_NEW(&scratch, new_sample, from->samples->count);
    for (int64_t s = 0; s < from->samples->count; s++) {
        new_sample[s] = !how->kept || how->kept[s] ? samples->count : -1;
        if (new_sample[s] >= 0)
            GRN_TRY(grn_names_append(samples, from->samples->items[s]));
    }
    const grn_names *genes = how->genes ? how->genes->names : from->genes;
    const bool sparse = from->offsets && !how->dense;
    GRN_TRY((sparse || how->donor ? grn_dataset_new : grn_dataset_new_dense)(pool, genes, samples,
                                                                             derived));
    grn_dataset *to = *derived;
    if (sparse)
        GRN_NEW(&to->object.pool, to->offsets, genes->count + 1);
    GRN_TRY(copy_role(&scratch, &from->regulators, "regulators", to, &to->regulators));
    GRN_TRY(copy_role(&scratch, &from->targets, "targets", to, &to->targets));
    if (from->prior)
        GRN_TRY(grn_pool_hold(&to->object.pool, from->prior));
    to->prior = from->prior;
    GRN_TRY(copy_samples(from, how->anonymous, new_sample, to));
    GRN_TRY(grn_facts_copy(&to->object.pool, &from->facts, &to->facts));
    if (how->donor)
        take_memory(how->donor, to);
    return derive_values(&scratch, from, how, new_sample, to);
}

grn_status grn_dataset_keep_genes(const grn_dataset *dataset, const char *const *names,
                                  int64_t count, grn_dataset **smaller)
{
    GRN_REQUIRE(dataset, names && count > 0 && smaller);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    grn_names *listed;
    grn_gene_subset genes;
    grn_dataset *made;
    GRN_TRY(grn_names_from(&pool, names, count, NULL, &listed));
    GRN_TRY(grn_dataset_match(&pool, dataset, listed, "genes", &genes));
    GRN_TRY(grn_dataset_derive(&pool, dataset, &(grn_derivation){.genes = &genes}, &made));
    *smaller = grn_retain(made);
    return GRN_OK;
}

grn_status grn_dataset_split(const grn_dataset *dataset, double share, grn_dataset **first,
                             grn_dataset **second)
{
    GRN_REQUIRE(dataset, share > 0 && share < 1 && first && second);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    const int64_t samples = dataset->samples->count;
    int64_t *origins, *depths, *sizes, *order, taken = 0;
    bool *kept;
    GRN_TRY(grn_dataset_origins(&pool, dataset, &origins, &depths));
    GRN_NEW(&pool, sizes, samples);
    GRN_NEW(&pool, order, samples);
    GRN_NEW(&pool, kept, samples);
    for (int64_t s = 0; s < samples; s++)
        sizes[origins[s]]++;
    grn_random random = grn_random_stream(pool.ctx->settings.seed, GRN_STREAM_SPLIT, 0);
    grn_random_permutation(&random, order, samples);
    for (const int64_t *s = order; s < order + samples; s++) {
        const bool nearer = (double)(2 * taken + sizes[*s]) <= 2 * share * (double)samples;
        kept[*s] = (nearer || taken == 0) && taken + sizes[*s] < samples;
        taken += kept[*s] ? sizes[*s] : 0;
    }
    if (taken == 0)
        return GRN_FAIL(pool.ctx, GRN_ERROR_DATA,
                        "the data are one sample or one series, and cannot be split");

    grn_dataset *parts[2];
    bool *in_part;
    GRN_NEW(&pool, in_part, samples);
    for (int part = 0; part < 2; part++) {
        for (int64_t s = 0; s < samples; s++)
            in_part[s] = kept[origins[s]] == (part == 0);
        GRN_TRY(
            grn_dataset_derive(&pool, dataset, &(grn_derivation){.kept = in_part}, &parts[part]));
    }
    *first = grn_retain(parts[0]);
    *second = grn_retain(parts[1]);
    return GRN_OK;
}
