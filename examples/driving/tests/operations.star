"""The abstract operations of each unit, defined once by the services below it.

DRIVE (IDS) uses BRAKING (ESP), which uses PRESSURES (ABS), which calls CBC. No
operation looks inside the target.
"""

WHEELS = ["FRONT_LEFT", "FRONT_RIGHT", "REAR_LEFT", "REAR_RIGHT"]

def readings(**changes):
    """Returns the sensors of a car that rolls straight on, with some changes."""
    return dict({
        "SPEED": 70, "STEERING": 0, "YAW_RATE": 0, "PEDAL": 0, "PEDAL_RATE": 0,
        "THROTTLE": 0, "SPIN": 0, "FRONT_SLIP": 0, "REAR_SLIP": 0, "REAR_LOAD": 40,
    }, **changes)

def pressures(sut):
    return {wheel: sut.call("READ_BRAKE", WHEEL = wheel)["PRESSURE"] for wheel in WHEELS}

operation("PRESSURES", run = pressures, unit = "ABS")

def hold_brakes(sut, PRESSURE):
    for wheel in WHEELS:
        sut.call("BRAKE_WHEEL", WHEEL = wheel, PRESSURE = PRESSURE)

operation("HOLD_BRAKES", run = hold_brakes, unit = "ABS")

def drivers_braking(sut, SENSORS):
    """What the driver asks of each wheel, as BAS and EBD work it out."""
    demand = sut.call("ASSIST_BRAKING", PEDAL = SENSORS["PEDAL"], PEDAL_RATE = SENSORS["PEDAL_RATE"])["DEMAND"]
    axles = sut.call("DISTRIBUTE_BRAKING", DEMAND = demand, REAR_LOAD = SENSORS["REAR_LOAD"])
    return {wheel: axles[wheel.split("_")[0]] for wheel in WHEELS}

operation("DRIVERS_BRAKING", run = drivers_braking, unit = "ESP")

def braking(sut, SENSORS):
    """Names the wheels that are braked harder than the driver asks."""
    asked = sut.call("DRIVERS_BRAKING", SENSORS = SENSORS)
    actual = sut.call("PRESSURES")
    harder = [wheel for wheel in WHEELS if actual[wheel] > asked[wheel]]
    side = "LEFT" if SENSORS["STEERING"] > 0 else "RIGHT"
    if actual == asked:
        return {"BRAKES": "DRIVER"}
    if harder == ["FRONT_" + side, "REAR_" + side]:
        return {"BRAKES": "INSIDE"}
    if harder == ["FRONT_" + side, "REAR_LEFT", "REAR_RIGHT"]:
        return {"BRAKES": "INSIDE_AND_REAR"}
    return {"BRAKES": "OTHER"}

operation("BRAKING", run = braking, unit = "ESP")

def drive(sut, **changes):
    """One cycle of IDS, and what the driver notices of it."""
    sensors = readings(**changes)
    out = sut.call("SUPERVISE", SENSORS = sensors)
    return dict(sut.call("BRAKING", SENSORS = sensors), MESSAGE = out["MESSAGE"], DAMPING = out["DAMPING"])

operation("DRIVE", run = drive, unit = "IDS")
