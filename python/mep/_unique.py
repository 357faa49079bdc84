"""Objects that exist once, so that `is` compares and hashing is quick however deep they are."""

import threading
from typing import NoReturn, Self, cast
from weakref import WeakValueDictionary

_instances: "WeakValueDictionary[object, Unique]" = WeakValueDictionary()
_lock = threading.RLock()


class Unique:
    __slots__ = ("__weakref__",)

    @classmethod
    def _instance(cls, key: object, **fields: object) -> Self:
        """A key may hold the `id` of whatever the fields keep alive."""
        with _lock:
            instance = _instances.get((cls, key))
            if instance is None:
                instance = _instances[cls, key] = object.__new__(cls)
                for name, value in fields.items():
                    object.__setattr__(instance, name, value)
        return cast(Self, instance)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __deepcopy__(self, memo: object) -> Self:
        return self


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name is a string, not {name!r}")
    if not name:
        raise ValueError("a name cannot be empty")
    return name
