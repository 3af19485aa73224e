"""A base for values that can't be changed once they are made."""


class Frozen:
    def _set(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} can't be changed; make a new one.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)
