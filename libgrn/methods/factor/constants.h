/* Every number that the method factor can be tuned by. */
#ifndef GRN_METHODS_FACTOR_CONSTANTS_H
#define GRN_METHODS_FACTOR_CONSTANTS_H

/* A gene that this many samples detect has half of the weight of a gene that very many do. */
static const double HALF_EVIDENCE = 100;
/* A factor counts half as much as the strongest, in length, at this many times the noise's
 * variance.
 */
static const double HALF_STRENGTH = 2;

enum {
    FACTORS = 32,     /* that are found one by one; all weaker ones are weighed alike */
    ITERATIONS = 4,   /* of the search for them */
    NEIGHBOURS = 10,  /* that lend a target their scores */
    MOST_STRATA = 50, /* of depth, within which the null shuffles the samples */
    SMALLEST_STRATUM = 50,
    NULL_REGULATORS = 256 /* about as many are scored under the null */
};

#endif
