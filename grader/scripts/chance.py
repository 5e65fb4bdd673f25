"""Random numbers that a seed alone decides, whichever generator the code draws from."""

import os
import random
import sys
from typing import Any

import numpy.random

_SEED = random.Random.seed


class Chance:
    """Inside, every generator goes on from where it last was inside. Outside, none is disturbed.

    That holds too for those that would seed themselves from the system, as `default_rng()` does.
    """

    def __init__(self, key: bytes) -> None:
        self._key, self._seed = key, int.from_bytes(key[:4])
        self._other: list[Any] = []  # the state that is not in use

    def __enter__(self) -> None:
        inside, self._other = self._other, _state()
        if inside:
            return _restore(inside)
        self._source = source = random.Random(self._seed)

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            _SEED(generator, source.getrandbits(64) if a is None else a, version)

        _replace_system(source.randbytes, seed)
        random.seed(self._seed)
        numpy.random.seed(self._seed)
        for generator in _torch_generators():
            generator.manual_seed(self._seed)
        return None

    def was_used(self) -> bool:
        """Whether anything has been drawn inside. For asking from outside."""
        with (fresh := Chance(self._key)):
            pass
        return self._position() != fresh._position()

    def _position(self) -> object:
        _, _, python, (_, words, *rest), others = self._other
        return (
            self._source.getstate(),
            python,
            words.tobytes(),
            rest,
            [o.numpy().tobytes() for o in others],
        )

    def __exit__(self, *_: object) -> None:
        outside, self._other = self._other, _state()
        _restore(outside)


def _state() -> list[Any]:
    others = [generator.get_state() for generator in _torch_generators()]
    return [os.urandom, random.Random.seed, random.getstate(), numpy.random.get_state(), others]


def _restore(state: list[Any]) -> None:
    _replace_system(*state[:2])
    random.setstate(state[2])
    numpy.random.set_state(state[3])
    for generator, other in zip(_torch_generators(), state[4], strict=False):
        generator.set_state(other)


def _replace_system(urandom: Any, seed: Any) -> None:
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed


def _torch_generators() -> list[Any]:
    return [torch.default_generator] if (torch := sys.modules.get("torch")) else []
