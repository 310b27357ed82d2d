/* The target for network files. Whatever is read must survive being written and read back. */
#include "data/network.h"
#include "fuzz/fuzz.h"

static void expect_same_edges(fuzz_case *test, const grn_network *network, const grn_network *copy,
                              bool with_scores)
{
    HOLDS(grn_network_edge_count(copy) == grn_network_edge_count(network));
    for (int64_t cell = 0; cell < network->cells; cell++) {
        if (!(network->scores[cell] > 0))
            continue;
        const int64_t regulator = grn_names_find(
                          copy->regulators,
                          grn_network_regulator_name(network, grn_cell_regulator(network, cell))),
                      target = grn_names_find(
                          copy->targets,
                          grn_network_target_name(network, grn_cell_target(network, cell)));
        HOLDS(regulator >= 0 && target >= 0);
        HOLDS(grn_pair_score(copy, regulator, target) == (with_scores ? network->scores[cell] : 1));
    }
}

static void note_warning(void *warned, grn_log_level level, const char *message)
{
    *(bool *)warned |= level == GRN_LOG_WARNING && strstr(message, "will not read back");
}

void fuzz_networks(fuzz_case *test)
{
    grn_reader *reader = NULL;
    WORKS(grn_reader_new(test->ctx, &reader));
    grn_options *options = grn_reader_options(fuzz_keep(test, reader));
    for (const char *name, *value; fuzz_next_setting(test, &name, &value);)
        fuzz_accepted(test, grn_options_set_text(options, name, value));
    const char *path = fuzz_unpack(test), *format;
    grn_network *network = NULL;
    if (!path || !fuzz_accepted(test, grn_reader_read_network(reader, path, NULL, NULL, &network)))
        return;
    fuzz_check_network(test, fuzz_keep(test, network));
    for (int64_t i = 0; (format = grn_network_format_list(i)); i++) {
        const bool is_sif = strcmp(format, "sif") == 0;
        const bool reads_back = is_sif || !strcmp(format, "tsv") || !strcmp(format, "matrix");
        path = reads_back ? fuzz_path(test, is_sif ? "copy.sif" : "copy") : "/dev/null";
        bool warned = false;
        grn_context_set_log(test->ctx, note_warning, &warned);
        const grn_status status = grn_network_write(network, path, format, 0);
        grn_context_set_log(test->ctx, NULL, NULL);
        if (!fuzz_accepted(test, status) || !reads_back || warned ||
            grn_network_edge_count(network) == 0)
            continue;
        grn_network *copy = NULL;
        WORKS(grn_network_read(test->ctx, path, &copy));
        expect_same_edges(test, network, fuzz_keep(test, copy), !is_sif);
    }
}
