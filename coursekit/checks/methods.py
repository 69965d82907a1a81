"""A case of a class: make an object, call its methods in turn, and keep the last result."""

from collections.abc import Callable, Sequence
from typing import Any

from coursekit.checks.text import show_arguments

# A name with its arguments. An attribute that is only read has None for the positional ones.
MethodCall = tuple[str, tuple[Any, ...] | None, dict[str, Any]]
ITSELF = "the object itself"  # What a `fit` that returns `self` is seen to return.


def perform(
    kind: Callable[..., Any], steps: Sequence[MethodCall], live: Callable[[Any], Any]
) -> Any:
    """The first step makes the object. `live` turns an argument into what is passed."""
    model = result = None
    for at, (name, args, kwargs) in enumerate(steps):
        result = getattr(model, name) if at else kind
        if args is not None:
            result = result(*map(live, args), **{key: live(kwargs[key]) for key in kwargs})
        model = model if at else result
    return ITSELF if result is model else result


def arguments(steps: Sequence[MethodCall]) -> dict[str, Any]:
    """Every argument, by its step's number and name and its own position or keyword."""
    return {
        f"{at} {name} {key}": value
        for at, (name, args, kwargs) in enumerate(steps)
        for key, value in [*enumerate(args or ()), *kwargs.items()]
    }


def written_out(kind: str, steps: Sequence[MethodCall]) -> str:
    """The lines that a student would type to do the same."""
    return "\n".join(
        (f"model.{name}" if at else f"model = {kind}")
        + ("" if args is None else f"({show_arguments(args, kwargs)})")
        for at, (name, args, kwargs) in enumerate(steps)
    )
