"""What `make torch` times: the shapes of each problem, and the options that choose among them."""

import argparse
import math
import random
import re
from dataclasses import dataclass
from pathlib import Path

STEPS = {"softmax": "step19", "rms-norm": "step20", "long-softmax": "step21"}
PROBLEMS = STEPS | {"sampling": "step27", "attention": "step28"}
SHORT = [(131072, 128), (32768, 1024), (8192, 4096), (16, 4096), (4096, 16384)]
LONG = [(4096, 50257), (2048, 131072), (512, 262144), (8, 131072), (1, 151936)]
RANDOM_SHAPES, USUAL_SEED = 12, 2718

# Shapes from real models. The kernels were tuned on rows of other lengths, except for 160.
MODELS = {
    "softmax": [
        *[(8192, 60), (16384, 160), (4096, 384)],  # routers: Qwen1.5-MoE, DeepSeek-V2, Kimi K2
        *[(65536, 77), (24576, 577)],  # attention: Stable Diffusion's text, ViT at 384 pixels
        *[(21920, 1370), (30000, 1500)],  # attention: DINOv2, Whisper's encoder
        *[(32, 3000), (8192, 6144)],  # attention: one new token, a long prompt
        (256, 1000),  # ImageNet's classes
    ],
    "rms-norm": [  # the widths of:
        *[(16384, 576), (8192, 896), (4096, 1152)],  # SmolLM2-135M, Qwen2.5-0.5B, Gemma 3 1B
        *[(32, 2880), (1, 3584), (8192, 3584)],  # gpt-oss, and Qwen2.5-7B twice
        *[(2048, 5120), (128, 7168)],  # Llama 2 13B, DeepSeek-V3
        *[(4096, 12288), (4096, 18432)],  # Mistral Large 2, Nemotron-4 340B
    ],
    "long-softmax": [  # the vocabularies of:
        *[(1024, 32128), (2048, 49152), (512, 50304)],  # T5, SmolLM2, Pythia
        *[(64, 102400), (256, 163840)],  # DeepSeek-V2, Kimi K2
        *[(1, 129280), (32, 129280), (2048, 129280)],  # DeepSeek-V3
        *[(8, 256000), (1024, 256000)],  # Gemma 2
        *[(1024, 50257), (32, 151936)],  # GPT-2 and Qwen3, which QuACK 0.2.4 cannot run
    ],
}

# Step 27's shapes: the vocabularies of Llama 2, Qwen3, Gemma 3, Llama 3, gpt-oss, SmolLM2 and
# GPT-2, and then two routers, whose rows have a logit for each expert.
VOCABULARIES = [(1, 32000), (1, 151936), (4, 262208), (32, 128256), (96, 201088), (512, 49152)]
VOCABULARIES += [(768, 50257), (8192, 384), (32768, 128)]
SAMPLE, WHOLE_ROW, TOP_K = "sampling", "whole-row", "top-k-rows"
PEAKED, UNIFORM = "peaked", "uniform"

# Step 28's shapes, none of which it was tuned on: sequences, keys, heads, key heads and dimension.
ATTENTION = [
    *[(1, 500, 25, 25, 64), (48, 1000, 20, 20, 64), (6, 3000, 40, 40, 128)],  # GPT-2 XL, L; Llama 2
    *[(1, 6000, 16, 8, 128), (24, 2500, 32, 16, 128)],  # Qwen3-1.7B, Gemma 3 27B
    *[(1, 700, 15, 5, 64), (12, 7000, 24, 8, 128)],  # SmolLM2-360M, Llama 3.2 3B
    *[(1, 20000, 32, 8, 64), (1, 100000, 32, 8, 128), (100, 600, 32, 8, 128)],  # Llama 3.2 1B, 8B
    *[(3, 12000, 40, 8, 128), (1, 3500, 12, 2, 128)],  # Qwen3-14B, Qwen2.5-1.5B
    *[(1, 1500, 14, 2, 64), (40, 3000, 28, 4, 128)],  # Qwen2.5-0.5B, Qwen2.5-7B
    *[(1, 9000, 64, 8, 128), (10, 5000, 64, 8, 64)],  # Llama 3.1 70B, gpt-oss
    *[(2, 4500, 96, 8, 128), (4, 10000, 64, 4, 128)],  # Mistral Large 2, Qwen3-235B
]

TRAINING = "torch-training"  # RMSNorm's forward and backward passes together
HOST = "torch-host"  # the time that the host needs to enqueue a call
INFERENCE, FORWARD, BACKWARD = "no gradients", "forward for training", "forward and backward"


@dataclass(frozen=True)
class Case:
    file: str  # the CSV that it goes to
    step: str
    rows: int
    cols: int
    dtype: str = "bfloat16"
    work: str = INFERENCE
    data: str = "normal"
    heads: tuple[int, int, int] = (0, 0, 0)  # of the queries and of the keys, and their dimension

    @property
    def elements(self) -> int:
        """In the input. For attention, those are the keys and the values."""
        return self.rows * self.cols * (2 * self.heads[1] * self.heads[2] or 1)

    def __str__(self) -> str:
        return f"{self.file:27} {self.rows:7} x {self.cols:<6}"


def random_shapes(generator: random.Random, shortest: int, longest: int) -> list[tuple[int, int]]:
    """Rows of such lengths, and 2^17 to 2^27 elements. Every second length is a multiple of 64."""
    shapes = []
    for i in range(RANDOM_SHAPES):
        cols = round(shortest * (longest / shortest) ** generator.random())
        cols -= cols % 64 if i % 2 else 0
        shapes.append((math.ceil(2 ** generator.uniform(17, 27) / cols), cols))
    return sorted(shapes, key=math.prod)


def sampling_cases(generator: random.Random) -> list[Case]:
    """FlashInfer's samplers take float32, so that is the main type. The data take turns."""
    drawn = random_shapes(generator, 128, 262144)
    files = [
        (SAMPLE, "models", VOCABULARIES, "float32"),
        (SAMPLE, "models-bf16", VOCABULARIES, "bfloat16"),
        (SAMPLE, "random", drawn, "float32"),
        (WHOLE_ROW, "models", VOCABULARIES, "float32"),
        (WHOLE_ROW, "random", drawn, "float32"),
        (TOP_K, "models", VOCABULARIES, "float32"),
    ]
    return [
        Case(f"{work}-{suffix}", "step27", *shape, dtype, work, UNIFORM if i % 3 == 2 else PEAKED)
        for work, suffix, shapes, dtype in files
        for i, shape in enumerate(shapes)
    ]


def cases_of(problems: list[str], seed: int) -> list[Case]:
    """Each name is that of a problem, or else of one CSV. No names means all of them."""
    generator = random.Random(seed)
    chosen = {"softmax": SHORT, "rms-norm": SHORT + LONG, "long-softmax": LONG}
    cases = [Case(HOST, "step20", 16, 4096, work=work) for work in (INFERENCE, FORWARD, BACKWARD)]
    cases += [Case(TRAINING, "step20", *shape, work=BACKWARD) for shape in SHORT]
    for suffix, dtype in ("", "bfloat16"), ("-fp16", "float16"), ("-float", "float32"):
        for name, step in STEPS.items():
            cases += [Case(f"{name}-models{suffix}", step, *shape, dtype) for shape in MODELS[name]]
    for name, step in STEPS.items():
        lengths = (32768, 262144) if step == "step21" else (64, 16384)
        cases += [Case(f"{name}-random", step, *s) for s in random_shapes(generator, *lengths)]
    for name, step in STEPS.items():
        cases += [Case(name, step, *shape) for shape in chosen[name]]
    cases += sampling_cases(generator)
    cases += [Case("attention-models", "step28", *s[:2], heads=s[2:]) for s in ATTENTION]
    steps = [PROBLEMS.get(name) for name in problems or PROBLEMS]
    return [case for case in cases if case.step in steps or case.file in problems]


def read_options() -> tuple[Path, str, list[Case]]:
    """The folder for the CSVs, the commit and the cases, from the command line."""
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("commit")
    parser.add_argument("--seed", default=str(USUAL_SEED))
    parser.add_argument("problems", nargs="*")
    options = parser.parse_intermixed_args()
    if not re.fullmatch("[0-9]{1,18}", options.seed):
        parser.exit(2, f"SHAPE_SEED is '{options.seed}'; use a whole number of up to 18 digits\n")
    for name in options.problems:
        if not cases_of([name], USUAL_SEED):
            names = f"{' '.join(PROBLEMS)}, or one CSV, such as softmax-random"
            parser.exit(2, f"make torch has no '{name}'; PROBLEMS may name {names}\n")
    return options.folder, options.commit, cases_of(options.problems, int(options.seed))
