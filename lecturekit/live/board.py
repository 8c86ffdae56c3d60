"""A figure of panels side by side, which is wiped between drawings and keeps still margins."""

from collections.abc import Callable, Hashable
from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text

from .panel import BELOW_LABEL, Panel


class Board(Figure):
    """An ordinary Figure to the function that draws on it.

    Attributes
    ----------
    panels : list of Panel
        Those that the function is given. It may add a twin or a colour bar beside each.
    reusable : bool
        Whether the last drawing kept to the fixed margins, and to what can be wiped away. Any
        other, such as one with an inset, is laid out by matplotlib and has to be drawn whole.
    """

    def __init__(self, size: tuple[float, float], dpi: float, panels: int) -> None:
        super().__init__(size, dpi)
        self.set_layout_engine("none")
        grid = self.add_gridspec(1, panels)
        self._cells = [grid[k] for k in range(panels)]
        self.panels: list[Panel] = [self.add_subplot(cell) for cell in self._cells]
        for ax in self.panels:
            ax.legend_beneath = True
        self.heading = self.suptitle("")
        self.reusable = True
        self._margins: Hashable = None
        self._set_margins()

    def add_subplot(self, *args: Any, **kwargs: Any) -> Any:
        """Add a Panel, unless another kind of Axes is asked for."""
        if not any(kwargs.get(kind) for kind in ("projection", "polar", "axes_class")):
            kwargs["axes_class"] = Panel
        return super().add_subplot(*args, **kwargs)

    def redraw(self, function: Callable[..., Any]) -> Any:
        """Call the function on wiped panels, and return what it returns."""
        self._wipe()
        before = self.get_children()
        result = function(*self.panels)
        beside: list[Any] = [
            ax for ax in self.axes[len(self.panels) :] if _is_twin_or_colour_bar(ax)
        ]
        everything = [*self.panels, *beside]
        self.reusable = (
            set(self.get_children()) == {*before, *beside}
            and not any(ax.get_axes_locator() for ax in self.panels)  # as a colour bar has
            and all(ax.axison and not ax.child_axes and ax.fits_margins() for ax in everything)
        )
        if self.reusable:
            for ax in everything:
                ax.steady()
            self._set_margins()
        else:
            self.heading.set_in_layout(bool(self.heading.get_text()))
            self.tight_layout()
        return result

    def _wipe(self) -> None:
        self.heading.set_text("")
        if beside := self.axes[len(self.panels) :]:
            for extra in beside:
                self.delaxes(extra)
            for ax, cell in zip(self.panels, self._cells, strict=True):
                ax.set_subplotspec(cell)  # takes back the room that a colour bar took
                ax.set_anchor("C")
        for ax in self.panels:
            ax.wipe()

    def _set_margins(self) -> None:
        # Fixed margins, unlike a layout engine, cost nothing and keep the axes still.
        below = BELOW_LABEL + 0.05 + 0.21 * max(ax.legend_rows for ax in self.panels)
        titles = max(_lines(title) for ax in self.panels for title in ax.titles)
        above = (0.16 + 0.2 * titles if titles else 0.22) + 0.25 * _lines(self.heading)
        left, right, gap = 0.9, 0.25, 1.0
        for extra in self.axes[len(self.panels) :]:  # each has labels on its right
            cell = extra.get_subplotspec()
            if cell and cell.get_topmost_subplotspec() == self._cells[-1]:
                right = 0.9
            else:
                gap = 1.75
        if self._margins != (below, above, right, gap):
            self._margins = (below, above, right, gap)
            width, height = self.get_size_inches()
            each = (width - left - right + gap) / len(self.panels) - gap
            self.subplots_adjust(
                left / width, below / height, 1 - right / width, 1 - above / height, gap / each
            )


def _is_twin_or_colour_bar(ax: Any) -> Any:
    """Return whether an added Axes has a scale on its right, and none across."""
    across = ax.xaxis.get_visible() and len(ax.get_xticks())
    return isinstance(ax, Panel) and ax.yaxis.get_label_position() == "right" and not across


def _lines(text: Text) -> int:
    return len(text.get_text().splitlines())
