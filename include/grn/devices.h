/* The OpenCL devices of this machine, and which of them a context uses. Only regnann uses one. */
#ifndef GRN_DEVICES_H
#define GRN_DEVICES_H

#include <grn/common.h>

GRN_BEGIN_DECLS

/* Says where later runs compute.
 *
 *   "cpu"       the default; OpenCL is never loaded
 *   "auto"      the discrete GPU with the most memory, or else an integrated one. If there is none,
 *               or it fails at any point, the run starts again on the CPU and logs why.
 *   "opencl"    that GPU, or else the first device
 *   "opencl:N"  device N of the list below, from 0
 *
 * With the last two, a device that is missing or fails makes the run fail with GRN_ERROR_DEVICE.
 * So does any device in a process that was forked after OpenCL was loaded. */
GRN_FALLIBLE grn_status grn_context_set_device(grn_context *context, const char *device);

/* Loads OpenCL and lists its devices. Finding none is no failure. */
GRN_FALLIBLE grn_status grn_devices_new(grn_context *context, grn_devices **devices);
GRN_API void grn_devices_free(grn_devices *devices);
GRN_API int64_t grn_devices_count(const grn_devices *devices);

/* Why there is no device, and what to do about it; NULL if there is one. */
GRN_API const char *grn_devices_problem(const grn_devices *devices);

/* A device's name with its platform's, and whether "auto" could take it. */
GRN_API const char *grn_devices_name(const grn_devices *devices, int64_t index);
GRN_API bool grn_devices_is_gpu(const grn_devices *devices, int64_t index);

/* Its global memory, in bytes. */
GRN_API int64_t grn_devices_memory(const grn_devices *devices, int64_t index);

GRN_END_DECLS
#endif
