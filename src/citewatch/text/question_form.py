"""The form of a question, and the shape of answer that it wants."""

from typing import Literal

from citewatch.text.patterns import Pattern

Shape = Literal["fact", "yes_no", "list", "steps", "explanation", "overview"]

WHEN = frozenset({"date", "time"})
# The first that matches holds. No kinds: any figure will do.
_FORMS: list[tuple[str, Pattern, frozenset[str]]] = [
    (
        "value",
        Pattern(
            r"\b(?:what|which|latest|newest|current)\b.{0,30}\bversion\b(?! \d)|バージョン(?! ?\d)|版本"
            r"|最新版は|^\W*(?:what|which) is the (?:latest|newest|current) (?:\w+ )?release\b"
        ),
        frozenset({"version"}),
    ),
    (
        "value",
        Pattern(
            r"^\W*(?:(?:since|until|by|from) )?when\b|\b(?:and|or) when\b|^\W*cuando\b"
            r"|\b(?:what|which) (?:year|date|day|month|time|century)\b"
            r"|\b(?:(?<!to )date|deadline|wann|welchem jahr|que ano|quand|quelle annee)\b"
            r"|いつ|何年(?!間)|何月|何時(?!間)|(?:[売業館催始了立成通開][日年]|期限|時期|締め?切り?)は[?。]?$"
            r"|什么时候|何时|哪一?年|เมื่อใด|เมื่อไร|ปีใด"
        ),
        WHEN | {"century"},
    ),
    ("value", Pattern(r"\bhow long\b|\bwie lange?\b"), frozenset({"length", "duration"})),
    (
        "value",
        Pattern(
            r"^\W*what\b.{0,40}\b(?:(?:retention|grace|notice|trial|warranty|waiting|validity) (?:period|time)"
            r"|duration|lifespan)(?: (?:of|for|in|on)\b|\W*$)|(?:保持|保存|保管|保証|有効)期間は[?。]?$"
        ),
        frozenset({"duration"}),
    ),
    ("value", Pattern(r"\bhow old\b|\bwhat age\b|\bwie alt\b|何歳"), frozenset({"duration", "count"})),
    (
        "value",
        Pattern(
            r"\bhow (?:many|much|far|fast|tall|high|deep|wide|big|large|heavy|often|hot|cold)\b"
            r"|\b(?:wie ?viele?n?|wie (?:hoch|gross|weit|tief|breit|schwer)|cuant[oa]s?|cantidad|combien"
            r"|quant[oaie]s?)\b|いくら|いくつ|ど[のれ](?:くらい|ぐらい|ほど)|多少|多[长高大久远]|几|กี่|เท่า"
            r"|何(?:[人名個件台本枚冊回基社階倍円歳分秒度%a-z]|[かヶカ][所国月]|時間|年間|日間|メ|キロ|トン|パ)"
            r"|(?:数|率|量|額|費|上限)は[?。]?$"
            r"|^\W*what\b.{0,40}\b(?:max(?:imum)?|min(?:imum)?|number|size|rate|limit|percent(?:age)?"
            r"|capacity)\b"
        ),
        frozenset(),
    ),
    ("name", Pattern(r"^\W*(?:who|where|wer|wo|quien|donde|qui)\b|誰|どこ|谁|哪里"), frozenset()),
    (
        "open",
        Pattern(r"^\W*(?:why|how|warum|por que|pourquoi)\b|なぜ|どうして|どのよう|为什么|如何"),
        frozenset(),
    ),
    (
        "any",
        Pattern(r"\b(?:what|which|welche\w?|que|cual|quel\w*)\b|何|どの|どれ|どちら|どんな|什么|哪"),
        frozenset(),
    ),
    (
        "yes_no",
        Pattern(
            r"^\W*(?:is|are|was|were|do|does|did|can|could|will|has|have|should|must|may|ist|sind|kann|hat"
            r"|gibt|unterstutzt|est-ce)\b|(?<!は)[かの][?。]?$|[るたす]\?$|吗|是否"
        ),
        frozenset(),
    ),
]
VERBS_OF_HAVING = "include|use|offer|allow|contain|provide|accept|take|get|support"
# The first that matches holds.
_SHAPES: list[tuple[Shape, Pattern]] = [
    (
        "overview",
        Pattern(
            r"^\W*what(?:'s|’s|s| is| was| has| are)?(?: the)? (?:new|changed|changes|new features)"
            r"(?: (?:in|with|for|since)\b|\W*$)"
            r"|^\W*(?:give me |an? )*(?:overview|summary|summari[sz]e|highlights)\b"
            r"|\b(?:overview|highlights)\W*$"
            r"|^\W*what are the (?:main |key )?highlights\b|(?:変更点|新機能|概要)(?:は|を|\W*$)|何が変わ"
        ),
    ),
    (
        "steps",
        Pattern(
            r"^\W*how (?:to|(?:do|can|should|would|does) (?:i|we|you|one))\b|\b(?:steps|command) (?:to|for)\b"
            r"|(?:方法|手順|やり方)(?:は|を|\W*$)|どうやって|には(?:どう|\W*$)"
            r"|^\W*wie (?:kann|installiere) (?:ich|man)\b"
        ),
    ),
    (
        "explanation",
        Pattern(
            r"^\W*what (?:does|do) .+ (?:do|mean)\b|^\W*what (?:is|are) .+ for\W*$|^\W*what happens\b"
            r"|\bdifference between\b|とは|何をする"
        ),
    ),
    (
        "list",
        Pattern(
            r"^\W*(?:what are|list|name (?:all|the))\b|一覧|すべて(?:挙げ|教え)|に(?:は)?(?:何|どんなもの)があ"
            r"|^\W*(?:(?:on|in|for|with) )?(?:which|what) (?!(?:type|kind|sort|does|is|was|has) )"
            r"(?:\S+ ){0,3}?\w{2,}[^su\W]s "
            r"(?:are|were|have|do|does|did|can|will|must|should|come|exist|work|need|require|lack|"
            rf"{VERBS_OF_HAVING})\b"
        ),
    ),
]


def form_of(folded: str) -> tuple[str, frozenset[str]]:
    """The form that the question's words show, and the kinds of value that could answer it."""
    matching = ((form, kinds) for form, pattern, kinds in _FORMS if pattern.search(folded))
    return next(matching, ("any", frozenset[str]()))


def shape_of(folded: str, form: str, *, wants_figure: bool) -> Shape:
    found = next((shape for shape, pattern in _SHAPES if pattern.search(folded)), None)
    if found and not (found == "list" and wants_figure):
        return found
    return "yes_no" if form == "yes_no" else "explanation" if form == "open" else "fact"
