"""What the extractor knows of each language. All rules read words in lower case, without accents."""

from dataclasses import dataclass

NOTHING = "(?!)"


@dataclass(frozen=True)
class Grammar:
    name: str
    """As Snowball knows it."""
    articles: str
    links: str
    """The prepositions that a compound can do without: "anomaly of the kidney", "kidney anomaly"."""
    conjunctions: str
    head_first: bool
    """Whether a noun stands before its modifiers."""
    inflections: str
    """Endings of number, gender and case. `ies>y` replaces, a bare ending stays, and `^` starts a word.
    The longest that fits is applied."""
    spellings: tuple[tuple[str, str], ...] = ()
    """Patterns and their replacements, applied after `inflections`."""
    derivations: str = ""
    """Endings that are taken off before Snowball's stemmer, written like `inflections`."""
    underived: tuple[str, ...] = ()
    """Endings that make a word mean something else than its root, as in "observatory"."""
    adjectives: str = NOTHING
    """A pattern that tells an adjective from the noun with the same root."""
    modifiers: str = NOTHING
    """A stricter one, for words that never end a term."""
    adverbs: str = NOTHING
    compounds: bool = False
    """Whether nouns are joined into one word."""


ENGLISH = Grammar(
    name="english",
    articles="the a an",
    links="of in",
    conjunctions="and or",
    head_first=False,
    inflections="""
        s> ss us is ies>y sses>ss xes>x ches>ch shes>sh atoes>ato anoes>ano itoes>ito choes>cho eroes>ero
        adoes>ado aloes>alo ^aches>ache daches>dache niches>niche caches>cache lanches>lanche ovies>ovie
        alories>alorie ookies>ookie prairies>prairie
        ^news species series ^lens lenses>lens ^bias biases>bias gases>gas ^atlas atlases>atlas ^mars pancreas
        diabetes herpes chaos
        ics clinics>clinic topics>topic otics>otic ^plastics>plastic ceramics>ceramic eristics>eristic
        uristics>uristic ^metrics>metric demics>demic fabrics>fabric esics>esic ^anesthetics>anesthetic
        ^anaesthetics>anaesthetic uretics>uretic
        ^mice>mouse ^lice>louse ^teeth>tooth ^feet>foot children>child ^men>man women>woman ermen>erman
        calves>calf halves>half shelves>shelf leaves>leaf wolves>wolf dwarves>dwarf
        criteria>criterion phenomena>phenomenon chondria>chondrion ganglia>ganglion automata>automaton
        hedra>hedron spectra>spectrum bacteria>bacterium maxima>maximum minima>minimum quanta>quantum
        strata>stratum ^sera>serum curricula>curriculum ^atria>atrium ^septa>septum ^cilia>cilium
        equilibria>equilibrium ^ova>ovum ^media>medium corpora>corpus omata>oma ae>a
        clei>cleus radii>radius uli>ulus fungi>fungus ^loci>locus ^foci>focus evi>evus bronchi>bronchus
        cocci>coccus bacilli>bacillus ^tori>torus thrombi>thrombus emboli>embolus eoli>eolus
        viruses>virus etuses>etus sinuses>sinus atuses>atus censuses>census campuses>campus buses>bus
        abuses>abuse plexuses>plexus matrices>matrix appendices>appendix helices>helix indices>index
        rtices>rtex simplices>simplex apices>apex ^axes>axis phalanges>phalanx meninges>meninx itides>itis
        lyses>lysis theses>thesis crises>crisis stases>stasis ectases>ectasis geneses>genesis oses>osis
        doses>dose poses>pose yposes>yposis ^noses>nose ^roses>rose closes>close uloses>ulose coses>cose
        mycoses>mycosis
    """,
    spellings=(
        (r"our(?<=..our)(?<!flour)(?<!contour)(?=$|al|ed|ing|hood|ite|less|ful|ism|igen)", "or"),
        (r"s(?<=...[iy]s)(?=e$|ed$|er$|ing$|ation)", "z"),
        (r"ae(?=[^s].)|oe(?<!\bpoe)(?=[^s].)", "e"),
        (r"re$(?<=..[tb]re)", "er"),
        (r"ogue$(?<=..ogue)", "og"),
        (r"ll(?<=...ell)(?=ing$|ed$|er$)", "l"),
        (r"ph(?<=sulph)", "f"),
        (r"c(?<=\bdisc)$|c(?<=\bleuc)(?!in)", "k"),
        (r"grey$", "gray"),
        (r"ageing$", "aging"),
        (r"aluminium$", "aluminum"),
        (r"gramme$", "gram"),
        (r"ce$(?<=defence|offence|licence)", "se"),
    ),
    derivations="""
        plasia>plast plastic>plast stasis>stat static>stat osis>ot otic>ot ysis>yt ytic>yt actic>ax
        ia> y> ic> ics> ical> ism> ous> us> um> a> ity ability ary ory ly
    """,
    underived=("ator", "atory", "er", "ist"),
    adjectives=r"(?:...ed|al|ic|ive|ar|ous|ent|ant|ble|ile|ly)$",
    modifiers=r"(?:..[^e]ed|ical|ional|[^t]able|ible|ous|ful|less|-like|-driven"
    r"|^(?:high|low|large|small|strong)(?:e?r|e?st)?)$",
    adverbs=r"(?<!fami|noma|semb|supp|nopo|gopo|terf|epha|acty|mega)(?<=...)ly$",
)

FRENCH = Grammar(
    name="french",
    articles="le la les l un une",
    links="de du des d",
    conjunctions="et ou",
    head_first=True,
    inflections="""
        s> travaux>travail eaux>eau eux>eu oux>ou yaux>yau aux>al ^taux ale>al ales>al elle>el elles>el
        enne>en ennes>en ere>er eres>er ive>if ives>if euse>eu euses>eu ee>e ees>e ante>ant antes>ant
        ente>ent entes>ent aine>ain aines>ain aise>ai aises>ai ^yeux>oeil
    """,
    spellings=(("œ", "oe"),),
    adverbs=r"(?:[ae]m|ique|[^b]ale|elle|ive|euse)ment$",
)

GERMAN = Grammar(
    name="german",
    articles="die das dem den ein eine einem einen",
    links="der des von vom eines einer",
    conjunctions="und oder sowie",
    head_first=False,
    inflections="""
        e> en> es> s> ss us is as se> sen> ses> sse>ss ssen>ss sses>ss use>us usen>us uses>us ise>is isen>is
        ises>is ase>as asen>as ases>as ose>os osen>os oses>os nisse>nis nissen>nis nisses>nis
        innen>in ern>er eln>el ien>i ie>i ium>i
        ischer>isch ischem>isch licher>lich lichem>lich iger>ig igem>ig aler>al alem>al eller>ell ellem>ell
        iver>iv ivem>iv arer>ar arem>ar loser>los losem>los los lander>land landern>land hauser>haus
        hausern>haus guter>gut gutern>gut kinder>kind kindern>kind glieder>glied gliedern>glied walder>wald
        bucher>buch bilder>bild felder>feld manner>mann amter>amt beamter>beamt firma>firm konto>kont
    """,
    spellings=((r"e(?<=[aou]e)(?<![aeq]ue)", ""), ("graph", "graf")),
    modifiers="(?:isch|lich|ig|iert|end)(?:e[mnrs]?)?$",
    compounds=True,
)

SPANISH = Grammar(
    name="spanish",
    articles="el la los las un una",
    links="de del",
    conjunctions="y e o u",
    head_first=True,
    inflections="""
        s> e> es> is ces>z ce>z ses>s us ica>ico icas>ico iva>ivo ivas>ivo aria>ario arias>ario
        ^politica ^politicas>politica ^fisica ^quimica ^musica ^tecnica ^tecnicas>tecnica
    """,
    adverbs="..mente$",
)
