/* Embeddings in AnnData, MuData and loom files. */
#include "io/datasets/hdf5_writer.h"

static const float FIRST[] = {1, 2, 3, 4, 5, 6}, SECOND[] = {7, 8, 9, 10};

static void expect_embedding(const char *expected)
{
    const grn_dataset *data = read_data(finish(), NULL);
    SAME_TEXT(as_table(data), EXPECTED);
    SAME_TEXT(embedding_of(data), expected);
}

START_TEST(a_better_kind_of_embedding_is_preferred)
{
    static const char *const names[] = {"X_pca",  "spatial",        "X_draw_graph_fa",
                                        "X_TSNE", "X_harmony_umap", "X_umap"};
    for (int best = 0; best < GRN_COUNT(names); best++) {
        start_anndata("");
        put("obsm/proteins", H5T_NATIVE_FLOAT, 2, 2, SECOND);
        for (int i = 0; i < best; i++)
            put(format_text("obsm/%s", names[i]), H5T_NATIVE_FLOAT, 2, 2, SECOND);
        put(format_text("obsm/%s", names[best]), H5T_NATIVE_FLOAT, 2, 3, FIRST);
        expect_embedding(format_text("%s: 1 2 4 5", names[best]));
    }
    SAME_TEXT(embedding_of(read_data(path_to("data"), LIST("genes-in", "rows"))), "");
}
END_TEST

START_TEST(columns_of_obs_count_if_they_are_better)
{
    for (int i = 0; i < 2; i++) {
        start_anndata("");
        put(i ? "obsm/X_umap" : "obsm/X_pca", H5T_NATIVE_FLOAT, 2, 2, FIRST);
        put("obs/UMAP1", H5T_NATIVE_FLOAT, 2, 0, SECOND);
        put("obs/UMAP2", H5T_NATIVE_FLOAT, 2, 0, SECOND + 2);
        expect_embedding(i ? "X_umap: 1 2 3 4" : "UMAP: 7 9 8 10");
    }
}
END_TEST

START_TEST(a_data_frame_gives_its_pair_of_axes_or_its_only_two_columns)
{
    static const char *const columns[][3] = {
        {"PC_1", "PC_2", "PC_10"}, {"across", "up"}, {"a", "b", "c"}};
    for (int i = 0; i < GRN_COUNT(columns); i++) {
        start_anndata("");
        put_frame("obsm/pca", CELLS);
        for (int64_t j = 0; j < 3 && columns[i][j]; j++)
            put(format_text("obsm/pca/%s", columns[i][j]), H5T_NATIVE_FLOAT, 2, 0, FIRST + 2 * j);
        expect_embedding(i < 2 ? "pca: 1 3 2 4" : "");
    }
}
END_TEST

START_TEST(what_is_misshapen_or_huge_is_passed_over)
{
    start_anndata("");
    put("obsm/umap_long", H5T_NATIVE_FLOAT, INT64_C(1) << 40, 2, NULL);
    put("obsm/umap_wide", H5T_NATIVE_FLOAT, 2, INT64_C(1) << 40, NULL);
    put("obsm/umap_narrow", H5T_NATIVE_FLOAT, 2, 1, FIRST);
    put("obsm/umap_list", H5T_NATIVE_FLOAT, 2, 0, FIRST);
    put("obsm/umap_missing", H5T_NATIVE_FLOAT, 2, 2, (float[]){NAN, 1, INFINITY, 2});
    put("obsm/umap_text", text_type, 2, 2, LIST("a", "b", "c", "d"));
    EXPECT(H5Lcreate_soft("/absent", file, "obsm/umap_link", links, H5P_DEFAULT) >= 0);
    put("obsm/X_pca", H5T_NATIVE_INT, 2, 2, (int[]){1, 2, 3, 4});
    expect_embedding("X_pca: 1 2 3 4");
    start_anndata("");
    put_compressed("obsm/X_umap", false);
    expect_embedding("");
    start_anndata("");
    put("obsm", H5T_NATIVE_FLOAT, 2, 2, FIRST);
    expect_embedding("");
    SAME_TEXT(logged, "");
}
END_TEST

START_TEST(mudata_gives_the_shared_embedding_if_it_is_better)
{
    for (int i = 0; i < 2; i++) {
        start();
        put_frame("obs", LIST("c3", "c2", "c1"));
        put("obsm/X_umap", H5T_NATIVE_FLOAT, 3, 2, FIRST);
        put_frame("mod/rna/obs", CELLS);
        put_frame("mod/rna/var", GENES);
        put("mod/rna/X", H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
        put(i ? "mod/rna/obsm/X_umap" : "mod/rna/obsm/X_pca", H5T_NATIVE_FLOAT, 2, 2, SECOND);
        expect_embedding(i ? "X_umap: 7 8 9 10" : "X_umap: 5 6 3 4");
    }
}
END_TEST

START_TEST(loom_has_a_matrix_or_records_or_two_lists)
{
    const hid_t record = H5Tcreate(H5T_COMPOUND, 2 * sizeof(float));
    EXPECT(H5Tinsert(record, "_X", 0, H5T_NATIVE_FLOAT) >= 0 &&
           H5Tinsert(record, "_Y", sizeof(float), H5T_NATIVE_FLOAT) >= 0);
    for (int i = 0; i < 3; i++) {
        start();
        put("matrix", H5T_NATIVE_DOUBLE, 3, 2, BY_GENE);
        put_texts("row_attrs/Gene", GENES);
        put_texts("col_attrs/CellID", CELLS);
        put("col_attrs/_X", H5T_NATIVE_FLOAT, 2, 0, SECOND);
        put("col_attrs/_Y", H5T_NATIVE_FLOAT, 2, 0, SECOND + 2);
        if (i > 0)
            put("col_attrs/Embedding", i == 1 ? H5T_NATIVE_FLOAT : record, 2, i == 1 ? 2 : 0,
                FIRST);
        expect_embedding(i > 0 ? "Embedding: 1 2 3 4" : "embedding: 7 9 8 10");
    }
    SAME_TEXT(logged, "");
    EXPECT(H5Tclose(record) >= 0);
}
END_TEST

SUITE(a_better_kind_of_embedding_is_preferred, columns_of_obs_count_if_they_are_better,
      a_data_frame_gives_its_pair_of_axes_or_its_only_two_columns,
      what_is_misshapen_or_huge_is_passed_over, mudata_gives_the_shared_embedding_if_it_is_better,
      loom_has_a_matrix_or_records_or_two_lists)
