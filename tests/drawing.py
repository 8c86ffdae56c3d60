"""Read back what a picture holds."""

import itertools
from unittest import mock

import numpy as np
from matplotlib.collections import Collection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch


def ask(live, name, *arguments):
    """Make a request as the front end does, and return the reply, if there is one."""
    content = {"id": 1, "name": name, "arguments": arguments}
    with mock.patch.object(live.widget, "send") as send:
        live.widget._handle_custom_msg(content, [])
    if send.called:
        message, buffers = send.call_args.args
        return message | {"bytes": buffers[0]}


def labelled(ax, label):
    """Return the points of the one line or filled shape with this label, as (x, y)."""
    (artist,) = (a for a in (*ax.lines, *ax.collections) if a.get_label() == label)
    points = artist.get_xydata() if isinstance(artist, Line2D) else artist.get_paths()[0].vertices
    return points[:, 0], points[:, 1]


def corners(explorer):
    """Yield every combination of the ends of the sliders, under each choice of the menus."""
    ends = {
        name: (control.values[0], control.values[-1]) if control.slides else control.values
        for name, control in explorer.controls.items()
    }
    for values in itertools.product(*ends.values()):
        yield dict(zip(ends, values, strict=True))


def shows_data(ax):
    """Return whether anything other than a reference line lies within the axes' limits."""
    ax.get_xlim()  # settles automatic limits, which matplotlib leaves until they are needed
    box = ax.bbox.padded(1)
    for artist in (*ax.lines, *ax.collections, *ax.patches):
        transform = artist.get_transform()
        if isinstance(artist, Line2D):
            if transform is not ax.transData:
                continue
            paths = [artist.get_path()]
        elif isinstance(artist, Patch):
            paths = [artist.get_path()]
        elif isinstance(artist, Collection) and artist.get_offset_transform() is ax.transData:
            if box.count_contains(ax.transData.transform(artist.get_offsets())):
                return True
            continue
        else:
            paths = artist.get_paths()
        for path in (transform.transform_path(path) for path in paths):
            if np.isfinite(path.vertices).all(axis=1).any() and (
                box.count_contains(path.vertices) or path.intersects_bbox(box, filled=False)
            ):
                return True
    return bool(ax.images or ax.texts)


def pressed(explorer, name):
    """Return the frame that the button of a named setting gives."""
    return explorer.frame(**explorer.settings[name])
