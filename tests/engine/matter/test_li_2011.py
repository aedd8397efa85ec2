"""The printed results of Li, Wang and Qi, IJMECS 3(2):29–36, 2011."""

import pytest
from matter_definitions import WATER

TABLE_1 = {
    "bod": [0.95, 1.58, 0.9],
    "permanganate": [2.28, 2.55, 3.03],
    "oxygen": [10.8, 10.55, 10.5],
    "ammonia": [0.213, 0.387, 0.37],
}

# Table 3, with the classes of Table 5. Our copy of the paper prints III and IV with one glyph,
# so sites 1 and 9 may be either.
SITES = """table sites key site = {
  | site | ammonia | permanganate | oxygen | bod   | printed |
  | 1    | 2.4     | 0.05         | 6.95   | 23.2  | III     |
  | 2    | 0.02    | 0.06         | 7.19   | 3.2   | I       |
  | 3    | 0.01    | 0.07         | 7.28   | 5.36  | I       |
  | 4    | 0.04    | 0.17         | 7.19   | 6.24  | I       |
  | 5    | 0.24    | 0.06         | 7.1    | 6.7   | II      |
  | 6    | 0.16    | 0.04         | 7.16   | 5.6   | I       |
  | 7    | 0.04    | 0.06         | 7.15   | 5.04  | I       |
  | 8    | 0.6     | 0.14         | 7.16   | 33.2  | II      |
  | 9    | 15      | 1.84         | 6.82   | 23.67 | III     |
  | 10   | 0.12    | 0.05         | 6.84   | 7.17  | I       |
  | 11   | 0.001   | 0.01         | 6.8    | 2.42  | I       |
  | 12   | 0.001   | 0.01         | 6.78   | 2.42  | I       |
  | 13   | 0.001   | 0.02         | 6.82   | 4.08  | I       |
  | 14   | 0.001   | 0.01         | 6.84   | 2.25  | I       |
  | 15   | 0.001   | 0.03         | 6.81   | 2.17  | I       |
  | 16   | 0.001   | 0.01         | 6.96   | 1.83  | I       |
  | 17   | 7.5     | 1.01         | 6.95   | 4.33  | II      |
  | 18   | 6       | 0.06         | 6.99   | 2.92  | I       |
  | 19   | 11      | 2.92         | 7.01   | 5.34  | I       |
}
"""
OUTSIDE = [1, 8, 9, 17, 18, 19]


@pytest.mark.parametrize("method", ["fusion", "correlation"])
def test_table_2(ev, method):
    ev["river"] = TABLE_1
    assert ev.eval(WATER + f"(infer Water from river using {method}).grade") == ["I", "II", "II"]


def test_table_5_inside_the_joint_domains(ev):
    for row in ev.eval(WATER + SITES + "infer Water from sites using fusion"):
        assert row["grade"] == ("beyond" if row["site"] in OUTSIDE else row["printed"])


def test_of_the_other_six_only_site_18_agrees_when_clamped(ev):
    graded = ev.eval(WATER + SITES + 'infer Water from sites using fusion with outside = "clamp"')
    assert [site for site in OUTSIDE if graded[site]["grade"] == graded[site]["printed"]] == [18]
    assert {graded[site]["worst"] for site in OUTSIDE} == {"beyond"}
    assert "IV" not in (graded[1]["grade"], graded[9]["grade"])


def test_site_4_is_class_one_with_class_five_bod(ev):
    site = ev.eval(WATER + SITES + "infer Water from sites using fusion")[4]
    assert (site["grade"], site["worst"]) == ("I", "V")
    assert "bod" in site["note"]
