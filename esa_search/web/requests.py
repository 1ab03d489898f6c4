"""The bodies that the API accepts."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from esa_search.web import limits

Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Batch = Annotated[list[Text], Field(max_length=limits.BATCH_SIZE, fail_fast=True)]
K = Annotated[int, Field(ge=1, le=limits.K, strict=True, description="How many concepts.")]
Highlight = Annotated[bool, Field(description="Also return the text in pieces, with the concepts that each evokes.")]
Names = Annotated[list[Text], Field(max_length=limits.LABELS, fail_fast=True)]
Descriptions = Annotated[dict[Text, Text], Field(max_length=limits.LABELS)]


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": [body]})


def _at_most(count: int, limit: int, what: str, advice: str = "Send the texts in parts.") -> None:
    if count > limit:
        raise ValueError(f"{count:,} {what} are over the limit of {limit:,}. {advice}")


def _check_highlighted(k: int, *texts: str) -> None:
    longest, advice = max(map(len, texts)), "Ask without highlight."
    _at_most(longest, limits.HIGHLIGHTED_CHARACTERS, "characters to highlight", advice)
    _at_most(longest * k, limits.HIGHLIGHTS, "highlights (characters times k)", advice)


class _Body(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _check_shape(cls, body: Any) -> Any:
        """Stops at the first stray field, where pydantic would describe each of a million."""
        fields = ", ".join(cls.model_fields)
        if not isinstance(body, dict):
            raise ValueError(f"Send a JSON object with {fields}, as Content-Type: application/json.")
        for name in body:
            if name not in cls.model_fields:
                raise ValueError(f"There is no field {name!a:.40}. The fields are {fields}.")
        return body


class LookUp(_Body):
    model_config = _example(text="Jaguar car models", k=3)
    text: Text
    k: K = 10
    highlight: Highlight = False

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.highlight:
            _check_highlighted(self.k, self.text)
        return self


class Pair(_Body):
    model_config = _example(a="doctor", b="hospital")
    a: Text
    b: Text


class PairToExplain(Pair):
    model_config = _example(a="doctor", b="hospital", k=3)
    k: K = 10
    highlight: Highlight = False

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.highlight:
            _check_highlighted(self.k, self.a, self.b)
        return self


class LookUps(_Body):
    model_config = _example(texts=["Jaguar car models", "Bach wrote fugues"], k=3)
    texts: Batch
    k: K = 10

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        _at_most(len(self.texts) * self.k, limits.CONCEPTS_PER_ANSWER, "concepts (texts times k)")
        return self


class TextsToClassify(LookUps):
    model_config = _example(texts=["The bank raised its rates"], labels=["money", "pets"])
    labels: Names | Descriptions = Field(description="Names, or an object of name to description.")
    refine: bool = Field(False, description="Adapt the labels to these texts.")
    k: K = 3

    @model_validator(mode="before")
    @classmethod
    def _count_labels(cls, body: Any) -> Any:
        """pydantic counts an object's entries only after it has checked them all."""
        if isinstance(body, dict) and isinstance(body.get("labels"), list | dict):
            _at_most(len(body["labels"]), limits.LABELS, "labels", "Send fewer.")
        return body


class Pairs(_Body):
    model_config = _example(pairs=[["cat", "mouse"], ["bank", "money"]])
    pairs: Annotated[list[tuple[Text, Text]], Field(max_length=limits.BATCH_SIZE, fail_fast=True)]


class Grid(_Body):
    model_config = _example(texts=["cat", "dog", "piano"])
    texts: Batch
    others: Batch | None = Field(None, description="The columns; by default the texts themselves.")

    @property
    def columns(self) -> list[str]:
        return self.texts if self.others is None else self.others

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        _at_most(len(self.texts) * len(self.columns), limits.SCORES_PER_ANSWER, "scores")
        return self
