#include "io/datasets/times.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "core/letters.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    WORD_SIZE = 16
};

static const struct {
    const char *name, *words;
    double seconds;
} UNITS[] = {
    {"seconds", "s|sec|secs|second|seconds", 1},
    {"minutes", "m|min|mins|minute|minutes", MINUTE},
    {"hours", "h|hr|hrs|hour|hours|hpi|hpf|hpt|zt|ct", HOUR},
    {"days", "d|day|days|dpi|dpf|dpc|div", DAY},
    {"weeks", "w|wk|wks|week|weeks", 7 * DAY},
    {"months", "mo|month|months", 30.4375 * DAY},
    {"years", "y|yr|yrs|year|years", 365.25 * DAY},
};
enum {
    MINUTES = 1,
    DAYS = 3
};

typedef enum {
    ABSENT,
    BARE,
    LABELLED, /* such as T3 or E10.5 */
    MEASURED,
    CLOCK,
    DATE
} form;

typedef struct {
    form form;
    double value;   /* in seconds, unless it is bare or labelled */
    double swapped; /* a date with its month first */
    int unit;       /* the smallest */
    char label[WORD_SIZE];
} moment;

static void take_word(const char **text, char word[WORD_SIZE])
{
    size_t length = 0;
    *text += strspn(*text, " _");
    for (; length + 1 < WORD_SIZE && (**text | 0x20) >= 'a' && (**text | 0x20) <= 'z'; ++*text)
        word[length++] = (char)(**text | 0x20);
    word[length] = '\0';
    *text += strspn(*text, " _=");
}

static bool take_number(const grn_context *ctx, const char **text, double *value)
{
    const grn_number point = grn_number_scan(ctx, *text, '.'),
                     comma = grn_number_scan(ctx, *text, ',');
    const grn_number number = comma.length > point.length ? comma : point;
    *value = number.value;
    *text += number.length;
    return number.length > 0;
}

static int find_unit(const char *word)
{
    for (int unit = 0; unit < GRN_COUNT(UNITS); unit++)
        if (grn_text_is(word, UNITS[unit].words))
            return unit;
    return -1;
}

/* 30min, 1 h 30 min, day 3, t=2h, T3. */
static bool read_amount(const grn_context *ctx, const char *text, moment *read)
{
    char word[WORD_SIZE];
    double number, direction = 1;
    take_word(&text, read->label);
    read->unit = find_unit(read->label);
    for (bool first = true; take_number(ctx, &text, &number); first = false) {
        take_word(&text, word);
        if (first && !*word) {
            read->form = read->unit < 0 ? LABELLED : MEASURED;
            read->value = number * (read->unit < 0 ? 1 : UNITS[read->unit].seconds);
            return !*text;
        }
        const int unit = find_unit(word);
        if (unit < 0 || (first ? !grn_text_is(read->label, "|t|time") : unit >= read->unit))
            return false;
        read->form = MEASURED;
        read->unit = unit;
        read->value += direction * number * UNITS[unit].seconds;
        direction = first && number < 0 ? -1 : direction;
    }
    return read->form == MEASURED && !*text;
}

static bool take_digits(const char **text, int most, long *value)
{
    const size_t length = strspn(*text, "0123456789");
    *value = strtol(*text, NULL, 10);
    *text += length;
    return length > 0 && length <= (size_t)most;
}

/* H:MM or H:MM:SS, with any am or pm. */
static bool read_clock(const char *text, double *seconds)
{
    long hours, minutes, rest = 0;
    char word[WORD_SIZE];
    if (!take_digits(&text, 4, &hours) || *text++ != ':' || !take_digits(&text, 2, &minutes))
        return false;
    if (*text == ':' && (text++, !take_digits(&text, 2, &rest)))
        return false;
    take_word(&text, word);
    const int half = grn_text_choice(word, "am|pm");
    *seconds =
        (double)((half < 0 ? hours : hours % 12 + 12L * half) * HOUR + minutes * MINUTE + rest);
    return !*text && minutes < 60 && rest < 60 &&
           (half < 0 ? grn_text_is(word, "|z|h") : hours <= 12);
}

/* NaN if there is no such day. */
static double seconds_at(long year, long month, long day)
{
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
    const double seconds = (double)timegm(&date);
    return date.tm_mon == month - 1 && date.tm_mday == day ? seconds : (double)NAN;
}

/* Year, month and day; or, with the year last, either order of the others. A clock may follow. */
static bool read_date(const char *text, moment *read)
{
    long parts[3];
    const size_t first_length = strspn(text, "0123456789");
    const char separator = text[first_length];
    double clock = 0;
    for (int i = 0; i < 3; i++)
        if (!take_digits(&text, 4, &parts[i]) ||
            (i < 2 && (!*text || !strchr("-/.", *text) || *text++ != separator)))
            return false;
    if (*text && (!strchr("T ", *text) || !read_clock(text + 1, &clock)))
        return false;
    const long year = parts[2] + (parts[2] < 100 ? 2000 : 0);
    read->form = DATE;
    read->value = clock + (first_length == 4 ? seconds_at(parts[0], parts[1], parts[2])
                                             : seconds_at(year, parts[1], parts[0]));
    /* Nobody who writes a date with points puts the month first. */
    read->swapped = first_length == 4 || separator == '.'
                        ? read->value
                        : clock + seconds_at(year, parts[0], parts[1]);
    return !isnan(read->value) || !isnan(read->swapped);
}

static bool read_moment(grn_table *marks, const char *text, moment *read)
{
    *read = (moment){.form = BARE};
    if (grn_table_number(marks, text, &read->value))
        return true;
    read->form = CLOCK;
    if (grn_is_digit(*text) && (read_clock(text, &read->value) || read_date(text, read)))
        return true;
    *read = (moment){.form = ABSENT};
    return read_amount(marks->lines.pool->ctx, text, read);
}

static grn_status refuse(grn_context *ctx, const char *const *texts, int64_t row,
                         const char *reason, grn_times *times)
{
    times->faulty = row;
    return GRN_FAIL(ctx, GRN_ERROR_FORMAT, "'%.60s' %s", texts[row], reason);
}

/* Whether the times rise but for one fall, to before the first, as they do past midnight. */
static int64_t find_midnight(const moment *moments, int64_t count)
{
    int64_t fall = -1, first = -1, last = -1;
    for (int64_t row = 0; row < count; row++) {
        if (moments[row].form == ABSENT)
            continue;
        if (moments[row].value >= DAY ||
            (last >= 0 && moments[row].value < moments[last].value && fall >= 0))
            return -1;
        if (last >= 0 && moments[row].value < moments[last].value)
            fall = row;
        first = first < 0 ? row : first;
        last = row;
    }
    return fall >= 0 && moments[fall].value < moments[first].value &&
                   moments[last].value <= moments[first].value
               ? fall
               : -1;
}

/* Takes whichever order of day and month all the dates allow, and counts from the first. */
static grn_status settle_dates(grn_context *ctx, const char *const *texts, moment *moments,
                               int64_t count, grn_times *times)
{
    int64_t day_fails = -1, month_fails = -1, differs = -1;
    for (int64_t row = 0; row < count; row++) {
        if (moments[row].form != DATE)
            continue;
        day_fails = isnan(moments[row].value) ? row : day_fails;
        month_fails = isnan(moments[row].swapped) ? row : month_fails;
        differs = moments[row].value != moments[row].swapped ? row : differs;
    }
    if (differs >= 0 && (day_fails < 0) == (month_fails < 0))
        return refuse(ctx, texts, differs,
                      "could have its day or its month first; write dates as 2024-01-31", times);
    double first = HUGE_VAL;
    for (int64_t row = 0; row < count; row++) {
        moments[row].value = day_fails < 0 ? moments[row].value : moments[row].swapped;
        first = moments[row].form == DATE ? fmin(first, moments[row].value) : first;
    }
    for (int64_t row = 0; row < count; row++)
        moments[row].value -= first;
    return GRN_OK;
}

/* A plain 0 is on every scale but the calendar's. */
static bool agree(const moment *read, const moment *model)
{
    if (read->form == BARE && read->value == 0)
        return model->form != DATE;
    return read->form == model->form &&
           (read->form != LABELLED || strcmp(read->label, model->label) == 0);
}

grn_status grn_times_parse(grn_pool *pool, grn_table *marks, const char *const *texts,
                           int64_t count, grn_times *times)
{
    GRN_SCRATCH(scratch, pool->ctx);
    moment *moments, model = {.form = BARE};
    GRN_NEW(&scratch, moments, count);
    *times = (grn_times){.faulty = -1};
    GRN_NEW(pool, times->values, count);
    for (int64_t row = 0; row < count; row++) {
        if (texts[row] && !read_moment(marks, texts[row], &moments[row]))
            return refuse(pool->ctx, texts, row,
                          "is none of a number, an amount such as 30min, a clock time and a date",
                          times);
        if (moments[row].form > model.form ||
            (moments[row].form == model.form && moments[row].unit < model.unit))
            model = moments[row];
    }
    for (int64_t row = 0; row < count; row++)
        if (texts[row] && !agree(&moments[row], &model))
            return refuse(pool->ctx, texts, row,
                          "is not on the scale of the others; give each a unit, or write all alike",
                          times);
    const int64_t midnight = model.form == CLOCK ? find_midnight(moments, count) : -1;
    if (midnight >= 0)
        return refuse(pool->ctx, texts, midnight,
                      "could be on the next day; add the dates, or sort the rows by time", times);
    if (model.form == DATE)
        GRN_TRY(settle_dates(pool->ctx, texts, moments, count, times));
    const int unit = model.form == DATE ? DAYS : model.form == CLOCK ? MINUTES : model.unit;
    times->unit = model.form >= MEASURED ? UNITS[unit].name : NULL;
    for (int64_t row = 0; row < count; row++)
        times->values[row] = !texts[row]
                                 ? (double)NAN
                                 : moments[row].value / (times->unit ? UNITS[unit].seconds : 1);
    return GRN_OK;
}
