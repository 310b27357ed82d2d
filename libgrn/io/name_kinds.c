#include "io/name_kinds.h"

#include "core/letters.h"
#include "core/number.h"

enum {
    WORD_SIZE = 32,
    LONGEST_SYMBOL = 40,
    SHORTEST_BARCODE = 12,
    NAMES_JUDGED = 40
};

/* The beginnings of identifiers. '#' is a digit, and '@' a capital. */
static const char GENE_IDS[] =
    "ENS@######|ENS@@######|ENS@@@######|ENS@@@@######|FBgn#|FBtr#|WBGene#|AT#G#####|At#g#####|"
    "Y@L###W|Y@L###C|Y@R###W|Y@R###C|NM_#|NR_#|XM_#|XR_#|ILMN_#|A_##_P#|HGNC:#|MGI:#|ZDB-GENE|"
    "XLOC_#|MSTRG.#|TRINITY_DN#|LOC_Os#|Os##g#|Zm#####|GRMZM#|Solyc#|Glyma.#|PF3D7_#|BSU####|"
    "BSU_####|b####|Rv####";
static const char SAMPLE_IDS[] = "SRR####|ERR####|DRR####|SRX####|ERX####|SRS####|ERS####|GSM###|"
                                 "SAMN###|SAMEA###|TCGA-|TCGA.|TARGET-|GTEX-|GTEX.|ACH-####|ENCFF#|"
                                 "ENCSR#|ENCLB#";

/* Copies the next word, cut to WORD_SIZE, and moves past it. An s after capitals is a plural. */
static bool next_word(const char **text, char *word)
{
    const char *start = *text;
    while (*start && !grn_is_upper(*start) && !grn_is_lower(*start))
        start++;
    const char *end = start;
    while (grn_is_upper(*end))
        end++;
    if (end - start > 1 && grn_is_lower(end[0]) && grn_is_lower(end[1]))
        end--;
    else
        while (grn_is_lower(*end))
            end++;
    const size_t length = GRN_MIN((size_t)(end - start), WORD_SIZE - 1);
    memcpy(word, start, length);
    word[length] = '\0';
    *text = end;
    return length > 0;
}

bool grn_heading_has(const char *heading, const char *words)
{
    char pair[2 * WORD_SIZE] = "";
    for (char *word = pair; next_word(&heading, word); word = strchr(pair, '\0')) {
        if (grn_text_is(word, words) || grn_text_is(pair, words))
            return true;
        memmove(pair, word, strlen(word) + 1);
    }
    return false;
}

bool grn_heading_has_only(const char *heading, const char *words)
{
    char pair[2 * WORD_SIZE];
    bool any = false;
    for (; next_word(&heading, pair); any = true) {
        const char *rest = heading;
        const bool is_known = grn_text_is(pair, words);
        if (next_word(&rest, strchr(pair, '\0')) && grn_text_is(pair, words))
            heading = rest;
        else if (!is_known)
            return false;
    }
    return any;
}

static bool starts_like(const char *name, const char *patterns)
{
    for (;; patterns++) {
        size_t i = 0;
        while (patterns[i] == '#'   ? grn_is_digit(name[i])
               : patterns[i] == '@' ? grn_is_upper(name[i])
                                    : name[i] && name[i] != '|' && name[i] == patterns[i])
            i++;
        if (!patterns[i] || patterns[i] == '|')
            return true;
        patterns = strchr(patterns + i, '|');
        if (!patterns)
            return false;
    }
}

static bool has_barcode(const char *name)
{
    for (size_t run; *name; name += GRN_MAX(run, 1))
        if ((run = strspn(name, "ACGT")) >= SHORTEST_BARCODE)
            return true;
    return false;
}

grn_name_kind grn_kind_of_name(const grn_context *ctx, const char *name)
{
    const size_t length = strlen(name);
    const char *extension = strrchr(name, '.');
    double value;
    if (grn_is_missing(name) || strspn(name, "-.") == length)
        return GRN_NAME_MISSING;
    if (starts_like(name, "#######E#")) /* RIKEN's names for genes */
        return GRN_NAME_WORD;
    if (grn_number_parse(ctx, name, '.', &value) || grn_number_parse(ctx, name, ',', &value))
        return strpbrk(name, ".,") ? GRN_NAME_DECIMAL : GRN_NAME_INTEGER;
    if (starts_like(name, GENE_IDS) || (length > 3 && strcmp(name + length - 3, "_at") == 0))
        return GRN_NAME_GENE_ID;
    if (starts_like(name, SAMPLE_IDS) || has_barcode(name) ||
        (extension && grn_text_is(extension + 1, "bam|sam|cram|cel|fastq|fq|gz")))
        return GRN_NAME_SAMPLE_ID;
    const bool is_locus = strchr(name, ':') && grn_is_digit(name[length - 1]) && strchr(name, '-');
    return length > LONGEST_SYMBOL || is_locus || strpbrk(name, " ;,") ? GRN_NAME_OTHER
                                                                       : GRN_NAME_WORD;
}

grn_name_kind grn_kind_of_names(const grn_names *names)
{
    int64_t votes[GRN_NAME_KINDS] = {0};
    const int64_t step = 1 + names->count / NAMES_JUDGED;
    for (int64_t i = 0; i < names->count;) {
        const grn_name_kind kind = grn_kind_of_name(names->object.pool.ctx, names->items[i]);
        votes[kind] += kind != GRN_NAME_MISSING;
        i += kind == GRN_NAME_MISSING ? 1 : step;
    }
    int best = GRN_NAME_MISSING;
    for (int kind = best + 1; kind < GRN_NAME_KINDS; kind++)
        best = votes[kind] > votes[best] ? kind : best;
    return (grn_name_kind)best;
}

uint64_t grn_name_family(const grn_context *ctx, const char *name)
{
    const grn_name_kind kind = grn_kind_of_name(ctx, name);
    if (kind != GRN_NAME_WORD && kind != GRN_NAME_OTHER)
        return kind == GRN_NAME_DECIMAL ? GRN_NAME_INTEGER : kind;
    char shape[2 * LONGEST_SYMBOL], *end = shape;
    for (; *name && end < shape + sizeof shape - 1; name++)
        if (!grn_is_digit(*name) || !grn_is_digit(name[1]))
            *end++ = (char)(grn_is_digit(*name) ? '0' : *name);
    *end = '\0';
    return grn_name_hash(shape);
}

double grn_distinct_share(const grn_names *names)
{
    int64_t present = 0, firsts = 0;
    for (int64_t i = 0; i < names->count; i++) {
        if (grn_is_missing(names->items[i]))
            continue;
        present++;
        firsts += grn_names_find(names, names->items[i]) == i;
    }
    return present ? (double)firsts / (double)present : 0;
}

/* Symbols repeat where a gene has several probes or transcripts, but far less than a chromosome. */
static const double FEWEST_DISTINCT = 0.1, MOSTLY_DISTINCT = 0.8;

static bool describes_otherwise(const char *heading)
{
    return grn_heading_has(heading, "type|types|biotype|chr|chrom|chromosome|seqname|seqnames|"
                                    "strand|genome|source|status|alias|aliases|synonym|synonyms|"
                                    "family|band|cytoband|location|ortholog|homolog|uniprot");
}

/* How sure it is that a column holds symbols. */
enum {
    NOT_SYMBOLS,
    CALLED_IDS,
    DISTINCT_WORDS,
    CALLED_GENES,
    CALLED_SYMBOLS
};

static int rate_symbols(const char *heading, grn_name_kind kind, double distinct)
{
    if (kind != GRN_NAME_WORD || distinct < FEWEST_DISTINCT || describes_otherwise(heading))
        return NOT_SYMBOLS;
    if (grn_heading_has(heading, "symbol|symbols|genesymbol|genename|genenames|featurename|hugo|"
                                 "shortname|hgnc"))
        return CALLED_SYMBOLS;
    if (distinct < MOSTLY_DISTINCT && !grn_heading_has_only(heading, "gene|genes|identifier"))
        return NOT_SYMBOLS;
    if (grn_heading_has(heading, "id|ids|geneid|probe|transcript|locus|accession"))
        return CALLED_IDS;
    return grn_heading_has(heading, "gene|genes|name|names|identifier") ? CALLED_GENES
                                                                        : DISTINCT_WORDS;
}

static int rate_ids(const char *heading, grn_name_kind kind, double distinct)
{
    const bool is_called_id = grn_heading_has(
        heading, "id|ids|geneid|entrez|entrezid|entrezgene|probe|transcript|locus|accession");
    if (distinct < MOSTLY_DISTINCT || describes_otherwise(heading))
        return 0;
    if (kind == GRN_NAME_GENE_ID)
        return 3 + (distinct == 1);
    return is_called_id && kind != GRN_NAME_DECIMAL ? 1 + (distinct == 1) : 0;
}

bool grn_names_are_same(const grn_names *first, const grn_names *second)
{
    bool same = first->count == second->count;
    for (int64_t i = 0; same && i < first->count; i++)
        same = strcmp(first->items[i], second->items[i]) == 0;
    return same;
}

bool grn_are_row_numbers(const grn_names *names)
{
    const int64_t first = names->count > 0 && strcmp(names->items[0], "1") == 0;
    for (int64_t i = 0; i < names->count; i++) {
        double number;
        if (!grn_number_parse(names->object.pool.ctx, names->items[i], '.', &number) ||
            number != (double)(first + i))
            return false;
    }
    return true;
}

grn_gene_columns grn_find_gene_columns(const char *const *headings, const grn_names *const *columns,
                                       int64_t count)
{
    grn_gene_columns found = {-1, -1, -1};
    int best_symbols = 0, best_ids = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!columns[i])
            continue;
        const grn_name_kind kind = grn_kind_of_names(columns[i]);
        const double distinct = grn_distinct_share(columns[i]);
        const int as_symbols = rate_symbols(headings[i], kind, distinct),
                  as_ids = rate_ids(headings[i], kind, distinct);
        if (as_symbols > best_symbols) {
            best_symbols = as_symbols;
            found.symbols = i;
            found.rival = -1;
        } else if (as_symbols == best_symbols && as_symbols > 0 &&
                   !grn_names_are_same(columns[i], columns[found.symbols])) {
            found.rival = i;
        }
        if (as_ids > best_ids) {
            best_ids = as_ids;
            found.ids = i;
        }
    }
    if (found.ids == found.symbols) /* a column such as gene_id may hold either */
        found.ids = -1;
    return found;
}
