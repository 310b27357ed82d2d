#include "core/pool.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef GRN_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum {
    ALIGNMENT = 64,
    TEXT_BLOCK = 4096,
    FIRST_CAPACITY = 16
};
static const size_t LARGE = 4 << 20;
/* What is this large may be left mostly untouched, as a network's column of zeros is. */
static const size_t MOSTLY_EMPTY = 512 << 20;
static const double MEGABYTE = 1e6;

/* Lies just before the memory that it describes. */
typedef struct grn_block {
    struct grn_block *older, *newer;
    void *allocation;
    size_t mapped; /* its size, if it is from mmap */
    void (*finish)(void *);
    void *resource;
} grn_block;

static grn_block *block_of(void *items)
{
    return (grn_block *)items - 1;
}

static void attach(grn_pool *pool, grn_block *block)
{
    block->older = pool->newest;
    block->newer = NULL;
    if (pool->newest)
        pool->newest->newer = block;
    pool->newest = block;
}

static void detach(grn_pool *pool, const grn_block *block)
{
    if (block->older)
        block->older->newer = block->newer;
    if (block->newer)
        block->newer->older = block->older;
    else
        pool->newest = block->older;
}

int64_t grn_product(int64_t rows, int64_t columns)
{
    int64_t product;
    return __builtin_mul_overflow(rows, columns, &product) ? INT64_MAX : product;
}

grn_status grn_check_budget(grn_context *ctx, const char *what, int64_t rows, int64_t columns,
                            int64_t entry_size)
{
    const double needed = (double)rows * (double)columns * (double)entry_size;
    if (needed <= (double)ctx->settings.memory_budget)
        return GRN_OK;
    return GRN_FAIL(ctx, GRN_ERROR_LIMIT,
                    "%lld x %lld %s need %.1f MB, and the memory budget is %.1f MB; use fewer "
                    "genes or regulators, or a larger budget",
                    (long long)rows, (long long)columns, what, needed / MEGABYTE,
                    (double)ctx->settings.memory_budget / MEGABYTE);
}

/* Faulting a large array in a page at a time costs as much as filling it. */
static void prefer_huge_pages(char *allocation, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t into_page = (uintptr_t)allocation % (size_t)getpagesize();
    if (allocation && size >= LARGE)
        madvise(allocation - into_page, size + into_page, MADV_HUGEPAGE);
#endif
}

static void *allocate_zeroed(const grn_settings *settings, size_t size)
{
    if (settings->allocate) {
        void *allocation = settings->allocate(settings->allocator_user, size);
        return allocation ? memset(allocation, 0, size) : NULL;
    }
    void *allocation = calloc(1, size);
    if (size < MOSTLY_EMPTY)
        prefer_huge_pages(allocation, size);
    return allocation;
}

/* With the block's header and padding; 0 if that is past the budget. */
static size_t allocation_size(const grn_pool *pool, int64_t count, size_t size)
{
    const int64_t bytes = grn_product(count, (int64_t)size);
    const bool allowed =
        bytes >= 0 && bytes <= GRN_MIN(pool->ctx->settings.memory_budget, PTRDIFF_MAX / 2);
    return allowed ? (size_t)bytes + sizeof(grn_block) + ALIGNMENT : 0;
}

static void *refuse(const grn_pool *pool, int64_t count, size_t size)
{
    grn_set_error(pool->ctx,
                  "out of memory: %.1f MB more were needed, with a memory budget of %.1f MB",
                  (double)count * (double)size / MEGABYTE,
                  (double)pool->ctx->settings.memory_budget / MEGABYTE);
    return NULL;
}

static char *items_in(char *allocation)
{
    char *first = allocation + sizeof(grn_block);
    return first + -(uintptr_t)first % ALIGNMENT;
}

static void *adopt(grn_pool *pool, char *allocation)
{
    grn_block *block = block_of(items_in(allocation));
    *block = (grn_block){.allocation = allocation};
    attach(pool, block);
    return block + 1;
}

void *grn_pool_allocate(grn_pool *pool, int64_t count, size_t size)
{
    const size_t total = allocation_size(pool, count, size);
    char *allocation = total ? allocate_zeroed(&pool->ctx->settings, total) : NULL;
    if (!allocation)
        return refuse(pool, count, size);
    /* Or the padding would hide a small overrun. A host's allocator would not undo this. */
    const char *end = items_in(allocation) + (size_t)count * size;
    if (!pool->ctx->settings.allocate)
        ASAN_POISON_MEMORY_REGION(end, (size_t)(allocation + total - end));
    return adopt(pool, allocation);
}

/* A large array gets pages of its own, so that growing neither copies it nor holds it twice.
 * realloc would do both in a host whose heap is already large. */
static void *remap(grn_pool *pool, char *items, size_t total)
{
    const grn_block block = items ? *block_of(items) : (grn_block){0};
    char *allocation =
        items ? mremap(block.allocation, block.mapped, total, MREMAP_MAYMOVE)
              : mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (allocation == MAP_FAILED)
        return refuse(pool, 1, total);
    if (items)
        detach(pool, &block);
    prefer_huge_pages(allocation, total);
    items = adopt(pool, allocation);
    block_of(items)->mapped = total;
    return items;
}

void grn_pool_move(grn_pool *from, grn_pool *to, void *items)
{
    detach(from, block_of(items));
    attach(to, block_of(items));
}

void grn_pool_drop(grn_pool *pool, void *items)
{
    if (!items)
        return;
    const grn_block block = *block_of(items);
    detach(pool, &block);
    if (block.finish)
        block.finish(block.resource);
    const grn_settings *settings = &pool->ctx->settings;
    if (block.mapped)
        munmap(block.allocation, block.mapped);
    else if (settings->deallocate)
        settings->deallocate(settings->allocator_user, block.allocation);
    else
        free(block.allocation);
}

void grn_pool_clear(grn_pool *pool)
{
    for (grn_block *block = pool->newest, *older; block; block = older) {
        older = block->older;
        grn_pool_drop(pool, block + 1);
    }
    pool->text_left = 0;
    pool->text_held = 0;
}

void *grn_pool_grow(grn_pool *pool, void *items, int64_t *capacity, int64_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    const int64_t affordable = pool->ctx->settings.memory_budget / (int64_t)size;
    const int64_t doubled = GRN_MAX(2 * *capacity, FIRST_CAPACITY);
    const int64_t wanted = GRN_MAX(needed, GRN_MIN(doubled, affordable));
    const size_t kept = (size_t)*capacity * size;
    const size_t total = allocation_size(pool, wanted, size);
    const bool mapping = items && total >= LARGE && !pool->ctx->settings.allocate;
    const bool in_place = mapping && block_of(items)->mapped;
    void *larger = mapping ? remap(pool, in_place ? items : NULL, total)
                           : grn_pool_allocate(pool, wanted, size);
    if (!larger)
        return NULL;
    if (items && !in_place) {
        memcpy(larger, items, kept);
        grn_pool_drop(pool, items);
    }
    *capacity = wanted;
    return larger;
}

grn_status grn_pool_defer(grn_pool *pool, void (*finish)(void *), void *resource)
{
    void *marker = grn_pool_allocate(pool, 0, 1);
    if (!marker) {
        finish(resource);
        return GRN_ERROR_MEMORY;
    }
    block_of(marker)->finish = finish;
    block_of(marker)->resource = resource;
    return GRN_OK;
}

char *grn_pool_copy_text(grn_pool *pool, const char *text)
{
    const size_t size = strlen(text) + 1;
    if (size > pool->text_left) {
        const size_t room = GRN_MAX(size, TEXT_BLOCK);
        char *fresh = pool->text_held < pool->ctx->settings.memory_budget
                          ? grn_pool_allocate(pool, 1, room)
                          : refuse(pool, 1, room);
        if (!fresh)
            return NULL;
        pool->text_held += (int64_t)room;
        pool->text = fresh;
        pool->text_left = room;
    }
    char *copy = memcpy(pool->text, text, size);
    pool->text += size;
    pool->text_left -= size;
    return copy;
}

void *grn_object_new(grn_pool *owner, size_t size)
{
    grn_pool pool = {.ctx = owner->ctx};
    grn_object *object = grn_pool_allocate(&pool, 1, size);
    if (!object)
        return NULL;
    object->pool = pool;
    atomic_init(&object->references, 1);
    atomic_fetch_add(&pool.ctx->references, 1);
    return grn_pool_defer(owner, grn_release, object) == GRN_OK ? object : NULL;
}

void *grn_retain(const void *object)
{
    /* A reference count is no part of an object's value, so it may change under const. */
    union {
        const void *given;
        grn_object *counted;
    } pointer = {.given = object};
    atomic_fetch_add(&pointer.counted->references, 1);
    return pointer.counted;
}

void grn_release(void *object)
{
    grn_object *counted = object;
    if (!counted || atomic_fetch_sub(&counted->references, 1) > 1)
        return;
    grn_pool pool = counted->pool; /* the object lives in its own pool */
    grn_pool_clear(&pool);
    grn_context_free(pool.ctx);
}

grn_status grn_pool_hold(grn_pool *pool, const void *object)
{
    return grn_pool_defer(pool, grn_release, grn_retain(object));
}
