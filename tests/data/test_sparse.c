/* Sparse networks as callers meet them. */
#include "data/prior.h"
#include "support/plain_network.h"

#define HEADER "regulator\ttarget\tscore\tsign"

static const char *written(const grn_network *network, const char *format, int64_t top)
{
    OK(grn_network_write(network, path_to("written"), format, top));
    return read_file(path_to("written"));
}

START_TEST(every_format_is_written_as_from_a_dense_network)
{
    int sparse = 0;
    for (int round = 0; round < 60; round++) {
        const grn_network *network = random_network().network,
                          *twin = stored_whole(&pool, network, 0);
        const char *format;
        sparse += grn_network_is_sparse(network);
        for (int64_t i = 0; (format = grn_network_format_list(i)); i++)
            SAME_TEXT(written(network, format, round % 4), written(twin, format, round % 4));
    }
    EXPECT(sparse > 20);
}
END_TEST

START_TEST(a_list_is_sparse_unless_dense_is_smaller)
{
    EXPECT(grn_network_is_sparse(network_of("a b\nc d\ne f\n")));
    EXPECT(grn_network_is_sparse(read_network(write_file("n.sif", "a pd b\nc pd d\ne pd f\n"))));
    EXPECT(!grn_network_is_sparse(network_of("a b\na c\nd b\n")));
}
END_TEST

START_TEST(a_prior_gives_each_genes_edges_in_the_order_of_the_regulators)
{
    grn_dataset *data = NULL;
    OK(grn_dataset_from_dense(ctx, PLAIN_GENES, 1, PLAIN_NAMES, NULL, normals(PLAIN_GENES), 1, 1,
                              &data));
    OK(grn_dataset_set_regulators(keep(data), LIST("7", "2", "5", "0", "9", "3"), 6));
    int matched = 0;
    for (int round = 0; round < 100; round++) {
        const plain_network table = random_network();
        grn_prior prior;
        if (grn_dataset_set_prior(data, table.network) != GRN_OK)
            continue;
        OK(grn_prior_init(&pool, data, &prior));
        const grn_prior_edge *edge = prior.edges;
        for (int t = 0; t < PLAIN_GENES; t++) {
            for (int64_t i = 0; i < data->regulators.count; i++) {
                const int64_t r = data->regulators.genes[i];
                if (!(table.scores[r][t] > 0))
                    continue;
                EXPECT(edge->regulator == r && edge->sign == table.signs[r][t]);
                edge++;
            }
            EQUAL(edge - prior.edges, prior.starts[t + 1]);
        }
        matched++;
    }
    EXPECT(matched > 50);
}
END_TEST

static grn_status from_indexes(int64_t last_target, const char *const *column_names,
                               grn_network **network)
{
    return grn_network_from_indexes(
        ctx, 3, 4, LIST("c", "a", "idle"), LIST("d", "c", "b", "a"), 5, (int64_t[]){1, 0, 1, 1, 0},
        (int64_t[]){2, 0, 3, 2, last_target}, (double[]){1, -4, 9, 2, 2}, (int8_t[]){1, 0, 0, 1, 0},
        2, column_names,
        (const double *[]){(double[]){0.1, 0.2, 0.3, 0.4, NAN}, (double[]){5, 6, 7, 8, 9}},
        network);
}

START_TEST(indexes_give_a_network_with_every_named_gene_and_its_columns)
{
    grn_network *network = NULL;
    OK(from_indexes(3, LIST("fdr", "n"), &network));
    SAME_TEXT(as_text(keep(network)),
              HEADER "\tfdr\tn\nc\td\t4\t-\t0.2\t6\na\tb\t2\t+\t0.1\t5\nc\ta\t2\t?\tNA\t9\n");
    SAME_TEXT(grn_network_regulator_name(network, 2), "idle");
    EQUAL(score_of(network, "idle", "d"), 0);

    double values[12] = {0};
    OK(grn_network_copy_edge_column(network, 1, 2, values));
    EXPECT(values[0] == 6 && values[1] == 5 && values[2] == 0);
    OK(grn_network_copy_column(network, 1, values));
    EXPECT(values[0] == 6 && values[1] == 0 && values[3] == 9 && values[6] == 5);
    FAILS(grn_network_copy_edge_column(network, 1, 4, values), GRN_ERROR_ARGUMENT, "count");
    FAILS(from_indexes(4, LIST("fdr", "n"), &network), GRN_ERROR_ARGUMENT, "to target 4");
    FAILS(from_indexes(3, LIST("n", "n"), &network), GRN_ERROR_DATA, "column");

    OK(grn_network_from_indexes(ctx, 1, 1, LIST("a"), LIST("b"), 0, NULL, NULL, NULL, NULL, 0, NULL,
                                NULL, &network));
    SAME_TEXT(as_text(keep(network)), HEADER "\n");
}
END_TEST

START_TEST(the_best_edges_keep_their_columns)
{
    const grn_network *network = network_of(
        HEADER "\tfdr\na\tx\t5\t+\t0.1\nb\tx\t4\t-\t0.2\na\ty\t3\t?\t0.3\nb\ty\t3\t+\t0.4\n");
    grn_network *best = NULL;
    OK(grn_network_keep_best(network, 0, 1, 0, &best));
    SAME_TEXT(as_text(keep(best)), HEADER "\tfdr\na\tx\t5\t+\t0.1\na\ty\t3\t?\t0.3\n");
    EXPECT(grn_network_is_sparse(best) && best->edges_only);
    OK(grn_network_keep_best(network, 2, 1, 1, &best));
    SAME_TEXT(as_text(keep(best)), HEADER "\tfdr\na\tx\t5\t+\t0.1\nb\tx\t4\t-\t0.2\n");
    OK(grn_network_keep_best(network, 0, 0, 0, &best));
    SAME_TEXT(as_text(keep(best)), as_text(network));
}
END_TEST

SUITE(every_format_is_written_as_from_a_dense_network, a_list_is_sparse_unless_dense_is_smaller,
      a_prior_gives_each_genes_edges_in_the_order_of_the_regulators,
      indexes_give_a_network_with_every_named_gene_and_its_columns,
      the_best_edges_keep_their_columns)
