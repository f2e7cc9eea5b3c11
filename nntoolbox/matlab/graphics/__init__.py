"""MATLAB's plot commands.

A command only records what it was given, in a tree of `objects`. Matplotlib draws a figure when
it is shown or saved, so a script that replots in every epoch does not wait for each picture.
"""
