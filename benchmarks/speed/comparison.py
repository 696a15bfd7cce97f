"""The cases in which citewatch takes turns with Haystack."""

from collections.abc import Callable
from functools import cached_property, partial
from operator import sub, truediv
from pathlib import Path

from benchmarks.speed.bench import ANSWERED, Bench, Cost, in_turn
from benchmarks.speed.plot import COLOURS
from benchmarks.speed.table import ManualTable
from benchmarks.speed.web import Web

MODELS = {"CITEWATCH_RANK__MODEL": "auto"}
# Once Haystack has the models, it is spared asking the hub for newer ones, which citewatch never does.
OFFLINE = {"HF_HUB_OFFLINE": "1"}

Runs = dict[str, Callable[[], Cost]]


class Comparison:
    def __init__(self, bench: Bench, web: Web) -> None:
        self._bench, self._web = bench, web
        self.seconds: dict[str, dict[str, float]] = {}
        """For each case so far, the times of citewatch and Haystack."""
        bench.ask_cold(web.urls(10))  # Compiles the bytecode.

    def without_models(self, repeats: range, long_repeats: range) -> None:
        """Each case finds the stores as the one before it left them."""
        few, many, haystack = self._web.urls(10), self._web.urls(200), self._bench.haystack

        def expired(bench: Bench) -> Cost:
            self._web.edition.value += 1
            return bench.ask(many, "--max-age", "0", cache="revalidated")

        haystack(few)
        self._compare("10 pages, cold", repeats, self._ours(Bench.ask_cold, few), partial(haystack, few))
        self._compare(
            "200 pages, cold", long_repeats, self._ours(Bench.ask_cold, many), partial(haystack, many)
        )
        cached = self._ours(Bench.ask, many, cache="hit")
        self._compare("200 pages, cached", repeats, cached, partial(haystack, many, cached=True))
        self._compare("200 expired, 10% changed", long_repeats, self._ours(expired), partial(haystack, many))

    def with_models(self, repeats: range) -> None:
        case, (runs, haystack) = "10 pages, with models", self._ready_with_models
        no_reader = partial(runs["citewatch"], CITEWATCH_ANSWER__MODEL="none")
        costs = self._compare(case, repeats, runs | {"no reader": no_reader}, haystack)
        print(
            "The reader adds {:.2f} s and {:.0f} MB\n".format(
                *map(sub, costs["citewatch"], costs["no reader"])
            )
        )

    def tables(self, repeats: range, docs: Path) -> None:
        """The large table takes minutes, so it runs once."""
        assert self._ready_with_models
        table = ManualTable(self._bench, docs)
        runs, haystack = {"citewatch": partial(table.citewatch, 100)}, partial(table.haystack, 100, **OFFLINE)
        small = self._compare("100 cells, 200 pages", repeats, runs, haystack)["citewatch"]
        [large] = in_turn(range(1), {"1,000 cells: citewatch": partial(table.citewatch, 1000)}).values()
        print(
            "1,000 cells: {:.1f} times the time of 100, {:.2f} the memory".format(*map(truediv, large, small))
        )

    @cached_property
    def _ready_with_models(self) -> tuple[Runs, Callable[[], Cost]]:
        """A first run of each fetches and prepares its models."""
        urls = self._web.urls(10)
        runs = self._ours(Bench.ask_cold, urls, question=ANSWERED, **MODELS)
        haystack = partial(self._bench.haystack, urls, [ANSWERED], models=True)
        for run in (*runs.values(), haystack):
            run()
        assert self._bench.last_report["usage"]["reader"], self._bench.last_report["gaps"]
        return runs, partial(haystack, **OFFLINE)

    def _ours(self, run: Callable[..., Cost], *args: object, **options: str) -> Runs:
        return {"citewatch": partial(run, self._bench, *args, **options)}

    def _compare(
        self, case: str, repeats: range, runs: Runs, haystack: Callable[[], Cost]
    ) -> dict[str, Cost]:
        runs = runs | {"Haystack": haystack}
        medians = in_turn(repeats, {f"{case}: {name}": run for name, run in runs.items()})
        costs = dict(zip(runs, medians.values(), strict=True))
        self.seconds[case] = {name: costs[name].seconds for name in COLOURS}
        ours, theirs = self.seconds[case].values()
        print(f"{case}: {ours - theirs:+.2f} s, {ours / theirs:.2f} of Haystack's time\n", flush=True)
        return costs
