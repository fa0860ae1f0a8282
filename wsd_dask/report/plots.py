"""Line and bar charts as standalone SVG."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, then some of Paul Tol's: both sets are made for colour-blind readers.
COLOURS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#332288",
    "#ddcc77",
    "#882255",
    "#777777",
]

Point = tuple[float | str, float]

_GREY = "#5d6670"
_MOST_TICKS = 12
_STYLE = {
    # Text stays text, so the viewer's fonts draw it, whatever the script.
    "svg.fonttype": "none",
    "svg.hashsalt": "wsd",
    "text.parse_math": False,
    "text.color": "#1f262d",
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "figure.constrained_layout.use": True,
    "axes.axisbelow": True,
    "axes.edgecolor": _GREY,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": _GREY,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlepad": 12,
    "axes.titleweight": "bold",
    "grid.color": "#e3e5e8",
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "ytick.left": False,
}


class Plot(str):
    """The text of an SVG file, which pages and notebooks show as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def line_chart(
    series: Mapping[str, Sequence[Point]],
    *,
    title: str,
    x_label: str,
    y_label: str,
    errors: Mapping[str, Sequence[float]] | None = None,
    reference: tuple[str, Sequence[Point]] | None = None,
) -> Plot:
    """One line for each series of ``(x, y)``, where x is a number or a category's label.

    ``errors`` holds half the height of each point's error bar, for any of the series.
    ``reference`` is the name and points of a dashed line, such as a baseline.
    """
    lines = [*series.items(), *([reference] if reference else [])]
    xs = list(dict.fromkeys(x for _, points in lines for x, _ in points))
    is_numeric = not any(isinstance(x, str) for x in xs)
    place = {x: float(x) if is_numeric else number for number, x in enumerate(xs)}

    def coordinates(points: Sequence[Point]) -> tuple[list[float], list[float]]:
        return [place[x] for x, _ in points], [y for _, y in points]

    with _axes(title, y_label, width=7.5) as axes:
        drawn: list[Any] = [
            axes.errorbar(
                *coordinates(points),
                yerr=(errors or {}).get(name),
                color=colour,
                marker=marker,
                markersize=5,
                elinewidth=1,
                capsize=2,
            )
            for (name, points), colour, marker in zip(
                series.items(), cycle(COLOURS), cycle("osD^vPX")
            )
        ]
        if reference:
            drawn += axes.plot(*coordinates(reference[1]), "--", color=_GREY, lw=1, zorder=1)
        if not is_numeric:
            _label_categories(axes, [str(x) for x in xs])
        elif _can_all_be_ticks(sorted(place.values())):
            axes.set_xticks(list(place.values()), [f"{x:,.10g}" for x in xs])
        axes.set_xlabel(x_label)
        return _finish(axes, drawn, [name for name, _ in lines])


def bar_chart(
    groups: Sequence[str],
    series: Mapping[str, Sequence[float]],
    *,
    title: str,
    y_label: str,
    errors: Mapping[str, Sequence[float]] | None = None,
) -> Plot:
    """In each group, one bar for each series. ``errors`` is as in `line_chart`."""
    bar = 0.8 / max(len(series), 1)
    with _axes(title, y_label, width=min(max(7.5, len(groups) * 0.1 / bar), 14)) as axes:
        drawn = [
            axes.bar(
                [group - 0.4 + (number + 0.5) * bar for group in range(len(groups))],
                values,
                width=bar * 0.9,
                yerr=(errors or {}).get(name),
                color=COLOURS[number % len(COLOURS)],
                error_kw={"elinewidth": 0.8, "ecolor": "#1f262d"},
            )
            for number, (name, values) in enumerate(series.items())
        ]
        _label_categories(axes, groups)
        return _finish(axes, drawn, list(series))


@contextmanager
def _axes(title: str, y_label: str, *, width: float) -> Iterator["Axes"]:
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        # Matplotlib's own fonts only measure the text, so a glyph they lack does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure(figsize=(width, 4)).add_subplot(title=title, ylabel=y_label)


def _can_all_be_ticks(xs: list[float]) -> bool:
    return all((b - a) * 20 >= xs[-1] - xs[0] for a, b in pairwise(xs)) and len(xs) <= _MOST_TICKS


def _label_categories(axes: "Axes", labels: Sequence[str]) -> None:
    is_crowded = len(labels) * max(map(len, labels), default=0) > 80
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(labels)), labels, **(slant if is_crowded else {}))


def _finish(axes: "Axes", drawn: Sequence[Any], names: list[str]) -> Plot:
    axes.legend(drawn, names, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    file = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    axes.figure.savefig(file, format="svg", metadata=no_metadata)  # type: ignore[union-attr]
    svg = file.getvalue()
    return Plot(svg[svg.index("<svg") :])
