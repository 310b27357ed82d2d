/* The numbers that can be tuned in estimating activity, apart from the options. */
#ifndef GRN_REGULONS_ACTIVITY_CONSTANTS_H
#define GRN_REGULONS_ACTIVITY_CONSTANTS_H

enum {
    /* The samples that are scored together, if zeros are left out and if they are not. */
    SPARSE_BLOCK = 256,
    DENSE_BLOCK = 64,
    /* How far ahead of the gene that is read another is prefetched; and likewise for entries. */
    GENES_AHEAD = 6,
    WRITE_AHEAD = 16,
    /* Counts below this have their logarithms in a table. */
    SMALL_COUNTS = 12,
    /* AUCell picks out a sample's top genes before ranking if it has so many times as many. */
    WORTH_SELECTING = 4,
    /* MLM's time grows with the cube of the number of regulons. */
    MOST_JOINT_REGULONS = 10000,
    /* With more samples than this, the dip is that of a histogram with as many bins. */
    DIP_POINTS = 16384,
    /* With fewer distinct values, a regulon has one mode. */
    FEWEST_DISTINCT = 5,
    /* The bins of the histogram to which two Gaussians and a kernel density are fitted. */
    DENSITY_BINS = 1024,
    MOST_EM_STEPS = 100
};

/* A regulon draws a warning if less than this share of it is measured. */
static const double ENOUGH_MEASURED = 0.5;

/* A variable is constant, or is fitted exactly, if no more than this share of its sum of squares is
 * left. */
static const double ROUNDING_SHARE = 1e-13;

/* In MLM, a regulon depends on others if they leave less than this share of its variance. Those are
 * the ones whose standardised coefficients are above the second number. */
static const double DEPENDENT_SHARE = 1e-9, LEAST_COEFFICIENT = 1e-4;

/* A sum of normal scores has no sign if it is this near to 0, as rounding may leave it. */
static const double EVEN_SUM = 1e-11;

/* VIPER's correction for pleiotropy draws a warning if each sample could take more steps. */
static const double MANY_OVERLAPS = 1e8;

/* One uniform sample of size n in 20 has a dip above (LIMIT - CORRECTION / sqrt(n)) / sqrt(n). This
 * is a fit to simulations, and is within 1% of them from n = 8 on. */
static const double DIP_LIMIT = 0.546, DIP_CORRECTION = 0.33;

/* Activity that has one mode is on above so many standard deviations over its mean. */
static const double ON_DEVIATIONS = 2;

/* EM stops once a step adds less than this to the mean log-likelihood. It adds the second number,
 * in squared bins, to each variance. */
static const double EM_TOLERANCE = 1e-3, LEAST_VARIANCE = 1;

#endif
