#include "vehicle.h"

#define GRAVITY 9.81
#define RADIAN 57.3          /* degrees */
#define WHEELBASE 2.7        /* m */
#define STEERING_RATIO 16.0
#define FULL_ACCELERATION 4.0 /* m/s² */
#define YAW_LAG 0.15         /* s */
/* Degrees a second for each bar by which one side is braked harder. */
#define YAW_PER_BAR 0.02

vehicle_type vehicle;

static double least(double a, double b) { return a < b ? a : b; }
static double limited(double x, double limit) { return x < -limit ? -limit : least(x, limit); }
static int rounded(double x) { return (int)(x < 0 ? x - 0.5 : x + 0.5); }

static double steered_rate(void) { return vehicle.speed * vehicle.steering / STEERING_RATIO / WHEELBASE; }

/* Full pressure would brake at 1 g, so a wheel locks at its share of the grip. */
static double locking_pressure(void) { return MAX_PRESSURE * vehicle.grip / 100.0; }
static double braking(WHEEL_TYPE wheel) { return least(brake_valves[wheel], locking_pressure()); }

static PERCENT slip(WHEEL_TYPE left, WHEEL_TYPE right)
{
    return brake_valves[left] > locking_pressure() || brake_valves[right] > locking_pressure() ? 50 : 0;
}

void vehicle_start(void)
{
    const vehicle_type parked = {.grip = 80};

    vehicle = parked;
    for (int wheel = 0; wheel < WHEELS; wheel++)
        brake_valves[wheel] = 0;
    ids_start();
}

static void move(double dt)
{
    const double grip = GRAVITY * vehicle.grip / 100;
    const double left = braking(FRONT_LEFT) + braking(REAR_LEFT);
    const double right = braking(FRONT_RIGHT) + braking(REAR_RIGHT);
    double rate = 0;

    vehicle.speed += dt * least(FULL_ACCELERATION * vehicle.torque / 100, grip);
    vehicle.speed -= least(dt * GRAVITY * (left + right) / (WHEELS * MAX_PRESSURE), vehicle.speed);
    /* The tyres cannot turn the car faster than their grip allows: it understeers. */
    if (vehicle.speed > 0)
        rate = limited(steered_rate(), RADIAN * grip / vehicle.speed) + YAW_PER_BAR * (left - right);
    vehicle.yaw_rate += (rate - vehicle.yaw_rate) * least(dt / YAW_LAG, 1);
}

void vehicle_step(double dt)
{
    const SENSORS_TYPE sensors = {
        .SPEED = vehicle_speed(),
        .STEERING = vehicle.steering,
        .YAW_RATE = vehicle_turn_rate(),
        .PEDAL = vehicle.pedal,
        .PEDAL_RATE = vehicle.pedal > vehicle.last_pedal ? rounded(least((vehicle.pedal - vehicle.last_pedal) / dt, 1000)) : 0,
        .THROTTLE = vehicle.throttle,
        .SPIN = FULL_ACCELERATION * vehicle.torque > GRAVITY * vehicle.grip ? 30 : 0,
        .FRONT_SLIP = slip(FRONT_LEFT, FRONT_RIGHT),
        .REAR_SLIP = slip(REAR_LEFT, REAR_RIGHT),
        .REAR_LOAD = 40,
    };
    PERCENT assistance;
    DAMPING_TYPE damping;

    SUPERVISE(&sensors, &vehicle.display, &vehicle.torque, &assistance, &damping);
    vehicle.last_pedal = vehicle.pedal;
    move(dt);
}

KMH vehicle_speed(void) { return rounded(vehicle.speed * 3.6); }

DEGREES_PER_S vehicle_turn_rate(void) { return rounded(vehicle.yaw_rate); }

DEGREES_PER_S vehicle_drift(void)
{
    const double shortfall = steered_rate() - vehicle.yaw_rate;

    return rounded(vehicle.steering < 0 ? -shortfall : shortfall);
}
