#include "io/datasets/table_parts.h"

#include <math.h>

#include "io/columns.h"
#include "io/datasets/cells.h"
#include "io/datasets/genes.h"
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

/* The first column names the genes, unless it holds ids beside stated symbols, or no names at all.
 */
static grn_status find_gene_names(const grn_columns *columns, grn_gene_columns *found)
{
    GRN_SCRATCH(pool, columns->pool->ctx);
    const grn_column *first = columns->items;
    const char **headings;
    const grn_names **texts;
    *found = (grn_gene_columns){.symbols = 0, .ids = -1, .rival = -1};
    if (columns->count == 1)
        return GRN_OK;
    GRN_NEW(&pool, headings, columns->count);
    GRN_NEW(&pool, texts, columns->count);
    for (int64_t place = 0; place < columns->count; place++) {
        const grn_column *column = &columns->items[place];
        headings[place] = column->heading;
        texts[place] = grn_column_counts_rows(column) ? NULL : column->texts;
    }
    *found = grn_find_gene_columns(headings, texts, columns->count);
    const bool is_headed = !*first->heading || grn_column_on(first, GRN_TOPIC_GENE) == GRN_STATES,
               is_id = first->kind != GRN_NAME_WORD ||
                       grn_heading_has(first->heading, "id|geneid|probe|locus");
    const bool is_index = first->kind == GRN_NAME_INTEGER && !*first->heading;
    if (is_headed && !is_index && (!is_id || !found->symbols_are_stated)) {
        *found = (grn_gene_columns){
            .symbols = 0, .ids = found->ids > 0 && !is_id ? found->ids : -1, .rival = -1};
    } else if (is_headed && !is_index && found->symbols != 0) {
        found->ids = 0;
    } else if (!found->symbols_are_stated && found->ids >= 0) {
        *found = (grn_gene_columns){.symbols = found->ids, .ids = -1, .rival = -1};
    }
    found->symbols = GRN_MAX(found->symbols, 0);
    return found->rival < 0 ? GRN_OK
                            : grn_columns_refuse(columns, found->symbols, found->rival,
                                                 "the genes' names", "gene-column");
}

/* A gene with no symbol goes by its id. */
static grn_status blank_missing(grn_pool *pool, const grn_names *symbols, grn_names **blanked)
{
    GRN_TRY(grn_names_new(pool, blanked));
    for (int64_t i = 0; i < symbols->count; i++) {
        const char *symbol = symbols->items[i];
        const bool is_missing =
            strcmp(symbol, "nan") != 0 && grn_is_missing(symbol); /* a fly's gene */
        GRN_TRY(grn_names_append(
            *blanked, is_missing || strspn(symbol, "-.") == strlen(symbol) ? "" : symbol));
    }
    return GRN_OK;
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

static grn_status name_genes(const grn_plain_table *file, const grn_columns *columns)
{
    grn_reading *reading = file->reading;
    const grn_request *request = reading->request;
    grn_gene_columns found = {.ids = -1};
    GRN_TRY(grn_columns_named(columns, "gene-column", request->gene_column, &found.symbols));
    if (found.symbols < 0)
        GRN_TRY(find_gene_names(columns, &found));
    int64_t chosen = request->by_id && found.ids >= 0 ? found.ids : found.symbols;
    if (!*request->gene_column && !request->by_id)
        chosen = follow_matches(
            columns, request->regulators ? request->regulators : request->targets, chosen);
    GRN_TRY(annotate(file, GRN_AXIS_GENES, columns, chosen, -1));
    reading->genes = columns->items[chosen].texts;
    if (found.ids < 0 || (chosen != found.symbols && !request->by_id))
        return GRN_OK;
    grn_names *symbols;
    GRN_TRY(blank_missing(reading->pool, columns->items[found.symbols].texts, &symbols));
    return grn_name_features(reading,
                             (grn_features){symbols, columns->items[found.ids].texts, NULL});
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
