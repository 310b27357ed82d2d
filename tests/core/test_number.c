#include "core/number.h"
#include "support/support.h"

static void expect_as_strtod(const char *text)
{
    double value;
    if (!grn_number_parse(ctx, text, '.', &value) || value != strtod(text, NULL))
        fail_at(__FILE__, __LINE__, "%s is misread", text);
}

START_TEST(parsing_agrees_with_strtod)
{
    for (int i = 0; i < 200000; i++) {
        char text[80], *end = text;
        const int64_t digits = 1 + grn_random_below(&seeded, 24),
                      point = grn_random_below(&seeded, digits + 2);
        *end = '-';
        end += i % 2;
        for (int64_t place = 0; place < digits; place++) {
            if (place == point)
                *end++ = '.';
            *end++ = (char)('0' + grn_random_below(&seeded, i % 5 ? 10 : 2));
        }
        (void)sprintf(end, i % 3 ? "%.0d" : "e%d",
                      i % 3 ? 0 : (int)grn_random_below(&seeded, 70) - 45);
        expect_as_strtod(text);
    }
    /* Halfway cases, and the ends of the range. */
    for (const char *const *text =
             LIST("9007199254740993", "9007199254740992.5", "9007199254740993.001",
                  "4503599627370497.5", "9999999999999999999", "1.7976931348623157e308", "4.9e-324",
                  "0e999999", "+.5", "5.", "1E-00005");
         *text; text++)
        expect_as_strtod(*text);
}
END_TEST

START_TEST(anything_but_one_finite_number_is_refused)
{
    double value;
    for (const char *const *text = LIST("", "-", ".", "1e", "1e+", "1 2", "0x10", "nan", "inf",
                                        "1e999", "1,5", "1-Mar", "1.2.3");
         *text; text++)
        EXPECT(!grn_number_parse(ctx, *text, '.', &value));
    EXPECT(grn_number_parse(ctx, "-1,25e2", ',', &value) && value == -125);
}
END_TEST

START_TEST(written_numbers_read_back_exactly)
{
    char text[GRN_NUMBER_SIZE];
    for (int i = 0; i < 200000; i++) {
        const double ten =
            pow(10, (double)grn_random_below(&seeded, i % 10 ? 30 : 600) - (i % 10 ? 12 : 300));
        const double choices[] = {ten,
                                  nextafter(ten, 0),
                                  nextafter(ten, HUGE_VAL),
                                  -ten * grn_random_uniform(&seeded),
                                  ten * grn_random_uniform(&seeded),
                                  ldexp(1, i % 100 - 50),
                                  ten * 9.9999};
        const double value = choices[i % GRN_COUNT(choices)];
        const int length = grn_number_format(ctx, value, text);
        EQUAL(length, strlen(text));
        EQUAL(strtod(text, NULL), value);
    }
}
END_TEST

START_TEST(short_numbers_stay_short)
{
    char text[GRN_NUMBER_SIZE];
    for (const char *const *expected =
             LIST("0", "1", "-0.1", "1000", "0.001", "123456.789", "1e-09", "1e+30");
         *expected; expected++) {
        grn_number_format(ctx, strtod(*expected, NULL), text);
        SAME_TEXT(text, *expected);
    }
}
END_TEST

SUITE(parsing_agrees_with_strtod, anything_but_one_finite_number_is_refused,
      written_numbers_read_back_exactly, short_numbers_stay_short)
