/* Scripts for datasets, their readers and the simulators. */
#include <sys/stat.h>

#include "data/digest.h"
#include "misuse/allocation/scripts.h"
#include "misuse/hdf5_files.h"

const char *const GENES[3] = {"G1", "G2", "G3"};
const double VALUES[3][8] = {
    {9, 0, 8, 9, 1, 4, 6, 8}, {7, 1, 0, 7, 1, 2, 4, 6}, {2, 8, 9, 0, 9, 8, 5, 3}};

grn_dataset *small_data(void)
{
    MAKE(dataset, data, grn_dataset_from_dense(own, 3, 8, GENES, NULL, *VALUES, 8, 1, &data));
    STEP(grn_dataset_set_wildtype(data, 0));
    for (int64_t gene = 0; gene < 3; gene++)
        STEP(grn_dataset_add_perturbation(data, 1 + gene, GRN_PERTURBATION_KNOCKOUT, gene));
    STEP(grn_dataset_add_series(data, (int64_t[]){4, 5, 6}, (double[]){0, 1, 2}, 3));
    STEP(grn_dataset_set_predecessor(data, 7, 6, 1));
    return data;
}

void note_data(const grn_dataset *data)
{
    uint64_t digest;
    STEP(grn_dataset_digest(own, data, &digest));
    note(&digest, sizeof digest);
    for (int64_t i = 0; grn_dataset_fact_value(data, i); i++)
        note_text(grn_dataset_fact_value(data, i));
}

static void add_priors(const char *path)
{
    grn_dataset *data = small_data();
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_GENES, "symbol", LIST("A", "B", "C")));
    STEP(grn_dataset_set_regulators(data, LIST("G1", "G2", "X"), 3));
    const grn_network *dense = small_network();
    STEP(grn_dataset_add_prior_among_genes(data, dense));
    MAKE(network, sparse, grn_network_read(own, path, &sparse));
    STEP(grn_dataset_add_prior(data, sparse));
    note_data(data);
}

static void build_data(const char *folder)
{
    grn_dataset *data = small_data();
    STEP(grn_dataset_set_stimulus(data, 4, "heat"));
    STEP(grn_dataset_set_regulators(data, GENES, 2));
    STEP(grn_dataset_set_targets(data, GENES + 1, 2));
    const grn_network *prior = small_network();
    STEP(grn_dataset_set_prior(data, prior));
    note_data(data);
    double values[8] = {0};
    bool constant[3];
    STEP(grn_dataset_copy_gene(data, 1, values));
    STEP(grn_dataset_copy_sample(data, 1, values));
    STEP(grn_dataset_find_constant_genes(data, constant));
    note(values, sizeof values);
    note(constant, sizeof constant);
    STEP(grn_dataset_write(data, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
}

grn_dataset *sparse_data(void)
{
    MAKE(dataset, data,
         grn_dataset_from_csr(own, 2, 4, NULL, NULL, (int64_t[]){0, 3, 5},
                              (int64_t[]){2, 0, 3, 1, 2}, VALUES[2] + 3, &data));
    return data;
}

static void build_sparse_data(const char *folder)
{
    MAKE(dataset, data,
         grn_dataset_from_csc(own, 2, 2, NULL, NULL, (int64_t[]){0, 2, 3}, (int64_t[]){1, 0, 1},
                              VALUES[1], &data));
    STEP(grn_dataset_write(data, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
}

static void count_release(void *releases)
{
    ++*(int *)releases;
}

static void wrap_arrays(const char *unused)
{
    (void)unused;
    static const int32_t offsets[] = {0, 1, 3}, indexes[] = {1, 0, 1};
    static const float values[] = {1, 2, 3, 4};
    static int releases;
    releases = 0;
    MAKE(dataset, dense,
         grn_dataset_wrap_dense(own, 2, 2, NULL, NULL, values, GRN_FLOAT32, 2, 1, count_release,
                                &releases, &dense));
    MAKE(dataset, rows,
         grn_dataset_wrap_csr(own, 2, 2, NULL, NULL, offsets, GRN_INT32, indexes, GRN_INT32, values,
                              GRN_FLOAT32, count_release, &releases, &rows));
    EQUAL(releases, 0);
    MAKE(dataset, columns,
         grn_dataset_wrap_csc(own, 2, 2, NULL, NULL, offsets, GRN_INT32, indexes, GRN_INT32, values,
                              GRN_FLOAT32, count_release, &releases, &columns));
    EQUAL(releases, 1);
    note_data(dense);
    note_data(rows);
    note_data(columns);
}

static void prepare(const char *name)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        const grn_dataset *data = sparse ? sparse_data() : small_data();
        MAKE(dataset, prepared, grn_dataset_prepare(data, name, &prepared));
        note_data(prepared);
    }
}

static void take_subsets(const char *unused)
{
    (void)unused;
    const grn_dataset *data = small_data();
    grn_dataset *second = NULL;
    MAKE(dataset, smaller, grn_dataset_keep_genes(data, GENES, 2, &smaller));
    MAKE(dataset, first, grn_dataset_split(smaller, 0.5, &first, &second));
    hold(second);
    note_data(first);
    note_data(second);
}

static void take_views(const char *folder)
{
    grn_dataset *data = small_data();
    double ages[8];
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "type",
                                         LIST("1", "2", "1", "2", "1", "2", "1", "2")));
    STEP(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "batch",
                                            (double[]){1, 1, 1, 1, 2, 2, 2, 2}));
    STEP(grn_dataset_set_numeric_annotation(data, GRN_AXIS_SAMPLES, "age", VALUES[0]));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_GENES, "id", GENES));
    STEP(grn_dataset_copy_annotation(data, GRN_AXIS_SAMPLES, 2, ages));
    note(ages, sizeof ages);
    MAKE(dataset, some, grn_dataset_keep_samples(data, (int64_t[]){0, 1, 2, 4, 6}, 5, &some));
    MAKE(dataset, named, grn_dataset_where(some, "sample", LIST("S1", "S5"), 2, &named));
    MAKE(dataset, sloped, grn_dataset_adjust(some, LIST("type:numeric"), 1, true, &sloped));
    MAKE(dataset, adjusted, grn_dataset_adjust(data, LIST("batch", "age"), 2, false, &adjusted));
    MAKE(dataset, smaller, grn_dataset_keep_genes(adjusted, GENES, 2, &smaller));
    MAKE(grouping, groups, grn_grouping_new(smaller, "type", &groups));
    MAKE(dataset, group, grn_grouping_view(groups, 1, &group));
    STEP(grn_dataset_copy_sample(sloped, 1, ages));
    note(ages, sizeof ages);
    note_data(named);
    STEP(grn_dataset_write(group, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
}

static void take_perturbations(const char *folder)
{
    static const double values[3][8] = {{1, 1.1, 9, 9.1, 9, 9.2, 9, 9.1},
                                        {9, 9.1, 1, 1.1, 9, 9.1, 9.2, 9},
                                        {9, 9, 9, 9, 9, 9, 9, 9}};
    MAKE(dataset, data, grn_dataset_from_dense(own, 3, 8, GENES, NULL, values[0], 8, 1, &data));
    STEP(grn_dataset_set_text_annotation(
        data, GRN_AXIS_SAMPLES, "target",
        LIST(GENES[0], GENES[0], GENES[1], GENES[1], "X+NT", "NT", "NT", "NT")));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "guide",
                                         LIST("p", "q", "r", "r", "s|n", "n", "n", "m")));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_SAMPLES, "up",
                                         LIST("Y_1", "Y_2|Z_1", "", "", "", "mock", "", "")));
    STEP(grn_dataset_set_text_annotation(data, GRN_AXIS_GENES, "id", GENES));
    STEP(grn_dataset_set_regulators(data, LIST("X", "Y"), 2));
    MAKE(dataset, found, grn_dataset_find_perturbations(data, NULL, 0, NULL, &found));
    MAKE(dataset, both,
         grn_dataset_with_perturbations(found, "up", GRN_PERTURBATION_OVEREXPRESSION, LIST("mock"),
                                        1, NULL, &both));
    MAKE(dataset, fewer, grn_dataset_keep_genes(both, GENES, 2, &fewer));
    STEP(grn_dataset_write(fewer, folder));
    MAKE(dataset, copy, grn_dataset_read(own, folder, &copy));
    note_data(copy);
    note_file(format_text("%s/samples.tsv", folder));
}

static void run_simulator(const char *generator)
{
    MAKE(simulator, simulator, grn_simulator_new(own, generator, &simulator));
    grn_options *options = grn_simulator_options(simulator);
    for (int64_t i = 0; i < grn_options_count(options); i++)
        if (strstr("genes samples series points cells controls", grn_options_name(options, i)))
            STEP(grn_options_set_int(options, grn_options_name(options, i), 3));
    if (strcmp(generator, "cells") == 0) {
        STEP(grn_options_set_int(options, "regulators", 2));
        STEP(grn_options_set_int(options, "markers", 0));
    }
    for (int given = 0; given < (strstr("toy screen cells", generator) ? 1 : 2); given++) {
        const grn_network *topology = given ? small_network() : NULL;
        grn_network *truth = NULL;
        MAKE(dataset, data, grn_simulator_run(simulator, topology, &data, &truth));
        hold(truth);
        note_data(data);
        note_network(truth);
    }
}

void exhaust_datasets(void)
{
    exhaust(build_data, path_to("dense"));
    exhaust(build_sparse_data, path_to("sparse"));
    exhaust(wrap_arrays, "arrays");
    exhaust_each(prepare, grn_preparation_list);
    exhaust(add_priors, write_file("priors", "X G1 2\nG2 G1 3\ng1 G2 1\n"));
    exhaust(take_subsets, "subsets");
    exhaust(take_views, path_to("view"));
    exhaust(take_perturbations, path_to("screen"));
    exhaust_each(run_simulator, grn_simulator_list);
}

static const char *const *reader_settings;

static void read_with_options(const char *path)
{
    MAKE(reader, reader, grn_reader_new(own, &reader));
    for (const char *const *setting = reader_settings; *setting; setting += 2)
        STEP(grn_options_set_text(grn_reader_options(reader), setting[0], setting[1]));
    MAKE(dataset, data, grn_reader_read(reader, path, &data));
    note_data(data);
}

static void read_side_files(const char *path)
{
    MAKE(reader, reader, grn_reader_new(own, &reader));
    MAKE(network, network, grn_reader_read_network(reader, path, NULL, NULL, &network));
    MAKE(gene_list, list,
         grn_reader_read_gene_list(reader, path, GRN_LIST_TARGETS, NULL, network, &list));
}

/* Names and contents in turn. */
static void exhaust_folder(const char *name, const char *const *files)
{
    EQUAL(mkdir(path_to(name), 0700), 0);
    for (; *files; files += 2)
        write_file(format_text("%s/%s", name, files[0]), files[1]);
    exhaust(read_with_options, path_to(name));
}

void exhaust_readers(void)
{
    const char *table = write_file("table", "gene,a,b,c\nA,1,2,3\nA,3,NA,1\nB,1,0,2\n");
    const char *const *const repairs[] = {
        LIST("duplicates", "sum", "missing", "drop-genes"),
        LIST("duplicates", "first", "missing", "drop-samples", "samples",
             write_file("sheet", "sample,previous,step,other\na,,,\nb,a,1,\nc,b,1,\n")),
        LIST("duplicates", "suffix", "missing", "mean", "regulators", write_file("list", "A\nZ\n"),
             "prior", write_file("prior", "A,B\n")),
        LIST("duplicates", "sum", "missing", "zero", "samples",
             write_file("batches", "batch,id\n1,a\n1,b\n2,c\n"))};
    for (int64_t i = 0; i < GRN_COUNT(repairs); i++) {
        reader_settings = repairs[i];
        exhaust(read_with_options, table);
    }
    reader_settings = LIST("genes-in", "rows");
    for (const char *const *text =
             LIST("#1.3\n1 2 1 1\nid note a b\ntype na u v\nA x 1 2\n",
                  "!Sample_geo_accession\ta\tb\n!Sample_characteristics_ch1\tage: 1\tage: 2\n"
                  "!series_matrix_table_begin\nID_REF\ta\tb\nA\t1\t2\n!series_matrix_table_end\n",
                  "%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
         *text; text++)
        exhaust(read_with_options, write_file("table", *text));
    exhaust(read_with_options,
            write_file("table",
                       "id,symbol,length,s1,s2,s3,s4,sum\ntime,,,0h,1h,0h,1h,\narm,,,x,x,y,y,\n"
                       "1,A,900,1,2,3,4,10\n2,B,80,5,6,8,7,26\n"));
    exhaust(read_side_files, write_file("edges", "TF,gene,pvalue\nA,B,0.1\nA,C,0\n"));
    exhaust(read_side_files, write_file("edges", "A(+)\tna\tB\n"));
    reader_settings = LIST("missing", "zero");
    for (int format = 0; HAS_HDF5 && format < HDF5_FORMATS; format++)
        exhaust(read_with_options, hdf5_file(format, 2));
    exhaust_folder(
        "10x",
        LIST("matrix.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 2\n2 1 5\n1 2 NaN\n",
             "features.tsv", "E1\tA\tGene Expression\nE2\tA\tGene Expression\nE3\tB\tPeaks\n",
             "barcodes.tsv", "a\nb\n"));
    EQUAL(mkdir(path_to("crispr_analysis"), 0700), 0);
    write_file("crispr_analysis/protospacer_calls_per_cell.csv",
               "cell_barcode,feature_call\na,p|n\nz,p\n");
    write_file("crispr_analysis/feature_reference.csv",
               "id,target_gene_id,target_gene_name\np,E1,A\nn,Non-Targeting,Non-Targeting\n");
    exhaust(read_with_options, path_to("10x"));
    exhaust_folder("beeline", LIST("ExpressionData.csv", ",a,b\nA,1,2\nB,2,1\n", "PseudoTime.csv",
                                   ",PseudoTime\na,0\nb,1\n"));
    exhaust_folder("dream3", LIST("null-mutants.tsv", "strain A B\nwt 1 2\nA(-/-) 0 1\n",
                                  "trajectories.tsv", "Time A B\n0 1 2\n1 2 1\n"));
    exhaust_folder("dream4", LIST("wildtype.tsv", "A B\n1 2\n", "knockouts.tsv", "A B\n0 2\n1 0\n",
                                  "timeseries.tsv", "Time A B\n0 1 2\n1 2 1\n2 2 2\n"));
    const char *chips = "Experiment Perturbations PerturbationLevels Treatment DeletedGenes "
                        "OverexpressedGenes Time\n1 P 1 NA G1 NA 0\n1 P 1 NA G1 NA 5\n";
    exhaust_folder("dream5", LIST("net1_expression_data.tsv", "G1\tG2\n1.5\t2\n0\t1\n",
                                  "net1_chip_features.tsv", chips));
}
