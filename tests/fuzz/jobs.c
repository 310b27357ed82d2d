/* The target for shards, checkpoint journals and job messages. All three are lists of records.
 * Bytes choose a job, and then edits to the records that it really gives. Checksums are repaired,
 * so that the edits reach the code behind them. */
#include <math.h>
#include <stdio.h>

#include "exec/record.h"
#include "fuzz/fuzz.h"

enum {
    MOST_EDITS = 8,
    ROOM = 256, /* for a record to grow into */
    MOST_RECORDS = 256
};

typedef struct {
    grn_record head;
    uint8_t *bytes;
    bool torn;
} editable;

typedef struct {
    fuzz_case *test;
    grn_preamble preamble;
    editable records[MOST_RECORDS];
    int64_t count;
} recording;

static void add_records(recording *all, const uint8_t *bytes, int64_t size)
{
    fuzz_case *test = all->test;
    for (const uint8_t *end = bytes + size; bytes < end;) {
        HOLDS(all->count < MOST_RECORDS - MOST_EDITS);
        editable *record = &all->records[all->count++];
        memcpy(&record->head, bytes, sizeof record->head);
        bytes += sizeof record->head;
        record->bytes = fuzz_zeroed(test, record->head.size + (int64_t)MOST_EDITS * ROOM, 1);
        GRN_COPY(record->bytes, bytes, record->head.size);
        bytes += record->head.size;
    }
}

static void load(recording *all, const char *path, bool with_records)
{
    fuzz_case *test = all->test;
    uint8_t bytes[1 << 14];
    FILE *file = fopen(path, "rb");
    HOLDS(file && fread(&all->preamble, sizeof all->preamble, 1, file) == 1);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    HOLDS(feof(file) && fclose(file) == 0);
    add_records(all, bytes, with_records ? (int64_t)size : 0);
}

static int64_t choose_word(fuzz_case *test)
{
    static const int64_t odd[] = {INT64_MIN, INT64_MAX, INT32_MIN, INT32_MAX - 1, 1 << 20};
    static const double reals[] = {(double)NAN, (double)INFINITY, -(double)INFINITY, 1e308, -1,
                                   0.5};
    const int64_t byte = fuzz_choose(test, 256), choice = (byte - 128) % 16;
    int64_t word = byte < 128 ? byte - 8 : odd[choice % GRN_COUNT(odd)];
    if (choice >= 8)
        memcpy(&word, &reals[choice % GRN_COUNT(reals)], sizeof word);
    return word;
}

static void edit(recording *all)
{
    fuzz_case *test = all->test;
    editable *record = &all->records[fuzz_choose(test, all->count)];
    const int64_t kind = fuzz_choose(test, 12), word = choose_word(test);
    const int64_t low = fuzz_choose(test, 256),
                  place = (low + 256 * fuzz_choose(test, 256)) % (record->head.size + 1);
    switch (kind) {
    case 0:
        record->head.size = place;
        break;
    case 1:
        record->head.size += low / 2;
        break;
    case 2:
        record->head.unit = word;
        break;
    case 3:
        record->head.stage = all->records[low % all->count].head.stage;
        break;
    case 4:
        all->records[all->count] = *record;
        *record = all->records[low % all->count++];
        break;
    case 5:
        record->torn = true;
        break;
    case 6:
        ((uint8_t *)&all->preamble)[low % (int64_t)sizeof all->preamble] = (uint8_t)word;
        break;
    case 7:
        record->bytes[place] = (uint8_t)word;
        break;
    case 8:
    case 9: /* an integer, or the half of a double that is much the same as a float */
        memcpy(record->bytes + place / 4 * 4, (const char *)&word + (kind - 8) * 4, 4);
        break;
    default:
        memcpy(record->bytes + place / 8 * 8, &word, 8);
    }
}

static void edit_all(recording *all)
{
    for (int i = 0; i < MOST_EDITS && all->test->size > 0 && all->count > 0; i++)
        edit(all);
}

static uint8_t *put_record(uint8_t *next, const editable *record)
{
    const grn_record head =
        grn_record_of(record->head.stage, record->head.unit, record->bytes, record->head.size);
    next = mempcpy(next, &head, sizeof head);
    return (uint8_t *)mempcpy(next, record->bytes, (size_t)head.size) - record->torn;
}

static uint8_t *room_for(fuzz_case *test, const editable *records, int64_t count)
{
    int64_t size = sizeof(grn_preamble);
    for (int64_t i = 0; i < count; i++)
        size += (int64_t)sizeof(grn_record) + records[i].head.size;
    return fuzz_zeroed(test, size, 1);
}

static const char *store(const recording *all, const char *name)
{
    uint8_t *bytes = room_for(all->test, all->records, all->count);
    uint8_t *next = mempcpy(bytes, &all->preamble, sizeof all->preamble);
    for (int64_t i = 0; i < all->count; i++)
        next = put_record(next, &all->records[i]);
    return fuzz_write(all->test, name, bytes, (size_t)(next - bytes));
}

static void use_result(fuzz_case *test, grn_result *result)
{
    WORKS(grn_network_write(grn_result_network(fuzz_keep(test, result)), "/dev/null", "tsv", 0));
    HOLDS(grn_result_provenance(result));
}

static void merge_edited(recording *all, grn_job *job)
{
    fuzz_case *test = all->test;
    const int64_t shards = 1 + fuzz_choose(test, 2), edited = fuzz_choose(test, shards);
    const char *const names[] = {"first", "second"},
                      *paths[] = {fuzz_path(test, names[0]), fuzz_path(test, names[1])};
    for (int64_t i = 0; i < GRN_COUNT(paths) && i < shards; i++) {
        if (!fuzz_accepted(test, grn_job_write_shard(job, i, shards, paths[i])))
            return;
    }
    load(all, paths[edited], true);
    edit_all(all);
    store(all, names[edited]);
    grn_result *result = NULL;
    if (!fuzz_accepted(test, grn_result_from_shards(test->ctx, paths, shards, &result)))
        return;
    use_result(test, result);
    fuzz_check_network(test, grn_result_network(result));
}

static grn_status compute_and_record(void *user, grn_job *job)
{
    while (grn_job_is_waiting(job)) {
        const void *bytes;
        int64_t size;
        GRN_TRY(grn_job_compute(job, 0, 1, &bytes, &size));
        if (user)
            add_records(user, bytes, size);
    }
    return GRN_OK;
}

/* Offers every record to every step, and computes what was refused. */
static grn_status absorb_recorded(void *user, grn_job *job)
{
    const recording *all = user;
    for (int64_t i = 0; i < all->count; i++) {
        uint8_t *message = room_for(all->test, &all->records[i], 1);
        const int64_t size = put_record(message, &all->records[i]) - message;
        fuzz_accepted(all->test, grn_job_absorb(job, message, size));
    }
    return compute_and_record(NULL, job);
}

/* A unit's numbers cannot be checked without computing them, so any score may come of this. */
static void rerun_edited(recording *all, grn_job *job, bool from_journal)
{
    fuzz_case *test = all->test;
    grn_result *result = NULL;
    WORKS(grn_job_set_scheduler(job, compute_and_record, all));
    WORKS(grn_job_set_checkpoint(job, from_journal ? test->folder : NULL));
    WORKS(grn_job_run(job, &result));
    grn_result_free(result);
    if (from_journal) /* which lacks the units that were quick */
        load(all, fuzz_path(test, "1.journal"), false);
    edit_all(all);
    if (from_journal)
        store(all, "1.journal");
    WORKS(grn_job_set_scheduler(job, from_journal ? NULL : absorb_recorded, all));
    if (fuzz_accepted(test, grn_job_run(job, &result)))
        use_result(test, result);
}

void fuzz_jobs(fuzz_case *test)
{
    /* Between them, these have every kind of unit. */
    static const struct {
        const char *method;
        int64_t resamples;
    } jobs[] = {{"forest", 0},    {"regnann", 0},     {"correlation", 3}, {"inferelator", 2},
                {"mcz", 2},       {"inferelator", 0}, {"aracne", 0},      {"keller", 0},
                {"posterior", 0}, {"clr", 0},         {"whitened", 0}};
    const int64_t medium = fuzz_choose(test, 3);
    const int64_t chosen = fuzz_choose(test, medium ? GRN_COUNT(jobs) : 5);
    grn_ranker *ranker = fuzz_light_ranker(test, jobs[chosen].method);
    WORKS(grn_ranker_set_int(ranker, "resamples", jobs[chosen].resamples));
    grn_job *job = NULL;
    WORKS(grn_job_new(ranker, fuzz_experiment(test), &job));
    WORKS(grn_job_set_top_per_target(fuzz_keep(test, job), fuzz_choose(test, 2)));
    recording all = {.test = test};
    if (medium == 0)
        merge_edited(&all, job);
    else
        rerun_edited(&all, job, medium == 1);
}
