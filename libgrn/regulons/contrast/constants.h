/* The tunable numbers of contrasts. */
#ifndef GRN_REGULONS_CONTRAST_CONSTANTS_H
#define GRN_REGULONS_CONTRAST_CONSTANTS_H

enum {
    FEWEST_UNITS = 2,         /* on each side of a test */
    MOST_GROUPS = 1000,       /* that are each compared with the rest */
    FEWEST_CELLS_OF_EDGE = 5, /* for a unit to have an estimate of an edge */
    FEWEST_BULK_FREEDOM = 3   /* of a correlation across samples, which takes three more */
};

/* Whatever their values look like, fewer samples than the first are taken for bulk, and those whose
 * units have the second number on average are taken for cells. */
enum {
    FEWEST_CELLS = 30,
    CROWDED_UNIT = 20
};

/* A column names cells, and not their donors, if it has more values than this for each cell. */
static const double UNITS_PER_CELL = 0.5;

/* A covariate joins the units' design if this share of its variance lies between them. Otherwise
 * the cells have estimated its effect, at no cost to the units. */
static const double BETWEEN_SHARE = 0.5;

/* Of a unit's variance, no more than this share is taken to be common to its two groups. */
static const double MOST_SHARED = 0.999;

/* A group is thinned if the shallowest has less than the first share of its depth, and keeps at
 * least the second share of its counts. */
static const double THINNED_BELOW = 0.9, LEAST_THINNED_SHARE = 0.1;

/* Depth that thinning has not evened is warned of if one side's cells detect this many times the
 * genes.
 */
static const double UNEQUAL_DEPTH = 1.2;

/* An edge is compared if chance alone would find both genes in this many cells of each side. */
static const double FEWEST_COINCIDENCES = 10;

/* In bulk, both genes must be detected in this share of each side's samples. */
static const double DETECTED_SHARE = 0.75;

/* In bulk, a level is clipped at so many median absolute deviations from its side's median. For
 * normal levels that is three standard deviations. */
static const double OUTLYING_DEVIATIONS = 4.45;

#endif
