#include "io/datasets/matrix_lists.h"

#include <limits.h>
#include <sys/stat.h>

#include "io/folder.h"
#include "io/table.h"
#include "io/writer.h"

static const char WORD_ENDS[] = "_-. ";

typedef struct {
    const char *folder, *before, *after; /* the word matrix */
    const char *joint;                   /* for a name without that word */
} file_name;

static grn_status split_name(grn_pool *pool, const char *path, file_name *parts)
{
    char *copy;
    GRN_NEW_TEXT(pool, copy, path);
    char *slash = strrchr(copy, '/'), *name = slash ? slash + 1 : copy, *word = NULL;
    if (slash)
        *slash = '\0';
    char *extension = strstr(name, ".mtx");
    if (extension)
        *extension = '\0';
    for (char *next = name; (next = strstr(next, "matrix")); next++)
        word = next;
    *parts = (file_name){!slash  ? "."
                         : *copy ? copy
                                 : "/",
                         name, word ? word + strlen("matrix") : "", word ? "" : "_"};
    if (word)
        *word = '\0';
    return GRN_OK;
}

static grn_status find_as_tenx(grn_pool *pool, const file_name *parts, const char *word,
                               const char **path)
{
    char stem[2 * NAME_MAX];
    grn_format(pool->ctx, stem, sizeof stem, "%s%s%s%s", parts->before, parts->joint, word,
               parts->after);
    return grn_folder_find(pool, parts->folder, stem, false, path);
}

typedef struct {
    char text[NAME_MAX + 1];
    const char *items[NAME_MAX];
    int count;
} words;

static void split_words(const char *name, words *found)
{
    char *rest = found->text;
    *stpncpy(rest, name, NAME_MAX) = '\0';
    found->count = 0;
    for (const char *word; (word = grn_text_next_item(&rest, WORD_ENDS));)
        found->items[found->count++] = word;
}

static bool take_word(words *list, const char *word)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], word) == 0) {
            list->items[i] = list->items[--list->count];
            return true;
        }
    }
    return false;
}

/* A list's name has words of the matrix's, one that says what it lists, and no word that could tie
 * it to another matrix. Gives the number of shared words, or -1 for any other file. */
static int judge_name(const char *matrix, const char *name, grn_matrix_list *role)
{
    static const char *const roles[GRN_MATRIX_LISTS] = {
        [GRN_NAMES_OF_GENES] = "genes|gene|features|feature|var|genenames|geneids",
        [GRN_NAMES_OF_SYMBOLS] = "symbols",
        [GRN_NAMES_OF_CELLS] = "barcodes|barcode|cells|cell|obs|cellnames|cellids",
        [GRN_NAMES_OF_CELL_TABLE] = "cellmetadata",
        [GRN_NAMES_OF_ROWS] = "rows|row|rownames",
        [GRN_NAMES_OF_COLUMNS] = "cols|col|columns|colnames"};
    words of_matrix, own;
    int shared = 0, found = -1;
    bool has_names = false, is_table = false, is_text = false;
    split_words(matrix, &of_matrix);
    split_words(name, &own);
    for (int i = 0; i < own.count; i++) {
        const char *word = own.items[i];
        int named = GRN_MATRIX_LISTS - 1;
        while (named >= 0 && !grn_text_is(word, roles[named]))
            named--;
        is_text = is_text || grn_text_is(word, "tsv|csv|txt");
        has_names = has_names || grn_text_is(word, "names|name");
        is_table = is_table || grn_text_is(word, "metadata|meta|info");
        if (take_word(&of_matrix, word))
            shared += !grn_text_is(word, "gz");
        else if (named >= 0)
            found = GRN_MAX(found, named);
        else if (strncmp(word, "GSE", 3) != 0 && /* a list that a whole GEO series shares */
                 !grn_text_is(word,
                              "all|list|names|name|ids|id|metadata|meta|data|info|tsv|csv|txt|gz"))
            return -1;
    }
    if (found < 0 || (!is_text && found < GRN_NAMES_OF_ROWS))
        return -1;
    *role = found == GRN_NAMES_OF_GENES && has_names  ? GRN_NAMES_OF_SYMBOLS
            : found == GRN_NAMES_OF_CELLS && is_table ? GRN_NAMES_OF_CELL_TABLE
                                                      : (grn_matrix_list)found;
    return shared;
}

/* Of the files that could have a role, it takes the one whose name is most like the matrix's. */
static grn_status find_by_words(grn_pool *pool, const char *folder, const grn_folder_entries *files,
                                const char *matrix, grn_matrix_list wanted, const char **path)
{
    const char *best = NULL, *rival = NULL;
    int most = -1;
    for (int64_t i = 0; i < files->count; i++) {
        grn_matrix_list role;
        const int shared = judge_name(matrix, files->names[i], &role);
        if (shared < 0 || role != wanted || shared < most)
            continue;
        rival = shared == most ? best : NULL;
        best = files->names[i];
        most = shared;
    }
    if (rival)
        return GRN_FAIL_AT(pool->ctx, folder, 0,
                           "%s and %s could both go with %s; keep one of them in the folder", rival,
                           best, matrix);
    return best ? grn_path_join(pool, folder, best, path) : GRN_OK;
}

static bool is_wanted(const grn_matrix_lists *lists, grn_matrix_list role)
{
    const bool has_genes = *lists->paths[GRN_NAMES_OF_GENES] || *lists->paths[GRN_NAMES_OF_SYMBOLS],
               has_cells =
                   *lists->paths[GRN_NAMES_OF_CELLS] || *lists->paths[GRN_NAMES_OF_CELL_TABLE];
    if (role == GRN_NAMES_OF_SYMBOLS)
        return !lists->has_features;
    return role == GRN_NAMES_OF_GENES ? !has_genes
           : role < GRN_NAMES_OF_ROWS ? !has_cells
                                      : !has_genes && !has_cells;
}

grn_status grn_find_matrix_lists(grn_pool *pool, const char *matrix, grn_matrix_lists *lists)
{
    const char **paths = lists->paths, *slash = strrchr(matrix, '/'),
               *name = slash ? slash + 1 : matrix;
    struct stat status;
    file_name parts;
    grn_folder_entries files;
    *lists = (grn_matrix_lists){.paths = {"", "", "", "", "", ""}};
    if (strcmp(matrix, "-") == 0 || stat(matrix, &status) != 0 || !S_ISREG(status.st_mode))
        return GRN_OK;
    GRN_TRY(split_name(pool, matrix, &parts));
    GRN_TRY(find_as_tenx(pool, &parts, "features", &paths[GRN_NAMES_OF_GENES]));
    lists->has_features = *paths[GRN_NAMES_OF_GENES];
    if (!lists->has_features)
        GRN_TRY(find_as_tenx(pool, &parts, "genes", &paths[GRN_NAMES_OF_GENES]));
    GRN_TRY(find_as_tenx(pool, &parts, "barcodes", &paths[GRN_NAMES_OF_CELLS]));
    lists->is_tenx =
        (*paths[GRN_NAMES_OF_GENES] || *paths[GRN_NAMES_OF_CELLS]) && !strstr(name, "cells_x_");
    GRN_TRY(grn_folder_list(pool, parts.folder, &files));
    for (grn_matrix_list role = 0; role < GRN_MATRIX_LISTS; role++)
        if (is_wanted(lists, role))
            GRN_TRY(find_by_words(pool, parts.folder, &files, name, role, &paths[role]));
    return GRN_OK;
}
