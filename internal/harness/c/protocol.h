/* Written by "dossier harness", which replaces this file: do not edit it.
 *
 * The target protocol, as harness.c sees it. A request's values are found by
 * name, with a dot before each field: "STATUS.LENGTH". The first refusal of a
 * request becomes its reply, and all that follows it is ignored. */
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

#include <stddef.h>

/* Answer the present request with "error" or "unsupported". They take a format
 * as printf does, and may be called from the adapter. */
void harness_error(const char *format, ...);
void harness_unsupported(const char *format, ...);

/* Answers one request. The reply has no line end, and lasts until the next
 * request. Compile with -DHARNESS_NO_MAIN to call this from your own loop, over
 * a serial line or a socket. */
const char *harness_answer(const char *request);

/* The rest serves harness.c alone. */

typedef struct {
    const char *name;
    long long value;
} harness_literal;

/* An integer of up to 64 bits of either sign. */
typedef struct {
    int negative;
    unsigned long long bits;
} harness_whole;

typedef struct {
    const char *name;
    void (*call)(void);
} harness_service;

typedef struct {
    const char *name;
    int (*set)(void);
    int (*get)(void);
} harness_state;

/* Both lists end in an entry with no name. */
typedef struct {
    const char *name, *version;
    const harness_service *services;
    const harness_state *states;
    void (*reset)(void);
    int (*step)(double dt);
} harness_target;

extern const harness_target harness_this_target;

int harness_refused(void);
size_t harness_count(const char *name);
int harness_inputs_taken(void);
void harness_unfit(const char *name, const char *type);

harness_whole harness_read_integer(const char *name, const char *type);
harness_whole harness_read_boolean(const char *name);
harness_whole harness_read_literal(const char *name, const char *type, const harness_literal *literals);
double harness_read_real(const char *name);
void harness_check_real(const char *name, const char *type, double stored, double resolution);
char *harness_read_string(const char *name, size_t size);
void harness_read_array(const char *name, const char *type, void *array, size_t size);
char *harness_new_string(size_t size);
void harness_clear(void *array, size_t size);

/* Outputs start as a pattern of bytes, so that one which the code forgets to
 * write cannot pass for 0, false or the first literal. */
void harness_mark(void *output, size_t size);
int harness_written(const char *key, const void *output, size_t size);

void harness_open(const char *key);
void harness_close(void);
void harness_write_integer(const char *key, int is_signed, unsigned long long bits);
void harness_write_boolean(const char *key, int value);
void harness_write_literal(const char *key, long long value, const harness_literal *literals);
void harness_write_real(const char *key, double value, size_t size);
void harness_write_string(const char *key, const void *text, size_t size);

#define HARNESS_SIGNED(T) ((T)-1 < (T)1)
#define HARNESS_BITS(T, x) (HARNESS_SIGNED(T) ? (unsigned long long)(long long)(x) : (unsigned long long)(x))

/* Stores a whole number and reads it back, so that nothing wraps unseen
 * whatever T is. */
#define HARNESS_STORE(name, T, x, whole) \
    do { \
        const harness_whole harness_w = (whole); \
        (x) = harness_w.negative ? (T)(-(long long)~harness_w.bits - 1) : (T)harness_w.bits; \
        if (HARNESS_BITS(T, x) != harness_w.bits || \
            harness_w.negative != (HARNESS_SIGNED(T) && harness_w.bits >> 63)) \
            harness_unfit(name, #T); \
    } while (0)

#define HARNESS_READ_INTEGER(name, T, x) HARNESS_STORE(name, T, x, harness_read_integer(name, #T))
#define HARNESS_READ_BOOLEAN(name, T, x) HARNESS_STORE(name, T, x, harness_read_boolean(name))
#define HARNESS_READ_LITERAL(name, T, x) HARNESS_STORE(name, T, x, harness_read_literal(name, #T, harness_literals_##T))
#define HARNESS_READ_ARRAY(name, T, x) harness_read_array(name, #T, x, sizeof(x))
#define HARNESS_READ_REAL(name, T, x, resolution) \
    do { \
        (x) = (T)harness_read_real(name); \
        harness_check_real(name, #T, (double)(x), resolution); \
    } while (0)

/* In an integer of one or two bytes the pattern is too likely a true result. */
#define HARNESS_WRITE_INTEGER(key, T, x) \
    if (sizeof(x) < 4 || harness_written(key, &(x), sizeof(x))) harness_write_integer(key, HARNESS_SIGNED(T), HARNESS_BITS(T, x))
#define HARNESS_WRITE_BOOLEAN(key, T, x) \
    if (harness_written(key, &(x), sizeof(x))) harness_write_boolean(key, (x) != 0)
#define HARNESS_WRITE_LITERAL(key, T, x) \
    if (harness_written(key, &(x), sizeof(x))) harness_write_literal(key, (long long)(x), harness_literals_##T)
#define HARNESS_WRITE_REAL(key, T, x) \
    if (harness_written(key, &(x), sizeof(x))) harness_write_real(key, (double)(x), sizeof(x))
#define HARNESS_WRITE_ARRAY(key, T, x) harness_write_string(key, x, sizeof(x))

#endif
