/* The target for files of regulons and of motif annotations. Regulons that are read must survive
 * being written and read back. */
#include "data/regulons.h"
#include "fuzz/fuzz.h"

static int64_t count_members(const grn_regulons *regulons)
{
    int64_t count = 0;
    for (int64_t r = 0; r < grn_regulons_count(regulons); r++)
        count += grn_regulons_size(regulons, r);
    return count;
}

void fuzz_regulons(fuzz_case *test)
{
    grn_reader *reader = NULL;
    grn_pruner *pruner = NULL;
    grn_regulons *regulons = NULL;
    WORKS(grn_reader_new(test->ctx, &reader));
    grn_options *options = grn_reader_options(fuzz_keep(test, reader));
    for (const char *name, *value; fuzz_next_setting(test, &name, &value);)
        fuzz_accepted(test, grn_options_set_text(options, name, value));
    const char *path = fuzz_unpack(test), *format;
    if (!path)
        return;
    WORKS(grn_pruner_new(test->ctx, &pruner));
    fuzz_accepted(test, grn_pruner_read_annotations(fuzz_keep(test, pruner), path));
    if (!fuzz_accepted(test, grn_reader_read_regulons(reader, path, NULL, &regulons)))
        return;
    fuzz_keep(test, regulons);
    WORKS(grn_reader_new(test->ctx, &reader));
    fuzz_keep(test, reader);
    for (int64_t i = 0; (format = grn_regulons_format_list(i)); i++) {
        grn_regulons *copy = NULL;
        path = fuzz_path(test, strcmp(format, "gmt") == 0 ? "copy.gmt" : "copy");
        if (!fuzz_accepted(test, grn_regulons_write(regulons, path, format)))
            continue;
        WORKS(grn_reader_read_regulons(reader, path, NULL, &copy));
        HOLDS(count_members(fuzz_keep(test, copy)) == count_members(regulons));
    }
}
