"""Swaps our RMSNorm into a Llama from transformers, and times how fast it generates text.

The model has the shape of SmolLM2-135M, with 30 layers. Its weights are random.
"""

import time
from collections.abc import Callable
from statistics import median

import torch
from torch.nn import functional as F
from transformers import LlamaConfig, LlamaForCausalLM
from transformers.models.llama.modeling_llama import LlamaRMSNorm

import reductions

TOKENS, ROUNDS = 16, 11
NORMS: dict[str, Callable[..., torch.Tensor]] = {
    "transformers' own": LlamaRMSNorm.forward,
    "F.rms_norm": lambda m, x: F.rms_norm(x, m.weight.shape, m.weight, m.variance_epsilon),
    "ours": lambda m, x: reductions.rms_norm(x, m.weight.shape, m.weight, m.variance_epsilon),
}


def main() -> None:
    torch.manual_seed(1)
    config = LlamaConfig(
        vocab_size=49152,
        hidden_size=576,
        intermediate_size=1536,
        num_hidden_layers=30,
        num_attention_heads=9,
        num_key_value_heads=3,
    )
    with torch.device("cuda"):
        model = LlamaForCausalLM(config).bfloat16().eval()
        prompt = torch.randint(config.vocab_size, (1, 32))

    speeds: dict[str, list[float]] = {name: [] for name in NORMS}
    for name in list(NORMS) * (1 + ROUNDS):
        LlamaRMSNorm.forward = NORMS[name]
        start = time.perf_counter()
        model.generate(prompt, min_new_tokens=TOKENS, max_new_tokens=TOKENS, pad_token_id=0).cpu()
        speeds[name].append(TOKENS / (time.perf_counter() - start))

    print(f"On an {torch.cuda.get_device_name()}, with PyTorch {torch.__version__}:")
    for name, (_, *timed) in speeds.items():  # the first round warms up
        print(f"{name:18} {median(timed):5.1f} tokens per second")


if __name__ == "__main__":
    main()
