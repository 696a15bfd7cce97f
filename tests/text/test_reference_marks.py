import pytest

from citewatch.text.reference_marks import without_marks


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Yes [0]. Also [4].", "Yes. Also."),
        ("A [1,2]. B [1-3]. C [1, 2][3].", "A. B. C."),
        ("It is in Paris.[2][^note] (Source 3)", "It is in Paris."),
        ("高さは333mです［１］【2†source】。", "高さは333mです。"),
        ("Use `arr[1]` here [1].", "Use `arr[1]` here."),
        ("It is sys.argv[1], not argv[0] [2].", "It is sys.argv[1], not argv[0]."),
        ("It is [5 m](https://made.example/a_(b)) long [1](https://made.example).", "It is 5 m long."),
        ("It is long ![x](https://made.example/p.png).", "It is long."),
        ("It is long (see https://made.example/a?b=1).", "It is long."),
        ("It is long <https://made.example> www.made.example doi:10.1000/182.", "It is long."),
        ('It is <a href="https://made.example">long</a>.', "It is long."),
        ("詳細はhttps://made.example/aにあります。", "詳細はにあります。"),
        ("It is\n\x1b\u202elong.", "It is long."),
        ("It opened [in 1998] (see below).", "It opened [in 1998] (see below)."),
        ("It is long ht[1]tps:[1]//made.example [[1]2].", "It is long."),
    ],
)
def test_links_and_marks_go_and_code_stays(written, left):
    assert without_marks(written) == left
