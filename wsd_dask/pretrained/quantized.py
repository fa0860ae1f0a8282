"""Linear layers in 8-bit integers, for processors that multiply those quickly.

Each token and each row of weights has its own scale, and integer sums are exact. A token's result
therefore does not depend on what else is in its batch, as it does with torch's own quantization.
"""

import numpy as np
import torch

from wsd_dask.arrays import Floats, Ints, kernel


def is_quick() -> bool:
    """Whether this processor has 8-bit dot products. Without them, floats are quicker."""
    return bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def quantize(module: torch.nn.Module) -> None:
    """Replace every linear layer inside the module."""
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, Int8Linear(child))
        else:
            quantize(child)


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.scales = _rounded(linear.weight)
        self.offsets = np.zeros(linear.out_features, np.float32)
        if linear.bias is not None:
            self.offsets[:] = linear.bias.detach().numpy()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        tokens, scales = _rounded(inputs.reshape(-1, inputs.shape[-1]))
        sums = torch._int_mm(tokens, self.weight.T)
        outputs = sums.view(torch.float32)  # written over the sums, which are still in the cache
        _rescale(sums.numpy(), scales, self.scales, self.offsets)
        return outputs.view(*inputs.shape[:-1], -1)


def _rounded(matrix: torch.Tensor) -> tuple[torch.Tensor, Floats]:
    """The matrix in integers, and what one unit of each row is worth."""
    integers, scales = torch.empty(matrix.shape, dtype=torch.int8), np.empty(len(matrix), "f4")
    _round_rows(matrix.detach().contiguous().numpy(), integers.numpy(), scales)
    return integers, scales


@kernel
def _round_rows(matrix: Floats, integers: Ints, scales: Floats) -> None:
    # Without their signs, floats are ordered as their bits are, and integer maxima vectorize.
    bits, largest = matrix.view(np.int32), scales.view(np.int32)
    for row in range(matrix.shape[0]):
        most = np.int32(0)
        for column in range(matrix.shape[1]):
            most = max(most, np.int32(bits[row, column] & 0x7FFFFFFF))
        largest[row] = most
        scales[row] = max(scales[row], 1e-20) / 127
        factor = np.float32(1) / scales[row]
        for column in range(matrix.shape[1]):
            integers[row, column] = np.int32(np.rint(matrix[row, column] * factor))


@kernel
def _rescale(sums: Ints, row_scales: Floats, column_scales: Floats, offsets: Floats) -> None:
    """Turn the sums into floats where they lie."""
    scaled = np.empty(sums.shape[1], np.float32)
    bits = scaled.view(np.int32)
    for row in range(sums.shape[0]):
        for column in range(sums.shape[1]):
            scale = row_scales[row] * column_scales[column]
            scaled[column] = np.float32(sums[row, column]) * scale + offsets[column]
        for column in range(sums.shape[1]):
            sums[row, column] = bits[column]
