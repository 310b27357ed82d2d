/* Measures of a ranking that has at least one true pair and one false one. */
#ifndef GRN_EVALUATE_MEASURES_H
#define GRN_EVALUATE_MEASURES_H

#include "evaluate/pairs.h"

/* The integral of precision over recall, with a block's hits spread evenly through it. */
double grn_aupr_dream4(const grn_ranked_pairs *ranked);

/* The trapezoid rule over ranks 1 to the last, divided by its largest possible value. */
double grn_aupr_dream5(const grn_ranked_pairs *ranked);

double grn_auroc(const grn_ranked_pairs *ranked);

typedef struct grn_confusion {
    double precision, recall, f1, mcc;
} grn_confusion;

/* For the pairs that score above the threshold. A measure that is 0 / 0 is given as 0. */
grn_confusion grn_confusion_above(const grn_ranked_pairs *ranked, double threshold);

#endif
