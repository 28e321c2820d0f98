/* Cornering brake control: a pressure of its own for each wheel. */
#include "driving.h"

BAR brake_valves[WHEELS];

/* @implements CBC-1, CBC-2, CBC-3, CBC-4, CBC-5, CBC-6 */
void BRAKE_WHEEL(WHEEL_TYPE wheel, BAR pressure, STATUS_TYPE *status)
{
    if (wheel > REAR_RIGHT || pressure < 0 || pressure > MAX_PRESSURE) {
        *status = REFUSED;
        return;
    }
    brake_valves[wheel] = pressure;
    *status = APPLIED;
}

/* @implements CBC-7, CBC-8 */
void READ_BRAKE(WHEEL_TYPE wheel, BAR *pressure)
{
    *pressure = wheel > REAR_RIGHT ? 0 : brake_valves[wheel];
}
