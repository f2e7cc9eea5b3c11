"""Hot loops and functions as machine code, which means what the ordinary way means.

`hot` counts, and decides when to compile. `statements`, `loops`, `expressions` and `calls` write
the code, from the tables in `formulas` and `functions`. `kernel` runs it.

The code is made for the kinds of values that the workspace holds, and each statement guards what
it relies on before it changes anything. If a guard fails, the ordinary way redoes the statement
and finishes the pass, so every error is the ordinary way's own. A statement that cannot be
compiled is run the ordinary way from inside the compiled loop.
"""
