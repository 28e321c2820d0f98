/* The services of all the units. */
#ifndef DRIVING_H
#define DRIVING_H

#include <stdbool.h>

#define DRIVING_VERSION "1.0"

typedef int BAR, PERCENT, PERCENT_PER_S, KMH;
typedef int DEGREES, DEGREES_PER_S; /* positive to the left */
typedef bool FLAG;

typedef enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT } WHEEL_TYPE;
typedef enum { APPLIED, REFUSED } STATUS_TYPE;
typedef enum { SOFT, FIRM } DAMPING_TYPE;
typedef enum { STRAIGHT, BEND, UNDERSTEER } SCENARIO_TYPE;
typedef enum { NO_MESSAGE, SKID_WARNING, IDS_IN_CONTROL, CONTROL_RETURNED } MESSAGE_TYPE;

typedef struct {
    KMH SPEED;
    DEGREES STEERING;
    DEGREES_PER_S YAW_RATE;
    PERCENT PEDAL;
    PERCENT_PER_S PEDAL_RATE;
    PERCENT THROTTLE, SPIN, FRONT_SLIP, REAR_SLIP, REAR_LOAD;
} SENSORS_TYPE;

#define WHEELS 4
#define MAX_PRESSURE 150

/* The valves of the brakes, which the hardware reads. Only CBC writes them. */
extern BAR brake_valves[WHEELS];

void BRAKE_WHEEL(WHEEL_TYPE wheel, BAR pressure, STATUS_TYPE *status);
void READ_BRAKE(WHEEL_TYPE wheel, BAR *pressure);
void ASSIST_BRAKING(PERCENT pedal, PERCENT_PER_S pedal_rate, BAR *demand);
void DISTRIBUTE_BRAKING(BAR demand, PERCENT rear_load, BAR *front, BAR *rear);
void LIMIT_TORQUE(PERCENT throttle, PERCENT spin, PERCENT *torque);
void ASSIST_STEERING(KMH speed, PERCENT *assistance);
void CHOOSE_DAMPING(KMH speed, DEGREES steering, DAMPING_TYPE *damping);

void MODULATE_WHEEL(WHEEL_TYPE wheel, BAR demand, KMH speed, PERCENT slip);

void ASSESS_TRAJECTORY(const SENSORS_TYPE *sensors, SCENARIO_TYPE *scenario);
void CONTROL_CHASSIS(const SENSORS_TYPE *sensors, FLAG correct, PERCENT *torque);

void ids_start(void);
void SUPERVISE(const SENSORS_TYPE *sensors, MESSAGE_TYPE *message, PERCENT *torque, PERCENT *assistance,
               DAMPING_TYPE *damping);

#endif
