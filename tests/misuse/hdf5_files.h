/* The least file of each HDF5 format. Each holds two genes and two cells, but its matrix can claim
 * to be longer, in which case nothing of that is stored. */
#ifndef GRN_TESTS_MISUSE_HDF5_FILES_H
#define GRN_TESTS_MISUSE_HDF5_FILES_H

#include "misuse/features.h"
#include "support/support.h"

enum {
    HDF5_FORMATS = 3
};

#if HAS_HDF5
#include <hdf5.h>

/* A list if `columns` is 0. */
static void store_array(hid_t file, const char *name, hid_t type, hsize_t rows, hsize_t columns,
                        const void *items)
{
    const hid_t links = H5Pcreate(H5P_LINK_CREATE),
                space = H5Screate_simple(1 + (columns > 0), (hsize_t[]){rows, columns}, NULL);
    H5Pset_create_intermediate_group(links, true);
    const hid_t array = H5Dcreate2(file, name, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    EXPECT(rows > 3 || H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, items) >= 0);
    EXPECT(H5Dclose(array) >= 0 && H5Pclose(links) >= 0 && H5Sclose(space) >= 0);
}

static const char *hdf5_file(int format, hsize_t length)
{
    static const char *const matrices[HDF5_FORMATS] = {"X", "matrix", "genome/data"};
    static const char *const lists[HDF5_FORMATS][4] = {
        {"obs/i", "var/i", "obs/type"},
        {"row_attrs/Gene", "col_attrs/CellID", "col_attrs/type"},
        {"genome/genes", "genome/gene_names", "genome/barcodes"}};
    const bool sparse = format == 2;
    const char *path = path_to("data.h5");
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT),
                letter = H5Tcopy(H5T_C_S1);
    EXPECT(H5Tset_size(letter, 2) >= 0);
    store_array(file, matrices[format], H5T_NATIVE_INT, length, sparse ? 0 : 2,
                (int[]){1, 2, 3, 4});
    for (const char *const *list = lists[format]; *list; list++)
        store_array(file, *list, letter, sparse ? 2 : length, 0, "a\0b");
    for (const char *const *frame = LIST("obs", "var"); format == 0 && *frame; frame++) {
        const hid_t scalar = H5Screate(H5S_SCALAR),
                    index = H5Acreate_by_name(file, *frame, "_index", letter, scalar, H5P_DEFAULT,
                                              H5P_DEFAULT, H5P_DEFAULT);
        EXPECT(H5Awrite(index, letter, "i") >= 0 && H5Aclose(index) >= 0 && H5Sclose(scalar) >= 0);
    }
    if (sparse) {
        store_array(file, "genome/indices", H5T_NATIVE_INT, length, 0, (int[]){1, 0});
        store_array(file, "genome/indptr", H5T_NATIVE_INT, 3, 0, (int[]){0, 1, 2});
        store_array(file, "genome/shape", H5T_NATIVE_INT, 2, 0, (int[]){2, 2});
    }
    EXPECT(H5Tclose(letter) >= 0 && H5Fclose(file) >= 0);
    return path;
}
#else
#define hdf5_file(format, length) NULL
#endif

#endif
