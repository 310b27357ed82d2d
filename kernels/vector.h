/* Vector types and functions for one CPU target, which the build names with GRN_TARGET and
 * GRN_VECTOR_BYTES. */
#ifndef GRN_KERNELS_VECTOR_H
#define GRN_KERNELS_VECTOR_H

#include "kernels/kernels.h"

#define GRN_PASTE(name, target) grn_##name##_##target
#define GRN_EXPAND_PASTE(name, target) GRN_PASTE(name, target)
#define GRN_KERNEL(name) GRN_EXPAND_PASTE(name, GRN_TARGET)
#define GRN_INLINE static inline __attribute__((always_inline))
#ifdef GRN_SANITIZED /* unrolled and instrumented, the kernels take minutes to compile */
#define GRN_UNROLL
#else
#define GRN_UNROLL _Pragma("GCC unroll 8")
#endif

typedef float floats __attribute__((vector_size(GRN_VECTOR_BYTES), may_alias));
typedef float four __attribute__((vector_size(16), may_alias));
typedef double doubles __attribute__((vector_size(GRN_VECTOR_BYTES), may_alias));
typedef int32_t ints __attribute__((vector_size(GRN_VECTOR_BYTES), may_alias));
typedef uint32_t words __attribute__((vector_size(GRN_VECTOR_BYTES), may_alias));
typedef int64_t longs __attribute__((vector_size(GRN_VECTOR_BYTES), may_alias));

enum {
    FLOATS = GRN_VECTOR_BYTES / 4,
    DOUBLES = GRN_VECTOR_BYTES / 8
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the parameters bring their own */
#define GRN_DECLARE_KERNEL(result, name, parameters) result GRN_KERNEL(name) parameters;
GRN_KERNELS(GRN_DECLARE_KERNEL)

GRN_INLINE floats *float_vectors(void *values)
{
    return values;
}

GRN_INLINE const floats *const_float_vectors(const void *values)
{
    return values;
}

GRN_INLINE doubles *double_vectors(void *values)
{
    return values;
}

GRN_INLINE const doubles *const_double_vectors(const void *values)
{
    return values;
}

GRN_INLINE floats all_floats(float value)
{
    return value - (floats){0};
}

GRN_INLINE doubles all_doubles(double value)
{
    return value - (doubles){0};
}

GRN_INLINE floats choose_floats(ints mask, floats if_set, floats otherwise)
{
    return (floats)((mask & (ints)if_set) | (~mask & (ints)otherwise));
}

GRN_INLINE doubles choose_doubles(longs mask, doubles if_set, doubles otherwise)
{
    return (doubles)((mask & (longs)if_set) | (~mask & (longs)otherwise));
}

GRN_INLINE floats at_least(floats x, float low)
{
    return choose_floats(x > low, x, all_floats(low));
}

GRN_INLINE floats at_most(floats x, float high)
{
    return choose_floats(x < high, x, all_floats(high));
}

GRN_INLINE floats square_root(floats x)
{
    floats root = x;
    for (int lane = 0; lane < FLOATS; lane++) /* compilers make one instruction of this */
        root[lane] = __builtin_sqrtf(x[lane]);
    return root;
}

GRN_INLINE ints lane_numbers(void)
{
    ints numbers = {0};
    for (int lane = 0; lane < FLOATS; lane++)
        numbers[lane] = lane;
    return numbers;
}

GRN_INLINE float sum_of_lanes(floats x)
{
    const union {
        floats whole;
        four parts[FLOATS / 4];
    } split = {x};
    four sum = split.parts[0];
    for (int part = 1; part < FLOATS / 4; part++)
        sum += split.parts[part];
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1);
    return sum[0] + sum[1];
}

/* A bit for each lane of a mask. */
GRN_INLINE unsigned lanes_set(ints mask)
{
    return (unsigned)sum_of_lanes(
        __builtin_convertvector(mask & ((ints){0} + 1) << lane_numbers(), floats));
}

/* Lambert's continued fraction to nine terms, up to where it reaches 1. Within 1e-5. */
GRN_INLINE floats hyperbolic_tangent(floats x)
{
    const float limit = 6.29F;
    x = at_most(at_least(x, -limit), limit);
    const floats s = x * x;
    return x * (34459425.0F + s * (4729725.0F + s * (135135.0F + s * (990.0F + s)))) /
           (34459425.0F + s * (16216200.0F + s * (945945.0F + s * (13860.0F + s * 45.0F))));
}

static const float LN_2 = 0.693147181F;

/* For normal positive x = m 2^e, with m near 1: ln m = 2 atanh((m - 1) / (m + 1)). */
GRN_INLINE floats logarithm(floats x)
{
    const int32_t root_half_bits = 0x3f3504f3;
    const ints shifted = (ints)x - root_half_bits;
    const floats m = (floats)((shifted & 0x7fffff) + root_half_bits);
    const floats s = (m - 1.0F) / (m + 1.0F), s2 = s * s;
    const floats series = 2.0F + s2 * (2.0F / 3 + s2 * (2.0F / 5 + s2 * (2.0F / 7)));
    return __builtin_convertvector(shifted >> 23, floats) * LN_2 + s * series;
}

/* For |x| < 80, to a few parts in a million. */
GRN_INLINE floats exponential(floats x)
{
    const ints biased = __builtin_convertvector(x * (1 / LN_2) + 127.5F, ints);
    const floats r = x - __builtin_convertvector(biased - 127, floats) * LN_2;
    const floats tail = 1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120));
    return (1.0F + r * (1.0F + r * (0.5F + r * tail))) * (floats)(biased << 23);
}

#endif
