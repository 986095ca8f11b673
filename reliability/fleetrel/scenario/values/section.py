"""A mapping with known keys, which gathers every mistake in and below it."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.problems import Problem, Problems, ScenarioError
from fleetrel.scenario.values.natures import british
from fleetrel.scenario.values.units import shown
from fleetrel.sensors.base import require_shares


class Section(BaseModel):
    """A mapping with known keys. It gathers every mistake in and below it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def mistakes(self) -> Iterator[Problem]:
        """What is wrong between keys that are each right on their own."""
        return iter(())

    def either(self, first: str, second: str, why: str = "") -> Iterator[Problem]:
        """The mistake of giving two keys, of which one stands in place of the other."""
        if {first, second} <= self.model_fields_set:
            yield Problem((second,), f"give {first} or {second}, not both" + (f": {why}" if why else ""))

    def shares_add_up(self, key: str) -> Problems:
        """The mistake of entries under a key whose shares don't make 100%."""
        problems = Problems()
        if shares := [entry.share for entry in getattr(self, key).values()]:
            with problems.at(key):
                require_shares(shares, len(shares))
        return problems

    @classmethod
    def read(cls, value: object) -> Self:
        """Validate a value as this section, or raise a ScenarioError with its mistakes."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise ScenarioError(problems_in(error)) from None

    @model_validator(mode="wrap")
    @classmethod
    def _gather(cls, given: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if given is not None and not isinstance(given, Mapping):
            keys = ", ".join(list(cls.model_fields)[:4])
            raise InputError(f"expected keys with values ({keys}…), not {shown(given)}")
        given = _in_british(given or {})
        known = _spellings(cls)
        problems = Problems(Problem((str(k),), f"unknown key; {suggest(k, known)}") for k in given if k not in known)
        try:
            section = validate({k: v for k, v in given.items() if v is not None and k in known})
        except ValidationError as error:
            raise ScenarioError([*problems, *problems_in(error)]) from None
        problems += section.mistakes()
        problems.raise_any()
        return section


@cache
def _spellings(section: type[Section]) -> dict[str, None]:
    """Its keys as they are written. One that is a keyword of Python's has a field of another name."""
    return dict.fromkeys(field.alias or name for name, field in section.model_fields.items())


def _in_british(given: Mapping[Any, object]) -> dict[Any, object]:
    for key in given:
        if british(key) != key and british(key) in given:
            raise ScenarioError([Problem((key,), f"this is {british(key)} again; keep one")])
    return {british(key): value for key, value in given.items()}


_MESSAGES = {
    "missing": "this key is required",
    "dict_type": "expected names, each with its value or its keys, as in {NAME: …}",
}


def problems_in(error: ValidationError) -> Iterator[Problem]:
    """Turn pydantic's error into problems, each under its own keys."""
    for detail in error.errors(include_url=False):
        cause, path = detail.get("ctx", {}).get("error"), tuple(p for p in detail["loc"] if p != "[key]")
        if isinstance(cause, ScenarioError):
            yield from (problem.under(*path) for problem in cause.problems)
        else:
            yield Problem(path, str(cause or _MESSAGES.get(detail["type"], detail["msg"])))
