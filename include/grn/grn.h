/* libgrn infers gene regulatory networks. The conventions of the API are in common.h. */
#ifndef GRN_GRN_H
#define GRN_GRN_H

#include <grn/activity.h>
#include <grn/combiner.h>
#include <grn/common.h>
#include <grn/context.h>
#include <grn/contrast.h>
#include <grn/dataset.h>
#include <grn/devices.h>
#include <grn/files.h>
#include <grn/gene_list.h>
#include <grn/gene_sets.h>
#include <grn/halves.h>
#include <grn/job.h>
#include <grn/model.h>
#include <grn/network.h>
#include <grn/options.h>
#include <grn/pruner.h>
#include <grn/ranker.h>
#include <grn/reader.h>
#include <grn/regulon_rule.h>
#include <grn/regulons.h>
#include <grn/result.h>
#include <grn/scorer.h>
#include <grn/simulator.h>

#endif
