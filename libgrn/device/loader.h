/* The OpenCL ICD loader, opened on first use so that libgrn loads where there is none. */
#ifndef GRN_DEVICE_LOADER_H
#define GRN_DEVICE_LOADER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>

#include "core/context.h"

#define GRN_OPENCL_FUNCTIONS(X)                                                                    \
    X(clBuildProgram)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateKernel)                                                                              \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueCopyBuffer)                                                                         \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clFinish)                                                                                    \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetProgramBuildInfo)                                                                       \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clSetKernelArg)

/* Filled once for the process, by the first grn_opencl_load(). */
#define GRN_OPENCL_MEMBER(name) __typeof__(name) *(name);
extern struct grn_opencl {
    GRN_OPENCL_FUNCTIONS(GRN_OPENCL_MEMBER)
} grn_cl;

/* Fails if there is no loader, or in a process forked from one that loaded it. */
GRN_MUST_CHECK grn_status grn_opencl_load(grn_context *ctx);

/* Drivers install signal handlers and start threads when they are first asked anything. Between
 * these two calls signals are blocked, and the second puts the host's handlers back. Threads take
 * turns there, since a second would take a driver's handlers for the host's, and can crash PoCL. */
typedef struct grn_signal_state {
    sigset_t mask;
    stack_t stack; /* LLVM gives the calling thread another */
    struct sigaction actions[NSIG];
} grn_signal_state;

void grn_signals_hold(grn_signal_state *state);
void grn_signals_restore(const grn_signal_state *state);

#endif
