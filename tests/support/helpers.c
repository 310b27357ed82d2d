#include <dirent.h>
#include <stdarg.h>
#include <sys/stat.h>

#include "core/order.h"
#include "data/rows.h"
#include "stats/gsl.h"
#include "support/support.h"

void *zeroed(int64_t count, size_t size)
{
    void *items = grn_pool_allocate(&pool, count, size);
    EXPECT(items);
    return items;
}

double *normals(int64_t count)
{
    double *values = zeroed(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = grn_random_normal(&seeded, 0, 1);
    return values;
}

void *keep(void *handle)
{
    EXPECT(handle);
    OK(grn_pool_defer(&pool, grn_release, handle));
    return handle;
}

const char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    EXPECT(length >= 0);
    OK(grn_pool_defer(&pool, free, text));
    return text;
}

const char *write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = path_to(name);
    FILE *file = fopen(path, "wb");
    EXPECT(file);
    EQUAL(fwrite(bytes, 1, size, file), size);
    EQUAL(fclose(file), 0);
    return path;
}

const char *write_file(const char *name, const char *text)
{
    return write_bytes(name, text, strlen(text));
}

const char *read_file(const char *path)
{
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    char *text = zeroed(status.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    EQUAL(fread(text, 1, (size_t)status.st_size, file), status.st_size);
    EQUAL(fclose(file), 0);
    return text;
}

int64_t count_files(void)
{
    DIR *folder = opendir(path_to("."));
    EXPECT(folder);
    int64_t count = -2;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

void set_options(grn_options *options, const char *const *settings)
{
    for (; settings && *settings; settings += 2)
        OK(grn_options_set_text(options, settings[0], settings[1]));
}

grn_status try_reading(const char *path, const char *const *settings, grn_dataset **data)
{
    grn_reader *reader = NULL;
    OK(grn_reader_new(ctx, &reader));
    set_options(grn_reader_options(keep(reader)), settings);
    return grn_reader_read(reader, path, data);
}

grn_dataset *read_data(const char *path, const char *const *settings)
{
    grn_dataset *data = NULL;
    OK(try_reading(path, settings, &data));
    return keep(data);
}

grn_network *read_network(const char *path)
{
    grn_network *network = NULL;
    OK(grn_network_read(ctx, path, &network));
    return keep(network);
}

grn_network *network_of(const char *text)
{
    return read_network(write_file("network.txt", text));
}

grn_dataset *generate(const char *generator, const char *const *settings, grn_network **truth)
{
    grn_simulator *simulator = NULL;
    grn_dataset *data = NULL;
    grn_network *network = NULL;
    OK(grn_simulator_new(ctx, generator, &simulator));
    set_options(grn_simulator_options(keep(simulator)), settings);
    OK(grn_simulator_run(simulator, NULL, &data, &network));
    keep(network);
    if (truth)
        *truth = network;
    return keep(data);
}

grn_dataset *simulate(const char *const *settings, grn_network **truth)
{
    return generate("kinetic", settings, truth);
}

grn_ranker *new_ranker(const char *method, const char *const *settings)
{
    grn_ranker *ranker = NULL;
    OK(grn_ranker_new(ctx, method, &ranker));
    for (; settings && *settings; settings += 2)
        OK(grn_ranker_set_text(ranker, settings[0], settings[1]));
    return keep(ranker);
}

grn_result *run_ranker(const grn_ranker *ranker, const grn_dataset *data)
{
    grn_result *result = NULL;
    OK(grn_ranker_run(ranker, data, &result));
    return keep(result);
}

grn_ranker *lightened(const char *method, const char *const *settings)
{
    grn_ranker *ranker =
        new_ranker(method, strstr(method, "resampling") ? LIST("resamples", "3") : NULL);
    for (; *settings; settings += 2) {
        const grn_status status = grn_ranker_set_text(ranker, settings[0], settings[1]);
        EXPECT(status == GRN_OK || status == GRN_ERROR_OPTION);
    }
    return ranker;
}

const char *plain_method(int64_t index)
{
    return strcmp(grn_ranker_list(index), "pipeline") != 0 ? grn_ranker_list(index) : NULL;
}

bool needs_screen(const char *method)
{
    return strstr(method, "-effects");
}

grn_job *new_job(const grn_ranker *ranker, const grn_dataset *data)
{
    grn_job *job = NULL;
    OK(grn_job_new(ranker, data, &job));
    return keep(job);
}

grn_result *run_job(grn_job *job)
{
    grn_result *result = NULL;
    OK(grn_job_run(job, &result));
    return keep(result);
}

const grn_network *infer(const char *method, const char *const *settings, const grn_dataset *data)
{
    return grn_result_network(run_ranker(new_ranker(method, settings), data));
}

grn_network *combine(const char *rule, const char *const *settings, const grn_network *a,
                     const grn_network *b)
{
    grn_combiner *combiner = NULL;
    grn_network *combined = NULL;
    OK(grn_combiner_new(ctx, rule, &combiner));
    set_options(grn_combiner_options(keep(combiner)), settings);
    OK(grn_combiner_run(combiner, (const grn_network *[]){a, b}, 2, &combined));
    return keep(combined);
}

double measure(const char *name, const char *const *settings, const grn_network *network,
               const grn_network *gold)
{
    grn_scorer *scorer = NULL;
    OK(grn_scorer_new(ctx, &scorer));
    set_options(grn_scorer_options(keep(scorer)), settings);
    OK(grn_scorer_run(scorer, network, gold));
    return grn_scorer_measure(scorer, name);
}

grn_dataset *dense_data(int64_t genes, int64_t samples, const double *values)
{
    grn_dataset *data = NULL;
    OK(grn_dataset_from_dense(ctx, genes, samples, NULL, NULL, values, samples, 1, &data));
    return keep(data);
}

double *values_of(const grn_dataset *data)
{
    const int64_t samples = grn_dataset_sample_count(data);
    double *values = zeroed(grn_dataset_gene_count(data) * samples, sizeof *values);
    for (int64_t gene = 0; gene < grn_dataset_gene_count(data); gene++)
        OK(grn_dataset_copy_gene(data, gene, values + gene * samples));
    return values;
}

static int64_t place_of(const grn_names *names, const char *name)
{
    const int64_t place = grn_names_find(names, name);
    EXPECT(place >= 0);
    return place;
}

double score_of(const grn_network *network, const char *regulator, const char *target)
{
    return grn_pair_score(network, place_of(network->regulators, regulator),
                          place_of(network->targets, target));
}

int sign_of(const grn_network *network, const char *regulator, const char *target)
{
    const int64_t cell = grn_find_cell(network, place_of(network->regulators, regulator),
                                       place_of(network->targets, target));
    return cell < 0 ? GRN_SIGN_UNKNOWN : (int)network->signs[cell];
}

double *signed_scores(const grn_network *network)
{
    const int64_t regulators = network->regulators->count;
    double *values = zeroed(regulators * network->targets->count, sizeof *values);
    grn_row_reader *reader = NULL;
    OK(grn_row_reader_new(&pool, network, &reader));
    for (int64_t t = 0; t < network->targets->count; t++) {
        grn_row row;
        OK(grn_read_whole_row(reader, t, &row));
        for (int64_t r = 0; r < regulators; r++)
            values[t * regulators + r] = row.signs[r] < 0 ? -row.scores[r] : row.scores[r];
    }
    return values;
}

void expect_same_network(const grn_network *actual, const grn_network *expected, double tolerance)
{
    const double *found = signed_scores(actual), *wanted = signed_scores(expected);
    for (int64_t t = 0; t < actual->targets->count; t++) {
        const double *row = wanted + place_of(expected->targets, actual->targets->items[t]) *
                                         expected->regulators->count;
        for (int64_t r = 0; r < actual->regulators->count; r++)
            NEAR(*found++, row[place_of(expected->regulators, actual->regulators->items[r])],
                 tolerance);
    }
}

const char *as_text(const grn_network *network)
{
    OK(grn_network_write(network, path_to("as_text.tsv"), "tsv", 0));
    return read_file(path_to("as_text.tsv"));
}

double average_precision(const double *scores, const double *truth, const double *left_out,
                         int64_t pairs)
{
    grn_entry *ranked = zeroed(pairs, sizeof *ranked);
    int64_t count = 0;
    double found = 0, sum = 0;
    for (int64_t pair = 0; pair < pairs; pair++)
        if (!left_out || left_out[pair] == 0)
            ranked[count++] = (grn_entry){fabs(scores[pair]), pair};
    OK(grn_sort_descending(ctx, ranked, count));
    for (int64_t rank = 0; rank < count; rank++)
        if (truth[ranked[rank].index] != 0)
            sum += ++found / (double)(rank + 1);
    return sum / found;
}

/* AVX-512's vector width in ordinary instructions, so that any machine tests that layout. */
extern const grn_kernels grn_kernels_wide;

bool use_kernels(int index)
{
    if (getenv("GRN_CPU"))
        return index == 0;
    const grn_kernels *all[] = {&grn_kernels_wide, grn_kernels_choose("baseline"),
                                grn_kernels_choose("avx2"), grn_kernels_choose("avx512"), NULL};
    if (all[index])
        ctx->settings.kernels = all[index];
    return all[index] != NULL;
}

double *random_weights(int64_t rows)
{
    double *weights = zeroed(rows, sizeof *weights), total = 0;
    for (int64_t row = 0; row < rows; row++)
        total += weights[row] = 1 + (double)grn_random_below(&seeded, 3);
    for (int64_t row = 0; row < rows; row++)
        weights[row] /= total;
    return weights;
}
