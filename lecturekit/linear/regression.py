"""Least squares with an intercept, by a QR decomposition of the centred data."""

from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from numbers import Real
from typing import Any

import numpy as np

from ..display import Table, Tabulated, rounded
from ..errors import DataError, ParameterError
from .inputs import column, regressors, require_paired

# Columns that cancel to this fraction of their size differ by rounding alone. The worst column of
# NIST's Filip, a polynomial of degree ten, cancels to about 1e-10.
ROUNDING = 2e-14
REFINED = 50_000  # the most values for which decimal arithmetic is quick


@dataclass(frozen=True, repr=False, eq=False)
class Regression(Tabulated):
    """A least-squares fit. `names`, `coef`, `se` and `covariance` have the intercept first.

    `s2` is the residual sum of squares over `df`, which is `n` less the number of coefficients.
    `r2` is the share of the variation in y that the fit accounts for, or NaN if y is constant.
    """

    names: tuple[str, ...]
    coef: np.ndarray
    se: np.ndarray
    covariance: np.ndarray
    s2: float
    r2: float
    fitted: np.ndarray
    residuals: np.ndarray
    n: int
    df: int

    def predict(self, x: Any) -> Any:
        """Return the fitted mean at x: a number for one point, an array for several.

        A data frame or a dictionary is matched to the regressors by name.
        """
        wanted = self.names[1:]
        if hasattr(x, "keys") and (np.ndim(x) != 1 or len(wanted) > 1):
            given = {str(name): values for name, values in x.items()}
            if not given.keys() >= set(wanted):
                raise DataError(f"x needs the columns {list(wanted)}, but it has {list(given)}.")
            one_point = np.ndim(given[wanted[0]]) == 0
            x = {name: np.atleast_1d(given[name]) for name in wanted}
        else:
            one_point = np.ndim(x) <= (len(wanted) > 1)
            x = [x] if one_point else x
        _, columns = regressors(x)
        if len(columns) != len(wanted):
            raise DataError(f"x needs the columns {list(wanted)}, but it has {len(columns)}.")
        means = self.coef[0] + self.coef[1:] @ columns
        return float(means[0]) if one_point else means

    def interval(self, name: str | int, level: float = 0.95) -> tuple[float, float]:
        """Return Student's t interval for a coefficient, given by name or by position.

        It is exact where the errors are independent and Normal, with one variance.
        """
        from scipy.special import stdtrit  # slow to import, and a plain fit does not need it

        if not (isinstance(level, Real) and 0 < float(level) < 1):
            raise ParameterError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
        count = len(self.names)
        index = self.names.index(name) if name in self.names else name
        if not (isinstance(index, int | np.integer) and -count <= index < count):
            raise ParameterError(
                f"There is no coefficient {name!r}. Give one of {list(self.names)}, or a "
                f"position from 0 to {count - 1}."
            )
        margin = -stdtrit(self.df, (1 - level) / 2) * self.se[index]
        return float(self.coef[index] - margin), float(self.coef[index] + margin)

    def table(self) -> Table:
        """Return the coefficients, with their standard errors and 95% intervals."""
        rows = [
            (name, self.coef[j], self.se[j], self.interval(j)) for j, name in enumerate(self.names)
        ]
        r2 = "is undefined, as y is constant" if np.isnan(self.r2) else f"= {rounded(self.r2)}"
        return Table(
            f"Least squares, n = {self.n}",
            ("", "estimate", "se", "95% interval"),
            rows,
            [f"s² = {rounded(self.s2)} with df = {self.df}; R² {r2}"],
        )


def least_squares(x: Any, y: Any) -> Regression:
    """Return the least-squares fit of y on x, with an intercept.

    x is one column or several: an array with a row for each observation, a data frame, or a
    dictionary of columns. Leave out the column of ones.

    Examples
    --------
    >>> least_squares([0, 1, 2, 3], [1, 3, 4, 8])
    Least squares, n = 4
               estimate      se     95% interval
    intercept       0.7  0.7937  (-2.715, 4.115)
    x               2.2  0.4243  (0.3745, 4.025)
    s² = 0.9 with df = 2; R² = 0.9308
    """
    names, columns = regressors(x)
    response = column(y, "y")
    n, k = len(response), len(columns) + 1
    if len(columns[0]) != n:
        hint = " Join columns with np.column_stack." if len(columns) == n else ""
        raise DataError(f"x has {len(columns[0])} rows, but y has {n}.{hint}")
    require_paired(y, x, "x")
    if n <= k:
        raise DataError(
            f"{k} coefficients and an error variance need at least {k + 1} rows, but there are {n}."
        )
    coef, inverse, residuals, explained = _solve(np.array([np.ones(n), *columns, response]), names)
    unexplained = residuals @ residuals
    s2 = float(unexplained / (n - k))
    covariance = s2 * (inverse @ inverse.T)
    r2 = float(explained / (explained + unexplained)) if np.ptp(response) else np.nan
    se, fitted = np.sqrt(covariance.diagonal()), response - residuals
    for array in (coef, se, covariance, fitted, residuals):
        array.flags.writeable = False
    labels = ("intercept", *names)
    return Regression(labels, coef, se, covariance, s2, r2, fitted, residuals, n, df=n - k)


def _solve(data: np.ndarray, names: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Return the coefficients, a square root of (X'X)⁻¹, the residuals and the explained sum."""
    # The rows of data are the ones, each regressor, and y. Centring keeps the digits of data far
    # from zero. The ones stay, to take up the rounding in the means.
    means = data.mean(axis=1)
    means[0] = 0
    centred = data - means[:, None]
    triangle = np.asarray(np.linalg.qr(centred.T, mode="r"))
    norms = np.abs(data).max(axis=1) * np.sqrt(data.shape[1])
    inverse, rotated = _inverse(triangle[:-1, :-1], norms, ["intercept", *names]), triangle[:-1, -1]
    uncentred = inverse.copy()
    uncentred[0] -= means[:-1] @ inverse
    coef = uncentred @ rotated
    coef[0] += means[-1]
    residuals = centred[-1] - (inverse @ rotated) @ centred[:-1]
    if data.size <= REFINED:
        # One Newton step in extra precision recovers the digits that nearly collinear columns cost.
        with localcontext(Context(prec=50)):
            decimal = np.vectorize(Decimal, otypes=[object])
            x, y = decimal(data[:-1]), decimal(data[-1])
            errors = y - decimal(coef) @ x
            step = ((x - decimal(means[:-1, None])) @ errors).astype(float) @ inverse
        coef += uncentred @ step
        residuals = errors.astype(float) - (inverse @ step) @ centred[:-1]
    return coef, uncentred, residuals, rotated[1:] @ rotated[1:]


def _inverse(triangle: np.ndarray, norms: np.ndarray, names: list[str]) -> np.ndarray:
    """Return the inverse of R, or refuse the first column that the earlier ones reproduce."""
    inverse = np.zeros_like(triangle)
    for j, name in enumerate(names):
        # Column j is this combination of the earlier columns, plus a remainder of size |R[j, j]|.
        weights = inverse[:j, :j] @ triangle[:j, j]
        terms = np.abs(weights) * norms[:j]
        noise = ROUNDING * (norms[j] + terms.sum())
        if abs(triangle[j, j]) <= noise:
            if np.linalg.norm(triangle[1 : j + 1, j]) <= noise:
                raise DataError(
                    f"{name!r} is constant, so its slope cannot be told from the intercept, "
                    "which is always included. Leave it out, or use data in which it varies."
                )
            others = [names[i] for i in range(1, j) if terms[i] > 1e-8 * terms[1:].max()]
            raise DataError(
                f"{name!r} is collinear with {', '.join(map(repr, others))}, so their "
                "coefficients cannot be told apart. Leave out one of these columns."
            )
        inverse[:j, j] = -weights / triangle[j, j]
        inverse[j, j] = 1 / triangle[j, j]
    return inverse
