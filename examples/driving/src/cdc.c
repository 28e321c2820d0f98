/* Shock absorber control: soft only when going straight at a moderate speed. */
#include "driving.h"

/* @implements CDC-1, CDC-2, CDC-3 */
void CHOOSE_DAMPING(KMH speed, DEGREES steering, DAMPING_TYPE *damping)
{
    *damping = speed >= 0 && speed <= 130 && steering >= -10 && steering <= 10 ? SOFT : FIRM;
}
