"""Which of a list's options a written value means."""

from collections.abc import Sequence

from deftly.data.text import find_run, literal, stems


def matching_options(value: str, options: Sequence[str]) -> list[int]:
    """The places of the best matches. Words must agree, so "Large" never stands for "Larger"."""
    tests = (
        lambda option: option == value,
        lambda option: option.casefold() == value.casefold(),
        lambda option: "".join(literal(option)) == "".join(literal(value)) != "",
        lambda option: stems(option) == stems(value) != (),
        lambda option: find_run(stems(value), stems(option)) >= 0 and not _negated(value, option),
        lambda option: set(stems(option)) >= set(stems(value)) != set() and not _negated(value, option),
    )
    for test in tests:
        if places := [place for place, option in enumerate(options) if test(option)]:
            return places
    return []


def _negated(value: str, option: str) -> bool:
    return bool({"not", "no", "non"} & (set(literal(option)) - set(literal(value))))
