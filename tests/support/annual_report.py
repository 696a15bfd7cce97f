"""A made-up company's annual report, with more prose than a first prompt holds."""

MARGIN = "What was Aster's operating margin in 2022?"
REVENUE = "Aster's revenue was $1,200 million in 2022."
INCOME = "Aster's operating income was $180 million in 2022."


def statement(title, *rows):
    cells = "".join(f"<tr><td>{name}</td><td>{now}</td><td>{before}</td></tr>" for name, now, before in rows)
    head = "<tr><th>(In millions)</th><th>2022</th><th>2021</th></tr>"
    return f"<h2>{title}</h2><table>{head}{cells}</table>"


def annual_report():
    prose = "".join(
        f"<p>Aster's operating margin in 2022 depends on plant {number}, whose operating teams watch each margin. "
        f"{'Weather, freight and wages may all change what that plant can make and sell. ' * 5}</p>"
        for number in range(30)
    )
    return "".join(
        [
            "<html><head><title>Aster annual report</title></head><body><main><h1>Aster annual report</h1>",
            f"<h2>Risk Factors</h2>{prose}",
            statement(
                "Consolidated Statements of Earnings",
                ("Revenue", "$1,200", "$1,000"),
                ("Cost of sales", "1,020", "871"),
                ("Operating income", "180", "129"),
            ),
            statement(
                "Consolidated Balance Sheets", ("Inventories", "$75", "$60"), ("Total assets", "900", "850")
            ),
            statement(
                "Note 7. Supplemental Balance Sheet Information",
                ("Prepaid rent", "$5", "$4"),
                ("Tools", "9", "8"),
            ),
            "</main></body></html>",
        ]
    )
