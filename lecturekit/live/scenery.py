"""The parts of a picture that are slow to draw and seldom change: axes, titles and legends."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase

from .panel import Panel, chosen_ticks, has_grid

# In one drawing an axis works out its ticks three times, and measures their labels twice.
_REPEATED = ("_update_ticks", "_get_ticklabel_bboxes")


@dataclass(frozen=True)
class Part:
    """Artists, and everything that decides how they look. Equal parts need drawing only once."""

    key: Hashable
    artists: Sequence[Artist] = field(compare=False)

    def draw(self, renderer: RendererBase) -> None:
        """Draw the artists."""
        for artist in self.artists:
            repeated = [name for name in _REPEATED if hasattr(artist, name)]
            vars(artist).update({name: _once(getattr(artist, name)) for name in repeated})
            try:
                artist.draw(renderer)
            finally:
                for name in repeated:
                    delattr(artist, name)


def _once(method: Callable[..., Any]) -> Callable[..., Any]:
    answers: list[Any] = []

    def first_answer(*args: Any, **kwargs: Any) -> Any:
        if not answers:
            answers.append(method(*args, **kwargs))
        return answers[0]

    return first_answer


def scenery(ax: Panel) -> Iterator[Part]:
    """Yield what surrounds a panel's data, other than its legend."""
    place = ax.bbox.bounds
    if (colour := ax.get_facecolor()) != (1, 1, 1, 1):
        yield Part((place, colour), [ax.patch])
    for axis, sides in ((ax.xaxis, ("bottom", "top")), (ax.yaxis, ("left", "right"))):
        limits = (axis.get_scale(), *axis.get_view_interval())
        spines = [ax.spines[side] for side in sides]
        # A spine that is placed at a data value moves with the other axis.
        if any(spine.get_position() != ("outward", 0) for spine in spines):
            limits += ax.viewLim.bounds
        key = (place, sides, limits, axis.label.get_text(), chosen_ticks(axis), has_grid(axis))
        yield Part(key, [*spines, axis])
    for title in ax.titles:
        if text := title.get_text():
            yield Part((place, text, title.get_position()), [title])


def legend(ax: Panel) -> Part:
    """Return the legend that a panel has built from its artists' labels."""
    assert ax.legend_ is not None
    place = ax.legend_.get_window_extent() if ax.legend_follows_data else ax.bbox
    return Part((place.bounds, ax.legend_key), [ax.legend_])
