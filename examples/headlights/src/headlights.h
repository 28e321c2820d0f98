/* The exterior headlight controller. */
#ifndef HEADLIGHTS_H
#define HEADLIGHTS_H

#include <stdbool.h>

typedef enum { SWITCH_OFF, SWITCH_ON, SWITCH_AUTO } switch_position;

/* All zeros is the state before the first cycle. */
typedef struct {
    bool running;
    bool lit;
    /* What is left of the time for which the lights must stay as they are. */
    long hold_us;
} headlights;

/* Runs one cycle, which lasts cycle_us, and returns whether the lights are on. */
bool headlights_cycle(headlights *h, switch_position position, double lux, long cycle_us);

#endif
