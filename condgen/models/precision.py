"""Whether to compute in 16 bits."""

import torch


def has_fast_bfloat16() -> bool:
    """True on processors with bfloat16 instructions; elsewhere it is slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
