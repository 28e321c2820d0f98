/* The controller as a process that speaks the target protocol. For a larger
 * interface, let "dossier harness" write this part. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "headlights.h"

/* Returns the number after a key, which is given with its quotes and colon. */
static double number(const char *request, const char *key)
{
    const char *at = strstr(request, key);
    return at ? strtod(at + strlen(key), NULL) : 0;
}

int main(void)
{
    static const headlights at_start;
    headlights state = at_start;
    char request[1024];

    while (fgets(request, sizeof request, stdin)) {
        if (strstr(request, "\"op\":\"step\"")) {
            switch_position position = strstr(request, "\"SWITCH\":\"ON\"")     ? SWITCH_ON
                                       : strstr(request, "\"SWITCH\":\"AUTO\"") ? SWITCH_AUTO
                                                                                : SWITCH_OFF;
            long cycle_us = (long)(number(request, "\"dt\":") * 1e6 + 0.5);
            bool lit = headlights_cycle(&state, position, number(request, "\"SENSOR\":"), cycle_us);
            printf("{\"out\":{\"HEADLIGHT\":%s}}\n", lit ? "true" : "false");
        } else if (strstr(request, "\"op\":\"reset\"")) {
            state = at_start;
            puts("{}");
        } else if (strstr(request, "\"op\":\"hello\"")) {
            puts("{\"protocol\":1,\"name\":\"headlights\",\"version\":\"1.0\"}");
        } else {
            puts("{\"unsupported\":\"the controller only steps\"}");
        }
        fflush(stdout);
    }
    return 0;
}
