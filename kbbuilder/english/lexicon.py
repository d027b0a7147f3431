"""The English word lists that more than one rule needs. All but `OPENERS` are in lower case, with no final period."""

from importlib.resources import files

from kbbuilder.records.wording import word_set

ROLES = word_set(files(__package__).joinpath("roles.txt").read_text(encoding="utf-8"))
"""Occupations and posts, in the singular."""

HONORIFICS = word_set(
    """mr mrs ms mx miss mister dr prof sir dame rev revd reverend hon honourable honorable fr messrs mme mlle madam
    madame herr frau shri sri smt gen lt col maj capt cmdr sgt cpl pvt adm brig sen rep gov pres amb supt insp det rt"""
)
NOBLE_TITLES = word_set(
    """king queen prince princess emperor empress duke duchess archduke archduchess count countess earl baron baroness
    marquis marquess margrave margravine landgrave landgravine viscount elector electress lord lady sultan tsar infante
    infanta pope saint"""
)
POSTS = word_set(
    """president chairman chairwoman chairperson chair ceo cfo coo cto founder cofounder director minister secretary
    governor senator mayor chancellor premier ambassador commissioner spokesman spokeswoman spokesperson professor
    congressman congresswoman representative leader manager coach officer editor speaker superintendent councillor
    archbishop colonel lieutenant sergeant admiral commander captain attorney prosecutor sheriff mp"""
)
"""Roles that stand before a name as its title, and are hardly ever part of one."""

LEGAL_FORMS = word_set(
    """inc incorporated corp corporation co ltd limited llc l.l.c llp lp l.p plc gmbh ag sa s.a nv n.v bv b.v s.p.a pty
    pvt pte pllc p.c n.a oyj se ab oy asa"""
)
INSTITUTIONS = word_set(
    """university college school institute institution academy conservatory seminary polytechnic faculty department
    ministry bureau office agency authority administration commission committee council board court parliament assembly
    congress senate bank company corporation group holdings partners associates foundation society association
    federation union league party church museum library hospital center centre laboratory laboratories labs club
    orchestra organization organisation trust fund press records studios pictures systems technologies industries
    airlines airways services service network alliance army navy chamber house firm team band government"""
)
"""Common nouns that head the name of an organisation."""

MONTHS = word_set(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")

CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_FIRST_TWENTY = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()  # noqa: SIM905
ORDINALS = [*_FIRST_TWENTY, *(f"twenty-{unit}" for unit in _FIRST_TWENTY[:9]), "thirtieth", "thirty-first"]
"""These two count from one: the first to twenty, the second to the end of a month."""

FUNCTION_WORDS = word_set(
    """a an the and or but nor of in on at to by for from with as into over under about after before between than that
    which who whose its his her their our is was are were has have had be been"""
)
"""Words that cannot end a sentence, a heading or a name."""

OPENERS = word_set(
    """The A An He She It They We I His Her Its Their Our This That These Those There In On At As After Before During
    By For From With When While Although However But And Since According Also Then Today Later If Some Many Both"""
)
"""Words that, with their capital, plainly start a sentence."""

ABBREVIATIONS = (HONORIFICS - word_set("miss mister sir dame reverend madam madame herr frau")) | word_set(
    """st ste mt ft no nos vol vols pp fig figs eq eqs sec ch ed eds approx ca cf vs viz fl est lit al etc inc corp co
    ltd pty pte bros jr sr esq univ dept assoc assn inst intl natl govt ave blvd rd hwy jan feb mar apr jun jul aug sep
    sept oct nov dec calif fla mich minn tenn conn colo ariz okla wis neb ala ky va ga md feat"""
)
"""Words whose period need not end a sentence."""

NUMBERS = word_set("CARDINAL ORDINAL MONEY PERCENT QUANTITY TIME DATE")
"""spaCy's entity types that are no names."""
MAX_NAME_CHARS = 200
