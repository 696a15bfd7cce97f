"""What walls talk about, for those that say it in words of their own.

A topic alone proves nothing, since articles and manuals have the same ones. The page must also plead with
its reader, here and now.
"""

import re
from typing import NamedTuple

from citewatch.tasks.convert.page import wall_phrases
from citewatch.tasks.convert.page.wall_phrases import Wall, any_of


class Topic(NamedTuple):
    wall: Wall
    words: re.Pattern[str]
    plea: re.Pattern[str]


LOGIN_WORDS = any_of(
    r"(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)\b|password|user ?name|account|members?\b|welcome back",
    "ログイン|サインイン|パスワード|会員|アカウント",
)
TOPICS = (
    Topic(
        wall_phrases.BOT_CHECK,
        any_of(
            r"captcha|\b(?:ro)?bots?\b|\bhuman\b|automated|suspicious|too many requests|rate limit",
            r"(?:check|verif|confirm)\w* .{0,20}(?:browser|connection|device)|security (?:check|service)",
            r"(?:access|request).{0,30}(?:blocked|denied|restricted|limited)|unusual (?:traffic|activity)",
            r"malware|verification",
            "ロボット|人間であ|ボット|画像認証|(?:不正な|自動|機械的な?)アクセス|アクセス.{0,10}(?:制限|集中|遮断|拒否)",
            "(?:ブラウザー?|接続|安全性).{0,6}(?:確認|検証)",
        ),
        any_of(
            r"please (?:wait|stand by|hold|try again|complete|confirm|verify|solve|tick|check the box)",
            r"\bwe(?: are|['’]re| need to| have|['’]ve)? (?:check|verify|confirm|detected|noticed|make sure)",
            r"you(?: will|['’]ll) be (?:redirected|sent|taken)|to (?:continue|proceed)[,.]|try again later",
            r"(?:verif\w+|show|prove|confirm)s? (?:that )?you(?: are|['’]re)|\bour systems?\b",
            r"your (?:visit|access|request|ip|network|connection)\b.{0,20} (?:has been|looks|was flagged)",
            "お待ちください|お試しください|(?:完了|確認|チェック|クリック|入力)してください",
        ),
    ),
    Topic(
        wall_phrases.NOT_FOUND,
        any_of(
            r"\b404\b|(?:n[o'’]t|never|unable to) .{0,10}(?:find|found|exist)|no longer (?:exists?|available)",
            r"(?:link|url|address).{0,30}(?:broken|mistyped|wrong|incorrect|out of date)|nothing was found",
            r"(?:page|article).{0,25}(?:moved|deleted|n[o'’]t available|unavailable|missing|gone)",
            "見つかりません|存在しません|(?:ページ|記事).{0,20}(?:削除|移動|終了)",
        ),
        any_of(
            r"\b(?:sorry|w?h?oops|uh[ -]oh)\b|(?:this|that) page",
            r"you (?:followed|typed|entered|requested|wanted|asked for)",
            r"try (?:a |the )?search|(?:back|return|go) to (?:the |our )?home",
            "申し訳|お探し|トップページ|この(?:ページ|記事)",
        ),
    ),
    Topic(
        wall_phrases.CONSENT,
        any_of("cookie|consent|privacy|personal data|tracking|personali[sz]ed ad|クッキー|プライバシー|同意"),
        any_of(
            r"^(?:i )?(?:accept|agree|allow)(?: all)?(?: cookies| (?:and|&) (?:continue|close))?$",
            "^(?:すべて)?(?:同意|承諾|許可)(?:する|します|して続行)?$",
        ),
    ),
    Topic(
        wall_phrases.SCRIPT_SHELL,
        any_of(r"\bload(?:s|ing)\b|javascript|読み込"),
        any_of(r"please wait|(?:this|the) (?:app|application|page) is loading|お待ちください"),
    ),
    Topic(
        wall_phrases.SCRIPT_SHELL,
        any_of("javascript"),
        any_of(r"to (?:view|use|see|run) this (?:site|website|page|app)|この(?:サイト|ページ)を.{0,8}には"),
    ),
    Topic(
        wall_phrases.LOGIN,
        LOGIN_WORDS,
        any_of(
            r"you (?:do not|don['’]t) have (?:permission|access) to (?:view|see|read) this",
            r"(?:^|\. )(?:join|register|(?:log|sign) ?in)\b.{0,30} to (?:see|view|read) (?:this|more|full)",
            "(?:ご覧になる|閲覧する|利用する|ご利用いただく)には.{0,6}(?:ログイン|会員登録)",
        ),
    ),
)
