"""What walls say. A phrase speaks to the reader or of this very page, as an article on walls does not."""

import re
from typing import NamedTuple


class Wall(NamedTuple):
    code: str
    title: re.Pattern[str]
    """A whole title or headline, apart from the site's name."""
    phrase: re.Pattern[str]
    """For text in lower case."""


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _in_lower_case(*patterns: str) -> re.Pattern[str]:
    """Several times as fast as one that ignores case."""
    return re.compile("|".join(patterns))


CONSENT_OPENING = _in_lower_case(
    r"(?:we|this (?:web)?site|our (?:web)?site)(?: and our (?:\d+ )?partners)? "
    r"(?:uses?|stores?)\b.{0,40}cookies",
    r"we and our (?:\d+ )?partners|we (?:value|care about|respect) your privacy",
    r"(?:当|本|この)(?:ウェブ)?サイト(?:では|は).{0,60}(?:cookie|クッキー)",
    r"wir (?:verwenden|nutzen) cookies|nous utilisons des cookies|utilizamos cookies",
)

BOT_CHECK = Wall(
    "bot_check",
    any_of(
        "just a moment|one moment,? please|attention required|access denied|pardon our interruption",
        "(?:security|browser|robot|bot) (?:check|verification)|human verification|client challenge|captcha",
        "are you a (?:robot|human)|(?:403 )?forbidden|request (?:blocked|rejected)|too many requests",
        "しばらくお待ちください|アクセスが(?:拒否|制限|ブロック)されました|セキュリティ(?:チェック|確認)",
    ),
    _in_lower_case(
        r"(?:checking|verifying) (?:your browser|if the site connection|(?:that )?you are (?:a )?human)",
        r"(?:verify|confirm|prove|sure|know) (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)",
        r"enable (?:javascript|js) and (?:cookies|disable)|review the security of your connection",
        r"unusual (?:traffic|activity) from your|you (?:have been|were) blocked|think you were a bot",
        r"(?:complete|solve) the (?:security check|captcha|challenge)|press (?:&|and) hold",
        r"your (?:request|access|ip address) (?:has been|was) (?:blocked|denied)|requested url was rejected",
        r"you don['’]t have permission to access|access to this page has been denied|incapsula incident",
        r"your browser will redirect|ddos protection by|ray id:|performing security verification",
        "ロボットではない(?:こと)?を(?:確認|証明)|私はロボットではありません|人間であることを(?:確認|証明)",
        "ブラウザー?を(?:確認|チェック)(?:しています|中)|接続の(?:安全性|セキュリティ)を確認|通常と異なるトラフィック",
        "dass sie (?:ein mensch|kein roboter) sind|que vous êtes (?:un )?humain",
        "que (?:usted es|eres) (?:un ser )?humano",
        "请完成(?:安全|人机)验证|确认您是真人",
    ),
)
CONSENT = Wall(
    "consent_page",
    any_of(
        "before you continue.*|(?:cookie )?consent(?: required)?|your privacy choices|.{0,30}に移動する前に"
    ),
    _in_lower_case(
        CONSENT_OPENING.pattern,
        r"accept (?:all|our|the use of) cookies|accept cookies to",
        r"by (?:clicking|continuing).{0,60}you (?:agree|consent)",
        r"manage (?:your )?(?:cookie|privacy|consent) (?:settings|preferences)|^(?:accept|reject) all$",
        "(?:cookie|クッキー).{0,30}同意(?:して|いただ|し、|が必要)|すべて(?:に同意|同意|を?拒否|を?許可)",
    ),
)
LOGIN = Wall(
    "login_page",
    any_of(
        r"(?:please )?(?:log|sign)[ -]?in(?: required| or sign up| to (?:continue|your account))?",
        "ログイン|サインイン",
    ),
    _in_lower_case(
        r"(?:log|sign)[ -]?in (?:or \w+(?: \w+){0,2} )?to "
        r"(?:continue|(?:view|see|access|read) (?:this|the full))",
        r"you (?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in|please (?:log|sign)[ -]?in",
        "ログイン(?:してください|が必要です)|サインインしてください",
    ),
)
PAYWALL = Wall(
    "paywall",
    any_of("subscribe to (?:read|continue)|subscription required|subscribers only"),
    _in_lower_case(
        r"(?:subscribe|register|sign up|(?:log|sign) in|account)(?: now| today)? to "
        r"(?:(?:continue|keep) reading|unlock)",
        r"subscribe (?:now |today )?to (?:read|continue)|already a subscriber\?",
        r"to (?:continue|keep) reading,",
        r"this (?:article|content|story|post) is (?:\w+ ){0,2}"
        r"(?:for|to) (?:\w+ )?(?:subscribers|members)",
        r"you(?: have|['’]ve) (?:reached|read|used) .{0,30}(?:free articles|article limit|limit of free)",
        r"(?:continue|keep) reading (?:with|by|for) .{0,20}(?:subscri|member|account|trial)",
        r"to (?:read|unlock|access|view) (?:the (?:full|rest|whole)|this (?:article|story|post))"
        r".{0,40}(?:subscri|member|register|(?:sign|log) ?(?:in|up))",
        r"(?:subscri|member|register|(?:sign|log) ?(?:in|up)).{0,30} to (?:read|unlock|access|view) "
        r"(?:the (?:full|rest|whole)|this (?:article|story|post))|^(?:for )?(?:subscribers|members) only\W*$",
        r"no (?:more )?free (?:articles|stories)|this is (?:a )?(?:premium|subscriber|members?)\b",
        r"ここから先は.{0,12}(?:会員|有料|購読)|続きは.{0,12}(?:会員|有料|購読|ログイン)|残り\s?[\d,]+\s?文字",
        "この(?:記事|コンテンツ)は.{0,10}(?:会員|購読者)(?:限定|向け)",
        "(?:続き|全文)を(?:読む|お読みいただく|ご覧いただく)には",
        "有料(?:会員|記事).{0,12}(?:続きをお読み|限定記事です)",
    ),
)
NOT_FOUND = Wall(
    "missing_page",
    any_of(
        r"(?:oops\W+|sorry\W+)?(?:error\W*)?(?:404\W*)?(?:error\W*)?"
        r"(?:(?:page|file|article|content) )?not found|(?:error )?404(?: error)?",
        "(?:404\\W*)?(?:お探しの)?(?:ページ|記事)[がは]見つかりません(?:でした)?",
        "seite nicht gefunden|page introuvable|página no encontrada|页面不存在",
    ),
    _in_lower_case(
        r"(?:page|article|content) (?:that )?you(?: are| were|['’]re| have)? "
        r"(?:looking for|requested|trying to)",
        r"(?:this|that|the requested) (?:page|url) (?:\S+ )?"
        r"(?:does ?n[o'’]t exist|(?:could ?n[o'’]t|can ?n?[o'’]t) be found)",
        r"(?:this|that|the requested) (?:page|url) (?:is no longer available|(?:\S+ )?was not found)",
        r"we (?:can ?n?[o'’]t|could ?n[o'’]t) (?:seem to )?find (?:the|that|this) page",
        "(?:お探しの|指定された|ご指定の)(?:ページ|記事|url).{0,40}(?:見つか|見つけ|存在し|削除)",
        "ページ[がは]見つかりません",
    ),
)
SCRIPT_SHELL = Wall(
    "script_shell",
    any_of("javascript is (?:required|disabled|not available)"),
    _in_lower_case(
        r"(?:please|need to|must) (?:enable|turn on) javascript|enable javascript to",
        r"^loading\W*$|^読み込み中\W*$",
        r"(?:this|our) (?:site|website|page|app|application) "
        r"(?:requires|needs|does ?n[o'’]t work.{0,12} without) javascript",
        r"this (?:site|app|page) .{0,30}with javascript (?:enabled|turned on)",
        r"^javascript (?:must be enabled|is (?:disabled|required))",
        r"javascript\s?を(?:有効|オン)に",
    ),
)
