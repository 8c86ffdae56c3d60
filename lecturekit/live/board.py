"""A figure of panels side by side, which is wiped between drawings and keeps still margins."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, cast

from matplotlib.figure import Figure

from .panel import BELOW_LABEL, Panel, count_lines


class Board(Figure):
    """An ordinary Figure to the function that draws on it.

    Attributes
    ----------
    panels : list of Panel
        Those that the function is given. It may add a twin or a colour bar beside each.
    reusable : bool
        Whether the last drawing fitted the usual margins, and to what can be wiped away. Any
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
        self.points: list[Any] = []  # those that the reader may drag
        self.reusable = True
        self._margins: Hashable = None
        self._set_margins({})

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
        beside = {self._owner(ax): ax for ax in cast(list[Panel], self.axes[len(self.panels) :])}
        everything = [*self.panels, *beside.values()]
        self.reusable = (
            None not in beside
            and set(self.get_children()) == {*before, *beside.values()}
            and not any(ax.get_axes_locator() for ax in self.panels)  # as a colour bar has
            and all(ax.axison and not ax.child_axes and ax.fits_beneath() for ax in everything)
        )
        if self.reusable:
            for ax in everything:
                ax.steady()
            self.reusable = self._set_margins(beside)
        if not self.reusable:
            self.heading.set_in_layout(bool(self.heading.get_text()))
            self.tight_layout()
        return result

    def _wipe(self) -> None:
        self.heading.set_text("")
        self.points.clear()
        if beside := self.axes[len(self.panels) :]:
            for extra in beside:
                self.delaxes(extra)
            for ax, cell in zip(self.panels, self._cells, strict=True):
                ax.set_subplotspec(cell)  # takes back the room that a colour bar took
                ax.set_anchor("C")
        for ax in self.panels:
            ax.wipe()

    def _owner(self, ax: Panel) -> int | None:
        """Return the number of the panel whose twin or upright colour bar this is, if any."""
        if not (isinstance(ax, Panel) and ax.yaxis.get_label_position() == "right"):
            return None
        if not (spec := ax.get_subplotspec()) or (ax.xaxis.get_visible() and len(ax.get_xticks())):
            return None
        cell = spec.get_topmost_subplotspec()
        return self._cells.index(cell) if cell in self._cells else None

    def _set_margins(self, beside: Mapping[Any, Panel]) -> bool:
        """Leave room for the labels, and return whether that leaves room for the panels too."""
        # Margins by rule, unlike a layout engine's, cost nothing and keep the axes still.
        below = BELOW_LABEL + 0.05 + 0.21 * max(ax.legend_rows for ax in self.panels)
        titles = max(count_lines(title) for ax in self.panels for title in ax.titles)
        above = (0.16 + 0.2 * titles if titles else 0.22) + 0.25 * count_lines(self.heading)
        before = [ax.room_beside() for ax in self.panels]
        after = [beside[k].room_beside() if k in beside else 0 for k in range(len(before))]
        left, right = before[0], max(after[-1], 0.25)
        gap = 0.1 + max(map(sum, zip(after, before[1:], strict=False)), default=0.9)
        width, height = self.get_size_inches()
        each = (width - left - right + gap) / len(self.panels) - gap
        if min(each, height - below - above) < 0.8:
            return False
        if self._margins != (below, above, left, right, gap):
            self._margins = (below, above, left, right, gap)
            self.subplots_adjust(
                left / width, below / height, 1 - right / width, 1 - above / height, gap / each
            )
        return True
