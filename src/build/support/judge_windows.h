/* What Windows compilers have and this one lacks. A site's mend defines the macro of the part
   that a source needs. No source is rewritten, so headers and macros are served alike, and a
   string changes only when it is used as a format. This must build as C89 and as C++98. */
#ifndef JUDGE_WINDOWS_H
#define JUDGE_WINDOWS_H
#pragma GCC system_header

#define JUDGE_LOCAL static __inline__ __attribute__((unused))

#ifdef JUDGE_HIDE_INDEX
/* Windows has no such functions, so programs use the names for their own variables. */
#define index judge_hidden_index
#define random judge_hidden_random
#include <stdlib.h>
#include <string.h>
#undef index
#undef random
#endif

#ifdef JUDGE_VOID_MAIN
/* `void main(...) {` becomes a declaration, a real `main`, and the user's own function. */
#define main(...) judge_main(__VA_ARGS__); \
    int main(int count, char **arguments) { \
        void (*volatile start)(int, char **) = (void (*)(int, char **))judge_main; \
        start(count, arguments); \
        return 0; \
    } \
    void judge_main(__VA_ARGS__)
#endif

#ifdef JUDGE_STRREV
JUDGE_LOCAL char *strrev(char *text) {
    char *first = text, *end = text + __builtin_strlen(text);
    for (; end - first > 1; first++) {
        char letter = *first;
        *first = *--end;
        *end = letter;
    }
    return text;
}
#define _strrev strrev
#endif

#ifdef JUDGE_ITOA
/* Only base 10 has a sign. */
JUDGE_LOCAL char *itoa(int value, char *text, int base) {
    int is_negative = value < 0 && base == 10;
    unsigned size = is_negative ? 0u - (unsigned)value : (unsigned)value, rest = size;
    char *end = text + is_negative;
    *text = '-';
    do end++; while (rest /= base);
    *end = 0;
    do *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[size % base]; while (size /= base);
    return text;
}
#define _itoa itoa
#endif

#if defined JUDGE_I64 || defined JUDGE_SCANF_S || defined JUDGE_GETS_S
#include <stdarg.h>
#include <stdio.h>
#ifdef __cplusplus
#include <cstdio>
#endif

/* Where the conversion that starts after a `%` has its size or its letter. */
JUDGE_LOCAL char *judge_after_width(char *at) {
    return at + __builtin_strspn(at, "-+ #0123456789.*");
}

/* Where a conversion ends, from its letter. A set of `scanf` may begin with `]`. */
JUDGE_LOCAL char *judge_after_letter(char *at) {
    if (*at == '[') {
        at += 1 + (at[1] == '^');
        at += *at == ']';
        at += __builtin_strcspn(at, "]");
    }
    return at + (*at != 0);
}

/* Copies a format, with `ll` for each size `I64`. */
JUDGE_LOCAL char *judge_translate(char *copy, const char *format) {
    char *at = __builtin_strcpy(copy, format);
    while ((at = __builtin_strchr(at, '%'))) {
        at = judge_after_width(at + 1);
        if (__builtin_strncmp(at, "I64", 3) == 0) {
            __builtin_memmove(at + 2, at + 3, __builtin_strlen(at + 2));
            at[0] = at[1] = 'l';
        }
        at = judge_after_letter(at);
    }
    return copy;
}
#define JUDGE_FORMAT judge_translate((char *)__builtin_alloca(__builtin_strlen(format) + 1), format)
#endif

#ifdef JUDGE_SCANF_S
/* Each `%c`, `%s` and `%[` is followed by the size of its buffer, which `scanf` must not get. */
JUDGE_LOCAL int scanf_s(const char *format, ...) {
    char *plain = JUDGE_FORMAT, *at = plain;
    void *to[24] = {0};
    int count = 0;
    va_list rest;
    va_start(rest, format);
    while (count < 24 && (at = __builtin_strchr(at, '%'))) {
        int is_stored = at[1] != '%' && at[1] != '*';
        at = judge_after_width(at + 1);
        at += __builtin_strspn(at, "hlLjzt");
        if (is_stored) to[count++] = va_arg(rest, void *);
        if (is_stored && (*at == 'c' || *at == 's' || *at == '[')) (void)va_arg(rest, unsigned);
        at = judge_after_letter(at);
    }
    va_end(rest);
    return scanf(plain, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9],
                 to[10], to[11], to[12], to[13], to[14], to[15], to[16], to[17], to[18], to[19],
                 to[20], to[21], to[22], to[23]);
}
#endif

#ifdef JUDGE_GETS_S
/* A line that does not fit ends the program, as it does there. */
JUDGE_LOCAL char *gets_s(char *line, size_t size) {
    size_t length = 0;
    int letter;
    while ((letter = getchar()) != EOF && letter != '\n') {
        if (length + 1 >= size) __builtin_abort();
        line[length++] = (char)letter;
    }
    line[length] = 0;
    return letter == EOF && length == 0 ? (char *)0 : line;
}
#ifdef __cplusplus
template <size_t size> char *gets_s(char (&line)[size]) { return gets_s(line, size); }
#endif
#endif

#ifdef JUDGE_I64
#define JUDGE_PASS_ON(call) { \
        int result; \
        const char *plain = JUDGE_FORMAT; \
        va_list rest; \
        va_start(rest, format); \
        result = call; \
        va_end(rest); \
        return result; \
    }
JUDGE_LOCAL int judge_printf(const char *format, ...) JUDGE_PASS_ON(vprintf(plain, rest))
JUDGE_LOCAL int judge_scanf(const char *format, ...) JUDGE_PASS_ON(vscanf(plain, rest))
JUDGE_LOCAL int judge_fprintf(FILE *file, const char *format, ...)
    JUDGE_PASS_ON(vfprintf(file, plain, rest))
JUDGE_LOCAL int judge_fscanf(FILE *file, const char *format, ...)
    JUDGE_PASS_ON(vfscanf(file, plain, rest))
JUDGE_LOCAL int judge_sprintf(char *text, const char *format, ...)
    JUDGE_PASS_ON(vsprintf(text, plain, rest))
JUDGE_LOCAL int judge_snprintf(char *text, size_t size, const char *format, ...)
    JUDGE_PASS_ON(vsnprintf(text, size, plain, rest))
JUDGE_LOCAL int judge_sscanf(const char *text, const char *format, ...)
    JUDGE_PASS_ON(vsscanf(text, plain, rest))
#ifdef __cplusplus
namespace std {
using ::judge_fprintf;
using ::judge_fscanf;
using ::judge_printf;
using ::judge_scanf;
using ::judge_snprintf;
using ::judge_sprintf;
using ::judge_sscanf;
}
#endif
#undef printf
#undef scanf
#undef fprintf
#undef fscanf
#undef sprintf
#undef snprintf
#undef sscanf
#define printf judge_printf
#define scanf judge_scanf
#define fprintf judge_fprintf
#define fscanf judge_fscanf
#define sprintf judge_sprintf
#define snprintf judge_snprintf
#define sscanf judge_sscanf
#endif

#endif
