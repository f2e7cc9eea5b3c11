"""The network object and its simulation, its parameters, the record, and the checks on data."""
