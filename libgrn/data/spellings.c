#include "data/spellings.h"

#include "core/letters.h"

static const char DIGITS[] = "0123456789";

static grn_status split_at(const char *label, const char *const *separators,
                           bool (*is_whole)(const void *, const char *), const void *user,
                           grn_names *pieces)
{
    while (*separators && !strpbrk(label, *separators))
        separators++;
    if (!*separators || is_whole(user, label))
        return *label ? grn_names_append(pieces, label) : GRN_OK;
    GRN_SCRATCH(pool, pieces->object.pool.ctx);
    char *list;
    GRN_NEW(&pool, list, (int64_t)strlen(label) + 1);
    GRN_COPY(list, label, strlen(label));
    for (const char *item; (item = grn_text_next_item(&list, *separators));)
        GRN_TRY(split_at(item, separators + 1, is_whole, user, pieces));
    return GRN_OK;
}

grn_status grn_label_split(const char *label, bool (*is_whole)(const void *user, const char *text),
                           const void *user, grn_names *pieces)
{
    static const char *const separators[] = {",;|\t", " +", NULL};
    return split_at(label, separators, is_whole, user, pieces);
}

grn_status grn_label_join(grn_pool *pool, const char *first, const char *separator,
                          const char *second, const char **joined)
{
    char *text;
    GRN_NEW(pool, text, (int64_t)(strlen(first) + strlen(separator) + strlen(second)) + 1);
    stpcpy(stpcpy(stpcpy(text, first), separator), second);
    *joined = text;
    return GRN_OK;
}

bool grn_label_is_unassigned(const char *label)
{
    return grn_is_missing(label) ||
           grn_text_is(label, "-|*|none|unassigned|not-assigned|unknown|undetermined|ambiguous|no-"
                              "guide|noguide|no-call|negative|doublet|multiplet");
}

static bool is_joint(char letter)
{
    return letter == '_' || letter == '-' || letter == '.' || letter == ' ';
}

/* In lower case, and without joints. False if it is too long. */
static bool squeeze(const char *text, char squeezed[GRN_STEM_SIZE])
{
    if (strlen(text) >= GRN_STEM_SIZE)
        return false;
    for (; *text; text++)
        if (!is_joint(*text))
            *squeezed++ = grn_to_lower(*text);
    *squeezed = '\0';
    return true;
}

static size_t without_number(const char *text, size_t length)
{
    while (length > 0 && strchr(DIGITS, text[length - 1]))
        length--;
    return length;
}

static grn_control_spelling spelling_of(const char *word)
{
    if (grn_text_is(word, "nontargeting|nontarget|nontargetting|nontargeted|nontargetingcontrol|"
                          "nontargetingctrl|notarget|nt|ntc|ntctrl|ntcontrol|"
                          "negctrl|negcontrol|negativecontrol|safeharbor|safeharbour|safetargeting|"
                          "scramble|scrambled|intergenic|nosite"))
        return GRN_NON_TARGETING;
    const size_t reagent = strncmp(word, "si", 2) == 0 || strncmp(word, "sh", 2) == 0
                               ? 2 + (strncmp(word + 2, "rna", 3) == 0 ? 3 : 0)
                               : 0;
    if (reagent &&
        grn_text_is(word + reagent, "nt|ntc|nc|neg|ctrl|ctl|control|scr|scramble|scrambled|"
                                    "nontargeting|luc|gfp"))
        return GRN_NON_TARGETING;
    return grn_text_is(word,
                       "ctrl|control|wt|wildtype|unperturbed|ctl|cntrl|mock|untreated|vehicle|dmso|"
                       "emptyvector|vector|parental|uninfected|untransfected|unstimulated|+/+")
               ? GRN_ANY_CONTROL
               : GRN_NOT_CONTROL;
}

grn_control_spelling grn_label_as_control(const char *label)
{
    char word[GRN_STEM_SIZE], stem[GRN_STEM_SIZE];
    const bool is_guide = grn_guide_stem(label, NULL, stem);
    if (grn_text_is(is_guide ? stem : label, "wt1")) /* Wilms tumour 1, measured or not */
        return GRN_NOT_CONTROL;
    if (!squeeze(is_guide ? stem : label, word))
        return GRN_NOT_CONTROL;
    word[without_number(word, strlen(word))] = '\0';
    /* Ntg1 is a gene, where NTg1 is a guide. */
    return is_guide && strncmp(label, "Ntg", 3) == 0 ? GRN_NOT_CONTROL : spelling_of(word);
}

bool grn_label_is_reference(const char *label)
{
    char word[GRN_STEM_SIZE];
    return grn_label_as_control(label) ||
           (squeeze(label, word) &&
            grn_text_is(word, "healthy|healthycontrol|healthydonor|hc|normal|adjacentnormal|"
                              "controls|con|reference|baseline|pre|pretreatment|before|placebo|"
                              "sham|pbs|saline|veh|unstim|resting|untrt|nontreated|notreatment|"
                              "unexposed|uninduced|unaffected"));
}

/* Cuts off an ending such as g2, _1, -2 or _sg1. A point is a version's, unless `surely` it is a
 * guide. */
static bool cut_suffix(char *name, const grn_names *genes, bool surely)
{
    static const char *const marks[] = {"sgRNA", "gRNA", "guide", "sg", "g"};
    size_t end = without_number(name, strlen(name));
    if (end < 2 || !name[end])
        return false;
    const bool jointed = is_joint(name[end - 1]) && (surely || name[end - 1] != '.');
    size_t cut = jointed ? --end : 0;
    for (int64_t i = 0; i < GRN_COUNT(marks); i++) {
        const size_t length = strlen(marks[i]);
        if (end <= length || strncmp(name + end - length, marks[i], length) != 0)
            continue;
        const size_t start = end - length;
        /* Fosg1 is a guide of Fos, and Gng_1 one of Gng. */
        if (grn_is_lower(name[start - 1]) && (jointed || length > 1))
            continue;
        cut = start - is_joint(name[start - 1]);
        break;
    }
    if (cut == 0)
        return false;
    if (jointed && genes) { /* what looks like a mark may end a gene's name, as in Il2rg_1 */
        name[end] = '\0';
        if (grn_names_find(genes, name) >= 0)
            return true;
    }
    name[cut] = '\0';
    return true;
}

bool grn_guide_stem(const char *label, const grn_names *genes, char stem[GRN_STEM_SIZE])
{
    if (strlen(label) >= GRN_STEM_SIZE)
        return false;
    size_t prefix = strncmp(label, "sgRNA", 5) == 0  ? 5
                    : strncmp(label, "gRNA", 4) == 0 ? 4
                    : strncmp(label, "sg", 2) == 0   ? 2
                                                     : 0;
    prefix += prefix && is_joint(label[prefix]);
    if (!label[prefix] || strchr(DIGITS, label[prefix]) ||
        (prefix == 2 && grn_is_lower(label[prefix])))
        prefix = 0;
    memcpy(stem, label + prefix, strlen(label + prefix) + 1);
    if (prefix && genes && grn_names_find(genes, stem) >= 0)
        return true;
    return cut_suffix(stem, genes, prefix > 0) || prefix > 0;
}

bool grn_names_guides(const char *heading)
{
    static const char *const words[] = {"guide", "grna", "protospacer", "featurecall"};
    char name[GRN_STEM_SIZE];
    bool found = false;
    for (int64_t i = 0; i < GRN_COUNT(words) && squeeze(heading, name); i++)
        found = found || strstr(name, words[i]);
    return found;
}

size_t grn_unversioned_length(const char *name)
{
    const char *point = strrchr(name, '.');
    return point && !point[1 + strspn(point + 1, DIGITS)] ? (size_t)(point - name) : strlen(name);
}

grn_status grn_names_unversioned(grn_pool *pool, const grn_names *names, grn_names **plain)
{
    GRN_TRY(grn_names_new(pool, plain));
    for (int64_t i = 0; i < names->count; i++) {
        char *name;
        GRN_NEW_TEXT(pool, name, names->items[i]);
        name[grn_unversioned_length(name)] = '\0';
        GRN_TRY(grn_names_append(*plain, name));
    }
    return GRN_OK;
}
