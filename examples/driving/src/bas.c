/* Brake assist: full pressure when the driver stamps on the pedal. */
#include "driving.h"

/* @implements BAS-1, BAS-2, BAS-3, BAS-4 */
void ASSIST_BRAKING(PERCENT pedal, PERCENT_PER_S pedal_rate, BAR *demand)
{
    if (pedal < 0 || pedal > 100)
        *demand = 0;
    else if (pedal >= 30 && pedal_rate > 400)
        *demand = MAX_PRESSURE;
    else
        *demand = pedal;
}
