"""Reads the JSON that kodet_bench writes."""

import json
from dataclasses import dataclass, field
from pathlib import Path

HARDWARE = ("cuda", "cpu", "openmp")


@dataclass
class Results:
    context: dict[str, str]
    rates: dict[str, list[float]] = field(default_factory=dict)  # Items a second, for each repetition.
    errors: dict[str, str] = field(default_factory=dict)

    def hardware(self) -> str:
        return ", ".join(self.context[key] for key in HARDWARE if key in self.context)


def read_results(path: Path) -> Results:
    try:
        document = json.loads(path.read_text())
        results = Results(document["context"])
        for run in document["benchmarks"]:
            name = run["run_name"].removesuffix("/real_time")
            if run.get("error_occurred"):
                results.errors[name] = run["error_message"]
            elif run["run_type"] == "iteration":
                results.rates.setdefault(name, []).append(run["items_per_second"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"{path}: cannot read it as the JSON of kodet_bench: {error!r}") from error
    return results
