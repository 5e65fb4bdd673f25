"""Lets `backward()` in a check reach the graph that the code has built in another process."""

from collections.abc import Callable
from typing import Any

from grader.values import tensors


def connected(result: Any, inputs: list[Any], ask: Callable[[Any], Any]) -> Any:
    """A copy of `result` that depends on `inputs`. `ask` turns its gradient into theirs."""
    methods = {
        "forward": staticmethod(lambda *_: result.detach().clone()),
        "backward": staticmethod(lambda _, gradient: (None, *ask(gradient))),
    }
    function: Any = type("Elsewhere", (tensors.torch().autograd.Function,), methods)
    return function.apply(result, *inputs)


def backward(result: Any, gradient: Any, inputs: list[Any]) -> tuple[Any, ...]:
    """The other end. Parameters keep their gradients, as they would in one process."""
    before = [tensor.grad for tensor in inputs]
    for tensor in inputs:
        tensor.grad = tensor.new_zeros(tensor.shape)
    result.backward(gradient.reshape(result.shape), retain_graph=True)
    found = tuple(tensor.grad for tensor in inputs)
    for tensor, earlier in zip(inputs, before, strict=True):
        tensor.grad = earlier
    return found
