/* Numbered records of bytes, kept in memory up to a limit and in an unnamed file beyond it. */
#ifndef GRN_EXEC_STORE_H
#define GRN_EXEC_STORE_H

#include "exec/spool.h"

typedef struct grn_store grn_store;

GRN_MUST_CHECK grn_status grn_store_new(grn_pool *pool, int64_t records, int64_t memory_limit,
                                        grn_store **store);

/* One thread at a time. */
GRN_MUST_CHECK grn_status grn_store_put(grn_store *store, int64_t record, const void *bytes,
                                        int64_t size);

/* The same for a record that lies in a spool already, which must last as long as the store. */
void grn_store_adopt(grn_store *store, int64_t record, const grn_spool *spool, int64_t position);

/* Points at part of a record, reading it into `pool` if need be. Any number of threads at once. */
GRN_MUST_CHECK grn_status grn_store_get(const grn_store *store, grn_pool *pool, int64_t record,
                                        int64_t offset, int64_t size, const void **bytes);

#endif
