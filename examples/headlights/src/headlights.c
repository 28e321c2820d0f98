#include "headlights.h"

#define DARK_LUX 200.0
#define BRIGHT_LUX 1000.0
#define START_LUX 800.0

#define HOLD_ON_US 4000000L
#define HOLD_OFF_US 2000000L

/* @implements HL-4, HL-5, HL-6, HL-7, HL-8, HL-9, HLD-2, HLD-5 */
static bool too_dark(const headlights *h, double lux)
{
    if (!h->running)
        return lux < START_LUX;
    return h->lit ? lux <= BRIGHT_LUX : lux < DARK_LUX;
}

/* @implements HL-1, HL-2, HLD-1, HLD-4 */
static bool wanted(const headlights *h, switch_position position, double lux)
{
    return position == SWITCH_AUTO ? too_dark(h, lux) : position == SWITCH_ON;
}

/* @implements HL-3, HL-10, HL-11, HLD-3, HLD-6 */
bool headlights_cycle(headlights *h, switch_position position, double lux, long cycle_us)
{
    if (h->hold_us <= 0 && wanted(h, position, lux) != h->lit) {
        h->lit = !h->lit;
        h->hold_us = h->lit ? HOLD_ON_US : HOLD_OFF_US;
    }
    if (h->hold_us > 0)
        h->hold_us -= cycle_us;
    h->running = true;
    return h->lit;
}
