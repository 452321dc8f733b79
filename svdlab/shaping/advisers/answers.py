"""A questionnaire's answers: in words, to be numbered in order, and codes for no answer."""

from collections import defaultdict
from collections.abc import Iterator

from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice
from svdlab.roles.describing import no_answer_codes
from svdlab.roles.scales import MOST_LEVELS, find_orders, folded
from svdlab.shaping.advising import Case
from svdlab.shaping.answers import BEFORE, answers_in
from svdlab.shaping.categories import candidates
from svdlab.wording import quoted

# Fewer ordered columns beside more measurements describe the rows, as a grade or a size does.
_LEAST_ITEMS = 3
_LEAST_POINTS = 4  # columns that share fewer words, such as yes, no and none, are categories
_FIRST_CELLS = 200


def answers_in_words(case: Case) -> Iterator[Advice]:
    answers = {} if case.is_rearranged else _answers_by_column(case)
    orders = find_orders(answers.values())
    scales = [set(map(folded, order)) for order in orders]
    names = [
        name
        for name, levels in answers.items()
        if any(scale.issuperset(map(folded, levels)) for scale in scales)
    ]
    if names and (len(names) >= _LEAST_ITEMS or len(names) > case.table.values.shape[1]):
        yield _numbering(names, orders)
    sharing = defaultdict[frozenset[str], list[str]](list)
    for name in (name for name in answers if name not in names):
        sharing[frozenset(answers[name])].append(name)
    for levels, alike in sharing.items():
        if len(alike) >= _LEAST_ITEMS and len(levels) >= _LEAST_POINTS:
            text = msg(
                "{count:,} columns share the answers {answers}. If those have an order, give it "
                "under Shape the data, or with --order and --as-data.",
                count=len(alike),
                answers=listed((quoted(level, 30) for level in sorted(levels)), MOST_LEVELS),
            )
            yield Advice("unordered-answers", text, columns=alike)


def _answers_by_column(case: Case) -> dict[str, list[str]]:
    """Of the columns in words that have few different ones, and no role of the user's."""
    columns, answers = case.columns, {}
    for name in columns.names:
        if columns.read_as[name] != "as_data" and name not in case.decided:
            column = columns[name]
            is_few = column.written and len(set(column.written[:_FIRST_CELLS])) <= 2 * MOST_LEVELS
            if is_few and not columns.profile(name).named("background"):
                answers[name] = answers_in(column)
    return {name: x for name, x in answers.items() if 0 < len(set(map(folded, x))) <= MOST_LEVELS}


def _numbering(names: list[str], orders: list[list[str]]) -> Advice:
    text = plural(
        "{count:,} column holds answers in words, such as {answers}: {names}.",
        "{count:,} columns hold answers in words, such as {answers}: {names}.",
        len(names),
        answers=quoted(orders[0][-1], 30),
        names=listed((quoted(name, 30) for name in names), 2),
    )
    changes = {"order": tuple(map(BEFORE.join, orders)), "as_data": tuple(names)}
    action = msg("Number the answers")
    return Advice("answers", text, columns=names, action=action, changes=changes, recommended=True)


def codes_for_no_answer(case: Case) -> Iterator[Advice]:
    if case.holds_answers and (codes := tuple(map(str, no_answer_codes(case.digest.sample)))):
        yield Advice(
            "no-answer",
            msg("Outside the scale, and so no answer: {codes}.", codes=listed(codes)),
            columns=case.names,
            action=msg("Treat as missing"),
            changes={"as_missing": codes},
            recommended=True,
        )


def mostly_categories(case: Case) -> Iterator[Advice]:
    """A map of one or two numbers says little, where all the other answers are categories."""
    numbers = case.table.values.shape[1]
    if case.options.categories or case.is_rearranged or not 0 < numbers < _LEAST_ITEMS:
        return
    names = candidates(case.table, case.matrix, case.options)
    names = [name for name in names if case.columns.kind(name) == "category"]
    if len(names) >= _LEAST_ITEMS * max(numbers, 2):
        text = msg("{count:,} columns hold categories, and hardly any numbers.", count=len(names))
        action, changes = msg("Use the categories"), {"categories": True}
        yield Advice("mostly-categories", text, action=action, changes=changes, recommended=True)
