#include "io/regulons/literals.h"

#include <stdlib.h>

#include "core/number.h"

static const char WORD_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

static char *put_utf8(char *to, unsigned long code)
{
    static const unsigned long leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return to;
}

/* Decodes what follows a backslash, as repr() writes it, and gives its length, or 0 if it is not
 * valid. */
static size_t decode_escape(const char *from, char **to)
{
    static const char letters[] = "\\'\"nrt", meanings[] = "\\'\"\n\r\t";
    const char *letter = *from ? strchr(letters, *from) : NULL;
    if (letter) {
        *(*to)++ = meanings[letter - letters];
        return 1;
    }
    const size_t digits = *from == 'x' ? 2 : *from == 'u' ? 4 : *from == 'U' ? 8 : 0;
    char hexadecimal[sizeof "0010ffff"] = {0};
    if (digits == 0 || strspn(from + 1, "0123456789abcdefABCDEF") < digits)
        return 0;
    const unsigned long code = strtoul(memcpy(hexadecimal, from + 1, digits), NULL, 16);
    if (code == 0 || code > 0x10ffff)
        return 0;
    *to = put_utf8(*to, code);
    return 1 + digits;
}

static grn_literal read_string(grn_literal_reader *reader)
{
    const char quote = *reader->next;
    char *from = reader->next + 1, *to = reader->next;
    reader->text = to;
    while (*from != quote) {
        if (!*from)
            return GRN_LITERAL_FAULT;
        if (*from != '\\') {
            *to++ = *from++;
            continue;
        }
        const size_t length = decode_escape(from + 1, &to);
        if (length == 0)
            return GRN_LITERAL_FAULT;
        from += 1 + length;
    }
    *to = '\0';
    reader->next = from + 1;
    return GRN_LITERAL_STRING;
}

grn_literal grn_next_literal(grn_literal_reader *reader)
{
    for (;;) {
        const char letter = *reader->next;
        if (!letter)
            return reader->depth == 0 ? GRN_LITERAL_END : GRN_LITERAL_FAULT;
        if (letter == '\'' || letter == '"')
            return read_string(reader);
        if (strchr("([{}]), ", letter)) {
            reader->depth += (strchr("([{", letter) != NULL) - (strchr("}])", letter) != NULL);
            reader->next++;
            continue;
        }
        const grn_number number = grn_number_scan(reader->ctx, reader->next, '.');
        if (number.length > 0) {
            reader->number = number.value;
            reader->next += number.length;
            return GRN_LITERAL_NUMBER;
        }
        /* A word may only name a type, such as frozenset or np.str_. */
        reader->next += strspn(reader->next, WORD_LETTERS);
        if (*reader->next != '(')
            return GRN_LITERAL_FAULT;
    }
}

grn_status grn_spell_literal(grn_pool *pool, const char *text, const char **spelled)
{
    char *end;
    GRN_NEW(pool, end, (int64_t)(strlen(text) * strlen("\\x00") + sizeof "''"));
    *spelled = end;
    *end++ = '\'';
    for (; *text; text++) {
        if ((unsigned char)*text >= ' ' && !strchr("\\'\"", *text)) {
            *end++ = *text;
            continue;
        }
        grn_format(pool->ctx, end, sizeof "\\x00", "\\x%02x", (unsigned char)*text);
        end += strlen(end);
    }
    *end = '\'';
    return GRN_OK;
}
