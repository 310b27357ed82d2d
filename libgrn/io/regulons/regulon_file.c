/* Chooses the format in which regulons are written. */
#include "core/poll.h"
#include "io/networks/edge_tables.h"
#include "io/regulons/gmt.h"
#include "io/regulons/motif_table.h"

static grn_status write_decoupler(grn_writer *writer, const grn_regulons *regulons)
{
    const bool stabilities = grn_has_stabilities(regulons);
    for (int64_t i = 0; i < GRN_COUNT(grn_decoupler_header) - !stabilities; i++)
        grn_write_text(writer, grn_decoupler_header[i]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t r = 0; r < regulons->names->count; r++) {
        const grn_member *members = grn_members_of(regulons, r);
        GRN_TRY(grn_poll(regulons->object.pool.ctx));
        for (int64_t i = 0; i < regulons->items[r].count; i++) {
            grn_write_text(writer, regulons->names->items[r]);
            grn_write_text(writer, regulons->genes->items[members[i].gene]);
            grn_write_number(writer, members[i].weight);
            if (stabilities)
                grn_write_number(writer, members[i].stability);
            GRN_TRY(grn_writer_end_row(writer));
        }
    }
    return GRN_OK;
}

static const struct {
    const char *name;
    grn_status (*write)(grn_writer *writer, const grn_regulons *regulons);
} FORMATS[] = {
    {"decoupler", write_decoupler},
    {"gmt", grn_gmt_write},
    {"pyscenic", grn_motif_table_write},
};

const char *grn_regulons_format_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(FORMATS)) ? FORMATS[index].name : NULL;
}

static const char *implied_format(const grn_regulons *regulons, const char *path)
{
    if (grn_path_has_extension(path, "gmt"))
        return "gmt";
    return regulons->enrichments && grn_path_has_extension(path, "csv") ? "pyscenic" : "decoupler";
}

grn_status grn_regulons_write(const grn_regulons *regulons, const char *path, const char *format)
{
    GRN_REQUIRE(regulons, path);
    GRN_SCRATCH(pool, regulons->object.pool.ctx);
    grn_writer *writer;
    int64_t index;
    GRN_TRY(grn_registry_find(pool.ctx, grn_regulons_format_list, "format",
                              format ? format : implied_format(regulons, path), &index));
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    GRN_TRY(FORMATS[index].write(writer, regulons));
    return grn_writer_commit(writer);
}
