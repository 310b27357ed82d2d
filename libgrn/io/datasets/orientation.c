#include "io/datasets/orientation.h"

#include <math.h>

#include "core/summary.h"
#include "io/datasets/summary_rows.h"
#include "io/datasets/table_notes.h"
#include "io/headings.h"
#include "io/name_kinds.h"

enum {
    ROWS,
    COLUMNS,
    LEADING_NOTES = 8,
    LINES_COMPARED = 48,
    FEWEST_COMPARED = 6
};

/* Genes differ in level much more than samples do: by this factor in the deviation of their logs.
 */
static const double LEVEL_CONTRAST = 3;

/* A reason for each orientation, or NULL. */
typedef struct {
    const char *reasons[3];
} evidence;

static void add(evidence *found, int side, bool are_genes, const char *reason)
{
    const int way = (side == ROWS) == are_genes ? GRN_GENES_IN_ROWS : GRN_GENES_IN_COLUMNS;
    found->reasons[way] = found->reasons[way] ? found->reasons[way] : reason;
}

static bool has_any(const evidence *found)
{
    return found->reasons[GRN_GENES_IN_ROWS] || found->reasons[GRN_GENES_IN_COLUMNS];
}

static void weigh_names(const grn_plain_table *file, const grn_names *listed, bool are_genes,
                        const char *reason, evidence *found)
{
    if (!listed)
        return;
    int64_t counts[GRN_SIDES] = {grn_names_overlap(listed, file->sides[ROWS].names),
                                 grn_names_overlap(listed, file->sides[COLUMNS].names) +
                                     (*file->corner && grn_names_find(listed, file->corner) >= 0)};
    int64_t in_notes = 0; /* the rows may have other names in a column of text */
    for (const grn_word *word = file->words; word < file->words + file->word_count; word++)
        in_notes += file->sides[COLUMNS].is_note[word->places[COLUMNS]] &&
                    grn_names_find(listed, word->text) >= 0;
    if (counts[COLUMNS] == 0)
        counts[ROWS] += in_notes;
    /* A few stray matches are usual, as when samples are named after the gene knocked out. */
    if (counts[ROWS] > 2 * counts[COLUMNS] || counts[COLUMNS] > 2 * counts[ROWS])
        add(found, counts[ROWS] > counts[COLUMNS] ? ROWS : COLUMNS, are_genes, reason);
}

/* The share of some lines whose names pass a test. */
static double share_of(const grn_names *names, bool (*test)(const char *name))
{
    const int64_t count = GRN_MIN(names->count, LINES_COMPARED);
    int64_t passed = 0;
    for (int64_t i = 0; i < count; i++)
        passed += test(names->items[i * names->count / count]);
    return count ? (double)passed / (double)count : 0;
}

static bool is_numbered_sample(const char *name)
{
    return strpbrk(name, "0123456789") &&
           grn_heading_has(name, "sample|lib|library|patient|donor|subject|replicate|cell");
}

static void weigh_shapes(const grn_plain_table *file, evidence *found)
{
    for (int side = ROWS; side <= COLUMNS; side++) {
        const grn_names *names = file->sides[side].names;
        const grn_name_kind kind = grn_kind_of_names(names);
        if (kind == GRN_NAME_GENE_ID)
            add(found, side, true, "the form of the genes' ids");
        if (kind == GRN_NAME_SAMPLE_ID || share_of(names, is_numbered_sample) > 0.5)
            add(found, side, false, "the form of the samples' names");
    }
    const grn_names *rows = file->sides[ROWS].names;
    if (grn_is_summary_row(rows->items[0]) || grn_is_summary_row(rows->items[rows->count - 1]))
        add(found, ROWS, true, "the rows of unassigned reads");
}

bool grn_has_column_of_genes(const grn_plain_table *file)
{
    const grn_side *columns = &file->sides[COLUMNS];
    for (int64_t i = 0; i < columns->names->count; i++)
        if (columns->is_note[i] &&
            grn_heading_on(columns->names->items[i], GRN_TOPIC_GENE) == GRN_STATES &&
            grn_heading_on(file->corner, GRN_TOPIC_SAMPLE) != GRN_STATES)
            return true;
    return false;
}

/* A leading column such as gene_name or Length describes genes, and one such as batch samples. */
static void weigh_notes(const grn_plain_table *file, evidence *found)
{
    const grn_side *columns = &file->sides[COLUMNS];
    if (grn_has_column_of_genes(file))
        add(found, ROWS, true, "a column of notes");
    for (int64_t i = 0; i < GRN_MIN(columns->names->count, LEADING_NOTES); i++) {
        const char *heading = columns->names->items[i];
        const bool is_text = columns->is_note[i],
                   of_genes = grn_heading_on(heading, GRN_TOPIC_GENE_NOTE) == GRN_STATES,
                   of_samples =
                       (is_text && grn_heading_on(heading, GRN_TOPIC_SAMPLE) == GRN_STATES) ||
                       grn_heading_on(heading, GRN_TOPIC_SAMPLE_NOTE) == GRN_STATES;
        if (of_genes != of_samples && !strpbrk(heading, "0123456789") &&
            grn_heading_on(heading, GRN_TOPIC_INDEX) != GRN_STATES)
            add(found, ROWS, of_genes, "a column of notes");
        if (!is_text && !of_genes && !of_samples)
            return;
    }
}

/* How much the mean logarithms of some lines differ; NaN for data that are centred. */
static double spread_of_levels(const grn_plain_table *file, int side)
{
    const grn_side *own = &file->sides[side], *other = &file->sides[!side];
    const int64_t lines = GRN_MIN(own->names->count, LINES_COMPARED),
                  positions = GRN_MIN(other->names->count, LINES_COMPARED);
    double levels[LINES_COMPARED];
    int64_t count = 0;
    for (int64_t i = 0; i < lines; i++) {
        double sum = 0, terms = 0;
        for (int64_t j = 0; j < positions; j++) {
            const double value = grn_plain_value(file, side, i * own->names->count / lines,
                                                 j * other->names->count / positions);
            if (value < 0)
                return (double)NAN;
            sum += isnan(value) ? 0 : log1p(value);
            terms += !isnan(value);
        }
        if (terms > 0)
            levels[count++] = sum / terms;
    }
    return count < FEWEST_COMPARED ? (double)NAN : grn_spread_of(levels, count).deviation;
}

/* Whether the rows behave as genes do, or are named as genes are above columns that are not. */
static bool rows_are_like_genes(const grn_plain_table *file)
{
    const double row_kin = grn_kin_share(file->sides[ROWS].names),
                 column_kin = grn_kin_share(file->sides[COLUMNS].names);
    const bool named_as_samples = grn_kind_of_names(file->sides[ROWS].names) == GRN_NAME_WORD &&
                                  row_kin > 0.9 && column_kin < 0.5;
    return !named_as_samples &&
           file->sides[ROWS].names->count > file->sides[COLUMNS].names->count &&
           spread_of_levels(file, ROWS) > LEVEL_CONTRAST * spread_of_levels(file, COLUMNS);
}

/* The corner cell "sample" may head the row of names, as it does in Xena's tables, and a first
 * column of numbers may be ids. So these yield to other evidence, and to the look of the values. */
static void weigh_doubtful(const grn_plain_table *file, bool lacks_row_names, evidence *found)
{
    if (has_any(found) ||
        !(lacks_row_names || grn_heading_on(file->corner, GRN_TOPIC_SAMPLE) == GRN_STATES))
        return;
    add(found, ROWS, false, lacks_row_names ? "the lack of row names" : "the corner cell");
    if (rows_are_like_genes(file))
        add(found, ROWS, true, "the spread of the rows' levels");
}

grn_status grn_find_orientation(const grn_plain_table *file, bool lacks_row_names,
                                grn_orientation *orientation)
{
    grn_reading *reading = file->reading;
    const grn_request *hints = reading->request;
    *orientation = hints->orientation;
    if (*orientation != GRN_GENES_UNKNOWN)
        return grn_reading_note_orientation(reading, *orientation, "the option genes-in");
    evidence found = {0};
    const grn_names *columns = file->sides[COLUMNS].names;
    weigh_names(file, hints->samples, false, "the sample sheet", &found);
    weigh_names(file, hints->regulators, true, "the list of regulators", &found);
    weigh_names(file, hints->targets, true, "the list of targets", &found);
    if (*hints->gene_column && (strcmp(hints->gene_column, file->corner) == 0 ||
                                grn_names_find(columns, hints->gene_column) >= 0))
        add(&found, ROWS, true, "the option gene-column");
    if (*hints->sample_column && !hints->samples)
        add(&found, ROWS, false, "the option sample-column");
    if (hints->folder_orientation != GRN_GENES_UNKNOWN)
        add(&found, ROWS, hints->folder_orientation == GRN_GENES_IN_ROWS, "the kind of folder");
    if (grn_heading_on(file->corner, GRN_TOPIC_GENE) == GRN_STATES &&
        !strpbrk(file->corner, "0123456789"))
        add(&found, ROWS, true, "the corner cell");
    if (grn_heading_on(file->corner, GRN_TOPIC_TIME) == GRN_STATES ||
        (columns->count > 0 && grn_text_is(columns->items[0], "time")))
        add(&found, ROWS, false, "the Time column");
    if (!has_any(&found)) {
        weigh_notes(file, &found);
        weigh_shapes(file, &found);
    }
    weigh_doubtful(file, lacks_row_names, &found);

    const char *in_rows = found.reasons[GRN_GENES_IN_ROWS],
               *in_columns = found.reasons[GRN_GENES_IN_COLUMNS];
    if (in_rows && in_columns)
        return GRN_READING_FAIL(reading, 0,
                                "%s says that genes are rows, but %s says columns; give --genes-in "
                                "rows or --genes-in columns",
                                in_rows, in_columns);
    if (!in_rows && !in_columns)
        return GRN_READING_FAIL(reading, 0,
                                "nothing shows whether genes are the rows (such as '%s') or the "
                                "columns (such as '%s'); "
                                "give --genes-in rows or --genes-in columns",
                                file->sides[ROWS].names->items[0],
                                columns->count ? columns->items[0] : file->corner);
    *orientation = in_rows ? GRN_GENES_IN_ROWS : GRN_GENES_IN_COLUMNS;
    return grn_reading_note_orientation(reading, *orientation, in_rows ? in_rows : in_columns);
}
