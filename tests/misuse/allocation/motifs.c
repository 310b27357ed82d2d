/* Scripts for SCENIC's modules, pruning and the files of regulons. */
#include "misuse/allocation/scripts.h"
#include "support/tiny_pruner.h"

static void write_and_read(const grn_regulons *regulons, const char *format)
{
    STEP(grn_regulons_write(regulons, path_to("regulons"), format));
    note_file(path_to("regulons"));
    MAKE(reader, reader, grn_reader_new(own, &reader));
    MAKE(regulons, copy, grn_reader_read_regulons(reader, path_to("regulons"), NULL, &copy));
    note_text(grn_regulons_name(copy, 0));
    MAKE(network, network, grn_network_read(own, path_to("regulons"), &network));
    note_network(network);
}

static void form_modules(const char *format)
{
    const grn_dataset *data = small_data();
    const grn_network *network = small_network();
    MAKE(regulon_rule, rule, grn_regulon_rule_new(own, "scenic", &rule));
    STEP(grn_options_set_int(grn_regulon_rule_options(rule), "min-size", 2));
    STEP(grn_options_set_text(grn_regulon_rule_options(rule), "top-regulators", "none"));
    MAKE(regulons, modules, grn_regulon_rule_run(rule, network, data, &modules));
    write_and_read(modules, format);
}

static void prune(const char *format)
{
    MAKE(network, network, grn_network_read(own, write_file("edges", "G1,G2\n"), &network));
    MAKE(regulons, modules, grn_regulons_from_network(network, &modules));
    MAKE(pruner, pruner, grn_pruner_new(own, &pruner));
    for (const char *const *setting = TINY_SETTINGS; *setting; setting += 2)
        STEP(grn_options_set_text(grn_pruner_options(pruner), setting[0], setting[1]));
    STEP(grn_pruner_set_annotations(pruner, 1, LIST("m2"), LIST("G1"), NULL, NULL, NULL));
    STEP(grn_pruner_read_annotations(pruner, a_motif_file()));
    STEP(grn_pruner_add_database(pruner, TINY_DATABASE));
    MAKE(regulons, regulons, grn_pruner_run(pruner, modules, &regulons));
    STEP(grn_regulons_motif(regulons, 0, NULL, NULL, NULL, NULL, NULL));
    STEP(grn_regulons_motif_source(regulons, 0, NULL, NULL, NULL, NULL, NULL));
    write_and_read(regulons, format);
}

void exhaust_motifs(void)
{
    exhaust(form_modules, "gmt");
    exhaust(form_modules, "decoupler");
    exhaust(prune, "pyscenic");
}
