/* Embeddings that a caller sets, and those in pairs of annotations. */
#include "data/digest.h"
#include "io/datasets/account.h"

static const char TABLE[] = "gene,c1,c2,c3\na,1,0,2\nb,0,3,5\n";

START_TEST(an_embedding_follows_views_and_changes_no_digest)
{
    grn_dataset *data = read_data(write_file("table", TABLE), NULL), *view, *prepared;
    uint64_t before, after;
    FAILS(grn_dataset_copy_embedding(data, (double[6]){0}), GRN_ERROR_DATA, "no embedding");
    OK(grn_dataset_digest(ctx, data, &before));
    OK(grn_dataset_set_embedding(data, "map", (double[]){1, 2, 3, 4, 5, NAN}));
    OK(grn_dataset_digest(ctx, data, &after));
    EXPECT(before == after);
    OK(grn_dataset_keep_samples(data, (int64_t[]){2, 1}, 2, &view));
    OK(grn_dataset_prepare(keep(view), "rank", &prepared));
    OK(grn_dataset_set_embedding(data, "other", (double[6]){0}));
    SAME_TEXT(embedding_of(data), "other: 0 0 0 0 0 0");
    SAME_TEXT(embedding_of(view), "map: 3 4 NA NA");
    SAME_TEXT(embedding_of(keep(prepared)), "map: 3 4 NA NA");
}
END_TEST

START_TEST(the_best_pair_of_a_sheet_is_the_embedding)
{
    static const char *const cases[][2] = {
        {"UMAP_1,UMAP_2,a,b", "UMAP: 1 2 5 6 NA NA"},
        {"PC1,PC2,tSNE.2,tSNE.1", "tSNE: 4 3 8 7 11 10"},
        {"umap_x,umap_y,tsne_1,tsne_2", "umap: 1 2 5 6 NA NA"},
        {"wnnUMAP_1,wnnUMAP_2,UMAP 1,UMAP 2", "UMAP: 3 4 7 8 10 11"},
        {"X_pca2,X_pca1,X_pca0,a", "X_pca: 3 2 7 6 NA NA"},
        {"PC_11,PC_12,phosphate_1,phosphate_2", ""},
        {"UMAP_1,a,x,y", ""},
        {"PCAT1,PCAT2,rep1,rep2", ""},
    };
    for (int i = 0; i < GRN_COUNT(cases); i++) {
        const char *sheet =
            write_file("sheet", format_text("sample,%s\nc3,9,NA,10,11\nc1,1,2,3,4\nc2,5,6,7,8\n",
                                            cases[i][0]));
        SAME_TEXT(embedding_of(read_data(write_file("table", TABLE), LIST("samples", sheet))),
                  cases[i][1]);
    }
    const char *words = write_file("sheet", "sample,UMAP_1,UMAP_2\nc1,1,a\nc2,2,b\nc3,3,c\n");
    SAME_TEXT(embedding_of(read_data(path_to("table"), LIST("samples", words))), "");
}
END_TEST

START_TEST(each_sample_has_the_number_of_its_group)
{
    grn_dataset *data = dense_data(1, 5, normals(5)), *view;
    grn_grouping *grouping;
    int64_t groups[4];
    OK(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type",
                                       LIST("a", "c", "", "b", "c")));
    OK(grn_dataset_keep_samples(data, (int64_t[]){1, 2, 3, 4}, 4, &view));
    OK(grn_grouping_new(keep(view), "type", &grouping));
    OK(grn_grouping_copy_groups(keep(grouping), groups));
    EXPECT(memcmp(groups, (int64_t[]){1, -1, 0, 1}, sizeof groups) == 0);
}
END_TEST

SUITE(an_embedding_follows_views_and_changes_no_digest, the_best_pair_of_a_sheet_is_the_embedding,
      each_sample_has_the_number_of_its_group)
