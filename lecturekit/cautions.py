"""What a fit says when the usual theory does not apply to it."""

import numpy as np

from .confidence import critical
from .likelihood import Likelihood
from .models.maximum import levels_off
from .numerics import quiet


@quiet
def cautions(L: Likelihood) -> tuple[str, ...]:
    """Return a sentence for each way in which the theory fails at the maximum."""
    maximum, model, found = L.maximum, L.model, []
    family, theta = maximum.family, maximum.theta
    rough = not family.defines("curvature") and np.isnan(maximum.observed).any()
    for name in (*model.free, *model.derived):
        value, ends = model.quantity(name, theta).item(), model.bounds(name)
        if np.isfinite(value) and value in ends:
            found.append(
                f"The maximum is on the boundary, at {name} = {value:g}, so the standard error and "
                "the Wald interval mean nothing, and χ² cut-offs are only a rough guide."
            )
        elif ends[0] == 0 and not 1e-150 < value < 1e150:
            found.append(
                f"The square of {name} is beyond the range of floating-point numbers, so standard "
                "errors may be wrong. Change the data's units."
            )
        elif maximum.at_edge(name)[0]:
            found.append(
                f"The estimate of {name} lies where the support meets the data. The model is not "
                "regular, and no χ² interval or test for it holds at any n."
            )
        elif rough and any(levels_off(maximum.loglik, theta, name, side)[0] for side in (1, -1)):
            found.append(
                "The likelihood levels off, or still rises, towards an end of the range of "
                f"{name}, so its estimate and standard error mean little. Rely on the likelihood "
                "interval."
            )
    if rough and not found:
        found.append(
            "The maximum is at a kink or a flat stretch of the likelihood, so its curvature gives "
            "no standard errors. Any shown use the expected information."
        )
    if rough and len(model.free) > 2:
        found.append("The search could not confirm this maximum. Fixing a parameter would help it.")
    for depth, how in (1e-9, "equally"), (critical(0.95) ** 2 / 2, "almost equally"):
        peaks = model.pick(maximum.rivals(depth)[:, 0])
        low, high = np.nanmin(peaks, axis=0), np.nanmax(peaks, axis=0)
        apart = (high - low) / np.sqrt(maximum.covariance[0].diagonal())
        if not rough and apart[i := apart.argmax()] > 0.01:
            found.append(
                f"The likelihood has several maxima, {how} high, with {model.free[i]} from "
                f"{low[i]:.6g} to {high[i]:.6g}. The standard error describes only one of them. "
                "The likelihood interval spans them all, with any dips between."
            )
            break
    return (*found, *(family.warnings(L.observations.rows(), theta) or ()))
