"""A case is a sentence with its errors marked as [written>fix:code]."""

import re

import pytest

from lm_lsp import Assistant, Settings
from lm_lsp.lexicon.articles import article_for

MARK = re.compile(r"\[([^\[\]>]*)>([^\[\]:]*):([a-z-]+)\]")


def assert_findings(assistant, marked, format="text"):
    text = MARK.sub(r"\1", marked)
    found = [(text[f.start : f.end], *f.fixes[:1], f.code) for f in assistant.check(text, format)]
    assert found == MARK.findall(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "The parcel [arived>arrived:spelling] this morning.",
        "[Tomorow>Tomorrow:spelling] we leave for the coast.",
        "We must [libary>library:spelling] the door before we leave.",
        "THIS IS A VERY [IMPORTNAT>IMPORTANT:spelling] NOTICE FOR ALL OF YOU.",
        "We ate at a [wel>well:spelling]-known place.",
        "I received a letter [form>from:confused-word] my bank.",
        "They lost [there>their:confused-word] keys again.",
        "This road is much longer [then>than:confused-word] the other one.",
        "A team [have>has:agreement] arrived.",
        "I [cant>can't:apostrophe] find my glasses.",
        "The dog wagged [it's>its:apostrophe] tail.",
        "She doesn[´>':apostrophe]t know yet.",
        "She [have>has:agreement] two brothers.",
        "We bought three [book>books:agreement] at the market.",
        "The letter was [wrote>written:inflection] by my aunt.",
        "They [buyed>bought:inflection] a new car.",
        "It took [a>an:a-an] hour to get there.",
        "She is [an>a:a-an] university student.",
        "The results depend [of>on:wrong-word] the weather.",
        "I want [go>to go:missing-word] to the park.",
        "This is [the the>the:repeated-word] end of the road.",
        "We stopped there[ ,>,:spacing] but it was closed.",
        "We stopped there[,>, :spacing]but it was closed.",
        "We stopped there[,,>,:punctuation] but it was closed.",
        "Yesterday [i>I:case] went to the shop.",
        "We will meet again on [monday>Monday:case] morning.",
        "It was late. [the>The:case] shop was closed.",
        "We painted the room [our selves>ourselves:compound].",
        "There were [alot>a lot:compound] of people there.",
        "I am going [house>home:word-choice].",
        "[Never we>We never:word-order] observed such a thing.",
        "Rarely [we have>have we:word-order] seen such a thing.",
        "We would have won if we [would have>had:inflection] used the map.",
        "We enjoy [to walk>walking:inflection] in the hills.",
        "I look forward to [see>seeing:inflection] you.",
        "She discussed [about >:extra-word]the plan.",
        "She gave me some good [advices>advice:agreement].",
        "We do not have [many informations>much information:agreement] about it.",
        "My brother is [more >:extra-word]taller than me.",
        "We [made>conducted:word-choice] an experiment to test the idea.",
        "The match was cancelled because of [strong>heavy:word-choice] rain.",
        "We waited [int he>in the:compound] hall.",
        "She went [house>home:word-choice] after work.",
    ],
)
def test_errors(assistant, marked):
    assert_findings(assistant, marked)


@pytest.mark.parametrize(
    "text",
    [
        "We bought a big house last year.",
        "The cat sat on the mat.",
        "My aunt keeps bees behind the shed.",
        "I had had enough, and he said that that was fine.",
        "Chidinma Okonkwo met Wojciech Szczepanik in Ljubljana.",
        "The kubelet restarts the sidecar and calls getUserName on user_table.",
        "The colour of the harbour has changed, as we realised at the centre.",
        "El perro duerme en la cocina porque hace mucho frío.",
        "Vado a casa con mia madre domani mattina.",
        "Я иду домой, а ты идёшь в школу.",
        "She has an MBA, a European passport and an 8-hour shift.",
        "Well . . . perhaps not.",
        "I would like to go to the",
        "I wonder if we would have won.",
        "They need a permit to build there, and nobody is allowed to start.",
        "It was a software bug, and these hardware vendors knew it.",
        "Never mind the rain.",
        "The committee have decided to wait, and the government are planning a new tax.",
        "My family live in Leeds.",
        "Each file name has a time stamp in it.",
        "",
        " \n\n\t",
        "🎉 ... !!! ???",
    ],
)
def test_left_alone(assistant, text):
    assert assistant.check(text) == []


@pytest.mark.parametrize(
    "marked",
    [
        "A **[beautifull>beautiful:spelling]** day, says `teh_code` at <https://exmaple.org>.",
        "> We waited in the\n> [the >:repeated-word]hall for an hour.",
        "It took [a>an:a-an] *hour* to get there.",
        "Pass a `int` or an `Foo` to `bar` when $x$ is small.",
        "**Measurements** has the figures, and *Your own models* compares them.",
        "They [has>have:agreement] a *dog*, and *she* [have>has:agreement] a cat.",
        "- buy milk\n- call the bank\n\n## the next step",
    ],
)
def test_markdown(assistant, marked):
    assert_findings(assistant, marked, "markdown")


def test_fixes_follow_the_writers_apostrophes(assistant):
    assert_findings(assistant, "It’s late, and I [dont>don’t:apostrophe] want to go.")


@pytest.mark.parametrize("text", ["Home going I am the of.", "Table the on is book the."])
def test_scrambled_words_get_a_hint_that_says_what_was_expected(assistant, text):
    hint = next(f for f in assistant.check(text) if f.code == "unusual-wording")
    assert hint.fixes == ()
    assert re.search(r"Where '\w+' stands, '\w+'.* would be expected", hint.message)


def test_a_message_gives_the_reason(assistant):
    (finding,) = assistant.check("The results depend of the weather.")
    assert finding.message == "'depend' is usually followed by 'on'."


def test_repeated_use_vouches_for_jargon_but_not_for_a_near_miss(assistant):
    once = "We ran the flangerizer on the samples last week."
    assert assistant.check(f"{once} The flangerizer was slow.") == []
    habit = "We need more informations. The informations are late. Send the informations."
    assert [habit[f.start : f.end] for f in assistant.check(habit)] == ["informations"] * 3


def test_findings_do_not_depend_on_the_rest_of_the_batch(assistant):
    sentences = ["He have a dog.", "We recieved it form them.", "A long and quiet road lay ahead."]
    together = assistant.check("\n\n".join(sentences))
    alone = [finding for sentence in sentences for finding in assistant.check(sentence)]
    assert [f.fixes for f in together] == [f.fixes for f in alone]
    assert [f.chances[0] for f in together] == pytest.approx(
        [f.chances[0] for f in alone], abs=0.01
    )


def test_a_text_full_of_errors_lowers_the_bar_for_grammar(assistant):
    doubtful = "The company said that its profits has fallen this year."
    careless = "He have many friend. She go to school every days. They was very happy for see us. "
    alone, among = (assistant.check(f"{doubtful}\n\n{careless * n}")[0] for n in (0, 10))
    assert among.start == alone.start and among.confidence > alone.confidence


def test_a_verb_that_needs_an_object_gets_each_mending(assistant):
    (finding,) = assistant.check("This method allows to estimate the cost.")
    assert set(finding.fixes) >= {"estimating", "us to estimate"}
    assert finding.message.startswith("'allows' takes an object")


def test_style_hints_are_off_by_default(assistant):
    long = "We walked " + "over the hill and down the lane, " * 6 + "and we recieved a prize."
    text = f"In order to win, we must put them in order to find one. {long}"
    assert [f.code for f in assistant.check(text)] == ["spelling"]
    found = Assistant(Settings(kinds={"wordy": True, "long-sentence": True})).check(text)
    assert [(text[f.start : f.end], f.fixes[:1], f.severity) for f in found] == [
        ("In order to", ("To",), "hint"),
        (long, (), "hint"),
        ("recieved", ("received",), "warning"),
    ]


def test_sensitivity_is_one_threshold():
    text = "However we disagree. He is good in math. We recieved it. She discussed about it."
    low, high = (Assistant(Settings(sensitivity=level)).check(text) for level in ("low", "high"))
    assert set(low) < set(high)


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("an", "hour honest umbrella MBA X 8 11 18,000 80th onion heir unblockable"),
        ("a", "university European one user house U 100 110 BBC ewe"),
        (None, "historic herb SQL 1800 URL"),
    ],
)
def test_articles_go_by_sound(assistant, article, words):
    found = {word: article_for(word, assistant.models.lexicon) for word in words.split()}
    assert found == dict.fromkeys(found, article)
