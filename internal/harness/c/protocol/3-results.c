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
