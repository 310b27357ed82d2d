/* Writes small HDF5 files, as their formats describe them. */
#ifndef GRN_TESTS_IO_DATASETS_HDF5_WRITER_H
#define GRN_TESTS_IO_DATASETS_HDF5_WRITER_H

#include <hdf5.h>

#include "io/datasets/account.h"

static const char EXPECTED[] = "c1 c2; a 1 0; b 0 2.5; c 3 4";
static const double BY_CELL[] = {1, 0, 3, 0, 2.5, 4}, BY_GENE[] = {1, 0, 0, 2.5, 3, 4};
static const char *const GENES[] = {"a", "b", "c", NULL}, *const CELLS[] = {"c1", "c2", NULL};

static hid_t file, links, text_type;

static inline void start_with(hid_t properties)
{
    file = H5Fcreate(path_to("data"), H5F_ACC_TRUNC, properties, H5P_DEFAULT);
    links = H5Pcreate(H5P_LINK_CREATE);
    text_type = H5Tcopy(H5T_C_S1);
    EXPECT(file >= 0 && H5Pset_create_intermediate_group(links, 1) >= 0);
    EXPECT(H5Tset_size(text_type, H5T_VARIABLE) >= 0 && H5Tset_cset(text_type, H5T_CSET_UTF8) >= 0);
}

static inline void start(void)
{
    start_with(H5P_DEFAULT);
}

static inline const char *finish(void)
{
    EXPECT(H5Tclose(text_type) >= 0 && H5Pclose(links) >= 0 && H5Fclose(file) >= 0);
    return path_to("data");
}

/* A list if `columns` is 0. Without `items` it has a shape, but nothing stored. */
static inline void put(const char *name, hid_t type, int64_t rows, int64_t columns,
                       const void *items)
{
    const hsize_t shape[] = {(hsize_t)rows, (hsize_t)columns};
    const hid_t space = H5Screate_simple(columns ? 2 : 1, shape, NULL);
    const hid_t array = H5Dcreate2(file, name, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    EXPECT(array >= 0 &&
           (!items || H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, items) >= 0));
    EXPECT(H5Dclose(array) >= 0 && H5Sclose(space) >= 0);
}

static inline void erase(const char *name)
{
    EXPECT(H5Ldelete(file, name, H5P_DEFAULT) >= 0);
}

static inline int64_t length_of(const char *const *texts)
{
    int64_t count = 0;
    while (texts[count])
        count++;
    return count;
}

static inline void put_texts(const char *name, const char *const *texts)
{
    put(name, text_type, length_of(texts), 0, texts);
}

/* In cells just as wide as the longest, padded as NumPy pads them. */
static inline void put_fixed_texts(const char *name, const char *const *texts)
{
    size_t width = 1;
    for (const char *const *text = texts; *text; text++)
        width = GRN_MAX(width, strlen(*text));
    char *cells = zeroed(length_of(texts) + 1, width);
    for (size_t i = 0; texts[i]; i++)
        stpcpy(cells + i * width, texts[i]);
    const hid_t type = H5Tcopy(H5T_C_S1);
    EXPECT(H5Tset_size(type, width) >= 0 && H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0);
    put(name, type, length_of(texts), 0, cells);
    EXPECT(H5Tclose(type) >= 0);
}

static inline void put_attribute(const char *owner, const char *name, hid_t type, hsize_t count,
                                 const void *items)
{
    const hid_t space = count > 1 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    const hid_t object = H5Oopen(file, owner, H5P_DEFAULT);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    EXPECT(attribute >= 0 && H5Awrite(attribute, type, items) >= 0);
    EXPECT(H5Aclose(attribute) >= 0 && H5Oclose(object) >= 0 && H5Sclose(space) >= 0);
}

static inline void put_frame(const char *frame, const char *const *names)
{
    put_texts(format_text("%s/names", frame), names);
    put_attribute(frame, "_index", text_type, 1, LIST("names"));
}

static inline void put_compressed(const char *group, bool by_gene)
{
    put(format_text("%s/data", group), H5T_NATIVE_FLOAT, 4, 0,
        by_gene ? (float[]){1, 2.5F, 4, 3} : (float[]){3, 1, 2.5F, 4});
    put(format_text("%s/indices", group), H5T_NATIVE_INT, 4, 0,
        by_gene ? (int[]){0, 1, 1, 0} : (int[]){2, 0, 1, 2});
    put(format_text("%s/indptr", group), H5T_NATIVE_INT, 3 + by_gene, 0,
        by_gene ? (int[]){0, 1, 2, 4} : (int[]){0, 2, 4, 0});
}

static inline void mark_sparse(const char *group, const char *encoding, int64_t cells,
                               int64_t genes)
{
    const bool old = !strchr(encoding, '_');
    put_attribute(group, old ? "h5sparse_format" : "encoding-type", text_type, 1, &encoding);
    put_attribute(group, old ? "h5sparse_shape" : "shape", H5T_NATIVE_INT64, 2,
                  (int64_t[]){cells, genes});
}

/* Leaves the file open. */
static inline void start_anndata(const char *encoding)
{
    start();
    put_frame("obs", CELLS);
    put_frame("var", GENES);
    if (!*encoding) {
        put("X", H5T_NATIVE_DOUBLE, 2, 3, BY_CELL);
        return;
    }
    put_compressed("X", encoding[2] == 'c');
    mark_sparse("X", encoding, 2, 3);
}

#endif
