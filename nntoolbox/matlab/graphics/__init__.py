'''MATLAB's plot commands.

A command only records what it was given, in a tree of `objects`. Matplotlib draws a figure when
it is shown or saved, so a script that replots in every epoch does not wait for each picture.
Nothing here imports Matplotlib until then. A session's tree belongs to its `figures.Figures`.

A new command checks its data, and records objects of the kinds that there are::

    @axes_command()
    def diagonal(axes: Graphic, *pairs: Any) -> Graphic:
        """Draw the line y = x."""
        ends = value_of(axes, "XLim")
        return add_plot(axes.side, "line", pairs, xdata=ends, ydata=ends, linestyle="--")

- `current.axes_command` supplies the axes, and gives the script handles for what is returned.
- `current.made_ready(axes)` empties axes that are not held. A command that only adds, as above,
  takes ``axes.side``, the side that ``yyaxis`` chose.
- `recording.add_plot` takes the script's name-value pairs, which it checks, and our own values,
  which it does not. `access.assign` and `access.value_of` are ``set`` and ``get``.
- A new kind of object needs its properties in `schema.KINDS`, and a `painters.painter`.

Dates: a ruler with the property ``dates`` labels its values as date numbers. That is "auto" or a
format of ``datestr``: ``axes.ruler("x").set(dates="auto")``. `access.coordinates` does so for any
object that has a method ``datenum``, which can then be plotted, and given as limits or ticks.
'''
