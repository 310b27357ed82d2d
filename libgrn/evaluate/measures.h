/* Measures of a ranking that has at least one true pair and one false one. */
#ifndef GRN_EVALUATE_MEASURES_H
#define GRN_EVALUATE_MEASURES_H

#include "evaluate/pairs.h"

/* The integral of precision over recall, with a block's hits spread evenly through it. */
double grn_aupr_dream4(const grn_ranked_pairs *ranked);

/* The trapezoid rule over ranks 1 to the last, divided by its largest possible value. */
double grn_aupr_dream5(const grn_ranked_pairs *ranked);

double grn_auroc(const grn_ranked_pairs *ranked);

/* The mean, over the true edges, of the MCC of the ranking down to each. */
double grn_aumcc(const grn_ranked_pairs *ranked);

/* The precision of as many pairs as there are true edges, with a share of any tie at the end. */
double grn_early_precision(const grn_ranked_pairs *ranked);

/* A measure that is 0 / 0 is given as 0. */
typedef struct grn_confusion {
    double precision, recall, f1, mcc, false_positive_rate;
} grn_confusion;

/* If `called` pairs are taken as edges, and `right` of them are. */
grn_confusion grn_confusion_of(const grn_ranked_pairs *ranked, double called, double right);

/* For the pairs that score above the threshold. */
grn_confusion grn_confusion_above(const grn_ranked_pairs *ranked, double threshold);

/* The threshold of best MCC, half way between two scores. */
double grn_best_threshold(const grn_ranked_pairs *ranked);

#endif
