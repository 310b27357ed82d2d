#include "pipeline/selection.h"

#include "core/poll.h"
#include "data/bands.h"
#include "data/edges.h"
#include "data/rows.h"

static bool has_same_targets(const grn_step *step)
{
    return step->inputs[0]->view->targets.count == step->view->targets.count;
}

static bool keeps_all(const grn_run *run, const grn_step *step)
{
    return has_same_targets(step) && !grn_limits_any(run->retention.best);
}

static grn_status copy_targets(const grn_run *run, const grn_step *step, const grn_network *whole,
                               grn_network **kept)
{
    grn_row_reader *reader;
    grn_sink *sink;
    GRN_TRY(grn_row_reader_new(run->pool, whole, &reader));
    GRN_TRY(grn_run_sink(run, NULL, &sink));
    for (int64_t t = 0; t < run->data->targets.count; t++) {
        grn_row row;
        GRN_TRY(grn_poll(run->pool->ctx));
        GRN_TRY(grn_read_whole_row(reader, has_same_targets(step) ? t : run->data->targets.genes[t],
                                   &row));
        const grn_row_buffer copy = grn_sink_open_row(sink, t);
        GRN_COPY(copy.scores, row.scores, row.count);
        GRN_COPY(copy.signs, row.signs, row.count);
        GRN_TRY(grn_sink_close_row(sink, t, NULL, row.count));
    }
    return grn_sink_finish(run->pool, sink, kept);
}

grn_status grn_run_selection(const grn_run *run, const grn_step *step, grn_network *whole,
                             grn_outcome *outcome)
{
    outcome->network = whole;
    if (!keeps_all(run, step))
        GRN_TRY(copy_targets(run, step, whole, &outcome->network));
    return step->method ? step->method->annotate(run->pool->ctx, whole, outcome->network) : GRN_OK;
}

grn_footprint grn_plan_selection(const grn_run *run, const grn_step *step)
{
    const grn_dataset *whole = step->inputs[0]->view;
    const double pairs = (double)whole->regulators.count * (double)whole->targets.count,
                 columns = step->method != NULL;
    const grn_sink_bytes sink = grn_run_sink_bytes(run, columns);
    if (keeps_all(run, step)) /* the input is the result */
        return (grn_footprint){.shared = columns * (8 * pairs + grn_sorting_bytes(pairs)),
                               .result = sink.result};
    const double sorting = 2 * sizeof(grn_entry) * sink.result / (GRN_PAIR_BYTES + 8) +
                           grn_bytes_of_visiting_scores(
                               pairs, grn_spills(GRN_PAIR_BYTES * pairs, run->retention.resident));
    return (grn_footprint){.shared = fmax(sink.peak, sink.result + columns * sorting),
                           .result = sink.result};
}

/* Each group has its own limits, so the overlay keeps all that they kept. */
static grn_retention overlay_retention(const grn_run *run)
{
    return (grn_retention){.best.overall = grn_limits_any(run->retention.best) ? INT64_MAX : 0};
}

grn_status grn_run_overlay(const grn_run *run, const grn_step *step, grn_network *const *networks,
                           grn_outcome *outcome)
{
    GRN_TRY(grn_network_list_new(run->pool, step->group, &outcome->list));
    for (int64_t i = 0; i < step->input_count; i++)
        GRN_TRY(grn_network_list_add(outcome->list, step->inputs[i]->group, networks[i]));
    return grn_overlay(run->pool, outcome->list, true, (double)NAN, overlay_retention(run),
                       &outcome->network);
}

grn_footprint grn_plan_overlay(const grn_run *run, const grn_step *step)
{
    const double groups = (double)step->input_count;
    grn_run joined = *run;
    if (grn_limits_any(run->retention.best))
        joined.retention.best = (grn_limits){
            .overall = (int64_t)fmin(groups * grn_run_kept_pairs(run), grn_run_pairs(run))};
    const grn_sink_bytes sink = grn_run_sink_bytes(&joined, groups);
    return (grn_footprint){.shared = sink.peak, .result = sink.result};
}
