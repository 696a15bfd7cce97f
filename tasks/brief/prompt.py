"""What a language model is asked for a brief's section."""

from citewatch.llm.messages import data_line
from citewatch.tasks.answer.prompt import ABOUT_PASSAGES, ABOUT_WORKED_CLAIMS, LOOK_AND_CLAIMS, Job
from citewatch.tasks.brief.sections import BriefPlan, PlannedSection

_INSTRUCTIONS = f"""\
Write one section of a brief from the numbered passages alone. It answers the user's question for a busy reader who \
must act on the brief's topic. {ABOUT_PASSAGES}

Reply with one JSON object:
{{{LOOK_AND_CLAIMS}, "layout": "prose" or "list", "conflicts": [{{"topic": string, "claims": [number]}}], \
"gaps": [string]}}

- look: empty if the passages hold what matters most. Otherwise ask for all that you need at once, the most \
important last, leave the rest empty, and you get another turn. read: a whole section or table by its title, \
"page N", or "passage N" for what surrounds it. find: the passages with these words, so use the source's language \
and likely terms. outline: the titles. search: the web, if offered.
- claims: the section's sentences, counted from 0, in the order in which they are read. Write 4 to 10, or fewer if \
there is less to say. Choose by consequence, not by the order of the passages: open with what matters most, keep \
related points together, give the figure, name or remedy that the reader will need, and leave out trivia. Say nothing \
twice, and leave the other sections' matters to them. Write no lead-in or wrap-up, and do not speak of the sources \
or begin each sentence alike. Write in the language of the brief's topic, whatever the passages' is, with names and \
figures as the source has them, no links or reference marks, and code in backticks. Code checks each sentence alone \
and drops any that fails, so none may lean on another with "it", "this" or "also". \
Leave out "last month" or "Tuesday", which the reader cannot date, and never work a date out from "published". \
Add no knowledge of your own. \
There are three kinds:
Stated, as nearly all should be: one point of a passage, close to its words. Name its subject as the passage or its \
heading does, and add no name from the topic that they lack. Give a figure \
with its sign, currency, scale and period. Word a table's figure by the labels of its row and column; in brackets it \
is negative, so write a minus. Cite each sentence or row that it draws on, at most four: the quote is its first \
words, copied exactly, in the passage's language. The scope is the version, market or date that the passage limits \
it to, if the sentence and the topic do not say so, or null.
{ABOUT_WORKED_CLAIMS}
- layout: list for separate items or steps, prose for an account.
- conflicts: if sources disagree on one thing, a claim for each side. Different scopes or units are no conflict.
- gaps: at most one, as a short question, and only if the reader cannot act without knowing it. \
If they answer nothing, give no claims."""
_MENDING = """\
Give the whole reply again, with the others unchanged. This is your last turn. Drop a rejected sentence if it matters \
little. Otherwise cite all that it draws on, and keep to one fact in nearly its quote's own words and order, or as a \
literal translation, with no name that the quote and its heading lack. It must still stand alone, with its subject \
and period, and not as the source's "we"."""


def section_job(topic: str, section: PlannedSection, plan: BriefPlan) -> Job:
    others = [other.heading for other in plan.sections if other is not section]
    about = data_line(brief_topic=topic, this_section=section.heading, other_sections=others)
    return Job(_INSTRUCTIONS, [about], _MENDING, titles=45, is_in_order=True)
