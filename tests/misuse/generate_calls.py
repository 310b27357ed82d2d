"""Writes C that calls every public function with each bad argument in turn.

Usage: generate_calls.py HEADER...  The output is included by test_arguments.c, which supplies the
good arguments. A parameter that the tables below do not cover gives a call that fails the test.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Keys are "function parameter" or "type parameter", as regular expressions. The first match counts.
GOOD = {
    r"grn_context_new_with_allocator allocate": "allocate",
    r"grn_context_new_with_allocator deallocate": "deallocate",
    r"grn_context_free context": "spare_context()",
    r"grn_context_cancel context": "a_doomed_context()",
    r"grn_(\w+)_free \w+": r"grn_retain(a_\1())",
    r"grn_context_set_device device": '"cpu"',
    r"grn_(dataset|reader)_read path": "a_table_file()",
    r"grn_(network_read|reader_read_network|reader_read_regulons) path": "a_network_file()",
    r"grn_model_read path": "a_model_file()",
    r"grn_(gene_\w+|reader_read_gene_list) path": "a_list_file()",
    r"grn_result_from_shards paths": "LIST(a_shard_file())",
    r"grn_dataset_prepare name": '"rank"',
    r"grn_dataset_find_gene name": '"G1"',
    r"grn_dataset_find_sample name": '"S1"',
    r"grn_dataset_find_annotation name|grn_(dataset_where|grouping_new|job_set_groups) column": '"age"',
    r"grn_dataset_with_perturbations column|grn_dataset_\w+_perturbations guide_column": '"age"',
    r"grn_dataset_\w+_perturbations controls": 'LIST("1")',
    r"grn_dataset_where values": 'LIST("1")',
    r"grn_dataset_adjust columns": 'LIST("age")',
    r"grn_dataset_annotation_text annotation": "1",
    r"grn_dataset_set_text_annotation values": "(const char *[SAMPLES]){0}",
    r"grn_dataset_set_numeric_annotation values": "(double[SAMPLES]){0}",
    r"grn_dataset_set_embedding points": "(double[2 * SAMPLES]){0}",
    r"grn_dataset_wrap_\w+ offsets": "(int64_t[]){0, 1}",
    r"grn_dataset_wrap_\w+ (indexes|values)": "(int64_t[]){0}",
    r"grn_dataset_wrap_\w+ (offset|index)_type": "GRN_INT64",
    r"grn_dataset_wrap_\w+ release": "free",
    r"grn_scorer_measure name": '"pairs"',
    r"grn_result_guide\w* result|grn_result_inflation result": "a_screen_result()",
    r"grn_result_guide status": "output()",
    r"grn_halves_measure name": '"edges"',
    r"grn_halves_run ranker": 'new_ranker("correlation", NULL)',
    r"grn_scorer_copy_curve name": '"recall"',
    r"grn_ranker_set_(ranker|combiner|part) ranker": 'new_ranker("pipeline", LIST("a", "mi"))',
    r"grn_ranker_set_(ranker|combiner|part) name": '"b"',
    r"grn_ranker_set_part kind|grn_ranker_new method": '"mi"',
    r"grn_(combiner_new|network_symmetrise) rule": '"max"',
    r"grn_regulons_write format": '"gmt"',
    r"grn_regulons_\w*motif\w* regulons": "some_pruned_regulons()",
    r"grn_pruner_read_annotations path": "a_motif_file()",
    r"grn_pruner_add_database motifs": "1",
    r"grn_pruner_add_database ranks": "(int16_t[]){0}",
    r"grn_regulon_rule_new name": '"stable"',
    r"grn_estimator_new method": '"ulm"',
    r"grn_estimator_set_tie_order estimator": 'an_estimator_of("aucell")',
    r"grn_activity_(write_)?by_group grouping": "groups_of_the_activity()",
    r"grn_simulator_new generator": '"toy"',
    r"grn_network_write format": '"tsv"',
    r"grn_dataset_(set_wildtype|add_perturbation|set_predecessor) sample": "PLAIN_SAMPLE + 1",
    r"grn_dataset_set_predecessor predecessor": "PLAIN_SAMPLE",
    r"grn_dataset_add_series samples": "(int64_t[]){PLAIN_SAMPLE}",
    r"grn_job_absorb size": "0",
    r"grn_context_write_table width": "1",
    r"grn_\w+_set_(int|real) value": "1",
    r"grn_context_set_memory_budget bytes": "0",
    r"const char \* (path|folder)": "a_new_path()",
    r"const char \* value": '"1"',
    r"const char \* \w+": '"resamples"',
    r"const char \*const \* \w+": 'LIST("G1")',
    r"const grn_network \*const \* \w+": "(const grn_network *[]){a_network()}",
    r"const int64_t \* offsets": "(int64_t[]){0, 1}",
    r"const int64_t \* \w+": "(int64_t[]){0}",
    r"const int8_t \* \w+": "(int8_t[]){0}",
    r"const double \* \w+": "(double[GENES]){1}",
    r"const double \*const \* \w+": "(const double *[]){(double[]){1}}",
    r"const void \* \w+": '""',
    r"(?:const )?grn_(\w+) \* \w+": r"a_\1()",
    r"grn_context \*\* \w+": "context_output()",
    r"grn_\w+ \*\* \w+": "handle_output()",
    r"(void \*|grn_\w+_fn) \w+": "NULL",
    r"(const \w+ \*\*|\w+ \*) \w+": "output()",
    r"int64_t (\w*count|\w*stride|genes|samples|regulators|targets|shares|shards|threads|top)": "1",
    r"double \w+": "0.5",
    r"(u?int64_t|bool|grn_\w+) \w+": "0",
}

LOW, HIGH = ["-1", "INT64_MIN"], ["INT64_MAX"]
BAD = {
    # What the headers allow.
    r"void \* user|uint64_t \w+|bool \w+": [],
    r"grn_(log|progress|release|scheduler)_fn \w+": [],
    r"grn_result_guide (?!result|guide$)\w+": [],
    r"grn_regulons_motif(_source)? (?!regulons|row)\w+|grn_regulons_write format|grn_reader_read_regulons dataset": [],
    r"grn_pruner_set_annotations (q_values|identities)": ["(double[]){NAN}", "(double[]){-1}", "(double[]){2}"],
    r"grn_pruner_set_annotations descriptions": ["LIST(NULL)"],
    r"grn_pruner_add_database ranks": ["NULL", "(int16_t[]){-1}", "(char *)(int16_t[2]){0} + 1"],
    r"grn_regulons_member (gene|weight|stability)": [],
    r"grn_model_(gene|term) (?!model|gene$|term$)\w+": [],
    r"grn_network_copy_edges (?!network|count)\w+": [],
    r"grn_dataset_set_prior prior|grn_scorer_exclude network|grn_simulator_run topology": [],
    r"grn_network_write format|grn_job_set_(checkpoint folder|groups column)|grn_model_write_states times": [],
    r"grn_dataset_\w+_perturbations guide_column": [],
    r"grn_reader_read_network (dataset|other)|grn_reader_read_gene_list (dataset|network)": [],
    r"grn_nearer_name \w+|grn_job_absorb bytes": [],
    r"grn_dataset_(from|wrap)_\w+ \w+_names|grn_scorer_set_\w+ names": ["LIST(NULL)"],
    r"grn_dataset_set_text_annotation values": ["NULL"],
    r"grn_dataset_set_numeric_annotation values": ["NULL", "(double[SAMPLES]){HUGE_VAL}"],
    r"grn_dataset_set_embedding points": ["NULL", "(double[2 * SAMPLES]){HUGE_VAL}"],
    r"grn_dataset_wrap_\w+ (offsets|indexes|values)": ["NULL", "(int64_t[]){-1, -1}", "(char *)(int64_t[3]){0} + 1"],
    r"grn_dataset_wrap_\w+ (offset|index)_type": ["GRN_FLOAT64", "(grn_number_type)99"],
    r"grn_network_from_\w+ signs": ["(int8_t[]){2}"],
    r"grn_network_from_dense scores": ["NULL", "(double[]){-1}", "(double[]){HUGE_VAL}"],
    r"grn_network_from_(edges|indexes) scores": ["(double[]){NAN}", "(double[]){HUGE_VAL}"],
    r"grn_model_predict_course initial": ["(double[GENES]){1, NAN}"],
    r"grn_model_write_states states": ["NULL"],
    r"grn_network_from_indexes columns": [
        "NULL",
        "(const double *[]){NULL}",
        "(const double *[]){(double[]){HUGE_VAL}}",
    ],
    r"grn_network_keep_best (overall|per_\w+)": LOW,
    r"grn_network_threshold threshold": ["NAN"],
    r"int64_t \w+_stride": [],
    r"grn_network_write top|grn_job_set_top\w* count": LOW,
    r"grn_context_set_memory_budget bytes|int64_t (shares|shards)": LOW,
    # No function could tell that an array is shorter than its caller says.
    r"(?!grn_network_copy_edge)grn_\w+ \w*count|grn_job_absorb size": LOW,
    r"grn_network_from_(dense|indexes) (regulators|targets)": [*LOW, "0"],
    r"int64_t \w+": [*LOW, *HIGH, "INT64_C(1) << 32"],
    r"double \w+": ["NAN", "HUGE_VAL", "-1"],
    r"const char \*const \* \w+": ["NULL", "LIST(NULL)"],
    r"const grn_network \*const \* \w+": ["NULL", "(const grn_network *[]){NULL}"],
    r"const int64_t \* \w+": ["NULL", "(int64_t[]){-1, -1}", "(int64_t[]){INT64_MAX, 0}"],
    r"const double \* \w+": ["NULL", "(double[GENES]){NAN}", "(double[GENES]){HUGE_VAL}"],
    r".*(\*|_fn) \w+": ["NULL"],
    r"(grn_(?:status|guide_status|start|perturbation|axis|\w+_measure|\w+_(?:type|kind|source|role))) \w+": [
        r"(\1)-1",
        r"(\1)99",
    ],
    r"(grn_difference_\w+) \w+": [r"(\1)-1", r"(\1)99"],
}

# What a function that cannot fail gives for a bad argument, by its name or else its type.
NEUTRAL = {
    r"grn_context_error|grn_status_text": "*({}) != '\\0'",
    r"grn_result_target_status": "{} == GRN_TARGET_UNKNOWN",
    r"grn_result_(time|inflation|recovery)|grn_(scorer|halves)_measure": "isnan({})",
    r"grn_dataset_(find_\w+|(regulator|target)_gene)": "{} == -1",
    r"grn_activity_regulon|grn_regulons_best_motif": "{} == -1",
    r"grn_differences_value": "isnan({})",
    r"void": "({}, true)",
    r"double": "{} == 0",
    r".*": "!{}",
}

PROTOTYPE = re.compile(r"^GRN_(?:API|FALLIBLE)\s+([^;(]*?)\s*(grn_\w+)\(([^;]*)\);", re.MULTILINE)


def look_up(keys: list[str], *subjects: str) -> re.Match[str]:
    for key in keys:
        for subject in subjects:
            if found := re.fullmatch(key, subject):
                return found
    raise LookupError(subjects[-1])


def checks(returned: str, name: str, parameters: str) -> Iterator[str]:
    good, bad = [], []
    for parameter in [] if parameters == "void" else parameters.split(","):
        kind, label = re.split(r" ?(\w+)$", " ".join(parameter.split()))[:2]
        subjects = f"{name} {label}", f"{kind} {label}"
        found = look_up(list(GOOD), *subjects)
        good.append(found.expand(GOOD[found.re.pattern]))
        found = look_up(list(BAD), *subjects)
        bad.append([found.expand(value) for value in BAD[found.re.pattern]])

    fallible = returned == "grn_status"
    neutral = NEUTRAL[look_up(list(NEUTRAL), name, returned).re.pattern]
    call = f"{name}({', '.join(good)})"
    yield f"SUCCEEDS({call});" if fallible else f"SURVIVES({call});"
    for place, values in enumerate(bad):
        for value in values:
            call = f"{name}({', '.join([*good[:place], value, *good[place + 1 :]])})"
            yield f"IS_REFUSED({call});" if fallible else f"IS_NEUTRAL({neutral.format(call)});"


def main() -> None:
    text = "".join(Path(path).read_text() for path in sys.argv[1:])
    functions = PROTOTYPE.findall(text)
    if len(functions) != len(re.findall(r"^GRN_(API|FALLIBLE)\b", text, re.MULTILINE)):
        sys.exit("a public declaration was not understood")
    print("#define PUBLIC_FUNCTIONS(X)", *(f"X({name})" for _, name, _ in functions))
    fallible = (name for returned, name, _ in functions if returned == "grn_status")
    print("#define FALLIBLE_FUNCTIONS(X)", *(f"X({name})" for name in fallible))
    for returned, name, parameters in functions:
        try:
            body = list(checks(returned, name, parameters))
        except LookupError as error:
            body = [f'ck_abort_msg("{name}: generate_calls.py has no value for {error}");']
        print(f"#define CALLS_OF_{name}", *body, sep=" \\\n    ")


if __name__ == "__main__":
    main()
