/* One resample's outcome as compact bytes, cut into blocks of targets that can be read alone. */
#ifndef GRN_PIPELINE_PACKING_H
#define GRN_PIPELINE_PACKING_H

#include "exec/store.h"
#include "methods/method.h"

/* How many targets make a block: enough for about a thousand pairs. */
int64_t grn_packing_block_targets(const grn_dataset *data);
int64_t grn_packing_targets_in(const grn_dataset *data, int64_t block);

/* The first gives the size of an outcome once it is packed, and the second writes that many bytes.
 * Scores are kept in single precision. */
typedef struct grn_packer grn_packer;

GRN_MUST_CHECK grn_status grn_packer_new(grn_pool *pool, const grn_dataset *data,
                                         const grn_outcome *outcome, grn_packer **packer,
                                         int64_t *size);
GRN_MUST_CHECK grn_status grn_packer_write(const grn_packer *packer, const grn_spool *to,
                                           int64_t position);

/* Whether bytes from elsewhere are a packed outcome for these data, and so are safe to open. */
bool grn_packed_is_sound(const grn_dataset *data, bool has_model, const void *bytes, int64_t size);

typedef struct grn_packed_term {
    int64_t cell; /* within the block */
    double coefficient;
} grn_packed_term;

/* A cursor over one block. */
typedef struct grn_packed_block {
    double tau;
    const grn_equation *equations; /* by target */
    const grn_packed_term *terms, *terms_end;
    const float *scores; /* of the pairs that are not 0 */
    const uint8_t *codes;
} grn_packed_block;

GRN_MUST_CHECK grn_status grn_packed_block_open(grn_pool *pool, const grn_store *store,
                                                int64_t record, int64_t block,
                                                grn_packed_block *cursor);

/* Two bits for each pair: 0 if it scores 0, and otherwise its sign + 2. Read cells in order. */
static inline double grn_packed_block_next(grn_packed_block *cursor, int64_t cell, int *sign)
{
    const int code = cursor->codes[cell / 4] >> (cell % 4 * 2) & 3;
    const float choices[] = {0, *cursor->scores};
    cursor->scores += code != 0;
    *sign = (code == 3) - (code == 1);
    return choices[code != 0];
}

#endif
