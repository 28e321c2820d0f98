/* Traction control: less torque for wheels that spin. */
#include "driving.h"

/* @implements TC-1, TC-2, TC-3, TC-4 */
void LIMIT_TORQUE(PERCENT throttle, PERCENT spin, PERCENT *torque)
{
    if (spin < 0 || spin > 100)
        *torque = throttle / 2;
    else if (spin > 10)
        *torque = throttle / 4;
    else
        *torque = throttle;
}
