"""Lines, markers, shapes and text as a small SVG, which is far quicker to send than pixels.

matplotlib's own SVG renderer takes more time and room for each marker than a slider can afford.
"""

import base64
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from typing import Any, NoReturn

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Transform

# Past any of these, pixels are the quicker form.
MOST_POINTS = 6000
MOST_IN_COLLECTION = 150
MOST_CELLS = 600

_POINT, _SKIP = "%.1f %.1f", "%.0s%.0s"
_STEPS = {
    chr(Path.CLOSEPOLY): f"Z{_SKIP}",
    chr(Path.STOP): _SKIP,
    chr(Path.MOVETO): f"M{_POINT}",
    chr(Path.LINETO): f"L{_POINT}",
    chr(Path.CURVE3) * 2: f"Q{_POINT} {_POINT}",
    chr(Path.CURVE4) * 3: f"C{_POINT} {_POINT} {_POINT}",
}
# Smoothed edges would leave a pale seam between neighbouring bars or cells.
_CRISP = ' shape-rendering="crispEdges"'
_CLIP = '<svg x="{0:g}" y="{1:g}" width="{2:g}" height="{3:g}" viewBox="{0:g} {1:g} {2:g} {3:g}">'
_TEXT = TextToPath()
_FAR = 1e6  # pixels; browsers hold coordinates in single precision


class NeedsPixels(Exception):
    """The drawing is too intricate for outlines, or uses something that they lack."""


class Outlines(RendererBase):
    """A renderer of paths. matplotlib reduces collections to those."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi = width, height, dpi

    def trace(self, artists: Iterable[Artist]) -> str:
        """Return the artists as SVG elements, or raise NeedsPixels."""
        self._parts: list[str] = []
        self._clip: tuple[float, ...] | None = None
        self._points = 0
        for artist in artists:
            artist.draw(self)
        return "".join(self._parts) + "</svg>" * bool(self._clip)

    def address(self, traces: Iterable[str]) -> str:
        """Return the data URL of a picture made of traces, on a clear ground."""
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'viewBox="0 -{self.height} {self.width} {self.height}">'
            f'<g transform="scale(1 -1)">{"".join(traces)}</g></svg>'
        )
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        # As in Agg, a bare line is cut to the canvas and loses points that make no difference.
        bare = rgbFace is None
        steps = self._steps(
            path,
            transform,
            clip=(-1, -1, self.width + 1, self.height + 1) if bare else None,
            simplify=bare and path.should_simplify,
            sketch=gc.get_sketch_params(),
        )
        crisp = not gc.get_antialiased()
        if path is Path.unit_rectangle():  # an upright bar, unless it is thin enough to vanish
            (width, slant, _), (_, height, _), _ = transform.get_matrix()
            crisp = not slant and min(abs(width), abs(height)) > 4
        self._add(gc, f'<path d="{steps}"{self._paint(gc, rgbFace)}{_CRISP * bool(crisp)}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        places = trans.transform(path.vertices)
        places = places[(np.abs(places) < _FAR).all(axis=1)]
        self._count(len(places))
        shape = f'<path d="{self._steps(marker_path, marker_trans)}"{self._paint(gc, rgbFace)}/>'
        if len(places) == 1:
            self._add(gc, f'<g transform="translate({_POINT % tuple(places[0])})">{shape}</g>')
            return
        name = f"m{hash(shape):x}"
        steps = f"L{_POINT}" * len(places) % tuple(places.ravel().tolist())
        # One element puts the marker at every place. Its two ends, at the origin, get none.
        self._add(
            gc,
            f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">{shape}</marker>'
            f'<path d="M0 0{steps}L0 0" fill="none" marker-mid="url(#{name})"/>',
        )

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        steps = _lettering(s, prop.copy(), ismath, self.points_to_pixels(prop.get_size_in_points()))
        place = f"translate({x:.1f} {y:.1f}) rotate({angle:g})"
        self._add(gc, f'<path d="{steps}" transform="{place}" fill="{_colour(gc.get_rgb())}"/>')

    def draw_path_collection(self, *args: Any, **kwargs: Any) -> None:
        _, _, paths, _, offsets, *_ = args
        if max(len(paths), len(offsets)) > MOST_IN_COLLECTION:
            raise NeedsPixels
        super().draw_path_collection(*args, **kwargs)

    def draw_quad_mesh(self, *args: Any, **kwargs: Any) -> None:
        gc, transform, _, _, grid, _, _, faces, _, edges = args
        if len(faces) > MOST_CELLS or len(edges):
            raise NeedsPixels
        grid = transform.transform(np.asarray(grid).reshape(-1, 2)).reshape(grid.shape)
        corners = np.dstack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]])
        colours = np.round(255 * faces) @ [1 << 24, 1 << 16, 1 << 8, 1]
        cell = f'<path d="M{_POINT} {_POINT} {_POINT} {_POINT}" fill="#%08x"/>'
        cells = zip(_near(corners).reshape(-1, 8).tolist(), cycle(colours.astype(int).tolist()))
        self._add(gc, f"<g{_CRISP}>{''.join(cell % (*xy, colour) for xy, colour in cells)}</g>")

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NeedsPixels

    # matplotlib asks for the first of these before it spends time on resampling an image.
    option_scale_image = draw_image = draw_gouraud_triangles = start_filter = _refuse

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[int, int]:
        return self.width, self.height

    def _count(self, points: int) -> None:
        self._points += points
        if self._points > MOST_POINTS:
            raise NeedsPixels

    def _steps(self, path: Path, transform: Transform, **options: Any) -> str:
        path = path.cleaned(transform, remove_nans=True, curves=True, **options)
        self._count(len(path))
        return _notation(path)

    def _paint(self, gc: GraphicsContextBase, face: Any) -> str:
        """Return the attributes that fill a path and stroke it."""
        if face is not None and (gc.get_forced_alpha() or len(face) == 3):
            face = (*face[:3], gc.get_alpha())
        paint = f' fill="{"none" if face is None else _colour(face)}"'
        if width := gc.get_linewidth():
            cap = gc.get_capstyle().replace("projecting", "square")
            paint += (
                f' stroke="{_colour(gc.get_rgb())}" stroke-width="{self.points_to_pixels(width):g}"'
                f' stroke-linecap="{cap}" stroke-linejoin="{gc.get_joinstyle()}"'
            )
            offset, dashes = gc.get_dashes()
            if dashes is not None:
                start, *lengths = (f"{x:g}" for x in self.points_to_pixels(np.r_[offset, dashes]))
                paint += f' stroke-dashoffset="{start}" stroke-dasharray="{" ".join(lengths)}"'
        return paint

    def _add(self, gc: GraphicsContextBase, element: str) -> None:
        if gc.get_hatch() or gc.get_clip_path()[0] is not None:
            raise NeedsPixels
        box = gc.get_clip_rectangle()
        clip = None if box is None else box.bounds
        if clip != self._clip:
            # An inner <svg> hides whatever lies outside it.
            opening = _CLIP.format(*clip) if clip else ""
            self._parts.append("</svg>" * bool(self._clip) + opening)
            self._clip = clip
        self._parts.append(element)


def _near(points: np.ndarray) -> np.ndarray:
    if not np.abs(points).max(initial=0) < _FAR:
        raise NeedsPixels
    return points


def _notation(path: Path) -> str:
    """Return a path as SVG writes it."""
    template = np.asarray(path.codes).tobytes().decode()
    for codes, step in _STEPS.items():
        template = template.replace(codes, step)
    return template % tuple(_near(np.ravel(path.vertices)).tolist())


@lru_cache(1000)
def _lettering(text: str, font: FontProperties, ismath: Any, pixels: float) -> str:
    """Return the outline of a line of text, which looks the same whatever fonts a reader has."""
    vertices, codes = _TEXT.get_text_path(font, text, ismath)
    return _notation(Path(np.multiply(vertices, pixels / _TEXT.FONT_SCALE), codes))


def _colour(rgba: Iterable[float]) -> str:
    return "#" + bytes(round(255 * part) for part in rgba).hex()
