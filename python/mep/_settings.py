"""The settings that proving and checking share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

_MAX_THREADS = 1024

Names = str | Iterable[str]


class Limits(TypedDict, total=False):
    time_limit: float | None
    memory_limit: float | None
    work_limit: int | None
    threads: int | None
    engines: Names


@dataclass
class Settings:
    time_limit: float | None = 60
    memory_limit: float | None = None
    work_limit: int | None = None
    threads: int | None = None
    engines: Names = ()

    def __post_init__(self) -> None:
        for name in ("time_limit", "memory_limit", "work_limit", "threads"):
            limit = getattr(self, name)
            if limit is not None and not limit > 0:
                raise ValueError(f"{name} must be more than 0, or None")
        if (self.threads or 0) > _MAX_THREADS:
            raise ValueError(f"threads must be at most {_MAX_THREADS}")
        self.engines = listed(self.engines)


def listed(names: str | int | Iterable[str | int]) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]
