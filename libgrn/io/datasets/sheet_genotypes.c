#include "io/datasets/sheet_genotypes.h"

#include "data/guides.h"
#include "data/perturbations.h"
#include "data/spellings.h"
#include "io/gene_list.h"

enum {
    KINDS = OVEREXPRESSION - KNOCKOUT + 1
};

typedef struct {
    grn_pool *pool;
    const grn_sheet *sheet;
    const int64_t *row_of;
    grn_dataset *data;
    grn_names *controls;
    const char **cells; /* room for a column */
    bool *labelled;     /* by sample: one of its cells says more than "none" */
    grn_perturbing columns[KINDS];
    int count;
} genotypes;

static grn_status fail_at(const genotypes *job, int64_t sample, grn_status status)
{
    return grn_sheet_locate(job->sheet, sample < 0 ? 0 : job->sheet->rows[job->row_of[sample]].line,
                            status);
}

/* In a sheet, "WT" and "control" are other ways to leave a cell empty. */
static grn_status read_column(genotypes *job, grn_sheet_column which, const grn_annotation **column)
{
    const char *name = grn_sheet_column_name(which);
    for (int64_t s = 0; s < job->data->samples->count; s++) {
        const char *cell = job->sheet->rows[job->row_of[s]].cells[which];
        const bool none =
            (grn_sheet_says_none(cell) || grn_text_is(cell, "wt|wildtype|wild-type|control")) &&
            grn_names_find(job->controls, cell) < 0;
        const bool is_gene = grn_names_find(job->data->genes, cell) >= 0;
        if (none && is_gene && !job->sheet->has_blank[which])
            return GRN_FAIL_AT(job->pool->ctx, job->sheet->table.lines.path,
                               job->sheet->rows[job->row_of[s]].line,
                               "the %s '%s' could be the gene of that name or no gene; leave the "
                               "cell empty for none",
                               name, cell);
        job->cells[s] = none && !is_gene ? NULL : cell;
        job->labelled[s] |= job->cells[s] != NULL;
    }
    return grn_annotation_of_texts(job->pool, name, job->cells, job->data->samples->count, column);
}

/* The sheet's own column, since an annotation of the same name may have replaced it. */
static grn_status read_guides(genotypes *job, const grn_annotation **column)
{
    for (int64_t place = 0; !job->sheet->foreign && place < job->sheet->width; place++) {
        if (place == job->sheet->places[SAMPLE] ||
            !grn_text_is(grn_sheet_heading(job->sheet, place), "guide"))
            continue;
        for (int64_t s = 0; s < job->data->samples->count; s++)
            job->cells[s] = grn_sheet_field(job->sheet, job->row_of[s], place);
        return grn_annotation_of_texts(job->pool, "guide", job->cells, job->data->samples->count,
                                       column);
    }
    return GRN_OK;
}

static grn_status apply_columns(genotypes *job, const char *guide_column)
{
    const grn_annotation *column, *guides;
    grn_names *seen;
    GRN_TRY(grn_names_new(job->pool, &seen));
    for (grn_sheet_column which = KNOCKOUT; which <= OVEREXPRESSION; which++) {
        if (job->sheet->places[which] < 0)
            continue;
        GRN_TRY(read_column(job, which, &column));
        if (column->level_count == 0)
            continue;
        grn_perturbing *next = &job->columns[job->count++];
        next->kind = (grn_perturbation)(which - KNOCKOUT);
        GRN_TRY(grn_labels_read(job->pool, job->data, column, job->controls, seen, &next->labels));
    }
    if (job->count == 0)
        return GRN_OK;
    GRN_TRY(fail_at(
        job, -1,
        grn_check_controls(job->pool->ctx, job->controls, seen, job->columns->labels.column)));
    GRN_TRY(grn_guide_column_named(job->pool, job->data, guide_column, &guides));
    if (!guides)
        GRN_TRY(read_guides(job, &guides));
    for (grn_perturbing *next = job->columns; next < job->columns + job->count; next++) {
        next->guides = guides;
        const grn_status status = grn_perturbing_apply(next, job->data);
        GRN_TRY(fail_at(job, next->faulty_sample, status));
    }
    return GRN_OK;
}

static grn_status apply_mark(const char *mark, grn_dataset *data, int64_t sample)
{
    if (grn_sheet_says_none(mark))
        return GRN_OK;
    const int wildtype = grn_text_is(mark, "x|wt|wildtype|wild-type") ? 1 : grn_text_flag(mark);
    if (wildtype < 0)
        return GRN_FAIL(data->object.pool.ctx, GRN_ERROR_FORMAT,
                        "wildtype cannot be '%s'; it takes true or false", mark);
    if (wildtype)
        return grn_dataset_set_wildtype(data, sample);
    data->sample_info[sample].wildtype = false;
    data->sample_info[sample].control_guide = -1;
    return GRN_OK;
}

/* A sheet that lists perturbations but not wild types means the untouched steady states. Where it
 * has labels for controls, an empty cell is one whose guide is not known. */
static void imply_wildtypes(const genotypes *job)
{
    bool has_controls = false;
    for (int i = 0; i < job->count; i++)
        has_controls |= job->columns[i].labels.control != GRN_NOT_CONTROL;
    for (int64_t s = 0; s < job->data->samples->count; s++) {
        bool says_wildtype = !has_controls;
        for (grn_sheet_column which = KNOCKOUT; which <= OVEREXPRESSION; which++)
            says_wildtype |= !grn_sheet_says_none(job->sheet->rows[job->row_of[s]].cells[which]);
        job->data->sample_info[s].wildtype_if_steady =
            says_wildtype && !job->labelled[s] && job->data->sample_info[s].perturbed_count == 0;
    }
    grn_dataset_imply_wildtypes(job->data);
}

static bool is_control(const grn_sheet *sheet, const grn_dataset *data, const char *label)
{
    const char *given = sheet->request.controls, *found = *label ? strstr(given, label) : NULL;
    if (found && (found == given || strchr(", ", found[-1])) && strchr(", ", found[strlen(label)]))
        return true;
    return grn_names_find(data->genes, label) < 0 &&
           (grn_sheet_says_none(label) || grn_label_as_control(label) != GRN_NOT_CONTROL);
}

grn_status grn_sheet_strain(const grn_sheet *sheet, const grn_sheet_row *row,
                            const grn_dataset *data, char strain[GRN_MESSAGE_SIZE])
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    *strain = '\0';
    for (grn_sheet_column which = KNOCKOUT; which <= OVEREXPRESSION; which++) {
        grn_names *genes;
        int64_t *order;
        if (is_control(sheet, data, row->cells[which]))
            continue;
        GRN_TRY(grn_names_new(&pool, &genes));
        GRN_TRY(grn_gene_cell_split(row->cells[which], data->genes, genes));
        GRN_TRY(grn_names_sorted(&pool, genes, &order));
        for (int64_t i = 0; i < genes->count; i++) {
            const size_t used = strlen(strain);
            if (!is_control(sheet, data, genes->items[order[i]]))
                grn_format(pool.ctx, strain + used, GRN_MESSAGE_SIZE - used, "%d %s\n", (int)which,
                           genes->items[order[i]]);
        }
    }
    return GRN_OK;
}

grn_status grn_sheet_apply_genotypes(const grn_sheet *sheet, const int64_t *row_of,
                                     grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    genotypes job = {.pool = &pool, .sheet = sheet, .row_of = row_of, .data = data};
    char *list;
    if (!grn_sheet_has_genotypes(sheet))
        return GRN_OK;
    GRN_NEW(&pool, job.cells, data->samples->count);
    GRN_NEW(&pool, job.labelled, data->samples->count);
    GRN_NEW_TEXT(&pool, list, sheet->request.controls);
    GRN_TRY(grn_names_new(&pool, &job.controls));
    for (const char *label; (label = grn_text_next_item(&list, ","));)
        GRN_TRY(grn_names_append(job.controls, label));
    GRN_TRY(apply_columns(&job, sheet->request.guide_column));
    for (int64_t s = 0; s < data->samples->count; s++)
        GRN_TRY(fail_at(&job, s, apply_mark(sheet->rows[row_of[s]].cells[WILDTYPE], data, s)));
    if (sheet->places[WILDTYPE] < 0)
        imply_wildtypes(&job);
    for (const grn_perturbing *next = job.columns; next < job.columns + job.count; next++) {
        if (next->guides)
            GRN_TRY(grn_set_control_guides(data, next->guides));
        GRN_TRY(grn_perturbing_report(next, data));
    }
    return GRN_OK;
}
