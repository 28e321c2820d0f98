/* Written by "dossier harness", which replaces this file: do not edit it.
 *
 * The target protocol: one JSON object a line, one reply to each request. */
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200112L
#endif

#include "protocol.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROTOCOL = 1, MAX_DEPTH = 100, MARK = 0xA5 };

/* Memory and the reply */

typedef struct {
    char *bytes;
    size_t length, capacity;
} text;

typedef union block {
    union block *next;
    long double alignment;
} block;

static block *blocks;
static text reply, refusal;

static void *must(void *memory)
{
    if (!memory) {
        fputs("harness: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Returns zeroed memory that lasts until the next request. */
static void *allocate(size_t size)
{
    block *b = must(calloc(1, sizeof *b + size));
    b->next = blocks;
    blocks = b;
    return b + 1;
}

static void append(text *t, const char *bytes, size_t length)
{
    if (t->length + length >= t->capacity) {
        t->capacity = 2 * (t->length + length) + 256;
        t->bytes = must(realloc(t->bytes, t->capacity));
    }
    memcpy(t->bytes + t->length, bytes, length);
    t->length += length;
    t->bytes[t->length] = '\0';
}

static void put(text *t, const char *s) { append(t, s, strlen(s)); }

static void put_quoted(text *t, const char *s, size_t size)
{
    put(t, "\"");
    for (; size > 0 && *s; s++, size--) {
        char escape[16];
        if ((unsigned char)*s < ' ') {
            sprintf(escape, "\\u%04x", (unsigned)*s);
            put(t, escape);
            continue;
        }
        if (*s == '"' || *s == '\\')
            put(t, "\\");
        append(t, s, 1);
    }
    put(t, "\"");
}

static void put_key(const char *key)
{
    if (reply.bytes[reply.length - 1] != '{')
        put(&reply, ",");
    put_quoted(&reply, key, strlen(key));
    put(&reply, ":");
}

static void refuse(const char *opening, const char *format, va_list arguments)
{
    char why[512];
    if (harness_refused())
        return;
    vsnprintf(why, sizeof why, format, arguments);
    put(&refusal, opening);
    put_quoted(&refusal, why, sizeof why);
    put(&refusal, "}");
}

void harness_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse("{\"error\":", format, arguments);
    va_end(arguments);
}

void harness_unsupported(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse("{\"unsupported\":", format, arguments);
    va_end(arguments);
}

int harness_refused(void) { return refusal.length > 0; }

/* Reading a request */

/* An entry is one simple value of a request. In {"in":{"A":{"B":1}}} its group
 * is "in" and its name "A.B". */
typedef struct entry {
    const char *group, *name, *value;
    size_t length;
    int quoted, taken;
    struct entry *next;
} entry;

static entry *entries, **last_entry;
static const char *cursor, *inputs;

static int accept_byte(char c)
{
    cursor += strspn(cursor, " \t\r\n");
    if (*cursor != c)
        return 0;
    cursor++;
    return 1;
}

static long parse_hex(void)
{
    char digits[5] = {0};
    strncat(digits, cursor, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4)
        return -1;
    cursor += 4;
    return strtol(digits, NULL, 16);
}

/* Turns what follows a \u into UTF-8, and returns the end of that. */
static char *parse_code_point(char *to)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    long c = parse_hex();
    int more;
    if (c >= 0xD800 && c < 0xDC00 && strncmp(cursor, "\\u", 2) == 0) {
        long low;
        cursor += 2;
        low = parse_hex();
        c = low >= 0xDC00 && low < 0xE000 ? 0x10000 + (c - 0xD800) * 0x400 + (low - 0xDC00) : -1;
    }
    if (c < 0 || (c >= 0xD800 && c < 0xE000))
        return NULL;
    more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    *to++ = (char)(lead[more] | c >> 6 * more);
    while (more-- > 0)
        *to++ = (char)(0x80 | (c >> 6 * more & 0x3F));
    return to;
}

/* Reads a string whose opening quotation mark has been accepted. */
static char *parse_string(size_t *length)
{
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *end = cursor;
    char *start, *to;
    for (; *end != '"'; end++)
        if (!*end || (*end == '\\' && !*++end))
            return NULL;
    start = to = allocate((size_t)(end - cursor) + 1);
    while (to && cursor < end) {
        char c = *cursor++;
        if (c != '\\')
            *to++ = c;
        else if ((c = *cursor++) == 'u')
            to = parse_code_point(to);
        else if (strchr(escapes, c))
            *to++ = meanings[strchr(escapes, c) - escapes];
        else
            return NULL;
    }
    if (!to)
        return NULL;
    cursor++;
    *length = (size_t)(to - start);
    return start;
}

static int parse_simple(const char *group, const char *name)
{
    entry *e = allocate(sizeof *e);
    e->group = group;
    e->name = name;
    e->quoted = accept_byte('"');
    if (e->quoted) {
        e->value = parse_string(&e->length);
    } else if ((e->length = strspn(cursor, "+-.0123456789Eaeflnrstu")) > 0) {
        e->value = memcpy(allocate(e->length + 1), cursor, e->length);
        cursor += e->length;
    }
    *last_entry = e;
    last_entry = &e->next;
    return e->value != NULL;
}

static int parse_value(const char *group, const char *name, int depth)
{
    if (depth > MAX_DEPTH)
        return 0;
    if (depth > 0 && accept_byte('[')) {
        if (accept_byte(']'))
            return 1;
        do {
            if (!parse_value(group, name, depth + 1))
                return 0;
        } while (accept_byte(','));
        return accept_byte(']');
    }
    if (!accept_byte('{'))
        return depth > 0 && parse_simple(group, name);
    if (accept_byte('}'))
        return 1;
    do {
        size_t length;
        char *key = accept_byte('"') ? parse_string(&length) : NULL, *path;
        if (!key || !accept_byte(':'))
            return 0;
        path = allocate(strlen(name) + length + 2);
        if (depth > 0)
            sprintf(path, "%s%s%s", name, *name ? "." : "", key);
        if (!parse_value(depth > 0 ? group : key, path, depth + 1))
            return 0;
    } while (accept_byte(','));
    return accept_byte('}');
}

static entry *find(const char *group, const char *name)
{
    entry *e = entries;
    while (e && (strcmp(e->name, name) != 0 || strcmp(e->group, group) != 0))
        e = e->next;
    return e;
}

static entry *take(const char *name)
{
    static entry none = {"", "", "", 0, 0, 0, NULL};
    entry *e = find(inputs, name);
    if (!e) {
        harness_error("the request gives no value for %s", name);
        return &none;
    }
    e->taken = 1;
    return e;
}

static const entry *not_taken(void)
{
    const entry *e = entries;
    while (e && (e->taken || strcmp(e->group, inputs) != 0))
        e = e->next;
    return e;
}

/* Counts the values given for a parameter and its fields. */
size_t harness_count(const char *name)
{
    size_t count = 0, length = strlen(name);
    const entry *e;
    for (e = entries; e; e = e->next)
        count += strncmp(e->name, name, length) == 0 && (!e->name[length] || e->name[length] == '.') &&
                 strcmp(e->group, inputs) == 0;
    return count;
}

int harness_inputs_taken(void)
{
    if (not_taken())
        harness_error("the service takes no input %s, or takes it once only", not_taken()->name);
    return !harness_refused();
}

void harness_unfit(const char *name, const char *type)
{
    harness_unsupported("the C type %s of %s cannot hold the value %s", type, name, take(name)->value);
}

harness_whole harness_read_integer(const char *name, const char *type)
{
    const entry *e = take(name);
    const char *digit = e->value + (*e->value == '-');
    harness_whole w = {0, 0};
    int fits = 1;
    if (e->quoted || *digit < '0' || *digit > '9')
        harness_error("%s must be an integer, not \"%s\"", name, e->value);
    for (; *digit >= '0' && *digit <= '9'; digit++) {
        fits = fits && w.bits <= (~0ULL - (unsigned)(*digit - '0')) / 10;
        w.bits = w.bits * 10 + (unsigned)(*digit - '0');
    }
    if (*digit == '.')
        digit += 1 + strspn(digit + 1, "0");
    if (*e->value == '-' && w.bits > 0) {
        fits = fits && w.bits <= 1ULL << 63;
        w.negative = fits;
        w.bits = ~w.bits + 1;
    }
    if (!fits || *digit)
        harness_unfit(name, type);
    return w;
}

harness_whole harness_read_boolean(const char *name)
{
    const entry *e = take(name);
    harness_whole w = {0, 0};
    w.bits = strcmp(e->value, "true") == 0;
    if (e->quoted || (!w.bits && strcmp(e->value, "false") != 0))
        harness_error("%s must be true or false, not \"%s\"", name, e->value);
    return w;
}

harness_whole harness_read_literal(const char *name, const char *type, const harness_literal *literals)
{
    const entry *e = take(name);
    long long value = literals->value;
    harness_whole w;
    if (!e->quoted)
        return harness_read_integer(name, type);
    for (; literals->name && strcmp(literals->name, e->value) != 0; literals++)
        if (literals->value > value)
            value = literals->value;
    if (literals->name)
        value = literals->value;
    else if (strncmp(e->value, "OUT_OF_RANGE", 12) == 0 && !e->value[12 + strspn(e->value + 12, "_")])
        value++;
    else
        harness_unfit(name, type);
    w.negative = value < 0;
    w.bits = (unsigned long long)value;
    return w;
}

/* The code under test may have chosen a locale with a decimal comma. */
static char *localised(const entry *e)
{
    char *copy = strcpy(allocate(e->length + 1), e->value), *point = strchr(copy, '.');
    if (point)
        *point = *localeconv()->decimal_point;
    return copy;
}

static double number(const entry *e, const char *name)
{
    char *copy = localised(e), *end;
    double value = strtod(copy, &end);
    if (e->quoted || *end || end == copy)
        harness_error("%s must be a number, not \"%s\"", name, e->value);
    return value;
}

double harness_read_real(const char *name) { return number(take(name), name); }

/* Reads the digits again as a long double, to see what a double has lost. */
void harness_check_real(const char *name, const char *type, double stored, double resolution)
{
    long double gap = 2 * (stored - strtold(localised(take(name)), NULL));
    if (!(gap <= resolution && -gap <= resolution))
        harness_unfit(name, type);
}

char *harness_new_string(size_t size) { return allocate(size); }

/* Returns the string padded with zeros to at least the size. */
char *harness_read_string(const char *name, size_t size)
{
    const entry *e = take(name);
    if (!e->quoted)
        harness_error("%s must be a string, not %s", name, e->value);
    if (strlen(e->value) != e->length)
        harness_unsupported("%s holds a NUL character, which would end a C string", name);
    return strcpy(allocate(size > e->length ? size : e->length + 1), e->value);
}

void harness_read_array(const char *name, const char *type, void *array, size_t size)
{
    const char *s = harness_read_string(name, size);
    if (strlen(s) < size)
        memcpy(array, s, size);
    else
        harness_unfit(name, type);
}

/* Writing results */

void harness_clear(void *array, size_t size) { memset(array, 0, size); }
void harness_mark(void *output, size_t size) { memset(output, MARK, size); }

int harness_written(const char *key, const void *output, size_t size)
{
    while (size-- > 0)
        if (((const unsigned char *)output)[size] != MARK)
            return 1;
    put_key(key);
    put(&reply, "\"(not written)\"");
    return 0;
}

void harness_open(const char *key)
{
    put_key(key);
    put(&reply, "{");
}

void harness_close(void) { put(&reply, "}"); }

void harness_write_integer(const char *key, int is_signed, unsigned long long bits)
{
    char digits[24];
    int negative = is_signed && bits >> 63;
    sprintf(digits, "%s%llu", negative ? "-" : "", negative ? ~bits + 1 : bits);
    put_key(key);
    put(&reply, digits);
}

void harness_write_boolean(const char *key, int value)
{
    put_key(key);
    put(&reply, value ? "true" : "false");
}

void harness_write_string(const char *key, const void *s, size_t size)
{
    put_key(key);
    put_quoted(&reply, s, size);
}

void harness_write_literal(const char *key, long long value, const harness_literal *literals)
{
    while (literals->name && literals->value != value)
        literals++;
    if (literals->name)
        harness_write_string(key, literals->name, strlen(literals->name));
    else
        harness_write_integer(key, 1, (unsigned long long)value);
}

/* Writes the fewest digits that read back as the same float or double. */
void harness_write_real(const char *key, double value, size_t size)
{
    char digits[40], *point;
    int precision = size == sizeof(float) ? 6 : 15;
    if (value - value != 0) {
        harness_write_string(key, value > 0 ? "Infinity" : value < 0 ? "-Infinity" : "NaN", sizeof digits);
        return;
    }
    do
        sprintf(digits, "%.*g", precision, value);
    while (++precision <= 17 && (size == sizeof(float) ? (double)strtof(digits, NULL) : strtod(digits, NULL)) != value);
    if ((point = strchr(digits, *localeconv()->decimal_point)) != NULL)
        *point = '.';
    put_key(key);
    put(&reply, digits);
}

/* The operations */

static const char *word(const char *key)
{
    const entry *e = find(key, "");
    if (!e)
        harness_error("the request has no \"%s\"", key);
    return e ? e->value : "";
}

static void call(const harness_service *service, const char *name)
{
    while (service->name && strcmp(service->name, name) != 0)
        service++;
    if (!service->name) {
        harness_unsupported("the harness has no service %s; run \"dossier harness\" again", name);
        return;
    }
    harness_open("out");
    service->call();
    harness_close();
}

/* Sets in the order of the data definitions, whatever that of the request. */
static void set(const harness_state *state)
{
    for (; state->name && !harness_refused(); state++)
        if (harness_count(state->name) > 0 && !state->set())
            harness_unsupported("the adapter cannot set %s", state->name);
    if (not_taken())
        harness_unsupported("the harness has no parameter %s; define it and run \"dossier harness\" again", not_taken()->name);
}

static void get(const harness_state *states)
{
    const entry *e;
    harness_open("values");
    for (e = entries; e && !harness_refused(); e = e->next) {
        const harness_state *state = states;
        if (strcmp(e->group, "names") != 0)
            continue;
        while (state->name && strcmp(state->name, e->value) != 0)
            state++;
        if (!state->name)
            harness_unsupported("the harness has no parameter %s; define it and run \"dossier harness\" again", e->value);
        else if (!state->get())
            harness_unsupported("the adapter cannot get %s", e->value);
    }
    harness_close();
}

static void step(const harness_target *target)
{
    const harness_state *state;
    double dt = *word("dt") ? number(find("dt", ""), "dt") : 0;
    set(target->states);
    if (!harness_refused() && !target->step(dt))
        harness_unsupported("the adapter cannot step");
    harness_open("out");
    for (state = target->states; state->name && !harness_refused(); state++)
        state->get();
    harness_close();
}

static void dispatch(const harness_target *target, const char *op)
{
    inputs = strcmp(op, "set") == 0 ? "values" : "in";
    if (strcmp(op, "hello") == 0) {
        harness_write_integer("protocol", 0, PROTOCOL);
        harness_write_string("name", target->name, strlen(target->name));
        harness_write_string("version", target->version, strlen(target->version));
    } else if (strcmp(op, "reset") == 0) {
        target->reset();
    } else if (strcmp(op, "set") == 0) {
        set(target->states);
    } else if (strcmp(op, "get") == 0) {
        get(target->states);
    } else if (strcmp(op, "call") == 0) {
        call(target->services, word("service"));
    } else if (strcmp(op, "step") == 0) {
        step(target);
    } else {
        harness_unsupported("the harness has no operation %s", op);
    }
}

const char *harness_answer(const char *request)
{
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    entries = NULL;
    last_entry = &entries;
    reply.length = refusal.length = 0;
    cursor = request;
    put(&reply, "{");
    if (parse_value("", "", 0) && accept_byte('\0'))
        dispatch(&harness_this_target, word("op"));
    else
        harness_error("the request is not a JSON object");
    put(&reply, "}");
    return harness_refused() ? refusal.bytes : reply.bytes;
}

#ifndef HARNESS_NO_MAIN

#ifdef _WIN32
#include <io.h>
#define dup _dup
#define dup2 _dup2
#define fdopen _fdopen
#define NULL_DEVICE "NUL"
#else
#include <unistd.h>
#define NULL_DEVICE "/dev/null"
#endif

/* The protocol moves to descriptors of its own. What the code under test
 * prints then goes to standard error, and what it reads is empty. */
int main(void)
{
    static text line;
    char part[4096];
    FILE *requests = fdopen(dup(0), "r"), *replies = fdopen(dup(1), "w");
    if (!requests || !replies || dup2(2, 1) < 0 || !freopen(NULL_DEVICE, "r", stdin)) {
        perror("harness: cannot take over standard input and output");
        return EXIT_FAILURE;
    }
    /* Unbuffered, so that the last words before a crash are kept. */
    fflush(stdout);
    setvbuf(stdout, NULL, _IONBF, 0);
    while (fgets(part, sizeof part, requests)) {
        put(&line, part);
        if (!strchr(part, '\n') && !feof(requests))
            continue;
        if (fprintf(replies, "%s\n", harness_answer(line.bytes)) < 0 || fflush(replies) != 0)
            return EXIT_FAILURE;
        line.length = 0;
    }
    return EXIT_SUCCESS;
}

#endif
