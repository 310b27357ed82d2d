/* Reads the expression data that a subcommand names. */
#include "command.h"

static void release_latest(void *place)
{
    grn_dataset_free(*(grn_dataset **)place);
}

grn_dataset *read_dataset(const invocation *call)
{
    grn_reader *reader;
    grn_dataset **data = allocate(1, sizeof(grn_dataset *)), *changed;
    own(data, release_latest);
    check(grn_reader_new(call->ctx, &reader));
    own_reader(reader);
    pass_flags(call, TAKES_READING, grn_reader_options(reader));
    check(grn_reader_read(reader, call->operands[0], data));
    for (int64_t i = 0; grn_dataset_source(*data, i); i++)
        protect(call, grn_dataset_source(*data, i));

    /* Preparations come first, since a sample's depth is that of all its genes. */
    const char *const *names =
        call->values[FLAG_PREPARE] ? split_list(call->values[FLAG_PREPARE]) : NULL;
    for (; names && *names; names++) {
        check(grn_dataset_prepare(*data, *names, &changed));
        grn_dataset_free(*data);
        *data = changed;
    }
    if (call->values[FLAG_GENES]) {
        const grn_gene_list *genes = read_gene_list(call, FLAG_GENES);
        check(grn_dataset_keep_genes(*data, grn_gene_list_names(genes), grn_gene_list_count(genes),
                                     &changed));
        grn_dataset_free(*data);
        *data = changed;
    }
    return *data;
}
