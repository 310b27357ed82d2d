#include "data/derived.h"

#include "core/poll.h"
#include "data/embedding.h"
#include "data/unmeasured.h"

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
static void copy_genotype(const grn_sample *info, const int64_t *new_gene, grn_perturbed_gene *room,
                          grn_sample *copy)
{
    copy->wildtype = info->wildtype;
    copy->wildtype_if_steady = info->wildtype_if_steady;
    copy->control_guide = info->control_guide;
    for (int64_t i = 0; i < info->perturbed_count; i++) {
        room[i] = info->perturbed[i];
        room[i].gene = new_gene[room[i].gene];
        if (room[i].gene < 0)
            return;
    }
    copy->perturbed = room;
    copy->perturbed_count = copy->perturbed_capacity = info->perturbed_count;
}

static grn_status copy_genotypes(const grn_dataset *from, const int64_t *new_sample,
                                 grn_dataset *to)
{
    GRN_SCRATCH(pool, to->object.pool.ctx);
    grn_perturbed_gene *room;
    int64_t *new_gene, count = 0;
    GRN_TRY(grn_names_intern_all(to->guides, from->guides));
    GRN_TRY(grn_names_locate(&pool, from->genes, to->genes, &new_gene));
    for (int64_t s = 0; s < from->samples->count; s++)
        count += new_sample[s] >= 0 ? from->sample_info[s].perturbed_count : 0;
    GRN_NEW(&to->object.pool, room, count);
    for (int64_t s = 0; s < from->samples->count; s++) {
        if (new_sample[s] < 0)
            continue;
        copy_genotype(&from->sample_info[s], new_gene, room, &to->sample_info[new_sample[s]]);
        room += from->sample_info[s].perturbed_count;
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
            (grn_sample){.control_guide = -1,
                         .stimulus = info->stimulus,
                         .series = info->series,
                         .time = info->time,
                         .point = first_kept(from, new_sample, info->point),
                         .next_replicate = first_kept(from, new_sample, info->next_replicate),
                         .previous = -1};
        link_back(from, new_sample, info, &to->sample_info[new_sample[s]]);
    }
    mark_followed(to);
    return anonymous ? GRN_OK : copy_genotypes(from, new_sample, to);
}

static grn_status copy_role(grn_pool *pool, const grn_gene_subset *subset, const char *role,
                            bool same_genes, grn_dataset *to, grn_gene_subset *copy)
{
    if (same_genes) { /* the many groups of one dataset share these names */
        int64_t *genes;
        if (subset->count == to->genes->count)
            return GRN_OK;
        GRN_NEW(&to->object.pool, genes, subset->count);
        *copy = (grn_gene_subset){subset->names, GRN_COPY(genes, subset->genes, subset->count),
                                  subset->count};
        return grn_pool_hold(&to->object.pool, subset->names);
    }
    grn_names *present;
    GRN_TRY(grn_names_new(pool, &present));
    for (int64_t i = 0; i < subset->count; i++)
        if (grn_names_find(to->genes, subset->names->items[i]) >= 0)
            GRN_TRY(grn_names_append(present, subset->names->items[i]));
    if (present->count == 0 && copy == &to->regulators)
        GRN_TRY(grn_dataset_add_awaited(to, present));
    if (present->count == 0)
        return GRN_FAIL(pool->ctx, GRN_ERROR_DATA, "none of the chosen genes is one of the %s",
                        role);
    return grn_dataset_match(&to->object.pool, to, present, role, copy);
}

grn_status grn_part_samples(grn_pool *pool, const grn_dataset *from, const grn_part *part,
                            int64_t **samples)
{
    GRN_NEW(pool, *samples, from->samples->count);
    for (int64_t s = 0, count = 0; s < from->samples->count; s++)
        if (!part->kept || part->kept[s])
            (*samples)[count++] = s;
    return GRN_OK;
}

/* The new number of each old sample, or -1. */
static grn_status renumber(grn_pool *pool, const grn_dataset *from, const grn_part *part,
                           int64_t **new_sample)
{
    GRN_NEW(pool, *new_sample, from->samples->count);
    for (int64_t s = 0, count = 0; s < from->samples->count; s++)
        (*new_sample)[s] = !part->kept || part->kept[s] ? count++ : -1;
    return GRN_OK;
}

static grn_status copy_annotations(grn_pool *scratch, const grn_dataset *from, const grn_part *part,
                                   grn_dataset *to)
{
    grn_pool *own = &to->object.pool;
    int64_t *samples = NULL;
    if (part->kept)
        GRN_TRY(grn_part_samples(scratch, from, part, &samples));
    GRN_TRY(grn_annotations_take(own, &from->annotations[GRN_AXIS_SAMPLES], samples,
                                 to->samples->count, &to->annotations[GRN_AXIS_SAMPLES]));
    GRN_TRY(grn_embedding_take(own, from->embedding, samples, to->samples->count, &to->embedding));
    return grn_annotations_take(own, &from->annotations[GRN_AXIS_GENES],
                                part->genes ? part->genes->genes : NULL, to->genes->count,
                                &to->annotations[GRN_AXIS_GENES]);
}

/* The chosen genes that are measured, and then all that are not. */
static grn_status complete_genes(grn_pool *pool, const grn_dataset *from,
                                 const grn_gene_subset *chosen, grn_gene_subset *genes,
                                 const grn_names **measured)
{
    int64_t count = chosen->count, *places;
    while (count > 0 && !grn_gene_is_measured(from, chosen->genes[count - 1]))
        count--;
    grn_names *first, *all;
    GRN_TRY(grn_names_from(pool, chosen->names->items, count, NULL, &first));
    GRN_TRY(grn_names_from(pool, chosen->names->items, count, NULL, &all));
    for (int64_t gene = from->measured->count; gene < from->genes->count; gene++)
        GRN_TRY(grn_names_append(all, from->genes->items[gene]));
    GRN_TRY(grn_names_locate(pool, all, from->genes, &places));
    *genes = (grn_gene_subset){all, places, all->count};
    *measured = first;
    return GRN_OK;
}

grn_status grn_dataset_new_part(grn_pool *pool, const grn_dataset *from, const grn_part *part,
                                grn_dataset **made)
{
    GRN_SCRATCH(scratch, pool->ctx);
    grn_names *kept = NULL;
    int64_t *new_sample;
    GRN_TRY(renumber(&scratch, from, part, &new_sample));
    if (part->kept)
        GRN_TRY(grn_names_new(&scratch, &kept));
    for (int64_t s = 0; kept && s < from->samples->count; s++)
        if (new_sample[s] >= 0)
            GRN_TRY(grn_names_append(kept, from->samples->items[s]));
    grn_gene_subset genes = part->genes ? *part->genes : from->all;
    const grn_names *measured = part->genes ? genes.names : from->measured;
    if (part->genes && from->unmeasured)
        GRN_TRY(complete_genes(&scratch, from, part->genes, &genes, &measured));
    GRN_TRY(grn_dataset_new(pool, genes.names, kept ? kept : from->samples, made));
    grn_dataset *to = *made;
    GRN_TRY(grn_pool_hold(&to->object.pool, measured));
    to->measured = measured;
    to->unmeasured = from->unmeasured;
    if (from->listed_regulators)
        GRN_TRY(grn_pool_hold(&to->object.pool, from->listed_regulators));
    to->listed_regulators = from->listed_regulators;
    GRN_TRY(copy_annotations(
        &scratch, from, &(grn_part){.genes = part->genes ? &genes : NULL, .kept = part->kept}, to));
    GRN_TRY(
        copy_role(&scratch, &from->regulators, "regulators", !part->genes, to, &to->regulators));
    GRN_TRY(copy_role(&scratch, &from->targets, "targets", !part->genes, to, &to->targets));
    for (int64_t p = 0; p < from->prior_count; p++) {
        GRN_TRY(grn_pool_hold(&to->object.pool, from->priors[p]));
        to->priors[to->prior_count++] = from->priors[p];
    }
    GRN_TRY(copy_samples(from, part->anonymous, new_sample, to));
    return grn_facts_copy(&to->object.pool, &from->facts, &to->facts);
}

/* Writes no further on than it has read, so `to` may have the memory that `entries` are in. */
static void copy_entries(grn_const_entries entries, const grn_derivation *how,
                         const int64_t *new_sample, grn_dataset *to, int64_t gene)
{
    const double background = to->backgrounds ? to->backgrounds[gene] : 0;
    int64_t end = to->offsets ? to->offsets[gene] : 0;
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t old = grn_entry_sample(entries, i), sample = new_sample[old];
        if (sample < 0)
            continue;
        const double level = entries.values[i];
        /* -0 becomes 0, as it would in a sparse matrix. */
        const double value =
            (how->map && level != 0 ? how->map(how->user, old, level) : level) + 0.0;
        if (!to->offsets) {
            to->values[gene * to->samples->count + sample] = value;
        } else if (value != background) {
            to->values[end] = value;
            to->indexes[end++] = (int32_t)sample;
        }
    }
    if (to->offsets)
        to->offsets[gene + 1] = end;
}

/* What a gene's first 0 became, or else 0. */
static double background_of(const double *levels, const double *derived, int64_t samples)
{
    for (int64_t s = 0; s < samples; s++)
        if (levels[s] == 0)
            return derived[s] + 0.0;
    return 0;
}

static grn_status derive_values(grn_pool *pool, const grn_dataset *from, const grn_derivation *how,
                                grn_dataset *to)
{
    const grn_gene_subset *genes = how->part.genes ? how->part.genes : &from->all;
    const int64_t samples = to->samples->count;
    grn_gene_buffer buffer;
    double *derived;
    int64_t *new_sample, capacities[2] = {0};
    GRN_TRY(grn_gene_buffer_init(pool, from, &buffer));
    GRN_NEW(pool, derived, samples);
    GRN_TRY(renumber(pool, from, how->derive ? &(grn_part){0} : &how->part, &new_sample));
    for (int64_t gene = 0; gene < to->measured->count; gene++) {
        GRN_TRY(grn_poll(pool->ctx));
        grn_const_entries entries = {derived, NULL, samples};
        if (how->derive) {
            const double *levels = grn_dataset_fetch(from, genes->genes[gene], buffer.values);
            GRN_TRY(how->derive(how->user, levels, derived));
            if (to->backgrounds)
                to->backgrounds[gene] = background_of(levels, derived, samples);
        } else {
            entries = grn_dataset_fetch_entries(from, genes->genes[gene], &buffer);
        }
        if (to->offsets && !how->donor) {
            const int64_t needed = to->offsets[gene] + entries.count;
            GRN_GROW(&to->object.pool, to->values, capacities[0], needed);
            GRN_GROW(&to->object.pool, to->indexes, capacities[1], needed);
        }
        copy_entries(entries, how, new_sample, to, gene);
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

grn_status grn_dataset_derive(grn_pool *pool, const grn_dataset *from, const grn_derivation *how,
                              grn_dataset **derived)
{
    GRN_SCRATCH(scratch, pool->ctx);
    GRN_TRY(grn_dataset_new_part(pool, from, &how->part, derived));
    grn_dataset *to = *derived;
    grn_pool *own = &to->object.pool;
    const int64_t genes = to->measured->count, samples = to->samples->count;
    if (grn_dataset_has_sparse_entries(from)) {
        GRN_NEW(own, to->offsets, genes + 1);
        if (how->moves_zeros)
            GRN_NEW(own, to->backgrounds, genes);
    } else if (!how->donor) {
        GRN_TRY(grn_dataset_check_dense(pool->ctx, genes, samples));
        GRN_NEW(own, to->values, genes * samples);
    }
    if (how->donor)
        take_memory(how->donor, to);
    return derive_values(&scratch, from, how, to);
}
