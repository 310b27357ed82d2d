#include "io/datasets/account.h"
#include "io/datasets/small_activity.h"

START_TEST(an_hdf5_file_says_how_to_rebuild)
{
    expect_refusal(write_file("cells.h5ad", "\211HDF\r\n\032\n"), NULL, GRN_ERROR_FORMAT,
                   "-Dhdf5=enabled");
}
END_TEST

START_TEST(writing_anndata_says_so_too)
{
    FAILS(grn_activity_write(activity_in(three_samples()), path_to("out.h5ad")), GRN_ERROR_FILE,
          "-Dhdf5=enabled");
    EQUAL(count_files(), 0);
}
END_TEST

SUITE(an_hdf5_file_says_how_to_rebuild, writing_anndata_says_so_too)
