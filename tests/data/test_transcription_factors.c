#include "support/support.h"

enum {
    GENES = 2001,
    ZINC_FINGERS = 30
};

/* These names, and then enough others. */
static grn_dataset *data_with(const char *const *first, int64_t genes, int64_t zinc_fingers)
{
    const char **names = zeroed(genes, sizeof *names);
    grn_dataset *data = NULL;
    for (int gene = 0; gene < genes; gene++)
        names[gene] = *first ? *first++
                             : format_text(gene < genes - zinc_fingers ? "C1orf%d" : "ZNF%d", gene);
    OK(grn_dataset_from_dense(ctx, genes, 1, names, NULL, normals(genes), 1, 1, &data));
    return keep(data);
}

START_TEST(factors_are_told_from_their_neighbours)
{
    const char *const *names =
        LIST("SOX2", "NR3C1", "Nkx2-5", "HNF4A", "E2F1", "Trp53", "NFE2L2", "JUN", "SOX2-OT",
             "POU5F1P3", "ZFP36", "SPI", "SPP1", "NRAS", "JUNK", "GATA3-AS1", "ENSG00000181449",
             "a name that is much too long");
    grn_dataset *data = data_with(names, GENES, ZINC_FINGERS);
    OK(grn_dataset_recognise_regulators(data));
    EQUAL(grn_dataset_regulator_count(data), 8 + ZINC_FINGERS);
    EQUAL(grn_dataset_regulator_gene(data, 7), 7);
    CONTAINS(logged, "the 38 genes that have the symbol of a transcription factor");
}
END_TEST

START_TEST(a_list_few_genes_or_other_names_change_nothing)
{
    grn_dataset *few = data_with(LIST("SOX2"), GENES - 1, ZINC_FINGERS),
                *listed = data_with(LIST("SOX2", "ACTB"), GENES, ZINC_FINGERS),
                *other = data_with(LIST("SOX2"), GENES, 0);
    OK(grn_dataset_set_regulators(listed, LIST("ACTB"), 1));
    OK(grn_dataset_recognise_regulators(few));
    OK(grn_dataset_recognise_regulators(listed));
    OK(grn_dataset_recognise_regulators(other));
    EQUAL(grn_dataset_regulator_count(few), GENES - 1);
    EQUAL(grn_dataset_regulator_count(listed), 1);
    EQUAL(grn_dataset_regulator_count(other), GENES);
    CONTAINS(logged, "give a list with --regulators");
}
END_TEST

SUITE(factors_are_told_from_their_neighbours, a_list_few_genes_or_other_names_change_nothing)
