package expr

// A dimension holds the power of each base quantity. An angle is one of them, so that
// degrees cannot pass for a plain number.
type dimension struct{ length, mass, time, current, temperature, angle, light, information int }

// A unitRow defines a physical unit as an exact multiple of units in the rows above it.
type unitRow struct {
	// names has the symbol, and then the other spellings. Letter case matters.
	names string
	// size is a decimal or a fraction, and then a unit. A base unit has its dimension instead.
	size string
	base dimension
	// zero is absolute zero on a scale of temperature.
	zero string
	// overPi marks a size that is still to be divided by pi.
	overPi bool
	// percent marks the one unit that has no dimension, and yet is no plain number.
	percent bool
}

// unitTable is the one table of physical units. The sizes are the defining ones, and none is rounded.
// docs/domain.md lists the symbols.
var unitTable = []unitRow{
	{names: "m, metre, metres, meter, meters", base: dimension{length: 1}},
	{names: "mm, millimetre, millimetres, millimeter, millimeters", size: "0.001 m"},
	{names: "cm, centimetre, centimetres, centimeter, centimeters", size: "0.01 m"},
	{names: "km, kilometre, kilometres, kilometer, kilometers", size: "1000 m"},
	{names: "inch, inches", size: "0.0254 m"},
	{names: "ft, foot, feet", size: "0.3048 m"},
	{names: "mi, statute mile, statute miles", size: "5280 ft"},
	{names: "NM, nmi, nautical mile, nautical miles", size: "1852 m"},

	{names: "s, sec, secs, second, seconds", base: dimension{time: 1}},
	{names: "ms, msec, msecs, millisecond, milliseconds", size: "0.001 s"},
	{names: "us, µs, μs, usec, microsecond, microseconds", size: "0.001 ms"},
	{names: "ns, nsec, nanosecond, nanoseconds", size: "0.001 us"},
	{names: "min, mins, minute, minutes", size: "60 s"},
	{names: "h, hr, hrs, hour, hours", size: "60 min"},
	{names: "Hz, hertz", size: "1 s^-1"},
	{names: "kHz", size: "1000 Hz"},
	{names: "MHz", size: "1000 kHz"},

	{names: "kt, kts, kn, knot, knots", size: "1 NM/h"},
	{names: "fpm", size: "1 ft/min"},
	{names: "kph", size: "1 km/h"},
	{names: "mph", size: "1 mi/h"},
	{names: "g0", size: "9.80665 m/s^2"},

	{names: "kg, kilogram, kilograms", base: dimension{mass: 1}},
	{names: "gram, grams", size: "0.001 kg"},
	{names: "tonne, tonnes", size: "1000 kg"},
	{names: "lb, lbs", size: "0.45359237 kg"},

	{names: "N, newton, newtons", size: "1 kg*m/s^2"},
	{names: "kN", size: "1000 N"},
	{names: "lbf", size: "1 lb*g0"},

	{names: "Pa, pascal, pascals", size: "1 N/m^2"},
	{names: "hPa, mbar", size: "100 Pa"},
	{names: "kPa", size: "1000 Pa"},
	{names: "MPa", size: "1000 kPa"},
	{names: "bar", size: "100 kPa"},
	{names: "psi", size: "1 lbf/inch^2"},
	// The conventional inch of mercury, whose density is 13595.1 kg/m^3.
	{names: "inHg", size: "13595.1 kg*g0*inch/m^3"},

	{names: "L, litre, litres, liter, liters", size: "0.001 m^3"},
	{names: "mL, ml", size: "0.001 L"},
	{names: "USgal", size: "231 inch^3"},

	{names: "Nm", size: "1 N*m"},
	{names: "J, joule, joules", size: "1 N*m"},
	{names: "kJ", size: "1000 J"},
	{names: "W, watt, watts", size: "1 J/s"},
	{names: "mW", size: "0.001 W"},
	{names: "kW", size: "1000 W"},

	{names: "A, amp, amps, ampere, amperes", base: dimension{current: 1}},
	{names: "mA", size: "0.001 A"},
	{names: "uA, µA, μA", size: "0.001 mA"},
	{names: "V, volt, volts", size: "1 W/A"},
	{names: "mV", size: "0.001 V"},
	{names: "kV", size: "1000 V"},
	// Unicode has the Greek letter, and a sign for the ohm that looks the same.
	{names: "ohm, ohms, \u03a9, \u2126", size: "1 V/A"},
	{names: "kohm, k\u03a9, k\u2126", size: "1000 ohm"},

	{names: "K, kelvin, kelvins", base: dimension{temperature: 1}, zero: "0"},
	// Many keyboards have only the ordinal sign º for the degree.
	{names: "°C, ºC, degC, deg C, degrees C, degree Celsius, degrees Celsius", size: "1 K", zero: "-273.15"},
	{names: "°F, ºF, degF, deg F, degrees F, degree Fahrenheit, degrees Fahrenheit", size: "5/9 K", zero: "-459.67"},
	{names: "ΔK, Δ°C, delta_K, delta_degC", size: "1 K"},
	{names: "Δ°F, delta_degF", size: "5/9 K"},

	{names: "deg, °, degree, degrees", base: dimension{angle: 1}},
	{names: "rad, radian, radians", size: "180 deg", overPi: true},
	{names: "semicircle, semicircles", size: "180 deg"},
	{names: "rev", size: "360 deg"},
	{names: "rpm", size: "1 rev/min"},

	{names: "lx, lux", base: dimension{light: 1}},

	{names: "bit, bits", base: dimension{information: 1}},
	{names: "byte, bytes", size: "8 bit"},
	{names: "KiB", size: "1024 byte"},

	{names: "%, percent, per cent", size: "0.01 m/m", percent: true},
}

// quantities names the dimensions, for messages.
var quantities = map[dimension]string{
	{}:                              "ratio",
	{length: 1}:                     "length",
	{length: 2}:                     "area",
	{length: 3}:                     "volume",
	{time: 1}:                       "time",
	{time: -1}:                      "frequency",
	{length: 1, time: -1}:           "speed",
	{length: 1, time: -2}:           "acceleration",
	{mass: 1}:                       "mass",
	{mass: 1, length: 1, time: -2}:  "force",
	{mass: 1, length: -1, time: -2}: "pressure",
	{mass: 1, length: 2, time: -2}:  "energy or torque",
	{mass: 1, length: 2, time: -3}:  "power",
	{current: 1}:                    "current",
	{temperature: 1}:                "temperature",
	{angle: 1}:                      "angle",
	{angle: 1, time: -1}:            "angular speed",
	{light: 1}:                      "illuminance",
	{information: 1}:                "amount of data",

	{mass: 1, length: 2, time: -3, current: -1}: "voltage",
	{mass: 1, length: 2, time: -3, current: -2}: "resistance",
}
