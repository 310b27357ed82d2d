#include "job/result.h"

#include <math.h>

void grn_result_free(grn_result *result)
{
    grn_release(result);
}

const grn_network *grn_result_network(const grn_result *result)
{
    return result ? result->outcome.network : NULL;
}

int64_t grn_result_network_count(const grn_result *result)
{
    return result && result->outcome.list ? result->outcome.list->values->count : 0;
}

const char *grn_result_network_name(const grn_result *result, int64_t index)
{
    return grn_result_network_count(result) ? grn_names_at(result->outcome.list->values, index)
                                            : NULL;
}

int64_t grn_result_time_count(const grn_result *result)
{
    return grn_result_network_count(result) && result->outcome.list->times
               ? grn_result_network_count(result)
               : 0;
}

double grn_result_time(const grn_result *result, int64_t index)
{
    return grn_in_range(index, grn_result_time_count(result)) ? result->outcome.list->times[index]
                                                              : (double)NAN;
}

grn_status grn_result_network_at(const grn_result *result, int64_t index, grn_network **network)
{
    GRN_REQUIRE(result, grn_in_range(index, grn_result_network_count(result)) && network);
    *network = grn_retain(result->outcome.list->networks[index]);
    return GRN_OK;
}

const grn_model *grn_result_model(const grn_result *result)
{
    return result ? result->outcome.model : NULL;
}

grn_target_status grn_result_target_status(const grn_result *result, int64_t target)
{
    return grn_in_range(target, grn_network_target_count(grn_result_network(result)))
               ? result->statuses[target]
               : GRN_TARGET_UNKNOWN;
}

bool grn_result_is_complete(const grn_result *result)
{
    return result && result->complete && !grn_network_has_unscored(result->outcome.network);
}

const grn_ranker *grn_result_ranker(const grn_result *result)
{
    return result ? result->ranker : NULL;
}

uint64_t grn_result_seed(const grn_result *result)
{
    return result ? result->seed : 0;
}

const char *grn_result_device(const grn_result *result)
{
    return result ? result->device : NULL;
}

const char *grn_result_provenance(const grn_result *result)
{
    return result ? result->provenance : NULL;
}
