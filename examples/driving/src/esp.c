/* Electronic stability program: finds understeer, and combines the brake and
 * torque units to answer the driver or to correct the trajectory. */
#include "driving.h"

/* @implements ESP-1, ESP-2, ESP-3 */
void ASSESS_TRAJECTORY(const SENSORS_TYPE *sensors, SCENARIO_TYPE *scenario)
{
    DEGREES_PER_S shortfall = sensors->SPEED * sensors->STEERING / 155 - sensors->YAW_RATE;

    if (sensors->STEERING > 10)
        *scenario = shortfall > 4 ? UNDERSTEER : BEND;
    else if (sensors->STEERING < -10)
        *scenario = shortfall < -4 ? UNDERSTEER : BEND;
    else
        *scenario = STRAIGHT;
}

/* @implements ESP-7 */
static BAR correcting(BAR driver)
{
    const BAR least = 60;

    return driver < least ? least : driver;
}

/* @implements ESP-4, ESP-5, ESP-6, ESP-7, ESP-8 */
void CONTROL_CHASSIS(const SENSORS_TYPE *sensors, FLAG correct, PERCENT *torque)
{
    BAR demand, front, rear, wheels[WHEELS];

    ASSIST_BRAKING(sensors->PEDAL, sensors->PEDAL_RATE, &demand);
    DISTRIBUTE_BRAKING(demand, sensors->REAR_LOAD, &front, &rear);
    LIMIT_TORQUE(sensors->THROTTLE, sensors->SPIN, torque);
    wheels[FRONT_LEFT] = wheels[FRONT_RIGHT] = front;
    wheels[REAR_LEFT] = wheels[REAR_RIGHT] = rear;
    if (correct) {
        const bool left = sensors->STEERING > 0;

        *torque = 0;
        wheels[left ? FRONT_LEFT : FRONT_RIGHT] = correcting(front);
        wheels[left ? REAR_LEFT : REAR_RIGHT] = correcting(rear);
        if (sensors->SPEED > 100)
            wheels[left ? REAR_RIGHT : REAR_LEFT] = correcting(rear);
    }
    MODULATE_WHEEL(FRONT_LEFT, wheels[FRONT_LEFT], sensors->SPEED, sensors->FRONT_SLIP);
    MODULATE_WHEEL(FRONT_RIGHT, wheels[FRONT_RIGHT], sensors->SPEED, sensors->FRONT_SLIP);
    MODULATE_WHEEL(REAR_LEFT, wheels[REAR_LEFT], sensors->SPEED, sensors->REAR_SLIP);
    MODULATE_WHEEL(REAR_RIGHT, wheels[REAR_RIGHT], sensors->SPEED, sensors->REAR_SLIP);
}
