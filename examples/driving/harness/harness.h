/* Written by "dossier harness", which replaces this file: do not edit it.
 *
 * What the harness asks of adapter.c. */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include "adapter.h"
#include "protocol.h"

/* The parameters of the data definitions. */
typedef enum {
    STATE_FRONT_LEFT_BAR,
    STATE_FRONT_RIGHT_BAR,
    STATE_REAR_LEFT_BAR,
    STATE_REAR_RIGHT_BAR,
    STATE_STEERING_WHEEL,
    STATE_BRAKE_PEDAL,
    STATE_ACCELERATOR,
    STATE_ROAD_GRIP,
    STATE_ROAD_SPEED,
    STATE_TURN_RATE,
    STATE_DRIFT,
    STATE_DISPLAY,
    HARNESS_STATES
} harness_parameter;

/* The value of one of them, in the member of its name. */
typedef union {
    BAR FRONT_LEFT_BAR;
    BAR FRONT_RIGHT_BAR;
    BAR REAR_LEFT_BAR;
    BAR REAR_RIGHT_BAR;
    DEGREES STEERING_WHEEL;
    PERCENT BRAKE_PEDAL;
    PERCENT ACCELERATOR;
    PERCENT ROAD_GRIP;
    KMH ROAD_SPEED;
    DEGREES_PER_S TURN_RATE;
    DEGREES_PER_S DRIFT;
    MESSAGE_TYPE DISPLAY;
    char harness_nothing;
} harness_value;

/* Puts the software in its initial state. It is called before each case. */
void adapter_reset(void);

/* These return 1 when done, and 0 for what they cannot do, which is answered
 * "unsupported". To fail the request, call harness_error. */
int adapter_set(harness_parameter parameter, const harness_value *value);
int adapter_get(harness_parameter parameter, harness_value *value);

/* Runs the software for dt seconds. The step's inputs have gone to adapter_set,
 * and its outputs are all that adapter_get then gives. */
int adapter_step(double dt);

#endif
