#include "support/plain_network.h"

#include "data/rows.h"

const char *const PLAIN_NAMES[PLAIN_GENES] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};

int draw_below(int count)
{
    return (int)grn_random_below(&seeded, count);
}

static double draw_score(bool zeros)
{
    return zeros && draw_below(3) == 0 ? 0
           : draw_below(2)             ? 1 + draw_below(3)
                                       : 3 * grn_random_uniform(&seeded);
}

static plain_network empty_table(void)
{
    plain_network made = {0};
    FOR_EACH_PAIR (r, t)
        made.scores[r][t] = (double)NAN;
    return made;
}

static bool has_pair(const plain_network *table, int r, int t)
{
    return table->regulates[r] && table->is_target[t];
}

static plain_network random_list(void)
{
    plain_network made = empty_table();
    const bool zeros = draw_below(3) == 0;
    const char *text = "regulator target score sign\n";
    made.edges_only = true;
    for (int rows = 1 + draw_below(draw_below(4) ? 12 : 150); rows > 0; rows--) {
        const int r = draw_below(PLAIN_GENES), t = draw_below(PLAIN_GENES);
        const double score = draw_score(zeros), old = made.scores[r][t];
        const int sign = score > 0 ? draw_below(3) - 1 : 0;
        text = format_text("%s%d %d %.17g %c\n", text, r, t, score, "-?+"[sign + 1]);
        made.regulates[r] = made.is_target[t] = true;
        made.edges_only &= score > 0 || r == t;
        made.scores[r][t] = fmax(old, score);
        if (score > 0)
            made.signs[r][t] = old > 0 && made.signs[r][t] != sign ? 0 : sign;
    }
    FOR_EACH_PAIR (r, t)
        if (has_pair(&made, r, t) && (r == t || (made.edges_only && isnan(made.scores[r][t]))))
            made.scores[r][t] = made.signs[r][t] = 0;
    made.network = network_of(text);
    return made;
}

static int draw_genes(bool *chosen, const char **names)
{
    int64_t order[PLAIN_GENES];
    const int count = 1 + draw_below(draw_below(2) ? 4 : PLAIN_GENES);
    grn_random_permutation(&seeded, order, PLAIN_GENES);
    for (int i = 0; i < PLAIN_GENES; i++) {
        chosen[order[i]] = i < count;
        names[i] = PLAIN_NAMES[order[i]];
    }
    return count;
}

static plain_network random_matrix(void)
{
    plain_network made = empty_table();
    const char *from[PLAIN_GENES], *to[PLAIN_GENES];
    const int regulators = draw_genes(made.regulates, from),
              targets = draw_genes(made.is_target, to);
    double scores[PLAIN_GENES * PLAIN_GENES];
    int8_t signs[PLAIN_GENES * PLAIN_GENES];
    for (int i = 0; i < regulators * targets; i++) {
        const int r = *from[i / targets] - '0', t = *to[i % targets] - '0';
        scores[i] = made.scores[r][t] = r == t ? 0 : draw_below(9) ? draw_score(true) : (double)NAN;
        made.signs[r][t] = scores[i] > 0 ? draw_below(3) - 1 : 0;
        signs[i] = (int8_t)made.signs[r][t];
    }
    grn_network *network = NULL;
    OK(grn_network_from_dense(ctx, regulators, targets, from, to, scores, signs, &network));
    made.network = keep(network);
    return made;
}

plain_network random_network(void)
{
    return draw_below(3) ? random_list() : random_matrix();
}

plain_network plain_of(const grn_network *network)
{
    plain_network made = empty_table();
    const int64_t regulators = network->regulators->count, targets = network->targets->count;
    double scores[PLAIN_GENES * PLAIN_GENES];
    int8_t signs[PLAIN_GENES * PLAIN_GENES];
    OK(grn_network_copy_scores(network, scores));
    OK(grn_network_copy_signs(network, signs));
    for (int64_t i = 0; i < regulators; i++)
        made.regulates[*network->regulators->items[i] - '0'] = true;
    for (int64_t i = 0; i < targets; i++)
        made.is_target[*network->targets->items[i] - '0'] = true;
    for (int64_t i = 0; i < regulators * targets; i++) {
        const int r = *network->regulators->items[i / targets] - '0',
                  t = *network->targets->items[i % targets] - '0';
        made.scores[r][t] = scores[i];
        made.signs[r][t] = (int)signs[i];
    }
    made.edges_only = network->edges_only;
    made.network = network;
    return made;
}

void expect_plain(const grn_network *network, const plain_network *expected, double tolerance)
{
    const plain_network found = plain_of(network);
    bool unscored = false;
    EQUAL(found.edges_only, expected->edges_only);
    FOR_EACH_PAIR (r, t) {
        EXPECT(found.regulates[r] == expected->regulates[r] &&
               found.is_target[t] == expected->is_target[t]);
        if (!has_pair(expected, r, t))
            continue;
        if (isnan(expected->scores[r][t]))
            EXPECT(isnan(found.scores[r][t]));
        else
            NEAR(found.scores[r][t], expected->scores[r][t], tolerance * expected->scores[r][t]);
        EQUAL(found.signs[r][t], expected->signs[r][t]);
        unscored |= isnan(expected->scores[r][t]) != 0;
    }
    EQUAL(grn_network_has_unscored(network), unscored);
}

grn_network *stored_whole(grn_pool *owner, const grn_network *network, int64_t resident)
{
    grn_sink *sink = NULL;
    grn_row_reader *reader = NULL;
    grn_network *made = NULL;
    OK(grn_sink_new(owner, network->regulators, network->targets, NULL,
                    (grn_retention){.resident = resident}, &sink));
    OK(grn_row_reader_new(&pool, network, &reader));
    for (int64_t t = 0; t < network->targets->count; t++) {
        grn_row row;
        OK(grn_read_whole_row(reader, t, &row));
        const grn_row_buffer out = grn_sink_open_row(sink, t);
        GRN_COPY(out.scores, row.scores, row.count);
        GRN_COPY(out.signs, row.signs, row.count);
        OK(grn_sink_close_row(sink, t, NULL, row.count));
    }
    OK(grn_sink_finish(owner, sink, &made));
    made->edges_only = network->edges_only;
    return made;
}

static void expect_same_names(const grn_names *actual, const grn_names *expected)
{
    EQUAL(actual->count, expected->count);
    for (int64_t i = 0; i < actual->count; i++)
        EXPECT(strcmp(actual->items[i], expected->items[i]) == 0);
}

void expect_identical(const grn_network *actual, const grn_network *expected)
{
    grn_row_reader *readers[2] = {NULL};
    expect_same_names(actual->regulators, expected->regulators);
    expect_same_names(actual->targets, expected->targets);
    OK(grn_row_reader_new(&pool, actual, &readers[0]));
    OK(grn_row_reader_new(&pool, expected, &readers[1]));
    for (int64_t t = 0; t < actual->targets->count; t++) {
        grn_row a, b;
        OK(grn_read_whole_row(readers[0], t, &a));
        OK(grn_read_whole_row(readers[1], t, &b));
        for (int64_t r = 0; r < a.count; r++)
            EXPECT((a.scores[r] == b.scores[r] || (isnan(a.scores[r]) && isnan(b.scores[r]))) &&
                   a.signs[r] == b.signs[r]);
    }
}
