import pytest


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("X-ray binary", "x ray binaries"),
        ("X-ray binary", "xray binary"),
        ("tumor", "tumours"),
        ("Haemoglobin", "hemoglobin"),
        ("reionization", "reionisation"),
        ("optical fiber", "optical fibres"),
        ("Active galactic nuclei", "active galactic nucleus"),
        ("Supernovae", "supernova"),
        ("Mice", "mouse"),
        ("cohort analysis", "cohort analyses"),
        ("Lymphoma, Non-Hodgkin", "non-Hodgkin's lymphomas"),
        ("Carcinoma, Non-Small-Cell Lung", "non small cell lung carcinoma"),
        ("Mercury (planet)", "Mercury"),
        ("support vector machine (svm)", "SVMs"),
        ("kidney anomaly", "anomalies of the kidney"),
        ("Anomaly of the kidney", "kidney anomalies"),
        ("Nail hypoplasia", "hypoplastic nails"),
        ("Hydrodynamical simulations", "hydrodynamic simulation"),
        ("preauricular pit", "pre-auricular pits"),
        ("Wave functions", "wavefunction"),
        ("gamma rays", r"$\gamma$-ray"),
        ("H alpha", "Hα"),
        ("Sjögren syndrome", "Sjogren syndrome"),
        ("magnetic field", "magnetic \ufb01elds"),
        ("carbon dioxide|CO2", "CO<sub>2"),
        ("C++", "C++"),
        ("Vitamin A", "vitamin A"),
        ("In vitro", "in vitro"),
        ("head and neck cancer", "head and neck cancers"),
        ("St. John's wort", "St. John's wort"),
        ("The Sun", "Sun"),
    ],
)
def test_a_variant_is_found_with_its_span(thesaurus, label, phrase):
    found = thesaurus(label).find(f"<p>Here we report on {phrase}, and on nothing else of note.</p>")
    assert found == {label.split("|")[0]: [phrase]}


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("galaxy clusters", "cluster galaxies"),
        ("organ", "organization"),
        ("radio observatories", "radio observations"),
        ("health behavior", "behavioral health"),
        ("periodic orbit", "orbital period"),
        ("Electronics", "electronic records"),
        ("star formation", "a star. Formation"),
        ("star formation", "a star, formation"),
        ("Vitamin A deficiency", "vitamin deficiency"),
        ("C++", "C and C#"),
        ("plug-in", "a plug"),
    ],
)
def test_a_different_term_is_not_found(thesaurus, label, phrase):
    assert thesaurus(label).find(f"Here we report on {phrase}, and on nothing else of note.") == {}


def test_the_longest_match_wins(thesaurus):
    stars = thesaurus("star", "neutron star", "neutron", "star cluster", "star formation")
    assert stars.find("A neutron star is a star.") == {"neutron star": ["neutron star"], "star": ["star"]}
    assert list(stars.find("The formation of star clusters.")) == ["star cluster"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lung and breast cancer", {"lung cancer", "breast cancer"}),
        ("lung, skin, or breast cancers", {"lung cancer", "skin cancer", "breast cancer"}),
        ("lung and/or breast cancer", {"lung cancer", "breast cancer"}),
        ("lung/breast cancer", {"lung cancer", "breast cancer"}),
        ("cancers of the lung, skin and breast", {"lung cancer", "skin cancer", "breast cancer"}),
        ("cancer of the lung and of the breast", {"lung cancer", "breast cancer"}),
        ("lung and bowel cancer", {"lung cancer"}),
        ("lungs and breast cancer", {"lung", "breast cancer"}),
        ("the lung, and breast cancer", {"lung", "breast cancer"}),
        ("the lung and the breast cancer", {"lung", "breast cancer"}),
    ],
)
def test_coordination(thesaurus, text, expected):
    cancers = thesaurus("lung", "cancer", "lung cancer", "breast cancer", "skin cancer")
    assert set(cancers.find(f"We saw {text}.")) == expected


@pytest.fixture(scope="module")
def acronyms(thesaurus):
    return thesaurus("AIDS", "WHO", "CAT", "As", "AGN", "stars", "Be stars", "A stars", "maps", "IT security")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It aids those who own a cat, as it should.", set()),
        ("The WHO says that AIDS, CAT and As matter.", {"WHO", "AIDS", "CAT", "As"}),
        ("As a rule. Who knows? Aids help. As ever.", set()),
        ("WHO AIDS THE CAT AS STARS DO", {"stars"}),
        ("MAPS OF AGN", {"maps", "AGN"}),
        ("Cats As Pets", set()),
        ("The MAP estimate for two AGNs.", {"AGN"}),
        ("They may be stars. A star is not.", {"stars"}),
        ("Be stars outshine A stars.", {"Be stars", "A stars"}),
        ("We give it security.", set()),
        ("agn maps", {"AGN", "maps"}),
        ("AIDS", {"AIDS"}),
    ],
)
def test_acronyms_match_by_case(acronyms, text, expected):
    assert set(acronyms.find(title=text)) == expected


def test_the_texts_own_definition_decides(thesaurus):
    terms = thesaurus("Active galactic nuclei", "Acute glomerulonephritis|AGN", "Multiple sclerosis|MS")
    found = terms.find("We count active galactic nuclei (AGN). Most AGNs are dim.", title="Dim AGN")
    assert found == {"Active galactic nuclei": ["AGN", "active galactic nuclei", "AGN", "AGNs"]}
    assert list(terms.find("An AGN (active galactic nucleus) is bright.")) == ["Active galactic nuclei"]
    assert list(terms.find("AGN harms children.")) == ["Acute glomerulonephritis"]
    assert terms.find("We use mass spectrometry (MS), since MS is quick.") == {}
    assert list(terms.find("In multiple cerebral sclerosis (MS), it is slow.")) == ["Multiple sclerosis"]


@pytest.mark.parametrize(
    ("language", "label", "phrase"),
    [
        ("fr", "réseau social", "réseaux sociaux"),
        ("fr", "pollution de l'air", "Pollutions de l’air"),
        ("fr", "économie", "ECONOMIES"),
        ("de", "Erneuerbare Energie", "erneuerbaren Energien"),
        ("de", "Arbeitsmarkt", "Arbeitsmärkten"),
        ("de", "Entwicklungsländer", "Entwicklungsland"),
        ("de", "Ölpreis", "Oelpreises"),
        ("de", "Wechselkurs", "Wechselkurse"),
        ("de", "Straße", "Strassen"),
        ("es", "red neuronal", "redes neuronales"),
        ("es", "contaminación del agua", "contaminación de las aguas"),
        ("es", "luz", "luces"),
        ("es", "clase social", "clases sociales"),
    ],
)
def test_other_languages(thesaurus, language, label, phrase):
    assert thesaurus(label, language=language).find(f"Voilà: {phrase}.") == {label: [phrase]}


def test_coordination_and_compounds_in_other_languages(thesaurus):
    french = thesaurus("cancer du sein", "cancer du poumon", language="fr")
    assert len(french.find("Les cancers du sein et du poumon.")) == 2
    german = thesaurus("Arbeitsmarkt", "Reform", "Geldpolitik", "Finanzpolitik", "Markt", language="de")
    assert list(german.find("Die Arbeitsmarktreformen wirken.")) == ["Arbeitsmarkt", "Reform"]
    assert list(german.find("Die Geld- und Finanzpolitik wirkt.")) == ["Geldpolitik", "Finanzpolitik"]
