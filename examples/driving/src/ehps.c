/* Power steering: light for parking, and heavier with speed. */
#include "driving.h"

/* @implements EHPS-1, EHPS-2, EHPS-3, EHPS-4 */
void ASSIST_STEERING(KMH speed, PERCENT *assistance)
{
    if (speed < 0 || speed > 250)
        *assistance = 50;
    else if (speed <= 15)
        *assistance = 100;
    else
        *assistance = 80 - speed / 4;
}
