"""What the resellers of Google's results have in common."""

from typing import Any

from citewatch.models.search import Query
from citewatch.tasks.search.engine import OPTIONS, Engine, Lead
from citewatch.tasks.search.locales import codes, nearest_language, unsent

# Google's interface languages. SerpApi refuses any other, and the search with it.
_LANGUAGES = codes("""
    ach af ak am ar az be bem bg bh bn br bs ca chr ckb co crs cs cy da de ee el en eo es es-419 et eu fa
    fi fo fr fy ga gaa gd gl gn gu ha haw hi hr ht hu hy ia id ig is it iw ja jw ka kg kk kl km kn ko kri
    ku ky la lg ln lo loz lt lua lv mfe mg mi mk ml mn mo mr ms mt my ne nl nn no nso ny nyn oc om or pa
    pcm pl ps pt pt-br pt-pt qu rm rn ro ru rw sd sh si sk sl sn so sq sr sr-me st su sv sw ta te tg th ti
    tk tl tn to tr tt tum tw ug uk ur uz vi wo xh yi yo zh-cn zh-tw zu
""")
_OWN_NAMES = {"fil": "tl", "he": "iw", "jv": "jw", "nb": "no", "zh": "zh-cn", "zh-hant": "zh-tw"}


class GoogleResults(Engine):
    options = OPTIONS
    page_size = 10
    gives_positions = True

    def lead(self, row: dict[str, Any]) -> Lead:
        return Lead(row.get("link"), row.get("title"), row.get("snippet"), row.get("position"))

    def ignored(self, query: Query) -> list[str]:
        return unsent(query, language=google_language(query))


def google_language(query: Query) -> str | None:
    return nearest_language(query.language, _LANGUAGES, _OWN_NAMES)


def google_params(query: Query) -> dict[str, Any]:
    return {
        "q": query.text_with_site,
        "gl": query.country,
        "hl": google_language(query),
        "tbs": f"qdr:{query.since[0]}" if query.since else None,
    }
