#include "io/regulons/sample_table.h"

#include "io/writer.h"

grn_status grn_write_sample_table(const grn_activity *activity, const double *values,
                                  const char *path)
{
    GRN_SCRATCH(pool, activity->object.pool.ctx);
    const grn_names *samples = activity->data->samples, *columns = activity->columns;
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    grn_write_text(writer, "sample");
    for (int64_t column = 0; column < columns->count; column++)
        grn_write_text(writer, columns->items[column]);
    GRN_TRY(grn_writer_end_row(writer));
    for (int64_t s = 0; s < samples->count; s++) {
        grn_write_text(writer, samples->items[s]);
        for (int64_t column = 0; column < columns->count; column++)
            grn_write_number(writer, values[column * samples->count + s]);
        GRN_TRY(grn_writer_end_row(writer));
    }
    return grn_writer_commit(writer);
}
