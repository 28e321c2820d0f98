/* Joins the harness to the brakes and to the vehicle model. */
#include "harness.h"
#include "vehicle.h"

void adapter_reset(void) { vehicle_start(); }

int adapter_set(harness_parameter parameter, const harness_value *value)
{
    switch (parameter) {
    case STATE_FRONT_LEFT_BAR: brake_valves[FRONT_LEFT] = value->FRONT_LEFT_BAR; return 1;
    case STATE_FRONT_RIGHT_BAR: brake_valves[FRONT_RIGHT] = value->FRONT_RIGHT_BAR; return 1;
    case STATE_REAR_LEFT_BAR: brake_valves[REAR_LEFT] = value->REAR_LEFT_BAR; return 1;
    case STATE_REAR_RIGHT_BAR: brake_valves[REAR_RIGHT] = value->REAR_RIGHT_BAR; return 1;
    case STATE_STEERING_WHEEL: vehicle.steering = value->STEERING_WHEEL; return 1;
    case STATE_BRAKE_PEDAL: vehicle.pedal = value->BRAKE_PEDAL; return 1;
    case STATE_ACCELERATOR: vehicle.throttle = value->ACCELERATOR; return 1;
    case STATE_ROAD_GRIP: vehicle.grip = value->ROAD_GRIP; return 1;
    default: return 0;
    }
}

int adapter_get(harness_parameter parameter, harness_value *value)
{
    switch (parameter) {
    case STATE_FRONT_LEFT_BAR: value->FRONT_LEFT_BAR = brake_valves[FRONT_LEFT]; return 1;
    case STATE_FRONT_RIGHT_BAR: value->FRONT_RIGHT_BAR = brake_valves[FRONT_RIGHT]; return 1;
    case STATE_REAR_LEFT_BAR: value->REAR_LEFT_BAR = brake_valves[REAR_LEFT]; return 1;
    case STATE_REAR_RIGHT_BAR: value->REAR_RIGHT_BAR = brake_valves[REAR_RIGHT]; return 1;
    case STATE_ROAD_SPEED: value->ROAD_SPEED = vehicle_speed(); return 1;
    case STATE_TURN_RATE: value->TURN_RATE = vehicle_turn_rate(); return 1;
    case STATE_DRIFT: value->DRIFT = vehicle_drift(); return 1;
    case STATE_DISPLAY: value->DISPLAY = vehicle.display; return 1;
    default: return 0;
    }
}

int adapter_step(double dt)
{
    vehicle_step(dt);
    return 1;
}
