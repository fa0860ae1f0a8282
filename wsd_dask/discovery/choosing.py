"""Which words `wsd discover` studies, under what names, and in which of their forms."""

import os
from dataclasses import replace
from itertools import chain, islice, product, takewhile

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.spellings import written_forms
from wsd_dask.discovery.targets import Forms, Subject
from wsd_dask.errors import WsdError
from wsd_dask.formats.lists import read_targets
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.corpus import existing_store
from wsd_dask.indexing.vocabulary import Vocabulary, build_vocabulary
from wsd_dask.language import Language, lexicon
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.lemmas import Lemmas, common_forms
from wsd_dask.language.search import words_of
from wsd_dask.language.spelling import normalize, plain
from wsd_dask.options.declare import listed
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.store import Store

_HINTED_TARGETS = 10  # someone with a longer list has thought about forms
_HINTED_SHARE = 0.25  # of a target's uses, that its other forms must add
_PHRASE_FORMS = 500


def with_files_as_corpus(options: DiscoverOptions) -> DiscoverOptions:
    """In ``wsd discover *.txt bank``, the shell puts all but the first file among the words."""
    words = listed(options.words)
    files = list(takewhile(lambda word: not word.isalnum() and os.path.exists(word), words))
    return replace(options, corpus=[*listed(options.corpus), *files], words=words[len(files) :])


def typed_targets(options: DiscoverOptions) -> list[list[str]]:
    """The forms of each target in the arguments and the words file, as they were typed."""
    targets = [
        [" ".join(form.split()) for form in plain(word).split(",") if form.strip()]
        for word in listed(options.words)
    ]
    if options.words_file is not None:
        store = existing_store(options.corpus)
        language = store.language if store else options.language
        targets += read_targets(options.words_file, language=language)
    if not (any(targets) or options.top or options.instances):
        raise WsdError("Name the words to study, or give --words-file, --top or --instances.")
    if options.top and options.instances:
        raise WsdError("--top counts words in the corpus, so it cannot go with --instances.")
    return [*filter(None, targets)]


def subject_of(
    cluster: Cluster,
    options: DiscoverOptions,
    typed: list[list[str]],
    instances: list[Instance],
    store: Store,
    stop_words: tuple[str, ...],
) -> Subject:
    tools = store.tokenization.tools()
    _check_language(options, tools)
    forms = _named(typed, tools)
    if instances:
        forms = _of_instances(forms, instances)
    lemmas = options.lemmas and tools.has_spaces
    if lemmas or options.top:
        vocabulary = build_vocabulary(cluster, store, Conflation())
        request = forms, vocabulary, store, options.top or 0, stop_words, lemmas
        forms, commonest = cluster.gather(cluster.submit(_from_vocabulary, *request))
        names = written_forms(cluster, store, commonest) if commonest else {}
        forms |= {names[word]: own for word, own in commonest.items()}
    elif tools.has_spaces and not instances and len(forms) <= _HINTED_TARGETS:
        vocabulary = build_vocabulary(cluster, store, Conflation())
        for hint in cluster.gather(cluster.submit(_hints, forms, vocabulary, store)):
            announce(hint)
    return Subject(forms, store, instances, options.whole_words, options.names)


def _check_language(options: DiscoverOptions, tools: Language) -> None:
    code = tools.code
    if not options.names and code in lexicon.CAPITALIZED_NOUNS:
        raise WsdError(
            f"--no-names goes by capitals, and the language '{code}' gives one to every noun. "
            "Leave the option out: names tend to get a sense of their own."
        )
    is_needed = options.lemmas and tools.has_spaces
    if is_needed and not (lexicon.stemmer(code) or lexicon.dictionary(code)):
        raise WsdError(
            f"There are no lemmas for the language '{code}'. In place of --lemmas, list a word's "
            "forms with commas between them."
        )


def _named(typed: list[list[str]], tools: Language) -> Forms:
    """Each target under its first form. Those that are one word become one target."""
    # A Mandarin form keeps its script: 髮 is not 發, though both are counted as 发.
    fold = tools.spell if tools.has_spaces else normalize
    names: dict[str, str] = {}
    forms: Forms = {}
    for target in typed:
        first = target[0]
        word = tools.spell(first) if len(first) > 1 else fold(first)
        name = names.setdefault(word, tools.headword(first))
        forms[name] = list(dict.fromkeys([*forms.get(name, []), *map(fold, target)]))
    return forms


def _of_instances(named: Forms, instances: list[Instance]) -> Forms:
    """The instances' words, or those that are named, with the forms that the instances show."""
    wanted = set(map(normalize, named))
    shown: dict[str, dict[str, None]] = {}
    for each in instances:
        if not named or normalize(each.word) in wanted:
            shown.setdefault(each.word, {})[normalize(each.text[each.start : each.end])] = None
    present = set(map(normalize, shown))
    absent = {word: forms for word, forms in named.items() if normalize(word) not in present}
    return {word: list(forms) for word, forms in shown.items()} | absent


def _from_vocabulary(
    named: Forms,
    vocabulary: Vocabulary,
    store: Store,
    top: int,
    stop_words: tuple[str, ...],
    by_lemma: bool,
) -> tuple[Forms, Forms]:
    """The named targets, and the ``top`` commonest words that are not among them."""
    tools = store.tokenization.tools()
    # Numbers have no senses.
    content = vocabulary.commonest(None if by_lemma else top, stop_words, matching=r"\pL")
    taken = {tools.spell(forms[0]) for forms in named.values()}
    if not by_lemma:
        words = content["word"].to_pylist()
        return named, {word: [word] for word in words if word not in taken}
    lemmas = Lemmas(vocabulary.table()["word"].combine_chunks(), tools)
    ranked = [lemma for lemma in lemmas.commonest(content, top) if lemma not in stop_words]
    commonest = {lemma: [lemma] for lemma in ranked[:top] if lemma not in taken}
    named = {name: list(forms) for name, forms in named.items()}  # a task may run twice
    claimed = {*chain(*named.values()), *commonest}
    for forms in [*named.values(), *commonest.values()]:
        forms += [form for form in _inflections(forms, lemmas, tools) if form not in claimed]
        claimed.update(forms)
    return named, commonest


def _inflections(forms: list[str], lemmas: Lemmas, tools: Language) -> list[str]:
    phrases = (
        islice(product(*map(lemmas.forms, words)), _PHRASE_FORMS)
        for words in words_of(forms, tools)
        if words
    )
    return list(dict.fromkeys(" ".join(phrase) for phrase in chain(*phrases)))


def _hints(named: Forms, vocabulary: Vocabulary, store: Store) -> list[str]:
    """For targets with one form, whose other forms are common."""
    tools, counts = store.tokenization.tools(), vocabulary.table()
    claimed, hints = set(chain(*named.values())), []
    for name, (word, *others) in named.items():
        if others or " " in word:
            continue
        own, forms = common_forms(word, counts, tools)
        forms = {form: uses for form, uses in forms.items() if form not in claimed}
        if forms and sum(forms.values()) >= _HINTED_SHARE * own:
            listing = ", ".join(f"{form} ({uses:,})" for form, uses in islice(forms.items(), 5))
            hints.append(f"'{name}' occurs {own:,} times. --lemmas would add {listing}.")
    return hints
