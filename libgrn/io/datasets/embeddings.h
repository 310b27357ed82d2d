/* Recognising an embedding by its name, or by those of its two columns. */
#ifndef GRN_IO_DATASETS_EMBEDDINGS_H
#define GRN_IO_DATASETS_EMBEDDINGS_H

#include "data/dataset.h"
#include "data/embedding.h"

/* How well a thing of this name would suit a drawing: a UMAP most, and 0 if it is no embedding. */
int grn_embedding_merit(const char *name);

/* Whether the name promises a better one than `rival`, which may be NULL. */
bool grn_embedding_beats(const char *name, const grn_embedding *rival);

/* If `names[first]` is a first axis, as UMAP_1, x or tsne0 is, the place of its second; or -1. */
int64_t grn_second_axis(const grn_names *names, int64_t first);

/* Whether samples lie at more than one place. Some programs write zeros to stand for none. The
 * arguments are as for grn_embedding_new(). */
bool grn_has_places(const double *x, const double *y, int64_t stride, int64_t count);

/* Takes the embedding from the best pair of the samples' annotations, if that beats its own. */
GRN_MUST_CHECK grn_status grn_embed_by_annotations(grn_dataset *data);

#endif
