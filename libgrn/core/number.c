/* Tables are mostly numbers, and strtod and printf would be most of the time spent on them. So
 * numbers of ordinary size are converted in 128-bit integers, and only the rest by the C library.
 */
#include "core/number.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/letters.h"

enum {
    MAX_DIGITS = 19,    /* that fit in 64 bits */
    MAX_EXACT_TEN = 22, /* the last power of ten that a double holds exactly */
    MAX_FIVE = 27,      /* the last power of five below 2^63 */
    ROUND_TRIP_DIGITS = 17,
    MAX_TEXT = 400
};

static const double TENS[MAX_EXACT_TEN + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static uint64_t power_of_five(int exponent)
{
    static const uint64_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t large[] = {1, 390625, 152587890625, 59604644775390625};
    return small[exponent % 8] * large[exponent / 8];
}

static double power_of_two(int exponent)
{
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The double nearest to digits / 10^places, for places up to MAX_FIVE. */
static inline double scale_down(uint64_t digits, int places)
{
    if (digits <= UINT64_C(1) << 53 && places <= MAX_EXACT_TEN)
        return (double)(int64_t)digits / TENS[places];
    if (digits == 0)
        return 0;
    /* A quotient of 62 or 63 bits, its last bit set if anything remains, rounds correctly. */
    const uint64_t divisor = power_of_five(places);
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    const __uint128_t dividend = (__uint128_t)digits << GRN_MAX(shift, 0);
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    const bool inexact = (__uint128_t)quotient * divisor != dividend;
    return (double)(quotient | inexact) * power_of_two(-GRN_MAX(shift, 0) - places);
}

static const char *take_digits(const char *text, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; grn_is_digit(*text); text++)
        sum = sum * 10 + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

static __attribute__((noinline)) grn_number scan_slowly(const grn_context *ctx, const char *text,
                                                        char mark, int64_t length)
{
    char copy[MAX_TEXT];
    if (length >= MAX_TEXT)
        return (grn_number){0};
    memcpy(copy, text, (size_t)length);
    copy[length] = '\0';
    char *point = strchr(copy, mark);
    if (point)
        *point = '.';
    const double value = strtod_l(copy, NULL, ctx->settings.c_locale);
    return (grn_number){value, isfinite(value) ? (int32_t)length : 0, point != NULL};
}

/* Returns what follows an exponent, if there is one, and takes it from `places`. */
static const char *take_exponent(const char *text, int64_t *places)
{
    if (*text != 'e' && *text != 'E')
        return text;
    const char *start = text + 1 + (text[1] == '-' || text[1] == '+');
    uint64_t exponent = 0;
    const char *end = take_digits(start, &exponent);
    if (end - start > 4)
        *places = -1;
    else
        *places += text[1] == '-' ? (int64_t)exponent : -(int64_t)exponent;
    return end > start ? end : text;
}

grn_number grn_number_scan(const grn_context *ctx, const char *text, char mark)
{
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *next = take_digits(first, &digits);
    int64_t count = next - first, places = 0;
    const bool has_mark = *next == mark;
    if (has_mark) {
        const char *fraction = next + 1;
        next = take_digits(fraction, &digits);
        places = next - fraction;
        count += places;
    }
    if (count == 0)
        return (grn_number){0};
    const int64_t length = take_exponent(next, &places) - text;
    for (; count > MAX_DIGITS && (*first == '0' || *first == mark); first++)
        count -= *first == '0';
    if (count > MAX_DIGITS || places < 0 || places > MAX_FIVE || length >= MAX_TEXT)
        return scan_slowly(ctx, text, mark, length);
    const double size = scale_down(digits, (int)places);
    return (grn_number){size * (1 - 2 * (*text == '-')), (int32_t)length, has_mark};
}

bool grn_number_parse(const grn_context *ctx, const char *text, char mark, double *value)
{
    const grn_number number = grn_number_scan(ctx, text, mark);
    const bool whole = number.length > 0 && !text[number.length];
    if (whole)
        *value = number.value;
    return whole;
}

/* value x 10^places, rounded to an integer, for a value from 1e-10 to 1e14. */
static uint64_t scale_up(double value, int places)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    const int shift = 1075 - (int)(bits >> 52) - places;
    const __uint128_t product = (__uint128_t)mantissa * power_of_five(places);
    return (uint64_t)(((product >> (shift - 1)) + 1) >> 1);
}

/* Splits into halves three times over, with every part in a lane of one word. */
static void write_eight_digits(uint64_t number, char *text)
{
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    const uint64_t letters =
        htole64((tens | (twos - 10 * tens) << 8) + UINT64_C(0x3030303030303030));
    memcpy(text, &letters, sizeof letters);
}

/* digits / 10^places, without needless zeros. */
static int write_decimal(uint64_t digits, int places, char *text)
{
    char padded[GRN_NUMBER_SIZE];
    memset(padded, '0', sizeof padded);
    const char *first = padded + sizeof padded, *end = first, *point = end - places;
    for (char *next = padded + sizeof padded; digits > 0; digits /= 100000000) {
        first = next -= 8;
        write_eight_digits(digits % 100000000, next);
    }
    for (first = GRN_MIN(first, point - 1); first < point - 1 && *first == '0';)
        first++;
    while (end > point && end[-1] == '0')
        end--;
    char *next = text;
    while (first < point)
        *next++ = *first++;
    if (end > point) {
        *next++ = '.';
        next = mempcpy(next, point, (size_t)(end - point));
    }
    *next = '\0';
    return (int)(next - text);
}

int grn_number_format(const grn_context *ctx, double value, char text[GRN_NUMBER_SIZE])
{
    const double size = fabs(value);
    if (size == 0)
        return write_decimal(0, 0, text);
    if (!(size >= 1e-7 && size < 1e14)) {
        double back = 0;
        for (int digits = 15; digits <= ROUND_TRIP_DIGITS && back != value; digits++) {
            grn_format(ctx, text, GRN_NUMBER_SIZE, "%.*g", digits, value);
            back = strtod_l(text, NULL, ctx->settings.c_locale);
        }
        return (int)strlen(text);
    }
    int leading = 0; /* the power of ten of the first digit, or one less */
    while (size >= TENS[leading + 1])
        leading++;
    while (leading <= 0 && size * TENS[-leading] <= 1)
        leading--;
    int places = 14 - leading;
    uint64_t digits = scale_up(size, places);
    while (places < ROUND_TRIP_DIGITS - 1 - leading && scale_down(digits, places) != size)
        digits = scale_up(size, ++places);
    const int negative = value < 0;
    text[0] = '-';
    return negative + write_decimal(digits, places, text + negative);
}
