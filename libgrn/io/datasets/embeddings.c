#include "io/datasets/embeddings.h"

#include <math.h>

#include "core/letters.h"

enum {
    NAME_SIZE = 128 /* no longer name is taken for an embedding's */
};

static const char SEPARATORS[] = "_-. ";

/* The best comes first. Short words must start the name, or "phosphate" would count. */
static const struct {
    const char *word;
    bool anywhere;
} KINDS[] = {{"umap", true},       {"tsne", true},     {"t_sne", false},  {"draw_graph", false},
             {"phate", false},     {"pacmap", false},  {"trimap", false}, {"mde", false},
             {"embedding", false}, {"spatial", false}, {"pca", false},    {"pc", false},
             {"mds", false}};

int grn_embedding_merit(const char *name)
{
    char room[NAME_SIZE] = {0};
    if (strlen(name) >= sizeof room)
        return 0;
    for (size_t i = 0; name[i]; i++)
        room[i] = (char)(strchr(SEPARATORS, name[i]) ? '_' : grn_to_lower(name[i]));
    const char *plain = strncmp(room, "x_", 2) == 0 ? room + 2 : room;
    for (int i = 0; i < GRN_COUNT(KINDS); i++) {
        const char *found = strstr(plain, KINDS[i].word);
        if (found &&
            (KINDS[i].anywhere || (found == plain && !grn_is_lower(found[strlen(KINDS[i].word)]))))
            return 2 * ((int)GRN_COUNT(KINDS) - i) + (strcmp(plain, KINDS[i].word) == 0);
    }
    return 0;
}

bool grn_embedding_beats(const char *name, const grn_embedding *rival)
{
    return grn_embedding_merit(name) > (rival ? grn_embedding_merit(rival->name) : 0);
}

/* The place of the name whose last letter is `step` further on, or -1. */
static int64_t find_neighbour(const grn_names *names, const char *name, int step)
{
    char other[NAME_SIZE];
    char *last = stpcpy(other, name) - 1;
    *last = (char)(*last + step);
    return grn_names_find(names, other);
}

int64_t grn_second_axis(const grn_names *names, int64_t first)
{
    const char *name = names->items[first];
    const size_t length = strlen(name);
    if (length == 0 || length >= NAME_SIZE || !strchr("01xX", name[length - 1]) ||
        (length > 1 && grn_is_digit(name[length - 2])) ||
        (name[length - 1] == '1' && find_neighbour(names, name, -1) >= 0))
        return -1;
    return find_neighbour(names, name, 1);
}

bool grn_has_places(const double *x, const double *y, int64_t stride, int64_t count)
{
    for (int64_t i = 0, last = -1; i < count * stride; i += stride) {
        if (!isfinite(x[i]) || !isfinite(y[i]))
            continue;
        if (last >= 0 && (x[i] != x[last] || y[i] != y[last]))
            return true;
        last = i;
    }
    return false;
}

/* "UMAP" for UMAP_1. Loom's own pair is _X and _Y. */
static const char *stem_of(const char *axis, char room[NAME_SIZE])
{
    char *end = stpcpy(room, axis) - 1;
    while (end > room && strchr(SEPARATORS, end[-1]))
        end--;
    *end = '\0';
    return strcmp(axis, "_X") == 0 ? "embedding" : room;
}

static grn_status embed_by_pair(grn_dataset *data, const char *name, int64_t first, int64_t second)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const int64_t count = data->samples->count;
    double *x, *y;
    GRN_NEW(&pool, x, count);
    GRN_NEW(&pool, y, count);
    GRN_TRY(grn_dataset_copy_annotation(data, GRN_AXIS_SAMPLES, first, x));
    GRN_TRY(grn_dataset_copy_annotation(data, GRN_AXIS_SAMPLES, second, y));
    return grn_has_places(x, y, 1, count)
               ? grn_embedding_new(&data->object.pool, name, x, y, 1, count, &data->embedding)
               : GRN_OK;
}

grn_status grn_embed_by_annotations(grn_dataset *data)
{
    GRN_SCRATCH(pool, data->object.pool.ctx);
    const grn_annotations *columns = &data->annotations[GRN_AXIS_SAMPLES];
    grn_names *numeric;
    GRN_TRY(grn_names_new(&pool, &numeric));
    for (int64_t i = 0; i < columns->count; i++)
        GRN_TRY(
            grn_names_append(numeric, columns->items[i]->labels ? "" : columns->items[i]->name));
    for (int64_t first = 0; first < numeric->count; first++) {
        char room[NAME_SIZE];
        const int64_t second = grn_second_axis(numeric, first);
        const char *name = second < 0 ? "" : stem_of(numeric->items[first], room);
        if (grn_embedding_beats(name, data->embedding))
            GRN_TRY(embed_by_pair(data, name, first, second));
    }
    return GRN_OK;
}
