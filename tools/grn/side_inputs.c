/* Reads the networks and lists that a subcommand names. */
#include <stdlib.h>
#include <string.h>

#include "command.h"

static grn_reader *make_reader(const invocation *call, flag_set flags)
{
    grn_reader *reader;
    check(grn_reader_new(call->ctx, &reader));
    own_reader(reader);
    pass_flags(call, flags, grn_reader_options(reader));
    return reader;
}

static bool is_among(const char *path, const char *const *paths, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (paths[i] && strcmp(paths[i], path) == 0)
            return true;
    return false;
}

/* Without --columns-of, the options describe all networks but those that are scored against. */
static bool is_described(const invocation *call, const char *path)
{
    const char *const *values = call->values, *described = values[FLAG_COLUMNS_OF];
    const char *const others[] = {values[FLAG_GOLD], values[FLAG_EXCLUDE], values[FLAG_NETWORK],
                                  values[FLAG_REGULONS]};
    if (!described)
        return path != values[FLAG_GOLD] && path != values[FLAG_EXCLUDE];
    if (!is_among(described, others, sizeof others / sizeof *others) &&
        !is_among(described, call->operands, call->operand_count) &&
        !is_among(described, call->priors.items, call->priors.count))
        fail(EXIT_USAGE, "--columns-of names %s, which is not one of the networks that are read",
             described);
    return strcmp(path, described) == 0;
}

static const grn_reader *reader_of_edges(const invocation *call, const char *path)
{
    protect(call, path);
    return make_reader(call, is_described(call, path) ? TAKES_EDGE_COLUMNS : 0);
}

static void check_edges(grn_status status, const invocation *call, const char *path)
{
    if (status == GRN_ERROR_FORMAT && !is_described(call, path) &&
        strstr(grn_context_error(call->ctx), " --"))
        fail(EXIT_FAILURE, "%s, together with --columns-of %s", grn_context_error(call->ctx), path);
    check(status);
}

grn_network *read_network(const invocation *call, const char *path, const grn_dataset *data,
                          const grn_network *other)
{
    grn_network *network;
    check_edges(grn_reader_read_network(reader_of_edges(call, path), path, data, other, &network),
                call, path);
    own_network(network);
    return network;
}

const grn_regulons *read_regulons(const invocation *call, const grn_dataset *data)
{
    const char *path = required_value(call, FLAG_REGULONS);
    grn_regulons *regulons;
    check_edges(grn_reader_read_regulons(reader_of_edges(call, path), path, data, &regulons), call,
                path);
    own_regulons(regulons);
    const grn_regulons *stable = cut_by_default(call, grn_regulons_source(regulons), data);
    return stable ? stable : regulons;
}

const grn_gene_list *read_gene_list(const invocation *call, flag which, const grn_dataset *data,
                                    const grn_network *other)
{
    const grn_list_role role = which == FLAG_REGULATORS ? GRN_LIST_REGULATORS
                               : which == FLAG_TARGETS  ? GRN_LIST_TARGETS
                                                        : GRN_LIST_GENES;
    grn_gene_list *list;
    protect(call, call->values[which]);
    check(grn_reader_read_gene_list(make_reader(call, TAKES(LIST_COLUMN)), call->values[which],
                                    role, data, other, &list));
    own_gene_list(list);
    return list;
}
