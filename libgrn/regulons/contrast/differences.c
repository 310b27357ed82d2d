#include "regulons/contrast/differences.h"

#include <math.h>

#include "core/poll.h"
#include "io/writer.h"

static const char *const LABELS[GRN_DIFFERENCE_LABELS] = {"regulator", "target", "group",
                                                          "reference", "within"};
static const char *const VALUES[GRN_DIFFERENCE_VALUES] = {
    "effect", "error", "p", "fdr", "group_units", "reference_units"};

void grn_differences_free(grn_differences *differences)
{
    grn_release(differences);
}

int64_t grn_differences_count(const grn_differences *differences)
{
    return differences ? differences->count : 0;
}

const char *grn_differences_label(const grn_differences *differences, int64_t row,
                                  grn_difference_label label)
{
    return grn_in_range(row, grn_differences_count(differences)) &&
                   grn_in_range(label, GRN_DIFFERENCE_LABELS)
               ? differences->rows[row].labels[label]
               : NULL;
}

double grn_differences_value(const grn_differences *differences, int64_t row,
                             grn_difference_value value)
{
    return grn_in_range(row, grn_differences_count(differences)) &&
                   grn_in_range(value, GRN_DIFFERENCE_VALUES)
               ? differences->rows[row].values[value]
               : (double)NAN;
}

/* The stratum comes last, so that the other columns keep their places. No values make a header. */
static grn_status write_row(grn_writer *writer, const grn_differences *table,
                            const char *const *labels, const double *values)
{
    for (int i = 0; i < GRN_DIFFERENCE_WITHIN; i++)
        if (i != GRN_DIFFERENCE_TARGET || table->has_targets)
            grn_write_text(writer, labels[i] ? labels[i] : "rest");
    for (int i = 0; i < GRN_DIFFERENCE_VALUES; i++) {
        if (values)
            grn_write_number(writer, values[i]);
        else
            grn_write_text(writer, VALUES[i]);
    }
    if (table->has_strata)
        grn_write_text(writer, labels[GRN_DIFFERENCE_WITHIN]);
    return grn_writer_end_row(writer);
}

grn_status grn_differences_write(const grn_differences *differences, const char *path)
{
    GRN_REQUIRE(differences, path);
    GRN_SCRATCH(pool, differences->object.pool.ctx);
    grn_writer *writer;
    GRN_TRY(grn_writer_open(&pool, path, &writer));
    GRN_TRY(write_row(writer, differences, LABELS, NULL));
    for (int64_t i = 0; i < differences->count; i++) {
        const grn_difference *row = &differences->rows[i];
        GRN_TRY(grn_poll_at(pool.ctx, i));
        GRN_TRY(write_row(writer, differences, row->labels, row->values));
    }
    return grn_writer_commit(writer);
}
