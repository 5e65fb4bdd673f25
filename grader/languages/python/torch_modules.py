"""Follow-through for a wrong `nn.Module`, which the student's other modules hold as a part.

PyTorch finds weights by walking real modules, so the substitute is one. It holds the weights, under
the reference's names, and lends them to the reference's module for each call.
"""

import sys
from functools import cache, partial
from typing import Any

from grader.scripts.remote import Remote
from grader.values import tensors


def is_module(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, tensors.torch().nn.Module)


def local(remote: Remote) -> Any:
    return _local_class()(remote)


@cache
def _local_class() -> type:
    """Made on first use, since PyTorch may not be installed."""
    nn = tensors.torch().nn

    class Local(nn.Module):  # type: ignore[misc, name-defined]
        def __init__(self, remote: Remote) -> None:
            super().__init__()
            for name, weight in remote.named_parameters(recurse=False):
                self.register_parameter(
                    name, nn.Parameter(weight.detach().clone(), weight.requires_grad)
                )
            saved = remote.state_dict().keys()
            for name, buffer in remote.named_buffers(recurse=False):
                self.register_buffer(name, buffer.clone(), persistent=name in saved)
            for name, child in remote.named_children():
                self.add_module(name, Local(child))
            self.__dict__.update(_remote=remote)  # last, or those names would look taken

        @property  # type: ignore[misc]
        def __class__(self) -> Any:
            """For `isinstance(part, nn.Linear)`, as in a function that sets first weights."""
            return self._remote.__class__

        def forward(self, /, *arguments: Any, **by_name: Any) -> Any:
            return _call(self, self._remote, *arguments, **by_name)

        def __getitem__(self, key: Any) -> Any:
            """As a `Sequential` or a `ModuleDict` has. Looping over one goes by this too."""
            return self._modules[key] if isinstance(key, str) else [*self._modules.values()][key]

        def __len__(self) -> int:
            return len(self._remote)

        def __bool__(self) -> bool:
            return True

        def __setattr__(self, name: str, value: Any) -> None:
            if name != "training" and type(value) in (bool, int, float, str):
                setattr(self._remote, name, value)
            else:
                super().__setattr__(name, value)

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name in {*self._parameters, *self._buffers, *self._modules}:
                return super().__getattr__(name)
            value = getattr(self._remote, name)
            is_method = type(value) is Remote and value.__target__.kind.type_name == "method"
            return partial(_call, self, value) if is_method else value

    return Local


def _call(module: Any, method: Remote, /, *arguments: Any, **by_name: Any) -> Any:
    buffers = dict(module.named_buffers())
    weights = dict(module.named_parameters()) | buffers
    training = [name for name, part in module.named_modules() if part.training]
    lent = _cloned((weights, training, arguments, by_name))
    result, changed = method.__script__.step(
        method.__target__.function_for("forward"), "with_weights", (module._remote, method, *lent)
    )
    for name, buffer in buffers.items():  # as a running mean is
        buffer.data = changed[name].detach()
    return _cloned(result)


def _cloned(value: Any) -> Any:
    """New tensors cross by value, so that each call's gradients come back on their own."""
    if type(value) in (list, tuple):
        return type(value)(map(_cloned, value))
    if type(value) is dict:
        return {key: _cloned(part) for key, part in value.items()}
    return value.clone() if tensors.is_tensor(value) else value
