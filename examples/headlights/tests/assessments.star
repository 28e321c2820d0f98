# Off-line assessments. A testlet names them with "assess"; times are in seconds.

def lights_follow_switch(run):
    lights, switch = run["HEADLIGHT"], run["SWITCH"]

    # The lights are free once they have been on for 4 s, off for 2 s, or never on.
    been_on, been_off = lights.held().delay(run.step), (~lights).held().delay(run.step)
    free = (been_on.at_least(4) | been_off.at_least(2) | been_off.equals(run.time)).named("free")
    run.responds(switch.equals("ON") & free, lights, within = 0, what = "HEADLIGHT with the switch on")
    run.responds(switch.equals("OFF") & free, ~lights, within = 0, what = "HEADLIGHT with the switch off")

    run.table("Lights on", ["from (s)", "to (s)"], lights.intervals())
    overhang = (lights & switch.equals("OFF")).duration()
    if overhang > 0:
        run.comment("The lights stay on for %g s after the switch goes off." % overhang)

def switching_points(run):
    lights, sensor = run["HEADLIGHT"], run["SENSOR"]
    run.sequence(lights, [False, True, False])
    run.table("Switching points", ["time (s)", "ambient light (lux)", "lights on"],
              [(at, sensor.at(at), lights.at(at)) for at, _ in lights.changes().intervals()])

def hold_times(run):
    lights = run["HEADLIGHT"]
    run.holds_for(lights, at_least = 4)
    run.sequence(run.states("Flicker"), ["AskOn", "AskOff"] * 3 + ["Rest"])
    run.plot(lights.held(), "time on (s)")
