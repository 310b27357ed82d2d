/* A context whose allocator counts the bytes that it holds, and their peak. */
#ifndef GRN_TESTS_COUNTING_H
#define GRN_TESTS_COUNTING_H

#include <malloc.h>

#include "support/support.h"

static atomic_llong held, peak;

static void *counted_allocate(void *user, size_t size)
{
    (void)user;
    void *block = malloc(size);
    held += (long long)malloc_usable_size(block);
    const long long now = held;
    for (long long most = peak; most < now && !atomic_compare_exchange_weak(&peak, &most, now);)
        continue;
    return block;
}

static void counted_free(void *user, void *block)
{
    (void)user;
    held -= (long long)malloc_usable_size(block);
    free(block);
}

static void count_memory(void)
{
    grn_context *counted = NULL;
    OK(grn_context_new_with_allocator(counted_allocate, counted_free, NULL, &counted));
    grn_context_free(ctx); /* the test's pool must not outlive it, so it is still empty */
    pool.ctx = ctx = counted;
}

#endif
