/* MuData: an AnnData for each modality, and a frame of the cells of them all. */
#include "io/datasets/hdf5/coordinates.h"
#include "io/datasets/hdf5/frames.h"
#include "io/datasets/hdf5/layouts.h"

static bool is_expression(const char *modality)
{
    return grn_text_is(modality, "rna|mrna|scrna|gex|gene|genes|gene-expression|geneexpression|"
                                 "expression|transcriptome");
}

/* The option is MODALITY, MODALITY/LAYER, or a layer of the modality that holds expression. */
static grn_status choose_modality(const grn_reading *reading, const grn_names *modalities,
                                  int64_t *chosen, const char **layer)
{
    grn_examples all = {.all = true};
    int64_t likely = 0;
    *layer = reading->request->layer;
    for (int64_t i = 0; i < modalities->count; i++) {
        const char *name = modalities->items[i];
        const size_t length = strlen(name);
        if (strncmp(*layer, name, length) == 0 && (!(*layer)[length] || (*layer)[length] == '/')) {
            *layer += length + ((*layer)[length] == '/');
            *chosen = i;
            return GRN_OK;
        }
        grn_examples_add(&all, name);
        if (modalities->count == 1 || is_expression(name)) {
            *chosen = i;
            likely++;
        }
    }
    if (likely == 1)
        return GRN_OK;
    return GRN_READING_FAIL(
        reading, 0, "nothing shows which modality holds gene expression; give --layer one of: %s",
        all.text);
}

/* The shared frame repeats a modality's own columns, as MODALITY:COLUMN. */
static bool is_copy(const char *heading, const char *modality, const grn_annotations *own)
{
    const size_t length = strlen(modality);
    const bool is_marked = strncmp(heading, modality, length) == 0 && heading[length] == ':';
    return grn_annotations_find(own, is_marked ? heading + length + 1 : heading) >= 0;
}

static grn_status add_shared_columns(grn_reading *reading, const grn_h5 *root, const char *modality)
{
    const bool is_turned = reading->request->orientation == GRN_GENES_IN_ROWS;
    const grn_names *cells = is_turned ? reading->genes : reading->samples;
    grn_annotations shared = {0},
                    *own = &reading->annotations[is_turned ? GRN_AXIS_GENES : GRN_AXIS_SAMPLES];
    grn_h5 group;
    grn_h5_frame frame;
    int64_t *rows;
    GRN_TRY(grn_h5_get(root, "obs", &group));
    GRN_TRY(grn_h5_open_frame(root->pool, root, &group, -1, &frame));
    GRN_TRY(grn_h5_annotate_from_frame(reading, &frame, NULL, &shared));
    GRN_TRY(grn_names_locate(root->pool, cells, frame.index, &rows));
    /* Cells that share a name can be told apart only by their places. */
    const bool repeats = grn_names_repeat(frame.index) >= 0;
    if (repeats && !grn_names_are_same(cells, frame.index))
        return GRN_OK;
    for (int64_t i = 0; i < shared.count; i++) {
        const grn_annotation *column = shared.items[i];
        if (is_copy(column->name, modality, own))
            continue;
        if (!repeats)
            GRN_TRY(grn_annotation_take_rows(root->pool, rows, cells->count, &column));
        GRN_TRY(grn_annotations_put(reading->pool, own, column));
    }
    const grn_embedding *joint = reading->embedding;
    if (!is_turned)
        GRN_TRY(grn_h5_find_embedding(root->pool, root, "obsm", frame.index->count, &joint));
    return joint == reading->embedding
               ? GRN_OK
               : grn_embedding_take(reading->pool, joint, repeats ? NULL : rows, cells->count,
                                    &reading->embedding);
}

grn_status grn_mudata_read(grn_reading *reading, const grn_h5 *root, const grn_h5 *modalities)
{
    grn_h5_members members;
    grn_h5 modality;
    int64_t chosen = 0;
    const char *layer;
    GRN_TRY(grn_h5_list_members(modalities, &members));
    GRN_TRY(choose_modality(reading, members.names, &chosen, &layer));
    GRN_TRY(grn_h5_get_member_at(&members, chosen, &modality));
    GRN_TRY(grn_anndata_read(reading, &modality, layer));
    GRN_TRY(GRN_READING_FACT(reading, "modality", "%s", members.names->items[chosen]));
    return add_shared_columns(reading, root, members.names->items[chosen]);
}
