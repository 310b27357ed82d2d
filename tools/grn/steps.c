#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"

void pass_flags(const invocation *call, flag_set flags, grn_options *options)
{
    for (flag which = 0; which < FLAG_COUNT; which++)
        if ((flags >> which & 1) && call->values[which])
            check(grn_options_set_text(options, flag_name(which), call->values[which]));
}

bool has_option(const grn_options *options, const char *name)
{
    for (int64_t i = 0; i < grn_options_count(options); i++)
        if (strcasecmp(grn_options_name(options, i), name) == 0)
            return true;
    return false;
}

void apply_settings(const invocation *call, grn_options *options)
{
    for (int i = 0; i < call->setting_count; i++)
        check(grn_options_set_text(options, call->settings[i].name, call->settings[i].value));
}

bool is_for_screens(const char *method)
{
    return strcasecmp(method, "auto") == 0 || strcasecmp(method, "direct-effects") == 0 ||
           strcasecmp(method, "total-effects") == 0;
}

grn_ranker *make_ranker(const invocation *call, bool needs_model)
{
    grn_ranker *ranker;
    check(grn_ranker_new(call->ctx, value_of(call, FLAG_METHOD), &ranker));
    own_ranker(ranker);
    if (needs_model && is_for_screens(grn_ranker_method(ranker)))
        check(grn_ranker_set_text(ranker, "model", "true"));
    for (int i = 0; i < call->setting_count; i++)
        check(grn_ranker_set_text(ranker, call->settings[i].name, call->settings[i].value));
    if (needs_model && !grn_ranker_fits_model(ranker))
        fail(EXIT_USAGE,
             "%s fits no model as it is set; use auto, or inferelator or a pipeline that has it, "
             "without activity",
             grn_ranker_method(ranker));
    return ranker;
}

grn_job *make_job(const invocation *call, const grn_ranker *ranker, const grn_dataset *data)
{
    grn_job *job;
    check(grn_job_new(ranker, data, &job));
    own_job(job);
    check(grn_job_set_top_per_target(job, count_or_zero(call, FLAG_TOP_PER_TARGET)));
    check(grn_job_set_top_per_regulator(job, count_or_zero(call, FLAG_TOP_PER_REGULATOR)));
    check(grn_job_set_checkpoint(job, call->values[FLAG_CHECKPOINT]));
    return job;
}

/* Past so many pairs, auto keeps about so many edges, half by target and half by regulator. */
enum {
    MANY_PAIRS = 5000000,
    KEPT_EDGES = 1000000,
    FEWEST_OF_A_GENE = 10
};

static long long share_of_edges(int64_t genes)
{
    const long long share = KEPT_EDGES / 2 / genes;
    return share > FEWEST_OF_A_GENE ? share : FEWEST_OF_A_GENE;
}

void limit_by_default(const invocation *call, const grn_ranker *ranker, const grn_dataset *data,
                      grn_job *job)
{
    const char *const *values = call->values;
    const int64_t regulators = grn_dataset_regulator_count(data),
                  targets = grn_dataset_target_count(data);
    const char *method = grn_ranker_method(ranker);
    if ((strcmp(method, "auto") != 0 && strcmp(method, "direct-effects") != 0) ||
        regulators * targets <= MANY_PAIRS || values[FLAG_ALL_EDGES] || values[FLAG_TOP] ||
        values[FLAG_TOP_PER_TARGET] || values[FLAG_TOP_PER_REGULATOR])
        return;
    check(grn_job_set_top_per_target(job, share_of_edges(targets)));
    check(grn_job_set_top_per_regulator(job, share_of_edges(regulators)));
    warn("of %.1f million pairs, only the best %lld of each target and the best %lld of each "
         "regulator are kept; %s--all-edges keeps every one",
         (double)regulators * (double)targets / 1e6, share_of_edges(targets),
         share_of_edges(regulators), takes(call->command, FLAG_ALL_EDGES) ? "" : "grn infer ");
}

grn_result *run_job(grn_job *job)
{
    grn_result *result;
    share_job(job);
    check(grn_job_run(job, &result));
    own_result(result);
    if (!is_leader())
        finish(EXIT_SUCCESS);
    return result;
}

const char *megabytes(int64_t bytes)
{
    return text_of("%.*f", bytes < 10000000, (double)bytes / 1e6);
}

static void narrow(const invocation *call, flag which, const grn_network *gold, grn_scorer *scorer,
                   grn_status (*set)(grn_scorer *, const char *const *, int64_t))
{
    if (!call->values[which])
        return;
    const grn_gene_list *list = read_gene_list(call, which, NULL, gold);
    check(set(scorer, grn_gene_list_names(list), grn_gene_list_count(list)));
}

grn_scorer *make_scorer(const invocation *call)
{
    grn_scorer *scorer;
    check(grn_scorer_new(call->ctx, &scorer));
    own_scorer(scorer);
    pass_flags(call, TAKES_SCORER_OPTIONS, grn_scorer_options(scorer));
    return scorer;
}

void narrow_scorer(const invocation *call, const grn_network *gold, grn_scorer *scorer)
{
    narrow(call, FLAG_REGULATORS, gold, scorer, grn_scorer_set_regulators);
    narrow(call, FLAG_TARGETS, gold, scorer, grn_scorer_set_targets);
    if (call->values[FLAG_EXCLUDE])
        check(
            grn_scorer_exclude(scorer, read_network(call, call->values[FLAG_EXCLUDE], NULL, gold)));
}
