#include "job/request_hash.h"

#include "core/hash.h"
#include "core/number.h"

static uint64_t hash_options(uint64_t hash, const grn_options *options, bool as_typed)
{
    for (const grn_option *option = options->items; option < options->items + options->count;
         option++) {
        const grn_option_spec *spec = option->spec;
        char number[GRN_NUMBER_SIZE];
        if (as_typed ? strcmp(option->text, spec->initial) == 0 : option->text == spec->initial)
            continue;
        grn_number_format(options->object.pool.ctx, option->number, number);
        hash = grn_hash_text(grn_hash_text(hash, spec->name),
                             as_typed || spec->type == GRN_OPTION_TEXT ? option->text : number);
    }
    return hash;
}

static uint64_t hash_ranker(uint64_t hash, const grn_ranker *ranker, bool as_typed)
{
    hash = hash_options(grn_hash_text(hash, ranker->method->name), ranker->options, as_typed);
    if (ranker->part_count == 0)
        return hash;
    for (const grn_part *part = ranker->parts; part < ranker->parts + ranker->part_count; part++) {
        hash = grn_hash_text(grn_hash_text(hash, part->name), part->inputs);
        hash = part->ranker ? hash_ranker(hash, part->ranker, as_typed)
                            : hash_options(grn_hash_text(hash, part->combiner->rule->name),
                                           part->combiner->options, as_typed);
    }
    return grn_hash_text(hash, "");
}

uint64_t grn_hash_request(const grn_job *job, bool as_typed)
{
    const uint64_t hash = hash_ranker(0, job->ranker, as_typed);
    return job->groups ? grn_hash_text(hash, job->groups) : hash;
}
