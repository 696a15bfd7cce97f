"""Why something failed or was left out, as a code with its arguments. The tables beside this word each code.

All is plain, so that a converter's process starts without pydantic.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TYPE_CHECKING, cast

from citewatch.causes.candidates import CANDIDATES
from citewatch.causes.files import FILES
from citewatch.causes.gaps import GAPS
from citewatch.causes.pages import PAGES
from citewatch.causes.searches import SEARCHES
from citewatch.causes.wording import Wording, fill

if TYPE_CHECKING:
    from citewatch.models.retrieval import Outcome

WORDINGS: dict[str, Wording] = PAGES | FILES | SEARCHES | CANDIDATES | GAPS
_MOST_SENTENCES = 2
_STATUSES = {401: "login_needed", 402: "payment_needed", 403: "forbidden", 404: "not_found"}
_STATUSES |= {407: "login_needed", 410: "removed", 429: "rate_limited", 451: "withheld_by_law"}
_STATUS_CLASSES = {2: "no_whole_page", 3: "no_redirect", 4: "request_refused", 5: "site_down"}


@dataclass(frozen=True)
class Cause:
    """A `code` with its `args`, and in `because` any causes that lie behind it."""

    code: str
    args: dict[str, int | str] = field(default_factory=dict, hash=False)
    because: tuple["Cause", ...] = ()

    @classmethod
    def of(cls, code: str, /, *because: "Cause | None", **args: int | str) -> "Cause":
        return cls(code, args, tuple(filter(None, because)))

    @property
    def is_known(self) -> bool:
        """A store may hold a code that this version does not word."""
        return self.code in WORDINGS and all(cause.is_known for cause in self.because)

    @property
    def kind(self) -> str:
        """A retrieval's `outcome`, a gap's `reason` or a candidate's `exclusion_reason`, given this cause."""
        return self._wording.kind or (self.because[0].kind if self.because else self.code)

    @property
    def outcome(self) -> "Outcome":
        return cast("Outcome", self.kind)

    @property
    def detail(self) -> str:
        """The short form, which records keep as their `detail`."""
        because = "; ".join(cause.detail for cause in self.because)
        cure = fill(self._wording.cure, self.args)
        return fill(self._wording.short, {"cure": cure, "because": because, **self.args})

    @property
    def sentence(self) -> str:
        """Empty where the short form is plain already."""
        if not self._wording.sentence:
            return self.because[0].sentence if self.because else ""
        because = list(dict.fromkeys(cause.sentence or cause.detail for cause in self.because))
        return fill(self._wording.sentence, {"because": " ".join(because[:_MOST_SENTENCES]), **self.args})

    def particulars(self, detail: str) -> list[str]:
        """What goes beneath the sentence: the record's `detail` if it tells more, and any cure that it lacks."""
        wording = self._wording
        if wording.is_told:
            behind = [cause.detail for cause in self.because if cause.detail not in self.sentence]
            return [*behind, wording.cure]
        if self.because and not wording.sentence:
            return self.because[0].particulars(detail)
        return [detail] if "{cure}" in wording.short else [detail, wording.cure]

    def cleaned(self, clean: Callable[[str], str]) -> "Cause":
        """The same with each text passed through `clean`."""
        args = {name: clean(value) if isinstance(value, str) else value for name, value in self.args.items()}
        return Cause(self.code, args, tuple(cause.cleaned(clean) for cause in self.because))

    @property
    def _wording(self) -> Wording:
        return WORDINGS[self.code]


def status_cause(status: int) -> Cause:
    """For an HTTP status that gave no page. It has the standard phrase, since a server's own could say anything."""
    code = _STATUSES.get(status) or _STATUS_CLASSES.get(status // 100, "other_status")
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    return Cause.of(code, status=f"{status} {phrase}".strip())
