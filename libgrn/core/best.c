#include "core/best.h"

static bool is_weaker(grn_entry a, grn_entry b)
{
    return a.value < b.value || (a.value == b.value && a.index > b.index);
}

static void store(grn_best *best, int64_t place, grn_entry entry, const double *extras)
{
    best->entries[place] = entry;
    for (int64_t i = 0; best->extras && i < best->extra_count; i++)
        best->extras[place * best->extra_count + i] = extras ? extras[i] : 0;
}

static void move(grn_best *best, int64_t from, int64_t to)
{
    store(best, to, best->entries[from],
          best->extras ? best->extras + from * best->extra_count : NULL);
}

/* Each makes a gap in the heap where `entry` belongs: the first starting from its end, and the
 * second from the weakest of its first `count` entries, which is lost. */
static int64_t sift_up(grn_best *best, grn_entry entry)
{
    int64_t place = best->count;
    for (; place > 0 && is_weaker(entry, best->entries[(place - 1) / 2]); place = (place - 1) / 2)
        move(best, (place - 1) / 2, place);
    return place;
}

static int64_t sift_down(grn_best *best, int64_t count, grn_entry entry)
{
    int64_t place = 0;
    for (int64_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && is_weaker(best->entries[child + 1], best->entries[child]);
        if (!is_weaker(best->entries[child], entry))
            break;
        move(best, child, place);
    }
    return place;
}

void grn_best_insert(grn_best *best, grn_entry entry, const double *extras)
{
    if (best->count < best->limit) {
        store(best, sift_up(best, entry), entry, extras);
        best->count++;
    } else if (best->count > 0 && is_weaker(best->entries[0], entry)) {
        store(best, sift_down(best, best->count, entry), entry, extras);
    }
    if (best->count > 0 && best->count == best->limit)
        best->floor = best->entries[0].value;
}

int64_t grn_best_sort(grn_best *best)
{
    for (int64_t last = best->count - 1; last > 0; last--) {
        const grn_entry weakest = best->entries[0], displaced = best->entries[last];
        best->entries[sift_down(best, last, displaced)] = displaced;
        best->entries[last] = weakest;
    }
    return best->count;
}
