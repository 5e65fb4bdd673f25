"""PyTorch's tensors. PyTorch is imported only when one arrives, and is no dependency of ours."""

import importlib
import sys
from typing import Any

from numpy.typing import NDArray


def torch() -> Any:
    try:
        return importlib.import_module("torch")
    except ImportError:
        raise ValueError("a tensor, though PyTorch is not installed") from None


def is_tensor(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and issubclass(type(value), getattr(torch, "Tensor", ()))


def numbers(tensor: Any) -> NDArray[Any]:
    dense = tensor.detach().to_dense()
    array: NDArray[Any] = (dense.float() if _is_bfloat16(dense) else dense).numpy(force=True)
    return array


def apart(tensor: Any) -> list[Any]:
    kinds = _is_bfloat16(tensor), isinstance(tensor, torch().nn.Parameter)
    return [numbers(tensor), tensor.requires_grad, *kinds, _gradient(tensor)]


def together(parts: Any) -> Any:
    array, requires_grad, is_bfloat16, is_parameter, gradient = parts
    try:
        tensor = torch().from_numpy(array)
        tensor = (tensor.bfloat16() if is_bfloat16 else tensor).requires_grad_(requires_grad)
        tensor = torch().nn.Parameter(tensor, requires_grad) if is_parameter else tensor
        tensor.grad = gradient
    except RuntimeError as error:
        raise ValueError(f"not a tensor: {error}") from None
    return tensor


def copied(tensor: Any) -> Any:
    copy = tensor.detach().clone().requires_grad_(tensor.requires_grad)
    if isinstance(tensor, torch().nn.Parameter):
        copy = torch().nn.Parameter(copy, tensor.requires_grad)
    copy.grad = _gradient(tensor)
    return copy


def assign(target: Any, value: Any) -> None:
    target.data.copy_(torch().as_tensor(value).detach().reshape(target.shape))
    if is_tensor(value) and target.is_leaf:
        target.requires_grad_(value.requires_grad).grad = value.grad


def is_subset(value: Any) -> bool:
    return "torch" in sys.modules and type(value) is torch().utils.data.Subset


def own_rows(subset: Any) -> tuple[Any, list[int]]:
    """The dataset and the indices of an equal `Subset`, that holds no other rows."""
    whole, rows, data = subset.dataset, list(subset.indices), torch().utils.data
    if type(whole) is data.TensorDataset:
        return data.TensorDataset(*whole[rows]), list(range(len(rows)))
    return [whole[row] for row in rows], list(range(len(rows)))


def with_weights(
    module: Any, method: Any, weights: Any, training: Any, arguments: Any, by_name: Any
) -> tuple[Any, dict[str, Any]]:
    """Call a method of an `nn.Module` on others' weights. Its buffers come back as it left them."""
    for name, part in module.named_modules():
        part.training = name in training
    holder = torch().nn.ModuleDict({"held": module})  # since only `forward` can be so called
    holder.forward = lambda: (method(*arguments, **by_name), dict(module.named_buffers()))
    held = {f"held.{name}": weight for name, weight in weights.items()}
    result, buffers = torch().func.functional_call(holder, held, (), tie_weights=False)
    return result, buffers


def _gradient(tensor: Any) -> Any:
    return tensor.grad.detach() if tensor.is_leaf and tensor.grad is not None else None


def _is_bfloat16(tensor: Any) -> bool:
    """The one common dtype that NumPy lacks."""
    return str(tensor.dtype) == "torch.bfloat16"
