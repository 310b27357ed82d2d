/* The report is a fixed page, and a JSON object that the page's script shows. Names reach the
 * browser only inside that object, and the script sets them only as text. */
#ifndef GRN_REPORT_H
#define GRN_REPORT_H

#include <jansson.h>

#include "../command.h"

/* The false discovery rate at which edges and differences are counted. */
#define FDR_CUT 0.1

/* The best edges, which the page lists, between genes that are numbered as they first appear. */
typedef struct {
    int64_t count, gene_count;
    int64_t *regulators, *targets;
    const char **genes;
    json_t *numbers; /* of each gene, by name */
} listed_edges;

/* edges.c. Adds "summary", "histogram", "genes" and "edges" to the report, and "passing" if the
 * network has an fdr. */
listed_edges describe_edges(json_t *report, const grn_network *network);

/* accuracy.c. Adds "accuracy". */
void describe_accuracy(json_t *report, const grn_scorer *scorer, const grn_network *gold,
                       const listed_edges *listed, bool undirected);

/* layout.c. Adds "drawing", for the first `count` edges. */
void describe_drawing(json_t *report, const listed_edges *listed, int64_t count);

/* findings.c. Adds "findings". */
void describe_findings(json_t *report, const findings *found);

/* expression.c. Finds all but the provenance, for the expression data that follow the network. */
findings find_in_expression(const invocation *call, const grn_network *network);

/* json.c. `put` and `append` take the value over, and return it. Each fails if memory ran out. */
json_t *own_json(json_t *value);
json_t *put(json_t *object, const char *key, json_t *value);
json_t *append(json_t *array, json_t *value);

/* Unlike jansson's own, these take text that is not UTF-8, and numbers that are not finite. */
json_t *any_text(const char *text);
json_t *any_number(double value);
json_t *short_number(double value, int digits); /* so many significant ones */

json_t *read_json(const char *path);
json_t *parse_json(const char *text);
const char *json_as_text(const json_t *value, size_t layout); /* which is of jansson's flags */

#endif
