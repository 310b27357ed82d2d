#include "simulate/simulator.h"

#include "core/text.h"

static const grn_generator *const GENERATORS[] = {&grn_generator_kinetic};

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
                            grn_topology_options, &made->options));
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

grn_status grn_simulator_run(const grn_simulator *simulator, const grn_network *topology,
                             grn_dataset **dataset, grn_network **truth)
{
    GRN_REQUIRE(simulator, dataset && truth);
    GRN_SCRATCH(pool, simulator->object.pool.ctx);
    grn_network *network;
    grn_dataset *data;
    GRN_TRY(grn_topology_make(&pool, simulator->options, topology, &network));
    GRN_TRY(simulator->generator->run(&pool, simulator->options, network, &data));
    *dataset = grn_retain(data);
    *truth = grn_retain(network);
    return GRN_OK;
}
