/* A car on a flat road, just detailed enough to understeer. It stands in for the
 * world, and is no part of the software under test. */
#ifndef VEHICLE_H
#define VEHICLE_H

#include "driving.h"

typedef struct {
    /* What the driver and the road do. */
    DEGREES steering;
    PERCENT pedal, throttle, grip;

    double speed;    /* m/s */
    double yaw_rate; /* degrees a second, positive to the left */
    PERCENT last_pedal, torque;
    MESSAGE_TYPE display;
} vehicle_type;

extern vehicle_type vehicle;

void vehicle_start(void);
/* Runs one cycle of IDS, and moves the car on by dt seconds. */
void vehicle_step(double dt);

KMH vehicle_speed(void);
DEGREES_PER_S vehicle_turn_rate(void);
/* How much slower the car turns than it is steered, to either side. */
DEGREES_PER_S vehicle_drift(void);

#endif
