/* What the report says of the network itself. */
#include <string.h>

#include "report.h"

enum {
    MAX_LISTED = 20000, /* about a megabyte of the page */
    BINS = 40
};

static void describe_all(json_t *report, const grn_network *network, const double *scores,
                         const int8_t *signs)
{
    const int64_t count = grn_network_edge_count(network);
    int64_t bins[BINS] = {0}, positive = 0, negative = 0;
    for (int64_t i = 0; i < count; i++) {
        const int bin = (int)(scores[i] / scores[0] * BINS);
        bins[bin < BINS ? bin : BINS - 1]++;
        positive += signs[i] == GRN_SIGN_POSITIVE;
        negative += signs[i] == GRN_SIGN_NEGATIVE;
    }
    json_t *summary = put(report, "summary", json_object());
    put(summary, "regulators", json_integer(grn_network_regulator_count(network)));
    put(summary, "targets", json_integer(grn_network_target_count(network)));
    put(summary, "edges", json_integer(count));
    put(summary, "positive", json_integer(positive));
    put(summary, "negative", json_integer(negative));
    if (count == 0)
        return;
    put(summary, "highest", any_number(scores[0]));
    put(summary, "median", any_number(scores[(count - 1) / 2] / 2 + scores[count / 2] / 2));
    put(summary, "lowest", any_number(scores[count - 1]));
    json_t *histogram = put(report, "histogram", json_array());
    for (int bin = 0; bin < BINS; bin++)
        append(histogram, json_integer(bins[bin]));
}

static int64_t number_gene(listed_edges *listed, const char *name)
{
    const json_t *number = json_object_get(listed->numbers, name);
    if (number)
        return json_integer_value(number);
    put(listed->numbers, name, json_integer(listed->gene_count));
    listed->genes[listed->gene_count] = name;
    return listed->gene_count++;
}

static int64_t count_distinct(const int64_t *genes, int64_t gene_count, const double *rates,
                              int64_t edges)
{
    bool *seen = allocate(gene_count, sizeof *seen);
    int64_t distinct = 0;
    for (int64_t i = 0; i < edges; i++)
        if (rates[i] <= FDR_CUT && !seen[genes[i]]) {
            seen[genes[i]] = true;
            distinct++;
        }
    return distinct;
}

/* `listed` still has the network's own numbers for the genes of the first `edges`. */
static void describe_passing(json_t *passing, const grn_network *network,
                             const listed_edges *listed, const double *rates, const int8_t *signs,
                             int64_t edges)
{
    int64_t count = 0, positive = 0, negative = 0;
    for (int64_t i = 0; i < edges; i++) {
        const bool passes = rates[i] <= FDR_CUT;
        count += passes;
        positive += passes && signs[i] == GRN_SIGN_POSITIVE;
        negative += passes && signs[i] == GRN_SIGN_NEGATIVE;
    }
    put(passing, "regulators",
        json_integer(count_distinct(listed->regulators, grn_network_regulator_count(network), rates,
                                    edges)));
    put(passing, "targets",
        json_integer(
            count_distinct(listed->targets, grn_network_target_count(network), rates, edges)));
    put(passing, "edges", json_integer(count));
    put(passing, "positive", json_integer(positive));
    put(passing, "negative", json_integer(negative));
}

listed_edges describe_edges(json_t *report, const grn_network *network)
{
    const int64_t all = grn_network_edge_count(network),
                  count = all < MAX_LISTED ? all : MAX_LISTED;
    double *scores = allocate(all, sizeof *scores);
    int8_t *signs = allocate(all, sizeof *signs);
    check(grn_network_copy_edges(network, all, NULL, NULL, scores, signs));
    describe_all(report, network, scores, signs);

    const int64_t column = find_fdr_column(network);
    double *rates = column < 0 ? NULL : allocate(all, sizeof *rates);
    if (rates)
        check(grn_network_copy_edge_column(network, column, all, rates));
    int64_t needed = count;
    for (int64_t i = count; rates && i < all; i++)
        needed = rates[i] <= FDR_CUT ? i + 1 : needed;
    listed_edges listed = {.count = count,
                           .regulators = allocate(needed, sizeof(int64_t)),
                           .targets = allocate(needed, sizeof(int64_t)),
                           .genes = allocate(2 * count, sizeof(const char *)),
                           .numbers = own_json(json_object())};
    check(grn_network_copy_edges(network, needed, listed.regulators, listed.targets, NULL, NULL));
    if (rates)
        describe_passing(put(report, "passing", json_object()), network, &listed, rates, signs,
                         needed);
    json_t *edges = put(report, "edges", json_array()), *genes = put(report, "genes", json_array());
    for (int64_t i = 0; i < count; i++) {
        listed.regulators[i] =
            number_gene(&listed, grn_network_regulator_name(network, listed.regulators[i]));
        listed.targets[i] =
            number_gene(&listed, grn_network_target_name(network, listed.targets[i]));
        json_t *edge = append(edges, json_pack("[IIfi]", (json_int_t)listed.regulators[i],
                                               (json_int_t)listed.targets[i], scores[i], signs[i]));
        if (rates)
            append(edge, short_number(rates[i], 3));
    }
    for (int64_t i = 0; i < listed.gene_count; i++)
        append(genes, any_text(listed.genes[i]));
    return listed;
}
