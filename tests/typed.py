"""What a student might type as a number, and what it means. NaN marks what is refused."""

import math

TYPED = {
    "0.6**3*0.4": 0.0864,
    "0,6^3 × 0,4": 0.0864,
    "-2**2": -4,
    "2**-1": 0.5,
    "2^3^2": 512,
    "8/4/2 − 1 - 1": -1,
    "(1 + 2) * +3": 9,
    "007": 7,
    "5.": 5,
    "2.5E-1": 0.25,
    "12.5 %": 0.125,
    "sqrt(0.25/100)": 0.05,
    "np.exp(ln(3))": 3,
    "log(exp(2))**2": 4,
    "2*π": math.tau,
    "-Infinity": -math.inf,
}
REFUSED = ["1_0", "0x10", "1 2", "2(3)", "1//2", "1/0", "()", "(1", "1)", "1+", "1e", "2pi", "½"]
REFUSED += ["sqrt(-1)", "(-8)**0.5", "log(0)", "exp(1000)", "9**9**9", "sqrt", "sqrt 4", "1.2.3"]
REFUSED += ["print(1)", "pi.real", "(" * 500 + "1" + ")" * 500]
TYPED |= dict.fromkeys(REFUSED, math.nan)
