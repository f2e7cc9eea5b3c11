"""Timing a call, and printing tables of times."""

import time


def least_time(call, seconds=0.25, clock=time.perf_counter):
    """Return the least time per call, or per epoch if the call returns a count, after a warm-up."""
    times, calls, started = [], 1, clock()
    while len(times) < 2 or clock() - started < seconds:
        before = clock()
        for _ in range(calls):
            result = call()
        elapsed = clock() - before
        times.append(elapsed / calls / (max(result, 1) if isinstance(result, int) else 1))
        calls *= 4 if elapsed < 0.002 else 1
    return min(times)


def duration(seconds):
    """Write a time to three digits."""
    if seconds is None:
        return "–"
    units = {"s": 1, "ms": 1e3, "µs": 1e6, "ns": 1e9}
    unit, scale = next(((k, x) for k, x in units.items() if seconds * x >= 1), ("ns", 1e9))
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def print_table(header, rows):
    """Print a Markdown table."""
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, cells)) + " |")
    print(flush=True)
