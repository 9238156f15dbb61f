"""Small made-up exports. Each of `EXPORTS` holds the same paper."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

from kg_indexing.readers.files import read_bytes

TITLE = "Soil respiration under snow"
ABSTRACT = "We measured CO2 under snow. It rose by 5% in spring."
DOI = "10.5555/snow.1"
PLACE = "Univ Tromsø, Norway"
ORCID = "0000-0002-1825-0097"


def read(content, name="export", **options):
    return list(read_bytes(content.encode() if isinstance(content, str) else content, name, **options))


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def xlsx(rows, extra=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cells = "".join(
        f'<row r="{n}">{"".join(cell(f"{chr(65 + c)}{n}", value) for c, value in enumerate(row))}</row>'
        for n, row in enumerate(rows, 1)
    )
    link = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "_rels/.rels": link.format(f"{office}/officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>'
            '<sheet name="One" sheetId="1" r:id="r"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link.format(f"{office}/worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}{extra}</sheetData></worksheet>",
        }
    )


def docx(*paragraphs):
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>'
        for style, text in paragraphs
    )
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {"word/document.xml": f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'}
    )


def pdf(*lines):
    text = "".join(f"/F {size} Tf 0 -{size + 3} Td ({line}) Tj " for size, line in lines)
    stream = f"BT 50 780 Td {text}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


_WORDS = ABSTRACT.split()
_OAI = (
    '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><header status="deleted"/>'
    "</record><record><header><datestamp>2024-01-01</datestamp></header><metadata>{}</metadata></record>"
    "</ListRecords></OAI-PMH>"
)
_TEXTS = {
    "ris": f"""TY  - JOUR
TI  - {TITLE}
AU  - Berg, Åse
AU  - Wu, Bo
AD  - {PLACE}
PY  - 2021///
AB  - {ABSTRACT}
DO  - https://doi.org/{DOI}
KW  - tundra
ER  -
""",
    "medline": f"""PMID- 101
DP  - 2021 Feb
TI  - Soil respiration
      under snow
LID - {DOI} [doi]
AB  - {ABSTRACT}
FAU - Berg, Åse
AU  - Berg A
AUID- ORCID: {ORCID}
AD  - {PLACE}
FAU - Wu, Bo
AU  - Wu B
MH  - *Soil/chemistry
OT  - tundra
""",
    "wos": f"""FN Made-up export
VR 1.0
PT J
AU Berg, A
   Wu, B
AF Berg, Åse
   Wu, Bo
TI Soil respiration
   under snow
DE tundra
ID SOIL
AB {ABSTRACT}
C1 [Berg, Åse] {PLACE}.
   [Wu, Bo] Elsewhere, Peru.
OI Berg, Ase M/{ORCID}
PY 2021
DI {DOI}
ER

EF""",
    "wos-tab": "PT\tAU\tTI\tDE\tID\tAB\tC1\tOI\tPY\tDI\n"
    f"J\tBerg, A; Wu, B\t{TITLE}\ttundra\tSOIL\t{ABSTRACT}\t[Berg, A] {PLACE}\tBerg, A/{ORCID}"
    f"\t2021\t{DOI}\t\n",
    "scopus": "Authors,Title,Year,DOI,Affiliations,Authors with affiliations,Abstract,Author Keywords\n"
    f'"Berg Å.; Wu B.",{TITLE},2021,{DOI},"{PLACE}; Lima, Peru","Berg Å., {PLACE}; Wu B., Lima, Peru",'
    f"{ABSTRACT},tundra\n",
    "embase": '"SEARCH QUERY","snow:ti"\n"-----"\n\n'
    '"Title","Author Names","Author Addresses","Publication Year","Abstract","DOI"\n'
    f'"{TITLE}","Berg Å., Wu B.","(Berg Å., a@example.org) {PLACE}. , (Wu B.) Lima, Peru.","2021",'
    f'"{ABSTRACT}","{DOI}"\n',
    "bibtex": rf"""@article{{berg21,
  title = {{Soil respiration under {{snow}}}},
  author = {{Berg, {{\AA}}se and Bo Wu and others}},
  abstract = {{{ABSTRACT}}},
  month = feb, year = 2021, doi = "{DOI}", keywords = {{tundra}}
}}""",
    "pubmed": f"""<?xml version="1.0"?><!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>101</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2021 Jan-Feb</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>Soil <i>respiration</i> under snow</ArticleTitle>
<ELocationID EIdType="doi">{DOI}</ELocationID>
<Abstract><AbstractText>We measured CO<sub>2</sub> under snow.</AbstractText>
<AbstractText>It rose by 5% in spring.</AbstractText></Abstract>
<AuthorList><Author><LastName>Berg</LastName><Identifier Source="ORCID">{ORCID.replace("-", "")}</Identifier>
<AffiliationInfo><Affiliation>{PLACE}</Affiliation></AffiliationInfo></Author>
<Author><LastName>Wu</LastName></Author></AuthorList></Article>
<MeshHeadingList>
<MeshHeading><DescriptorName UI="D012987">Soil</DescriptorName></MeshHeading></MeshHeadingList>
<KeywordList><Keyword>tundra</Keyword></KeywordList></MedlineCitation></PubmedArticle></PubmedArticleSet>""",
    "jats": f"""<article><front><article-meta><article-id pub-id-type="doi">{DOI}</article-id>
<title-group><article-title>{TITLE}</article-title></title-group><contrib-group>
<contrib><contrib-id contrib-id-type="orcid">https://orcid.org/{ORCID}</contrib-id>
<name><surname>Berg</surname></name><xref rid="a"/></contrib>
<contrib><name><surname>Wu</surname></name></contrib>
<contrib contrib-type="editor"><name><surname>Roy</surname></name></contrib></contrib-group>
<aff id="a"><label>1</label><institution>Univ Tromsø</institution><country>Norway</country></aff>
<pub-date><year>2021</year></pub-date><abstract abstract-type="teaser"><p>Snow!</p></abstract>
<abstract><title>Abstract</title><p>{ABSTRACT}</p></abstract></article-meta></front>
<back><ref><article-title>Another paper</article-title></ref></back></article>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="http://arxiv.org/schemas/atom">
<title>Query</title>
<entry><id>http://arxiv.org/abs/2101.00001v2</id><title>{TITLE}</title><summary>{ABSTRACT}</summary>
<updated>2024-01-01</updated><published>2021-01-01</published><a:doi>{DOI}</a:doi>
<author><name>Åse Berg</name><a:affiliation>{PLACE}</a:affiliation></author>
<author><name>Bo Wu</name></author>
</entry></feed>""",
    "oai-dc": _OAI.format(
        f"<dc><title>{TITLE}</title><creator>Berg, Å.</creator><creator>Wu, B.</creator><date>2023</date>"
        f"<date>2021-02-01</date><description>12 pages</description><description>{ABSTRACT}</description>"
        f"<identifier>doi:{DOI}</identifier></dc>"
    ),
    "oai-arxiv": _OAI.format(
        f"<arXiv><id>2101.00001</id><created>2021-01-01</created><title>{TITLE}</title><abstract>{ABSTRACT}"
        "</abstract><authors><author><keyname>Berg</keyname></author><author><keyname>Wu</keyname></author>"
        "</authors></arXiv>"
    ),
    "csl": json.dumps(
        [
            {
                "id": "ITEM-1",
                "title": TITLE,
                "abstract": ABSTRACT,
                "author": [{"family": "Berg", "given": "Åse"}, {"literal": "Bo Wu"}],
                "issued": {"date-parts": [["2021", 2]]},
            }
        ],
        indent=2,
    ),
    "crossref": json.dumps(
        {
            "message-type": "work",
            "message": {
                "DOI": DOI,
                "title": [TITLE],
                "abstract": f"<jats:title>Abstract</jats:title><jats:p>{ABSTRACT}</jats:p>",
                "author": [
                    {"family": "Berg", "ORCID": ORCID, "affiliation": [{"name": PLACE}]},
                    {"family": "Wu"},
                ],
                "issued": {"date-parts": [[2021]]},
            },
        }
    ),
    "openalex": json.dumps(
        {
            "results": [
                {
                    "id": "https://openalex.org/W1",
                    "title": TITLE,
                    "publication_year": 2021,
                    "abstract_inverted_index": {word: [_WORDS.index(word)] for word in sorted(_WORDS)},
                    "authorships": [
                        {
                            "author": {"display_name": "Åse Berg", "orcid": ORCID},
                            "raw_affiliation_strings": [PLACE],
                        },
                        {"author": {"display_name": "Bo Wu"}},
                    ],
                    "mesh": [{"descriptor_ui": "D012987", "descriptor_name": "Soil"}],
                }
            ]
        },
        indent=1,
    ),
    "jsonl": json.dumps(
        {"title": TITLE, "abstract": ABSTRACT, "authors": ["Åse Berg", "Bo Wu"], "year": 2021}
    ),
    "text": f"{TITLE}\nÅse Berg and Bo Wu\nMay 3, 2021\n\nAbstract\n{ABSTRACT}\n\nKeywords: tundra\n",
}
EXPORTS = {name: text.encode() for name, text in _TEXTS.items()} | {
    "xlsx": xlsx(
        [
            [],
            ["Submissions"],
            ["ID", "Title", "Authors", "Year", "Abstract"],
            [1, TITLE, "Åse Berg, Bo Wu", 2021, ABSTRACT],
        ]
    ),
    "docx": docx(
        ("Title", TITLE),
        ("Normal", "Åse Berg1*, Bo Wu2"),
        ("Normal", "1 Arctic University, Norway. June 2021"),
        ("Heading1", "Abstract"),
        ("Normal", ABSTRACT),
        ("Heading1", "Field site"),
        ("Normal", "The site is cold."),
    ),
    "pdf": pdf(
        (8, "Made-up Letters, March 2021"),
        (20, "Soil respiration"),
        (20, "under snow"),
        (11, "Ase Berg, Bo Wu"),
        (10, "Arctic University"),
        (10, "Abstract: We measured CO2 under snow. It rose by 5% in spr-"),
        (10, "ing."),
        (10, "1 Introduction"),
        (10, "Snow covers the ground for much of the year."),
    ),
}
