/* The interactive driving system: decides when ESP takes over from the driver. */
#include "driving.h"

static enum { CRUISING, CORNERING, WARNED, CORRECTING, SETTLING } mode;

/* @implements IDS-2 */
void ids_start(void)
{
    mode = CRUISING;
}

/* @implements IDS-2, IDS-3, IDS-4, IDS-5, IDS-6, IDS-7, IDS-8 */
static MESSAGE_TYPE advance(SCENARIO_TYPE scenario)
{
    const bool was_settling = mode == SETTLING;

    if (scenario == UNDERSTEER && mode == CORNERING) {
        mode = WARNED;
        return SKID_WARNING;
    }
    if (scenario == UNDERSTEER && mode != CRUISING) {
        mode = CORRECTING;
        return IDS_IN_CONTROL;
    }
    if (mode == CORRECTING) {
        mode = SETTLING;
        return IDS_IN_CONTROL;
    }
    mode = scenario == STRAIGHT ? CRUISING : CORNERING;
    return was_settling ? CONTROL_RETURNED : NO_MESSAGE;
}

/* @implements IDS-1, IDS-9, IDS-10, IDS-11 */
void SUPERVISE(const SENSORS_TYPE *sensors, MESSAGE_TYPE *message, PERCENT *torque, PERCENT *assistance,
               DAMPING_TYPE *damping)
{
    SCENARIO_TYPE scenario;

    ASSESS_TRAJECTORY(sensors, &scenario);
    *message = advance(scenario);
    CONTROL_CHASSIS(sensors, mode == CORRECTING, torque);
    ASSIST_STEERING(sensors->SPEED, assistance);
    CHOOSE_DAMPING(sensors->SPEED, sensors->STEERING, damping);
}
