"""Writes pandas.parquet. It needs pandas and pyarrow."""

import pandas as pd

days = pd.to_datetime(["2026-01-31", "1969-12-31", None])
frequencies = {"month": "M", "quarter": "Q", "year": "Y", "week": "W", "day": "D"}
pd.DataFrame({
    "laps": [[pd.Timedelta("90s"), pd.Timedelta("1ms")], [], None],
    "took": pd.to_timedelta(["1h", "-36h30min250ms", None]),
    **{name: days.to_period(frequency) for name, frequency in frequencies.items()},
    "n": [672, 1, 2],
}).to_parquet("pandas.parquet")
