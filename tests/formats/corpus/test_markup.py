import pytest

TEI = """<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>To Ann</title></titleStmt><publicationStmt><date>2011</date></publicationStmt>
<sourceDesc><bibl><title level="j">Gazette</title><date when="1801-05-04">May 4th</date></bibl>
</sourceDesc></fileDesc></teiHeader><text><body><p>{}</p></body></text></TEI>"""


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('in<lb break="no"/>terest', "interest"),
        ('in-\n <pb n="2" break="no"/><fw>Page 2</fw><lb break="no"/> terest', "interest"),
        ("one <lb/>\n two<lb/>three", "one\ntwo\nthree"),
        ('<hi rend="b">r</hi>ate', "rate"),
        ("a <choice>\n <sic>lone</sic>\n <corr>loan</corr>\n</choice>.", "a loan."),
        ("<choice><abbr>Mr</abbr><expan>Mister</expan></choice>", "Mister"),
        ("<subst><del>old</del><add>new</add></subst>s", "news"),
        ("<app><rdg>ship</rdg><lem>boat</lem></app>", "boat"),
        ("<persName>Ann</persName>'s <tei:unclear>no</tei:unclear>te", "Ann's note"),
        ("<w>the</w><w>bank</w>", "the bank"),
        ("<forename>Ann</forename><surname>Lee</surname>", "Ann Lee"),
        ("<![CDATA[R&D]]> &copy a<b", "R&D &copy a<b"),
    ],
)
def test_tei(markup, text, read, write):
    found = read(write("a.xml", TEI.format(markup)))
    assert found.texts[0].replace("  ", " ") == text
    assert (found.titles, found.dates) == (["To Ann"], ["1801-05-04"])
    assert found.source == ["Gazette"]


@pytest.mark.parametrize("name", ["a.html", "a.sgml"])
def test_no_text_is_lost_below_thousands_of_unclosed_tags(name, read, write):
    page = f"<p>{'<font size=1>word ' * 3000}end"
    content = page if name == "a.html" else f"<DOC><TEXT>{page}</TEXT></DOC>"
    assert read(write(name, content)).texts[0].split() == ["word"] * 3000 + ["end"]


def test_sgml_that_is_not_well_formed(read, write):
    body = 'if x<y and z>1, AT&T&blank;<F P=1>wins</F> <!-- no --> <F P="2>big <!-- sums'
    found = read(write("a", f"<DOC><DATE>910514\n</DATE><HEAD>T</HEAD><TEXT>{body}</TEXT></DOC>"))
    assert " ".join(found.texts[0].split()) == 'if x<y and z>1, AT&T wins <F P="2>big <!-- sums'
    assert (found.titles, found.dates) == (["T"], ["1991-05-14"])


def test_wikiextractor_loses_only_its_tags(read, write):
    body = (
        'So p&lt;q and r=s or q&gt;p in List&lt;T&gt;. A &lt;a href="B"&gt;bank&lt;/a&gt;\'s<br>x'
    )
    found = read(write("wiki_00", f'<doc id="1" title="Q &amp; A">\nQ &amp; A\n\n{body}\n</doc>'))
    assert found.texts == ["So p<q and r=s or q>p in List<T>. A bank's x"]


def test_vertical_glue_reaches_across_other_tags(read, write):
    lines = "<s>|A\tD|<i>|loan\tN|</i>|<g/>|:\tP|“\tP|<g />|<name a='b'>|Ann\tN|</name>|<g/>|”|</s>"
    assert read(write("a.vert", lines.replace("|", "\n"))).texts == ["A loan: “Ann”"]


def test_conllu_keys_match_exactly(read, write):
    def row(number, form, misc="_"):
        return "\t".join([str(number), form, *"_" * 7, misc]) + "\n"

    first = "# text = Ja\n# text_id = 7\n# text_en = Yes\n" + row(1, "Ja")
    second = row(1, "a", "CorrectSpaceAfter=No") + row(2, "b", "X=1|SpaceAfter=No") + row(3, "c")
    assert read(write("a.conllu", f"{first}\n{second}")).texts == ["Ja", "a bc"]


def test_markdown_loses_its_addresses_and_keeps_its_offsets(read, write):
    source = (
        'A [bank](https://x.org/river_(a) "Loan") ![boat](img/river.png) [by][ref] (us).\n'
        "<https://x.org/river> or https://x.org/river now\n\n[ref]: /river 'Loan'\n"
    )
    [text] = read(write("a.md", source)).texts
    assert text.split() == ["A", "[bank]", "![boat]", "[by]", "(us).", "or", "now"]
    assert text.index("now") == source.index("now")
