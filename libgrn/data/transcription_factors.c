/* Recognises the transcription factors of mammals by their symbols. The lists are model-labelled.
 */
#include "core/letters.h"
#include "data/prior.h"

enum {
    LONGEST_SYMBOL = 16,
    /* With fewer genes, all can be regulators. */
    MANY_GENES = 2000,
    /* About one gene in twenty is a factor, and under one in so many means other names. */
    RAREST = 100
};

/* clang-format off */
/* A family's members are its stem and a number, as in SOX2, NR3C1, HNF4A or NKX2-5. */
static const char *const FAMILIES[] = {
    "ALX", "ARNT", "ASCL", "ATF", "ATOH", "BACH", "BARHL", "BARX", "BATF", "BHLHA", "BHLHB",
    "BHLHE", "BNC", "CAMTA", "CDX", "CREB", "CUX", "DACH", "DBX", "DLX", "DMRT", "DMRTA", "DMRTB",
    "DMRTC", "DUX", "E2F", "EBF", "EGR", "ELF", "ELK", "EMX", "EN", "ETS", "ETV", "EVX", "FEZF",
    "FOSL", "FOXA", "FOXB", "FOXC", "FOXD", "FOXE", "FOXF", "FOXG", "FOXH", "FOXI", "FOXJ", "FOXK",
    "FOXL", "FOXM", "FOXN", "FOXO", "FOXP", "FOXQ", "FOXR", "FOXS", "GATA", "GBX", "GCM", "GFI",
    "GLI", "GLIS", "GMEB", "GRHL", "GSX", "HAND", "HES", "HEY", "HIC", "HIVEP", "HMGA", "HMX",
    "HNF", "HOXA", "HOXB", "HOXC", "HOXD", "HSF", "IKZF", "INSM", "IRF", "IRX", "ISL", "KLF", "LBX",
    "LHX", "LMX", "MEF", "MEIS", "MEOX", "MESP", "MNX", "MSX", "MXD", "MYBL", "MYF", "MYT",
    "NEUROD", "NEUROG", "NFATC", "NFE2L", "NFKB", "NHLH", "NKX", "NPAS", "NR", "OLIG", "ONECUT",
    "OSR", "OTX", "OVOL", "PAX", "PBX", "PHOX", "PITX", "PKNOX", "PLAGL", "POU", "PRDM", "PROX",
    "PRRX", "RFX", "RHOXF", "RUNX", "SALL", "SATB", "SCRT", "SIM", "SIX", "SMAD", "SNAI", "SOHLH",
    "SOX", "SP", "SREBF", "STAT", "TAL", "TBX", "TCF", "TEAD", "TFAP", "TFCP", "TFDP", "TGIF",
    "THAP", "TLX", "TSHZ", "TWIST", "USF", "VAX", "VSX", "YY", "ZBED", "ZBTB", "ZEB", "ZFHX", "ZFP",
    "ZHX", "ZIC", "ZKSCAN", "ZNF", "ZSCAN",
};

static const char *const OTHERS[] = {
    "AHR", "AHRR", "AIRE", "AR", "ARID3A", "ARID3B", "ARID3C", "ARID5A", "ARID5B", "ARNT", "ARNTL",
    "ARNTL2", "ARX", "BATF", "BBX", "BCL11A", "BCL11B", "BCL6", "BCL6B", "BMAL1", "BMAL2", "BSX",
    "CASZ1", "CEBPA", "CEBPB", "CEBPD", "CEBPE", "CEBPG", "CEBPZ", "CIC", "CLOCK", "CREBL2",
    "CREBZF", "CREM", "CRX", "CTCF", "CTCFL", "DBP", "DDIT3", "DEAF1", "DMBX1", "DMTF1", "DRGX",
    "E4F1", "EHF", "EOMES", "EPAS1", "ERF", "ERG", "ESR1", "ESR2", "ESRRA", "ESRRB", "ESRRG",
    "ESX1", "FERD3L", "FEV", "FIGLA", "FLI1", "FOS", "FOSB", "GABPA", "GSC", "GSC2", "GTF2I",
    "GTF2IRD1", "HBP1", "HELT", "HESX1", "HEYL", "HHEX", "HIF1A", "HIF3A", "HINFP", "HLF", "HLX",
    "HMBOX1", "HOMEZ", "ISX", "JDP2", "JUN", "JUNB", "JUND", "LEF1", "LYL1", "MAF", "MAFA", "MAFB",
    "MAFF", "MAFG", "MAFK", "MAX", "MAZ", "MECOM", "MECP2", "MGA", "MITF", "MIXL1", "MKX", "MLX",
    "MLXIP", "MLXIPL", "MNT", "MSC", "MSGN1", "MTF1", "MXI1", "MYB", "MYC", "MYCL", "MYCN", "MYOD1",
    "MYOG", "MYRF", "MZF1", "NANOG", "NFAT5", "NFE2", "NFIA", "NFIB", "NFIC", "NFIL3", "NFIX",
    "NFYA", "NFYB", "NFYC", "NOBOX", "NOTO", "NRF1", "NRL", "OTP", "PATZ1", "PDX1", "PEG3", "PGR",
    "PLAG1", "PPARA", "PPARD", "PPARG", "PROP1", "PTF1A", "RARA", "RARB", "RARG", "RAX", "RAX2",
    "RBPJ", "RBPJL", "REL", "RELA", "RELB", "REST", "RORA", "RORB", "RORC", "RREB1", "RXRA", "RXRB",
    "RXRG", "SCX", "SHOX", "SHOX2", "SPDEF", "SPI1", "SPIB", "SPIC", "SRF", "SRY", "ST18", "TBP",
    "TBR1", "TBXT", "TCFL5", "TEF", "TFE3", "TFEB", "TFEC", "THRA", "THRB", "TOX", "TOX2", "TOX3",
    "TOX4", "TP53", "TP63", "TP73", "TRP53", "TRP63", "TRP73", "TRPS1", "UBP1", "UNCX", "VDR",
    "VENTX", "VEZF1", "WT1", "XBP1", "ZFAT", "ZFX", "ZFY",
};
/* clang-format on */

/* They bind RNA, whatever their names say. */
static const char EXCEPTIONS[] = "ZFP36|ZFP36L1|ZFP36L2";

static const char *after_digits(const char *text)
{
    while (grn_is_digit(*text))
        text++;
    return text;
}

/* A P after the number marks a pseudogene. */
static bool is_member_number(const char *text)
{
    const char *rest = after_digits(text);
    return rest > text &&
           (!*rest || (grn_is_upper(*rest) && *rest != 'P' && !*after_digits(rest + 1)) ||
            (*rest == '-' && grn_is_digit(rest[1]) && !rest[2]));
}

static bool is_factor(const char *name, const grn_names *families, const grn_names *others)
{
    char symbol[LONGEST_SYMBOL + 1] = "", stem[LONGEST_SYMBOL + 1] = "";
    if (strlen(name) > LONGEST_SYMBOL)
        return false;
    for (size_t i = 0; name[i]; i++)
        symbol[i] = (char)(grn_is_lower(name[i]) ? name[i] - 'a' + 'A' : name[i]);
    for (size_t i = 0; symbol[i]; i++) {
        stem[i] = symbol[i];
        if (is_member_number(symbol + i + 1) && grn_names_find(families, stem) >= 0)
            return !grn_text_is(symbol, EXCEPTIONS);
    }
    return grn_names_find(others, symbol) >= 0;
}

grn_status grn_dataset_recognise_regulators(grn_dataset *dataset)
{
    GRN_REQUIRE(dataset, dataset->genes);
    GRN_SCRATCH(pool, dataset->object.pool.ctx);
    const grn_names *genes = dataset->measured;
    grn_names *families, *others, *found;
    if (genes->count <= MANY_GENES || !grn_regulators_are_open(dataset))
        return GRN_OK;
    GRN_TRY(grn_names_from(&pool, FAMILIES, GRN_COUNT(FAMILIES), NULL, &families));
    GRN_TRY(grn_names_from(&pool, OTHERS, GRN_COUNT(OTHERS), NULL, &others));
    GRN_TRY(grn_names_new(&pool, &found));
    for (int64_t gene = 0; gene < genes->count; gene++)
        if (is_factor(genes->items[gene], families, others))
            GRN_TRY(grn_names_append(found, genes->items[gene]));
    if (found->count * RAREST < genes->count) {
        grn_log(pool.ctx, GRN_LOG_WARNING,
                "the genes are not named by a mammal's symbols, so every one is taken for a "
                "regulator; give a list with --regulators");
        return GRN_OK;
    }
    const long long recognised = found->count;
    GRN_TRY(grn_set_regulators_with_priors(dataset, found));
    grn_log(pool.ctx, GRN_LOG_NOTE,
            "with no list of regulators, they are the %lld genes that have the symbol of a "
            "transcription factor%s; --regulators gives others",
            recognised, dataset->prior_count > 0 ? ", and the prior's" : "");
    return GRN_OK;
}
