#include "simulate/simulator.h"

#include "core/text.h"

static const grn_generator *const GENERATORS[] = {&grn_generator_kinetic, &grn_generator_ges,
                                                  &grn_generator_slc,     &grn_generator_toy,
                                                  &grn_generator_screen,  &grn_generator_cells};

struct grn_simulator {
    grn_object object;
    const grn_generator *generator;
    grn_options *options;
};

const char *grn_simulator_list(int64_t index)
{
    return grn_in_range(index, GRN_COUNT(GENERATORS)) ? GENERATORS[index]->name : NULL;
}

grn_status grn_simulator_new(grn_context *context, const char *generator, grn_simulator **simulator)
{
    GRN_REQUIRE_IN(context, generator && simulator);
    GRN_SCRATCH(pool, context);
    int64_t index;
    GRN_TRY(grn_registry_find(context, grn_simulator_list, "generator", generator, &index));
    grn_simulator *made;
    GRN_NEW_OBJECT(&pool, made);
    made->generator = GENERATORS[index];
    GRN_TRY(grn_options_new(&made->object.pool, made->generator->name, made->generator->options,
                            made->generator->own_network ? NULL : grn_topology_options,
                            &made->options));
    *simulator = grn_retain(made);
    return GRN_OK;
}

void grn_simulator_free(grn_simulator *simulator)
{
    grn_release(simulator);
}

const char *grn_simulator_summary(const grn_simulator *simulator)
{
    return simulator ? simulator->generator->summary : NULL;
}

grn_options *grn_simulator_options(grn_simulator *simulator)
{
    return simulator ? simulator->options : NULL;
}

grn_status grn_simulated_dataset(grn_pool *pool, const grn_network *truth, int64_t samples,
                                 grn_dataset **dataset)
{
    grn_names *names;
    GRN_TRY(grn_check_budget(pool->ctx, "expression values", truth->targets->count, samples,
                             sizeof(double)));
    GRN_TRY(grn_names_from(pool, NULL, samples, "S", &names));
    return grn_dataset_new_dense(pool, truth->targets, names, dataset);
}

grn_status grn_simulator_run(const grn_simulator *simulator, const grn_network *topology,
                             grn_dataset **dataset, grn_network **truth)
{
    GRN_REQUIRE(simulator, dataset && truth);
    GRN_SCRATCH(pool, simulator->object.pool.ctx);
    grn_network *network;
    grn_dataset *data;
    const grn_generator *generator = simulator->generator;
    if (generator->own_network && topology)
        return GRN_FAIL(pool.ctx, GRN_ERROR_OPTION, "%s simulates only networks of its own",
                        generator->name);
    GRN_TRY(generator->own_network
                ? generator->own_network(&pool, simulator->options, &network)
                : grn_topology_make(&pool, simulator->options, topology, &network));
    GRN_TRY(generator->run(&pool, simulator->options, network, &data));
    *dataset = grn_retain(data);
    *truth = grn_retain(network);
    return GRN_OK;
}
