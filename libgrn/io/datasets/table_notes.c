#include "io/datasets/table_notes.h"

#include <math.h>

#include "data/spellings.h"
#include "io/datasets/line_content.h"
#include "io/datasets/summary_rows.h"
#include "io/headings.h"
#include "io/name_kinds.h"

enum {
    EDGE = 64,             /* notes of numbers are sought among so many lines at either end */
    NUMBERS_PER_TEXT = 10, /* in a column such as Start, which lists the exons of some genes */
    FEWEST_KIN = 2,
    FEWEST_FOR_STYLE = 8,
    MOST_WORDS = 8
};

/* The lines near the ends that are not yet notes, and how many others there are of each's family.
 */
typedef struct {
    int64_t lines[2 * EDGE], kin[2 * EDGE], count;
    uint64_t families[2 * EDGE];
    bool has_families; /* most of them belong to one */
} window;

static void open_window(const grn_names *names, const bool *is_note, window *near)
{
    int64_t line = 0, last = names->count, related = 0;
    near->count = 0;
    for (int64_t taken = 0; last > 0 && taken < EDGE; last--)
        taken += !is_note || !is_note[last - 1];
    for (; line < names->count; line = near->count == EDGE ? GRN_MAX(line + 1, last) : line + 1) {
        if (is_note && is_note[line])
            continue;
        near->families[near->count] = grn_name_family(names->object.pool.ctx, names->items[line]);
        near->lines[near->count++] = line;
    }
    for (int64_t i = 0; i < near->count; i++) {
        near->kin[i] = -1;
        for (int64_t j = 0; j < near->count; j++)
            near->kin[i] += near->families[j] == near->families[i];
        related += near->kin[i] > 0;
    }
    near->has_families = 2 * related > near->count;
}

double grn_kin_share(const grn_names *names)
{
    window near;
    int64_t related = 0;
    open_window(names, NULL, &near);
    for (int64_t i = 0; i < near.count; i++)
        related += near.kin[i] > 0;
    return (double)related / (double)GRN_MAX(near.count, 1);
}

/* Such as "1 234" or "5%", which is a value that cannot be read. */
static bool is_like_number(const char *text)
{
    text += strspn(text, "<>~+-");
    const size_t length = strspn(text, "0123456789., '%\xc2\xa0");
    return length > 0 &&
           (!text[length] || ((text[length] | 0x20) == 'e' &&
                              !text[length + 1 + strspn(text + length + 1, "+-0123456789")]));
}

static bool has_more_numbers(const grn_plain_table *file, int side, int64_t line, int64_t texts)
{
    const grn_side *along = &file->sides[!side];
    for (int64_t i = 0; texts > 0 && i < along->names->count; i++)
        texts -= !along->is_note[i] && !isnan(grn_plain_value(file, side, line, i));
    return texts <= 0;
}

static bool is_described(const char *name)
{
    static const grn_topic topics[] = {GRN_TOPIC_GENE,        GRN_TOPIC_SAMPLE,
                                       GRN_TOPIC_ARM,         GRN_TOPIC_GENE_NOTE,
                                       GRN_TOPIC_SAMPLE_NOTE, GRN_TOPIC_NUISANCE};
    bool found = false;
    for (int64_t i = 0; i < GRN_COUNT(topics); i++)
        found = found || grn_heading_on(name, topics[i]) != GRN_SILENT;
    return found;
}

/* A gene or a sample may have "n.d." or "failed" throughout, and that is an error. So a line of one
 * text is a note only by its name or its place, and none is if it is named like its neighbours. */
static grn_status mark_texts(const grn_plain_table *file, int side)
{
    GRN_SCRATCH(pool, file->reading->pool->ctx);
    const grn_side *own = &file->sides[side];
    const int64_t count = own->names->count;
    struct {
        int64_t texts;
        const char *first;
        bool varies;
    } * seen;
    bool *is_text;
    window near;
    GRN_NEW(&pool, seen, count);
    GRN_NEW(&pool, is_text, count);
    for (const grn_word *word = file->words; word < file->words + file->word_count; word++) {
        const int64_t line = word->places[side];
        if (!word->is_text || file->sides[!side].is_note[word->places[!side]] ||
            grn_is_gap(word->text) || is_like_number(word->text))
            continue;
        seen[line].first = seen[line].texts++ ? seen[line].first : word->text;
        seen[line].varies |= strcmp(word->text, seen[line].first) != 0;
    }
    for (int64_t line = 0; line < count; line++) {
        const int64_t texts = seen[line].texts;
        const bool is_mixed =
            texts > 0 && grn_heading_on(own->names->items[line], GRN_TOPIC_GENE_NOTE);
        is_text[line] =
            !has_more_numbers(file, side, line, is_mixed ? NUMBERS_PER_TEXT * texts : texts) &&
            file->sides[!side].names->count > 1;
    }
    open_window(own->names, is_text, &near);
    int64_t first = 0, last = count - 1;
    while (first < count && is_text[first])
        first++;
    while (last >= 0 && is_text[last])
        last--;
    for (int64_t line = 0; first < count && line < count; line++) {
        if (!is_text[line])
            continue;
        const char *name = own->names->items[line];
        const uint64_t family = grn_name_family(pool.ctx, name);
        bool has_kin = false;
        for (int64_t i = 0; i < near.count; i++)
            has_kin |= near.families[i] == family;
        const bool is_outside = line < first || (line > last && side == GRN_SAMPLE_SIDE);
        own->is_note[line] = !has_kin && (is_outside || is_described(name) ||
                                          (seen[line].varies && side == GRN_SAMPLE_SIDE));
    }
    return GRN_OK;
}

grn_status grn_mark_text_notes(const grn_plain_table *file)
{
    if (file->word_count == 0)
        return GRN_OK;
    GRN_TRY(mark_texts(file, GRN_SAMPLE_SIDE));
    return mark_texts(file, GRN_GENE_SIDE);
}

/* Applies the option annotation-columns, or value-columns. */
static grn_status apply_option(const grn_plain_table *file, bool as_notes, bool **is_settled)
{
    GRN_SCRATCH(pool, file->reading->pool->ctx);
    const grn_request *request = file->reading->request;
    char *list;
    GRN_NEW_TEXT(&pool, list, as_notes ? request->annotation_columns : request->value_columns);
    for (const char *name; (name = grn_text_next_item(&list, ","));) {
        const int side = grn_names_find(file->sides[GRN_SAMPLE_SIDE].names, name) >= 0;
        const int64_t line = grn_names_find(file->sides[side].names, name);
        if (line < 0)
            return GRN_READING_FAIL(file->reading, 0,
                                    "--%s-columns names '%.60s', which heads no column or row",
                                    as_notes ? "annotation" : "value", name);
        file->sides[side].is_note[line] = as_notes;
        is_settled[side][line] = true;
    }
    return GRN_OK;
}

typedef enum {
    PLAIN,
    LONER,    /* its name is of no family */
    STRANGER, /* nor is it in the style of the others */
    SUSPECT,  /* its name may say that it is a note */
    STATED
} suspicion;

static bool is_listed(const grn_request *request, int side, const char *name)
{
    if (side == GRN_SAMPLE_SIDE)
        return (request->samples && grn_names_find(request->samples, name) >= 0) ||
               grn_label_as_control(name) != GRN_NOT_CONTROL ||
               grn_text_is(name, "blank|water|input");
    return (request->regulators && grn_names_find(request->regulators, name) >= 0 &&
            grn_heading_on(name, GRN_TOPIC_GENE) != GRN_STATES) ||
           (request->targets && grn_names_find(request->targets, name) >= 0);
}

/* A word among symbols that start with capitals, as those of flies and bacteria often do not; or
 * one among ids or names of one pattern. */
static bool is_strange_gene(const grn_names *names, const window *near, int64_t i)
{
    const char *name = names->items[near->lines[i]];
    bool has_large_family = false;
    if (near->count < FEWEST_FOR_STYLE || strlen(name) < 3 || strpbrk(name, "0123456789") ||
        !strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))
        return false;
    for (int64_t j = 0; j < near->count; j++)
        has_large_family |= 3 * near->kin[j] > 2 * near->count;
    if (has_large_family || strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"))
        return has_large_family;
    int64_t lower = 0;
    for (int64_t line = 0; lower <= MOST_WORDS && line < names->count; line++)
        lower += *names->items[line] >= 'a' && *names->items[line] <= 'z' &&
                 !strpbrk(names->items[line], "0123456789-");
    return lower <= MOST_WORDS && 4 * lower < names->count;
}

static suspicion suspect(const grn_plain_table *file, int side, const window *near, int64_t i)
{
    const grn_names *names = file->sides[side].names;
    const char *name = names->items[near->lines[i]];
    const bool of_genes = side == GRN_GENE_SIDE;
    const bool is_symbol =
        of_genes && !near->has_families && strpbrk(name, "0123456789") && !strpbrk(name, "_ .");
    if (is_symbol || (near->kin[i] >= FEWEST_KIN && 2 * near->kin[i] >= near->count) ||
        is_listed(file->reading->request, side, name))
        return PLAIN;
    grn_statement statement =
        grn_heading_on(name, of_genes ? GRN_TOPIC_SAMPLE_NOTE : GRN_TOPIC_GENE_NOTE);
    if (of_genes ? grn_heading_on(name, GRN_TOPIC_TIME) == GRN_STATES
                 : grn_heading_on(name, GRN_TOPIC_GENE) == GRN_STATES || !*name)
        statement = GRN_STATES;
    /* Numbers make a gene of "age-1", and samples of "mean1" and "mean2". */
    const char *number = strpbrk(name, "0123456789");
    const bool is_numbered = number && (near->kin[i] > 0 || (of_genes && strlen(name) < 6));
    if (statement == GRN_STATES && !is_numbered)
        return STATED;
    if (statement != GRN_SILENT && near->kin[i] < FEWEST_KIN)
        return SUSPECT;
    if (of_genes)
        return is_strange_gene(names, near, i)                                     ? STRANGER
               : near->kin[i] == 0 && 2 * near->kin[near->count / 2] > near->count ? LONER
                                                                                   : PLAIN;
    return near->kin[i] >= FEWEST_KIN                ? PLAIN
           : near->has_families && near->kin[i] == 0 ? STRANGER
                                                     : LONER;
}

typedef enum {
    VALUES,
    DOUBTFUL,
    NOTES
} verdict;

/* It takes both the name and the numbers to make a note of a line, and either alone leaves doubt.
 */
static verdict judge_sample(suspicion name, grn_likeness content, bool has_sheet)
{
    if (content == GRN_ALIKE || (content <= GRN_DISTANT && name == LONER))
        return VALUES;
    if (content == GRN_EMPTY)
        return NOTES;
    return content == GRN_DERIVED || has_sheet || (name == SUSPECT && content >= GRN_ODD) ||
                   (name == STRANGER && content == GRN_UNLIKE)
               ? NOTES
               : DOUBTFUL;
}

/* Genes are too various for a likeness to show that a line is one. Rows of notes come first, and
 * transgenes last. */
static verdict judge_gene(suspicion name, grn_likeness content, bool leads, bool is_word)
{
    if (content >= GRN_UNLIKE)
        return name == LONER && content != GRN_DERIVED ? DOUBTFUL : NOTES;
    if (content == GRN_ODD)
        return name == SUSPECT ? NOTES : leads ? DOUBTFUL : VALUES;
    return is_word && leads ? DOUBTFUL : VALUES;
}

static grn_status refuse_line(const grn_plain_table *file, int side, int64_t line)
{
    const grn_side *own = &file->sides[side];
    const char *name = own->names->items[line];
    return GRN_READING_FAIL(
        file->reading, own->lines ? own->lines[line] : file->reading->header_line,
        "the %s '%.60s' is unlike the others, so it could be a %s or describe the %s; "
        "give --value-columns '%.60s' or --annotation-columns '%.60s'",
        own->are_rows ? "row" : "column", name, side == GRN_GENE_SIDE ? "gene" : "sample",
        side == GRN_GENE_SIDE ? "samples" : "genes", name, name);
}

typedef struct {
    window near;
    suspicion names[2 * EDGE];
} inquiry;

static void judge_names(const grn_plain_table *file, int side, const bool *is_settled,
                        inquiry *found)
{
    const grn_side *own = &file->sides[side];
    open_window(own->names, own->is_note, &found->near);
    for (int64_t i = 0; i < found->near.count; i++) {
        const int64_t line = found->near.lines[i];
        found->names[i] = is_settled[line] ? PLAIN : suspect(file, side, &found->near, i);
        own->is_note[line] = found->names[i] == STATED;
    }
}

static grn_status judge_contents(const grn_plain_table *file, int side, const inquiry *found)
{
    GRN_SCRATCH(pool, file->reading->pool->ctx);
    const grn_side *own = &file->sides[side];
    const window *near = &found->near;
    grn_yardstick *yardstick = NULL;
    bool *is_plain, leads = true;
    GRN_NEW(&pool, is_plain, own->names->count);
    for (int64_t line = 0; line < own->names->count; line++)
        is_plain[line] = !own->is_note[line];
    for (int64_t i = 0; i < near->count; i++)
        is_plain[near->lines[i]] &=
            found->names[i] <= LONER || (side == GRN_GENE_SIDE && found->names[i] == STRANGER);
    for (int64_t i = 0; i < near->count; i++) {
        const int64_t line = near->lines[i];
        const suspicion name = found->names[i];
        leads &= name != PLAIN || !own->are_rows;
        if (name == PLAIN || name == STATED)
            continue;
        if (!yardstick)
            GRN_TRY(grn_yardstick_new(&pool, file, side, is_plain, &yardstick));
        const grn_likeness content = grn_likeness_of(yardstick, line);
        const verdict decided =
            side == GRN_GENE_SIDE
                ? judge_gene(name, content, leads, is_strange_gene(own->names, near, i))
                : judge_sample(name, content, file->reading->request->samples != NULL);
        if (decided == DOUBTFUL)
            return refuse_line(file, side, line);
        own->is_note[line] = decided == NOTES;
    }
    return GRN_OK;
}

grn_status grn_mark_numeric_notes(const grn_plain_table *file)
{
    GRN_SCRATCH(pool, file->reading->pool->ctx);
    const grn_side *genes = &file->sides[GRN_GENE_SIDE];
    bool *is_settled[GRN_SIDES];
    inquiry *found;
    GRN_NEW(&pool, found, GRN_SIDES);
    for (int side = 0; side < GRN_SIDES; side++)
        GRN_NEW(&pool, is_settled[side], file->sides[side].names->count);
    for (int64_t line = 0; line < genes->names->count; line++) {
        const char *name = genes->names->items[line];
        genes->is_note[line] |= (*name == 'a' || strchr(name, '_')) && grn_is_summary_row(name);
    }
    GRN_TRY(apply_option(file, true, is_settled));
    GRN_TRY(apply_option(file, false, is_settled));
    for (int side = 0; side < GRN_SIDES; side++)
        judge_names(file, side, is_settled[side], &found[side]);
    GRN_TRY(judge_contents(file, GRN_SAMPLE_SIDE, &found[GRN_SAMPLE_SIDE]));
    return judge_contents(file, GRN_GENE_SIDE, &found[GRN_GENE_SIDE]);
}
