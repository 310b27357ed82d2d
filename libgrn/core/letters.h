/* Classes of ASCII letters, whatever the locale. */
#ifndef GRN_CORE_LETTERS_H
#define GRN_CORE_LETTERS_H

#include <stdbool.h>

static inline bool grn_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool grn_is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static inline bool grn_is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static inline char grn_to_lower(char letter)
{
    return (char)(grn_is_upper(letter) ? letter - 'A' + 'a' : letter);
}

#endif
