"""The dialogue data set, and the rule that splits it."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

Record = dict[str, Any]

TEST_SOAP, VALIDATION_SOAP = "soap-port-charles", "soap-guiding-light"
TEST_SETS = {
    TEST_SOAP: "Soap",
    "korean-drama": "Korean",
    "japanese-drama": "Japanese",
    "doctor-who": "Doctor Who",
    "survivor": "Survivor",
    "films": "Films",
}
SOAP_LEARNT_ROWS = slice(40, 100)
"""The episodes of a held-out soap that `learn` may have."""

_SOAP_MEASURED_ROWS = slice(100, 200)
_MEASURED_OF_A_SERIES = {"korean-drama": 6, "japanese-drama": 4}
_RUN, _RUNS, _TEST_RUN = 5, 5, 2


def read(folder: Path, name: str) -> list[Record]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def side(name: str, episode: str) -> str:
    """Training, validation or test. A show lies whole on one side."""
    if name in _MEASURED_OF_A_SERIES:
        # A Japanese sequel starts with its forerunner's first two characters.
        family = _series(episode)[: 2 if name == "japanese-drama" else None]
        return {0: "test", 1: "validation"}.get(crc32(family.encode()) % 10, "training")
    return "test" if name in TEST_SETS else "validation" if name == VALIDATION_SOAP else "training"


def measured(folder: Path, name: str) -> list[Record]:
    """The episodes of a test set that are measured."""
    records = read(folder, name)
    if name == TEST_SOAP:
        return records[_SOAP_MEASURED_ROWS]
    if name not in _MEASURED_OF_A_SERIES:
        # Every fifth run of five, as for the first release, whose figures can then be compared.
        return [r for n, r in enumerate(records) if r["promo"] and n // _RUN % _RUNS == _TEST_RUN]
    by_series = defaultdict(list)
    for record in records:
        if side(name, record["episode"]) == "test":
            by_series[_series(record["episode"])].append(record)
    return [
        run[round(row)]
        for run in by_series.values()
        for row in np.linspace(0, len(run) - 1, min(_MEASURED_OF_A_SERIES[name], len(run)))
    ]


def _series(episode: str) -> str:
    return episode.rsplit("/", 1)[0]
