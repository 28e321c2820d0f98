/* Anti-lock braking: eases the brake of a wheel that is about to lock. */
#include "driving.h"

/* @implements ABS-1, ABS-2, ABS-3 */
void MODULATE_WHEEL(WHEEL_TYPE wheel, BAR demand, KMH speed, PERCENT slip)
{
    STATUS_TYPE status;
    BAR present;

    if (slip > 20 && speed > 5) {
        READ_BRAKE(wheel, &present);
        if (present * 3 / 4 < demand)
            demand = present * 3 / 4;
    }
    BRAKE_WHEEL(wheel, demand, &status);
}
