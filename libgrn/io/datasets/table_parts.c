#include "io/datasets/table_parts.h"

#include <math.h>

#include "io/columns.h"
#include "io/datasets/cells.h"
#include "io/datasets/gene_naming.h"
#include "io/datasets/summary_rows.h"
#include "io/datasets/times.h"

/* The lines of one side that hold expression, with their names first among the columns that
 * describe them. */
typedef struct {
    int64_t *places, count; /* by line; -1 for a note */
    grn_columns columns;
} part;

static grn_status find_kept(const grn_plain_table *file, int side, part *kept)
{
    grn_reading *reading = file->reading;
    const grn_side *own = &file->sides[side];
    const grn_names *names = own->names;
    GRN_NEW(reading->pool, kept->places, names->count);
    for (int64_t line = 0; line < names->count; line++)
        kept->places[line] = own->is_note[line] ? -1 : kept->count++;
    if (kept->count == 0)
        return GRN_READING_FAIL(reading, reading->header_line, "there %s, so there are no %s",
                                names->count ? "are only names and notes" : "is only one column",
                                side == GRN_GENE_SIDE ? "genes" : "samples");
    if (kept->count < names->count) {
        grn_names *fewer;
        GRN_TRY(grn_names_new(reading->pool, &fewer));
        for (int64_t line = 0; line < names->count; line++)
            if (!own->is_note[line])
                GRN_TRY(grn_names_append(fewer, names->items[line]));
        names = fewer;
    }
    kept->columns =
        (grn_columns){.pool = reading->pool, .path = reading->path, .line = reading->header_line};
    return grn_columns_add(&kept->columns, own->are_rows ? file->corner : "", names);
}

/* Adds the notes of the other side, as text. `others` are the places of that side's lines. */
static grn_status gather_notes(const grn_plain_table *file, int side, const int64_t *others,
                               part *kept)
{
    GRN_SCRATCH(pool, file->reading->pool->ctx);
    const grn_side *notes = &file->sides[!side];
    const char ***texts; /* by line of the other side, and then by place */
    GRN_NEW(&pool, texts, notes->names->count);
    for (int64_t note = 0; note < notes->names->count; note++)
        if (others[note] < 0)
            GRN_NEW(&pool, texts[note], kept->count);
    for (const grn_word *word = file->words; word < file->words + file->word_count; word++)
        if (texts[word->places[!side]] && kept->places[word->places[side]] >= 0)
            texts[word->places[!side]][kept->places[word->places[side]]] = word->text;
    for (int64_t note = 0; note < notes->names->count; note++) {
        grn_names *column;
        if (!texts[note])
            continue;
        GRN_TRY(grn_names_new(kept->columns.pool, &column));
        for (int64_t line = 0; line < file->sides[side].names->count; line++) {
            if (kept->places[line] < 0)
                continue;
            const char *text = texts[note][kept->places[line]];
            const double value = text ? (double)NAN : grn_plain_value(file, side, line, note);
            char number[GRN_NUMBER_SIZE];
            number[isnan(value) ? 0 : grn_number_format(pool.ctx, value, number)] = '\0';
            GRN_TRY(grn_names_append(column, text ? text : number));
        }
        GRN_TRY(grn_columns_add(&kept->columns, notes->names->items[note], column));
    }
    return GRN_OK;
}

static grn_status refuse_faults(const grn_plain_table *file)
{
    const grn_side *genes = &file->sides[GRN_GENE_SIDE], *samples = &file->sides[GRN_SAMPLE_SIDE];
    for (const grn_word *word = file->words; word < file->words + file->word_count; word++) {
        const int64_t gene = word->places[GRN_GENE_SIDE], sample = word->places[GRN_SAMPLE_SIDE];
        if (word->is_text && !genes->is_note[gene] && !samples->is_note[sample])
            return grn_reading_refuse_value(
                file->reading, genes->lines ? genes->lines[gene] : samples->lines[sample],
                word->text, genes->names->items[gene], samples->names->items[sample]);
    }
    return GRN_OK;
}

/* The column that holds over twice as many of the listed names as `usual` does, or else that. */
static int64_t follow_matches(const grn_columns *columns, const grn_names *listed, int64_t usual)
{
    int64_t best = usual,
            most = columns->count > 1 ? 2 * grn_column_matches(&columns->items[usual], listed) : 0;
    for (int64_t place = 0; columns->count > 1 && place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        const int64_t matches = grn_column_matches(column, listed);
        if (matches > most && !grn_column_counts_rows(column) && column->kind != GRN_NAME_DECIMAL &&
            grn_distinct_share(column->texts) > 0.5) {
            most = matches;
            best = place;
        }
    }
    return best;
}

static grn_status annotate(const grn_plain_table *file, grn_axis axis, const grn_columns *columns,
                           int64_t names, int64_t times)
{
    grn_reading *reading = file->reading;
    grn_examples notes = {0}, summaries = {0};
    for (int64_t place = 0; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        /* Labels that repeat, such as conditions, describe the samples that they name. */
        if (place == times || !*column->heading ||
            (place == names && (axis == GRN_AXIS_GENES || grn_names_repeat(column->texts) < 0)))
            continue;
        if (axis == GRN_AXIS_SAMPLES && grn_is_summary_row(column->heading)) {
            grn_examples_add(&summaries, column->heading);
            continue;
        }
        GRN_TRY(grn_annotations_parse(reading->pool, &reading->annotations[axis], column->heading,
                                      column->texts->items, column->texts->count,
                                      file->table->separator));
        if (place != names)
            grn_examples_add(&notes, column->heading);
    }
    if (summaries.count)
        GRN_TRY(GRN_READING_FACT(reading, "unassigned reads left out", "%s", summaries.text));
    if (notes.count)
        grn_log(reading->pool->ctx, GRN_LOG_NOTE,
                "%s: these describe the %s, and are kept as annotations: %s", reading->path,
                axis == GRN_AXIS_GENES ? "genes" : "samples", notes.text);
    return GRN_OK;
}

/* The first column that is headed as genes, or has no heading; or else the first of all. */
static int64_t find_own_names(const grn_columns *columns)
{
    for (int64_t place = 0; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        if ((!*column->heading || grn_column_on(column, GRN_TOPIC_GENE) == GRN_STATES) &&
            !grn_column_counts_rows(column))
            return place;
    }
    return 0;
}

static grn_status name_genes(const grn_plain_table *file, const grn_columns *columns)
{
    grn_reading *reading = file->reading;
    const grn_request *request = reading->request;
    int64_t named;
    GRN_TRY(grn_columns_named(columns, "gene-column", request->gene_column, &named));
    const bool is_numbered =
        named >= 0 && !request->gene_column[strspn(request->gene_column, "0123456789")];
    const int64_t own =
        is_numbered
            ? named
            : follow_matches(columns, request->regulators ? request->regulators : request->targets,
                             find_own_names(columns));
    const grn_column *names = &columns->items[own];
    GRN_TRY(annotate(file, GRN_AXIS_GENES, columns, own, -1));
    reading->genes = names->texts;
    return columns->count == 1 || is_numbered
               ? GRN_OK
               : grn_name_genes(reading, names->heading, names->texts,
                                &(grn_gene_conventions){.has_only_genes = true}, NULL);
}

/* A time beside a status is how long a patient survived. */
static grn_status find_times(const grn_request *request, const grn_columns *columns, int64_t *found)
{
    *found = -1;
    if (request->sheet_has_times || grn_text_is(request->time_column, "none"))
        return GRN_OK;
    if (*request->time_column)
        return grn_columns_named(columns, "time-column", request->time_column, found);
    for (int64_t place = 1; place < columns->count; place++) {
        const char *heading = columns->items[place].heading;
        if (grn_heading_has(heading, "status|event|survival|censored")) {
            *found = -1;
            return GRN_OK;
        }
        if (grn_heading_on(heading, GRN_TOPIC_TIME) != GRN_STATES)
            continue;
        if (*found >= 0)
            return grn_columns_refuse(columns, *found, place, "the times", "time-column");
        *found = place;
    }
    return GRN_OK;
}

static grn_status read_times(const grn_plain_table *file, const part *samples,
                             const grn_names *texts)
{
    grn_reading *reading = file->reading;
    const grn_side *side = &file->sides[GRN_SAMPLE_SIDE];
    grn_times times = {.faulty = -1};
    for (int64_t i = texts->count - 1; i >= 0; i--)
        times.faulty = grn_is_gap(texts->items[i]) ? i : times.faulty;
    const grn_status status =
        times.faulty >= 0
            ? (grn_status)GRN_FAIL(reading->pool->ctx, GRN_ERROR_FORMAT, "is missing")
            : grn_times_parse(reading->pool, file->table, texts->items, texts->count, &times);
    if (status == GRN_ERROR_FORMAT) {
        int64_t line = 0;
        while (samples->places[line] != times.faulty)
            line++;
        return GRN_READING_FAIL(reading, side->lines ? side->lines[line] : 0,
                                "the time %s; for no series, give --time-column none",
                                reading->pool->ctx->error);
    }
    GRN_TRY(status);
    reading->times = times.values;
    return times.unit ? GRN_READING_FACT(reading, "times", "in %s", times.unit) : GRN_OK;
}

static grn_status name_samples(const grn_plain_table *file, const part *samples)
{
    grn_reading *reading = file->reading;
    const grn_request *request = reading->request;
    const grn_columns *columns = &samples->columns;
    int64_t names, times;
    GRN_TRY(grn_columns_named(columns, "sample-column",
                              request->samples ? "" : request->sample_column, &names));
    for (int64_t place = 0; names < 0 && place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        const bool is_name = place == 0 && *column->heading == '\0' && !file->lacks_sample_names &&
                             !grn_column_counts_rows(column);
        if (columns->count > 1 &&
            (is_name || grn_column_on(column, GRN_TOPIC_SAMPLE) == GRN_STATES) &&
            grn_names_repeat(column->texts) < 0)
            names = place;
    }
    if (request->samples || !*request->sample_column)
        names = follow_matches(columns, request->samples, GRN_MAX(names, 0));
    reading->samples = columns->items[names].texts;
    GRN_TRY(find_times(request, columns, &times));
    if (times >= 0)
        GRN_TRY(read_times(file, samples, columns->items[times].texts));
    return annotate(file, GRN_AXIS_SAMPLES, columns, names, times);
}

static grn_status keep_gene_lines(const grn_plain_table *file, const part *genes)
{
    const grn_side *side = &file->sides[GRN_GENE_SIDE];
    int64_t *lines;
    if (!side->lines)
        return GRN_OK;
    GRN_NEW(file->reading->pool, lines, genes->count);
    for (int64_t line = 0; line < side->names->count; line++)
        if (genes->places[line] >= 0)
            lines[genes->places[line]] = side->lines[line];
    file->reading->gene_lines = lines;
    return GRN_OK;
}

grn_status grn_plain_table_divide(const grn_plain_table *file)
{
    part parts[GRN_SIDES] = {0};
    const part *genes = &parts[GRN_GENE_SIDE], *samples = &parts[GRN_SAMPLE_SIDE];
    grn_matrix_buffer *matrix = &file->reading->matrix;
    for (int side = 0; side < GRN_SIDES; side++)
        GRN_TRY(find_kept(file, side, &parts[side]));
    GRN_TRY(refuse_faults(file));
    for (int side = 0; side < GRN_SIDES; side++)
        if (parts[!side].count < file->sides[!side].names->count)
            GRN_TRY(gather_notes(file, side, parts[!side].places, &parts[side]));
    if (genes->count < matrix->rows || samples->count < matrix->columns)
        grn_matrix_buffer_keep(matrix, genes->places, samples->places);
    GRN_TRY(keep_gene_lines(file, genes));
    GRN_TRY(name_samples(file, samples));
    return name_genes(file, &genes->columns);
}
