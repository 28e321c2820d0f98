/* Brake-force distribution: less pressure for a rear axle that carries less. */
#include "driving.h"

/* @implements EBD-1, EBD-2, EBD-3, EBD-4 */
void DISTRIBUTE_BRAKING(BAR demand, PERCENT rear_load, BAR *front, BAR *rear)
{
    *front = demand;
    if (rear_load < 0 || rear_load > 100)
        *rear = demand / 2;
    else if (rear_load <= 45)
        *rear = demand * rear_load / 50;
    else
        *rear = demand;
}
