"""Procedures for the requirements in prose.

Expected results come from the lower units, which have passed by then. So a
procedure fails only for the way in which its own unit combines them.
"""

load("operations.star", "WHEELS", "readings")

def read_back(sut):
    for i, wheel in enumerate(WHEELS):
        sut.call("BRAKE_WHEEL", WHEEL = wheel, PRESSURE = 150 - i)
    for i, wheel in enumerate(WHEELS):
        check(sut.call("READ_BRAKE", WHEEL = wheel)["PRESSURE"] == 150 - i, "the pressure of " + wheel)
    check(sut.call("READ_BRAKE", WHEEL = "OUT_OF_RANGE")["PRESSURE"] == 0, "the pressure of no wheel")

test("CBC-read", verifies = ["CBC-8"], run = read_back, purpose = "Each brake reads as it was set")

def modulate(sut, wheel, demand, speed, slip, expected):
    sut.call("HOLD_BRAKES", PRESSURE = 81)
    sut.call("MODULATE_WHEEL", WHEEL = wheel, DEMAND = demand, SPEED = speed, SLIP = slip)
    check(sut.call("PRESSURES") == {w: expected if w == wheel else 81 for w in WHEELS},
          "%d bar on %s at %d km/h with slip %d" % (demand, wheel, speed, slip))

def rolling(sut):
    for wheel, speed, slip in zip(WHEELS, [6, 5, 250, 0], [20, 21, 0, 100]):
        modulate(sut, wheel, 100, speed, slip, expected = 100)

test("ABS-rolling", verifies = ["ABS-2"], run = rolling, purpose = "A wheel that rolls, or that may lock, gets the demand")

def locking(sut):
    for wheel, demand in zip(WHEELS, [150, 61, 59, 0]):
        modulate(sut, wheel, demand, 6, 21, expected = min(60, demand))

test("ABS-locking", verifies = ["ABS-3"], run = locking, purpose = "A wheel that is about to lock is eased")

def assess(sut, expected, **changes):
    check(sut.call("ASSESS_TRAJECTORY", SENSORS = readings(**changes))["SCENARIO"] == expected, "the scenario for %s" % changes)

def straight(sut):
    for steering in [-10, 0, 10]:
        assess(sut, "STRAIGHT", SPEED = 250, STEERING = steering)

test("ESP-straight", verifies = ["ESP-2"], run = straight, purpose = "Slight steering is no bend")

def understeer(sut):
    for side in [1, -1]:
        for steering in [11, 200]:
            # At 155 km/h the steered rate is the angle of the steering wheel.
            assess(sut, "BEND", SPEED = 155, STEERING = side * steering, YAW_RATE = side * (steering - 4))
            assess(sut, "UNDERSTEER", SPEED = 155, STEERING = side * steering, YAW_RATE = side * (steering - 5))
        assess(sut, "BEND", SPEED = 0, STEERING = side * 540)

test("ESP-understeer", verifies = ["ESP-3"], run = understeer, purpose = "Understeer is found at its threshold, to both sides")

def driver(sut):
    for pedal, rate, rear_load in [(0, 0, 40), (50, 100, 30), (50, 800, 30), (20, 800, 60)]:
        sensors = readings(STEERING = 30, PEDAL = pedal, PEDAL_RATE = rate, REAR_LOAD = rear_load)
        sut.call("CONTROL_CHASSIS", SENSORS = sensors, CORRECT = False)
        check(sut.call("PRESSURES") == sut.call("DRIVERS_BRAKING", SENSORS = sensors), "the brakes with the pedal at %d" % pedal)

test("ESP-braking", verifies = ["ESP-5"], run = driver, purpose = "The pedal reaches the wheels through BAS and EBD")

def torque(sut):
    for spin in [0, 40]:
        allowed = sut.call("LIMIT_TORQUE", THROTTLE = 80, SPIN = spin)["TORQUE"]
        out = sut.call("CONTROL_CHASSIS", SENSORS = readings(THROTTLE = 80, SPIN = spin), CORRECT = False)
        check(out["TORQUE"] == allowed, "the torque with spin %d" % spin)

test("ESP-torque", verifies = ["ESP-6"], run = torque, purpose = "The throttle reaches the engine through TC")

def correction(sut):
    for steering, speed, pedal, raised in [
        (1, 100, 20, ["FRONT_LEFT", "REAR_LEFT"]),
        (0, 100, 20, ["FRONT_RIGHT", "REAR_RIGHT"]),
        (60, 101, 20, ["FRONT_LEFT", "REAR_LEFT", "REAR_RIGHT"]),
        (-60, 101, 70, ["FRONT_RIGHT", "REAR_LEFT", "REAR_RIGHT"]),
    ]:
        sensors = readings(STEERING = steering, SPEED = speed, PEDAL = pedal, THROTTLE = 50)
        expected = sut.call("DRIVERS_BRAKING", SENSORS = sensors)
        expected.update({wheel: max(60, expected[wheel]) for wheel in raised})
        check(sut.call("CONTROL_CHASSIS", SENSORS = sensors, CORRECT = True)["TORQUE"] == 0, "the torque")
        check(sut.call("PRESSURES") == expected, "the brakes when steering %d at %d km/h" % (steering, speed))

test("ESP-correction", verifies = ["ESP-7"], run = correction, purpose = "A correction brakes the inside wheels")

def no_lock(sut):
    for correct in [False, True]:
        for axle in ["FRONT", "REAR"]:
            sensors = readings(STEERING = 30, PEDAL = 100, **{axle + "_SLIP": 50})
            sut.call("HOLD_BRAKES", PRESSURE = 80)
            for wheel, demand in sut.call("DRIVERS_BRAKING", SENSORS = sensors).items():
                sut.call("MODULATE_WHEEL", WHEEL = wheel, DEMAND = demand, SPEED = 70, SLIP = 50 if axle in wheel else 0)
            expected = sut.call("PRESSURES")
            sut.call("HOLD_BRAKES", PRESSURE = 80)
            sut.call("CONTROL_CHASSIS", SENSORS = sensors, CORRECT = correct)
            check(sut.call("PRESSURES") == expected, "the brakes when the %s axle slips" % axle.lower())

test("ESP-no-lock", verifies = ["ESP-8"], run = no_lock, purpose = "A slipping axle is eased as ABS would ease it")

def comfort(sut):
    for speed, spin in [(10, 0), (120, 40)]:
        sensors = readings(SPEED = speed, THROTTLE = 60, SPIN = spin)
        out = sut.call("SUPERVISE", SENSORS = sensors)
        check(out["ASSISTANCE"] == sut.call("ASSIST_STEERING", SPEED = speed)["ASSISTANCE"], "the assistance at %d km/h" % speed)
        check(out["TORQUE"] == sut.call("CONTROL_CHASSIS", SENSORS = sensors, CORRECT = False)["TORQUE"], "the torque with spin %d" % spin)

test("IDS-comfort", verifies = ["IDS-9"], run = comfort, purpose = "IDS passes on what EHPS and ESP choose")
