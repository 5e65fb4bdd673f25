"""Read HW2Data.mat, or write a synthetic corpus in its place."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import io, sparse

VARIABLES = ("XTrain", "yTrain", "XTest", "yTest", "Vocabulary")

# As in the course's own corpus: the documents of class 1, and of class 2.
TRAINING, TEST = (430, 150), (103, 42)
SYNTHETIC = b"MATLAB 5.0 MAT-file, synthetic corpus: invented documents"


class Corpus(NamedTuple):
    """All numbers are float64. The homework's functions take XTrain.toarray(), not XTrain."""

    XTrain: sparse.csr_array
    yTrain: np.ndarray
    XTest: sparse.csr_array
    yTest: np.ndarray
    vocabulary: list[str]
    synthetic: bool


def read(path: Path) -> Corpus:
    """Load a corpus. Raise ValueError, with the cause, unless it has HW2Data.mat's layout."""
    try:
        content = io.loadmat(str(path), appendmat=False, spmatrix=False)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror or 'it is cut short'}") from None
    except Exception as error:  # SciPy has no one exception for a file that it cannot parse
        raise ValueError(
            f"{path} is not a readable MAT file ({error}). In Octave or MATLAB, save with -v7."
        ) from None
    try:
        if missing := [name for name in VARIABLES if name not in content]:
            raise ValueError(f"it lacks {', '.join(missing)}")
        vocabulary = _words(content["Vocabulary"])
        XTrain, yTrain = _documents(content, "Train", len(vocabulary))
        XTest, yTest = _documents(content, "Test", len(vocabulary))
    except ValueError as error:
        raise ValueError(f"{path} is not laid out like HW2Data.mat: {error}.") from None
    return Corpus(XTrain, yTrain, XTest, yTest, vocabulary, content["__header__"] == SYNTHETIC)


def _words(cells: Any) -> list[str]:
    is_cell_array = cells.dtype == object
    if not is_cell_array or any(c.dtype.kind != "U" or c.size != 1 for c in cells.flat):
        raise ValueError("Vocabulary must be a cell array with a word in each cell")
    words = [cell.item() for cell in cells.flat]
    if len(set(words)) < len(words):
        raise ValueError("Vocabulary must hold each word once")
    return words


def _documents(
    content: dict[str, Any], part: str, words: int
) -> tuple[sparse.csr_array, np.ndarray]:
    X, y = _matrix(content, f"X{part}"), _matrix(content, f"y{part}").toarray().ravel()
    if X.shape != (len(y), words) or 0 in X.shape:
        raise ValueError(
            f"X{part} is {X.shape[0]} x {X.shape[1]}, and needs a row for each of the "
            f"{len(y)} labels in y{part} and a column for each of the {words} words"
        )
    if not np.isin(X.data, (0, 1)).all():
        raise ValueError(f"X{part} must hold only 0 and 1")
    if not np.isin(y, (1, 2)).all():
        raise ValueError(f"y{part} must hold only the labels 1 and 2")
    return X, y


def _matrix(content: dict[str, Any], name: str) -> sparse.csr_array:
    matrix = content[name]
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2:
        raise ValueError(f"{name} must be a matrix of numbers")
    return sparse.csr_array(matrix, dtype=np.float64)


def write(path: Path, seed: int = 5) -> None:
    """Save a synthetic corpus with the layout of the course's own, and as many documents."""
    rng = np.random.default_rng(seed)
    topical = [word for topic in TOPICS for word in topic.split()]
    everyday = [word for word in _everyday_words(rng) if word not in topical]
    # A document's mean count of each word follows Zipf's law, a little differently in each class.
    styles = 30 / np.arange(1, len(everyday) + 1) ** 0.75
    styles = styles * rng.lognormal(0, 0.32, (2, len(everyday)))
    XTrain, yTrain = _sample(rng, styles, TRAINING)
    XTest, yTest = _sample(rng, styles, TEST)

    words = np.array(everyday + topical, dtype=object)
    # Rare words are scattered among the common ones, as in running text.
    order = np.argsort(np.log(np.arange(1, len(words) + 1)) + rng.normal(0, 2, len(words)))
    variables = {
        "XTrain": sparse.csc_array(XTrain[:, order], dtype=float),
        "yTrain": yTrain,
        "XTest": sparse.csc_array(XTest[:, order], dtype=float),
        "yTest": yTest,
        "Vocabulary": words[order],
    }
    io.savemat(path, variables, do_compression=True, oned_as="column")
    # The first 116 bytes are free text, where SciPy puts the time. Ours never changes.
    with path.open("r+b") as file:
        file.write(SYNTHETIC.ljust(116))


def _sample(
    rng: np.random.Generator, styles: np.ndarray, class_sizes: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """A document has everyday words in the style of its class, and the words of one topic."""
    y = rng.permutation(np.repeat([1, 2], class_sizes)).astype(np.uint8)
    # Each borrows some of the other class's style, so that the classes overlap.
    borrowed = rng.beta(0.5, 2, (len(y), 1))
    everyday = (1 - borrowed) * styles[y - 1] + borrowed * styles[2 - y]
    shares = np.transpose(list(TOPICS.values())) / 100
    chosen = np.array([rng.choice(len(TOPICS), p=shares[label - 1]) for label in y])
    topical = [
        np.outer(chosen == number, 4 / (6 + np.arange(len(topic.split()))))
        for number, topic in enumerate(TOPICS)
    ]
    lengths = rng.lognormal(0, 0.25, (len(y), 1))
    return rng.poisson(lengths * np.hstack([everyday, *topical])) > 0, y


def _everyday_words(rng: np.random.Generator) -> list[str]:
    """The commonest come first."""
    nouns, verbs, adjectives = NOUNS.split(), VERBS.split(), ADJECTIVES.split()
    inflected = [_with_ending(word, "s") for word in nouns + verbs]
    inflected += [_with_ending(verb, ending) for verb in verbs for ending in ("ed", "ing")]
    inflected += [_with_ending(adjective, "ly") for adjective in adjectives]
    plain = nouns + verbs + adjectives
    rng.shuffle(plain)
    rng.shuffle(inflected)
    return list(dict.fromkeys(COMMONEST.split() + plain + inflected))


def _with_ending(word: str, ending: str) -> str:
    """By the regular rules of spelling, which all of the words below follow."""
    if re.search("[^aeiou]y$", word) and ending != "ing":
        return word[:-1] + ("ies" if ending == "s" else f"i{ending}")
    if ending == "s" and word.endswith(("s", "x", "ch", "sh")):
        return f"{word}es"
    return (word.removesuffix("e") if ending in ("ed", "ing") else word) + ending


# A topic's words, commonest first, and its percentage of the documents of class 1 and of class 2.
# The classes share the last three, where only a document's style can tell them apart.
TOPICS = {
    """inflation deficit bonds currency investors banks lending debt monetary fiscal recession
    shares creditors equity liquidity regulators mortgages pensions dividends assets treasury euro
    bailout borrowers""": (14, 0),
    """exports tariffs imports productivity subsidies economists commodities manufacturing output
    surplus competitiveness wages multinationals mergers monopoly infrastructure shipping steel
    revenues investment""": (12, 0),
    """parliament coalition minister reforms sanctions treaty diplomats opposition regime rebels
    referendum constitution ceasefire sovereignty corruption embassy provinces refugees summit
    alliance""": (14, 0),
    """dude roommate pizza couch girlfriend coworkers garage driveway mall burrito barbecue
    sweatpants awesome mom grandma microwave sandwich laundry basement boyfriend minivan nap snacks
    lawn""": (0, 16),
    """quarterback touchdown playoffs coach fans mascot locker stadium baseball referee sitcom
    celebrity sequel superhero karaoke rookie cheerleaders halftime popcorn autograph""": (0, 14),
    """president voters campaign senator election congress candidate polls governor ballot mayor
    government law taxes officials spokesman scandal speeches party policy""": (20, 20),
    """company customers boss employees profits sales brand advertising prices market staff salary
    manager factory store shoppers computers internet software money""": (20, 20),
    """scientists researchers doctors patients hospital disease university students laboratory
    experiment climate planet medicine brain diet evidence data professor species
    energy""": (20, 30),
}
COMMONEST = """
    the to of and a in that is for it on with as but at by from has an have be was are not this they
    more their its or which who been than about will one would had were when up out all so he some
    if also can other into no most now only there after over just them his many new what even
    because could such we like before those while much she any may these still how where her since
    then both between through too very do less another being own without each should few against
    during you under might off down again our every until why here never often yet around among
    though does did always once however whether enough perhaps almost already rather several either
    across within behind soon later ago away together instead despite toward indeed else nothing
    something anything everyone someone itself themselves himself herself above below beyond along
    unless whose whom neither nor thus meanwhile two three four five six seven eight nine ten dozen
    hundred thousand half first second third next last said made went came took gave got knew
    thought told found left kept began brought held stood sent built paid met ran sat spoke wrote
    grew chose fell drew meant heard felt saw good bad big small old young long better best worse
    worst people men women children today yesterday tomorrow
"""
NOUNS = """
    year time day way week month thing place part number case point fact group problem world area
    hand side kind end line name idea reason result question story word hour minute moment night
    morning evening house home room door window wall floor table chair desk street road bridge river
    lake hill mountain island coast field forest tree flower garden stone rock city town village
    building office shop station airport train car bus truck boat ship plane engine wheel machine
    tool box bag bottle cup plate glass key letter note page book paper picture map sign message
    phone screen camera clock lamp bed roof corner edge centre top bottom surface shape size colour
    sound voice face eye ear head arm leg finger heart body mind friend stranger member leader owner
    worker visitor reader writer speaker driver farmer builder artist expert guest crowd audience
    community family father mother brother sister son daughter person citizen generation century
    decade season winter summer weekend holiday event occasion accident mistake error effort task
    job role duty rule habit custom method system process pattern model example detail feature
    quality level degree amount pair piece bit item object material source choice option chance risk
    danger threat benefit advantage purpose goal aim target effect impact cause factor condition
    situation position direction distance speed weight height length limit range scale stage step
    period date age history memory dream hope fear doubt belief opinion view attitude feeling
    thought argument debate discussion conversation meeting interview speech statement comment
    answer response decision solution proposal project programme scheme strategy success failure
    victory defeat loss gain difference connection relationship contact network link gap barrier
    border region district site spot path route journey trip tour flight ticket card list record
    file copy version edition article chapter title topic subject theme issue matter secret truth
    lesson skill talent ability strength weakness pressure force power light shadow fire storm wind
    cloud wave sea ocean beach valley desert farm crop animal bird horse cow meal drink fruit apple
    egg coat shirt shoe hat pocket ring gift prize reward promise warning signal symbol image style
    fashion tradition culture language nation society institution department committee board agency
    authority service product supply demand request offer attempt struggle challenge opportunity
    possibility surprise puzzle mystery adventure experience activity exercise practice performance
    achievement improvement development movement arrival departure entrance exit tower castle palace
    temple church museum library hotel tunnel gate fence ladder rope chain wire pipe tank basket
    bucket hammer needle button mirror curtain blanket pillow candle envelope stamp pencil notebook
    diary calendar schedule deadline routine principle standard category section layer frame circle
    square angle column row pile bundle fragment trace hint clue echo whisper gesture smile glance
    mood impression
"""
VERBS = """
    ask seem call try use work need want look help turn start move play live believe happen provide
    include continue change follow create allow add open walk remember consider appear wait serve
    expect stay reach remain suggest raise pass require report decide pull return explain carry
    develop receive support produce cover describe increase reduce accept accuse achieve act adapt
    address adjust admire adopt advise affect announce annoy apply approach approve argue arrange
    arrive assume attach attack attend attract avoid balance behave belong blame boast borrow bother
    breathe burn calculate celebrate check claim clean clear climb close collapse collect combine
    compare compete complain complete concern conclude confirm confuse connect consist contain
    contribute convince cook count crash cross cry damage dance declare decline defend define delay
    deliver deny depend deserve design destroy determine disappear discover discuss dismiss display
    divide earn emerge employ enable encourage enjoy ensure enter escape establish estimate examine
    exceed exist expand explore express extend fail fill finish fix float flow fold form gather glow
    greet guard guess guide handle hate hesitate hurry identify ignore imagine imply impress improve
    indicate inform insist inspect inspire intend interrupt introduce invent invite involve join
    judge jump kick knock land laugh learn lift listen load locate lock love maintain manage mark
    match measure mention miss mix notice observe obtain occupy operate oppose order pack paint
    pause perform persuade pick plant please possess pour praise predict prepare present preserve
    press pretend prevent print proceed protect prove publish punish pursue push recall recover
    reflect refuse regard reject relate relax release rely remark remind remove repair repeat
    replace reply represent rescue resist resolve respect respond rest restore retain reveal review
    roll rush sail satisfy save search select separate settle share shift shout solve stare stretch
    study succeed suffer suppose surround survive suspect talk taste test thank touch transform
    treat trust unite urge vanish vary visit wander warn wash waste watch welcome wish wonder worry
    yield
"""
ADJECTIVES = """
    large great real certain clear recent main common special strong quick slow quiet loud bright
    dark warm cold deep wide narrow sharp smooth rough soft firm light heavy easy happy angry busy
    lucky steady ready hasty calm safe serious obvious curious nervous famous generous anxious
    cautious careful useful hopeful painful peaceful powerful successful wonderful endless careless
    helpless normal usual natural general personal formal equal final total actual typical practical
    critical original regular similar particular popular familiar direct exact perfect correct
    strict honest modest sudden frequent constant silent patient urgent evident apparent efficient
    sufficient different important significant pleasant brief broad cheap close complete entire
    extreme fair fierce free fresh glad grand harsh huge immediate kind late loose mild neat nice
    odd plain polite poor precise proper proud pure rapid rare rich rude sad secure severe sincere
    solid strange sure sweet swift thick thin tight unusual vague vast weak wild wise active
    effective expensive positive negative relative creative
"""
