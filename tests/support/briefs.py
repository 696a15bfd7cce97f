"""Finished briefs, for tests of what is handed in."""

from citewatch.models.answer import Calculation, Claim, Conflict, Gap, Input, Rejected, Section
from tests.support.reports import citation, claim, report, retrieval

STEPS = "To visit the farm:\n- Book a boat at the harbour office\n    - Bring a life jacket"
ABOUT = (
    "Skarvik lies 18 km off the coast. The wind farm has 42 turbines. Together they can deliver 588 MW. "
    f"It is run by Havkraft Inc. Power comes ashore through two buried cables.\nHub height: 120 m\n{STEPS}"
)
NEWS = "The permit was granted in June 2023. Skarvik has 38 turbines."
JAPANESE = "発電所は北海に位置する。総出力は588 MWである。商業運転は2025年10月に始まった。保守は港から行う。"


def pages(folder="https://skarvik.example"):
    return [
        (f"{folder}/about.txt", "About the Skarvik wind farm", "2025-11-04", ABOUT),
        (f"{folder}/news.txt", "Ministry approves Skarvik", None, NEWS),
        (f"{folder}/%E6%A6%82%E8%A6%81%E3%81%AE%20%EF%BC%88a%EF%BC%89.txt", "発電所の概要", None, JAPANESE),
    ]


def brief(folder="https://skarvik.example"):
    own = pages(folder)
    turbines, power = claim(0, "The wind farm has 42 turbines.", own), "Together they can deliver 588 MW."
    capacity = Claim(
        text="They can deliver 588 MW together.", scope="at full wind", citations=[citation(0, power, own)]
    )
    both = turbines.citations + capacity.citations
    inputs = [Input(name="power", number=588, unit="MW", claim=2), Input(name="count", number=42, claim=1)]
    each = Calculation(formula="power / count", inputs=inputs, result=14)
    claims = [
        claim(0, "Skarvik lies 18 km off the coast.", own),
        turbines,
        capacity,
        Claim(
            text="Each turbine gives 14 MW.",
            kind="calculated",
            premises=[2, 1],
            calculation=each,
            citations=both,
        ),
        claim(1, "Skarvik has 38 turbines.", own),
        claim(0, "It is run by Havkraft Inc.", own),
        claim(0, "Power comes ashore through two buried cables.", own),
        claim(0, "Hub height: 120 m", own),
        claim(0, STEPS, own),
        claim(1, "The permit was granted in June 2023.", own),
    ]
    cited = claims[9].citations
    claims.append(Claim(text="Work could begin in 2023.", kind="concluded", premises=[9], citations=cited))
    area = Gap.of("unanswered_part", part="What area does it cover?")
    sections = [
        Section(heading="Size", question="How big is it?", claims=[0, 1, 2, 3], gaps=[area]),
        Section(heading="Running it", question="How is it run?", claims=[5, 6, 7, 8]),
        Section(heading="Permits", question="When was it allowed?", claims=[10], layout="list"),
        Section(heading="Cost", question="What did it cost?"),
    ]
    base = report("conflicting", own, question="The Skarvik wind farm")
    return base.replace(
        claims=claims,
        summary=[0, 2, 3],
        sections=sections,
        conflicts=[Conflict(topic="the number of turbines", claims=[1, 4])],
        rejected=[Rejected(text="It cost 2 billion euros.", reason="2 billion is not in the quote")],
        retrievals=[*base.retrievals, retrieval(3, f"{folder}/gone", outcome="http_error", http_status=404)],
    )


def summed_up(folder="https://skarvik.example"):
    base = brief(folder)
    drawn = [
        Claim(text=text, kind="concluded", premises=premises, citations=base.claims[premises[0]].citations)
        for text, premises in (("It is large.", [1, 2]), ("It is at sea.", [0]))
    ]
    return base.replace(claims=[*base.claims, *drawn], summary=[11, 12])


def picked(folder="https://skarvik.example"):
    own = pages(folder)
    claims = [claim(0, text, own) for text in ("Skarvik lies 18 km off the coast.", STEPS)]
    claims = [each.replace(citations=[each.citations[0].replace(context=["Site"])]) for each in claims]
    code = [line.strip() for line in STEPS.splitlines()[1:]]
    section = Section(heading="Where?", question="Where?", claims=[0, 1], confidence=0.6, code=code)
    return report(pages=own, claims=claims, summary=[0], sections=[section])


def japanese_brief(folder="https://skarvik.example"):
    own = pages(folder)
    claims = [claim(2, f"{text}。", own) for text in JAPANESE.split("。")[:-1]]
    sections = [
        Section(heading="規模", question="規模は？", claims=[0, 1]),
        Section(heading="運転と保守", question="運転は？", claims=[2, 3], layout="list"),
        Section(heading="費用", question="建設費はいくらか？"),
    ]
    return report(
        pages=own, question="スカルヴィク洋上風力発電所", claims=claims, summary=[1, 2], sections=sections
    )
