"""Checks the operators against PyTorch in float64. `make torch-check` runs it."""

import itertools
import math
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor, func, nn
from torch.autograd import forward_ad
from torch.nn import functional as F
from torch.testing import assert_close

import reductions

Function = Callable[..., Any]
TYPES = torch.float32, torch.float16, torch.bfloat16
EMPTY = [(0,), (0, 8), (3, 0), (2, 0, 5)]
SMALL = [(1,), (7,), (1, 1), (70001, 3), (33, 127), (2, 3, 5, 64), (300, 1000), (600, 4096)]
LONG = [(140, 16392), (3, 50257), (2, 262144), (1, 1000003)]
EPS = 0.01


def rms_norm64(x: Tensor, w: Tensor) -> Tensor:
    """Beside an infinity this gives 0, like F.rms_norm on the CPU. On a GPU that may give NaN."""
    return x * (x.square().mean(-1, keepdim=True) + EPS).rsqrt() * w


# Ours and PyTorch's, each as a function of a matrix and of one number per column.
PAIRS: dict[str, tuple[Function, Function]] = {
    "softmax": (lambda x, w: reductions.softmax(x), lambda x, w: x.softmax(-1)),
    "cumsum": (lambda x, w: reductions.cumsum(x), lambda x, w: x.cumsum(-1)),
    "rms_norm": (lambda x, w: reductions.rms_norm(x, w.shape, w, EPS), rms_norm64),
    "residual": (
        lambda x, w: torch.stack(reductions.rms_norm(x, w.shape, w, EPS, residual=x)),
        lambda x, w: torch.stack([rms_norm64(2 * x, w), 2 * x]),
    ),
    "layer_norm": (
        lambda x, w: reductions.layer_norm(x, w.shape, w, w.flip(0), EPS),
        lambda x, w: F.layer_norm(x, w.shape, None, None, EPS) * w + w.flip(0),
    ),
}


def randn(*shape: int, dtype: torch.dtype = torch.float32, offset: int = 0) -> Tensor:
    """A view that starts `offset` elements into its storage, with NaN on both sides of it."""
    storage = torch.full([offset + math.prod(shape) + 8], math.nan, dtype=dtype, device="cuda")
    return storage[offset:-8].view(shape).normal_()


def assert_near(got: Tensor, want: Tensor, terms: Tensor | float = 0.0, roundings: int = 1) -> None:
    """Allows for rounding to the type, and for float's error in a sum of such `terms`."""
    assert got.shape == want.shape, (got.shape, want.shape)
    kind = torch.finfo(got.dtype)
    bound = (kind.eps / 2 + 2**-16) * want.abs() + 2**-16 * terms + kind.tiny
    bound += (roundings - 1) * kind.eps * terms
    right = ((got - want).abs() <= bound) & want.isfinite()
    right |= (got == want.to(got.dtype)) | (got.isnan() & want.isnan())
    assert right.all(), f"got {got[~right][0].item()}, and wanted {want[~right][0].item()}"


def largest(t: Tensor) -> float:
    """The largest finite magnitude, and at least 1."""
    return float(t.detach().nan_to_num(0, 0, 0).abs().max().clamp(min=1)) if t.numel() else 1.0


def gradients(f: Function, *inputs: Tensor, again: bool = False) -> tuple[Tensor, ...]:
    """Those of a weighted sum of the outputs. The weights are exact in every type."""
    leaves = [t if again else t.detach().requires_grad_() for t in inputs]
    y = f(*leaves)
    dy = (torch.arange(y.numel(), device=y.device) ** 2 % 61 - 30).view(y.shape).to(y.dtype) / 32
    return torch.autograd.grad(y, leaves, dy, create_graph=again, materialize_grads=True)


def everything(x: Tensor, w: Tensor) -> list[Tensor]:
    """Launches every kernel that we have."""
    backward = torch.ops.reductions.norm_backward(x, x, w, EPS, True)
    return [*[ours(x, w) for ours, _ in PAIRS.values()], *backward]


class Check(unittest.TestCase):
    def setUp(self) -> None:
        torch.manual_seed(1)

    def compare(self, x: Tensor, w: Tensor, backward: bool = True) -> None:
        for name, (ours, theirs) in PAIRS.items():
            with self.subTest(name, shape=x.shape, strides=x.stride(), dtype=x.dtype):
                got, want = ours(x, w), theirs(x.double(), w.double())
                self.assertEqual((got.dtype, got.is_contiguous()), (x.dtype, True))
                assert_near(got, want, 0.0 if name == "softmax" else largest(want))
                if backward:
                    wanted = gradients(theirs, x.double(), w.double())
                    for got, want in zip(gradients(ours, x, w), wanted, strict=True):
                        assert_near(got, want, largest(want), 1 if name == "rms_norm" else 3)


class Answers(Check):
    def test_shapes_and_addresses(self) -> None:
        for shape, dtype, offset in itertools.product(EMPTY + SMALL + LONG, TYPES, (0, 3)):
            self.compare(randn(*shape, dtype=dtype, offset=offset), randn(shape[-1], dtype=dtype))

    def test_strides(self) -> None:
        for dtype in TYPES:
            x, w = randn(6, 64, 64, dtype=dtype), randn(129, dtype=dtype)[1:]
            for view in x[:, -1], x[::2], x[..., 8:48], x[..., ::2], x.mT, x[0, 0].expand(5, 64):
                self.compare(view, w[: view.size(-1)])
            self.compare(x, w[::2])

    def test_rows_with_gaps_are_not_copied(self) -> None:
        logits = randn(8, 3, 4096)
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        y = reductions.softmax(logits[:, -1])
        self.assertEqual(torch.cuda.max_memory_allocated() - before, y.nbytes)

    def test_masks_infinities_and_nan(self) -> None:
        for cols, dtype in itertools.product((2, 100, 4096, 50257), TYPES):
            x = randn(9, cols, dtype=dtype)
            x[0, ::2] = x[1, :-1] = x[2, 1:] = x[3] = -math.inf
            x[4, 0], x[6, -1] = math.inf, math.nan
            self.compare(x, randn(cols, dtype=dtype), backward=False)
            x[5], x[7], x[8] = x[5] + 200, x[7] - 200, x[8] * (torch.finfo(dtype).max / 8)
            assert_near(reductions.softmax(x), x.double().softmax(-1))
            (got,) = gradients(reductions.softmax, x[:3])
            assert_near(got, gradients(lambda x: x.softmax(-1), x[:3].double())[0], 1.0, 3)

    def test_residual(self) -> None:
        x, w = randn(5, 40).bfloat16(), randn(40).bfloat16()
        for residual in randn(5, 40).bfloat16(), randn(40, 5).bfloat16().T, randn(5, 40), w:
            want = reductions.rms_norm(x + residual, [40], w), x + residual
            assert_close(reductions.rms_norm(x, [40], w, residual=residual), want, rtol=0, atol=0)

    def test_defaults_and_the_short_form(self) -> None:
        x, w = randn(5, 40) / 1000, randn(40)
        assert_close(reductions.rms_norm(x, [40]), F.rms_norm(x, [40]))
        assert_close(reductions.layer_norm(x, [40]), F.layer_norm(x, [40]))
        assert_close(reductions.rms_norm(x, w), F.rms_norm(x, [40], w, 1e-6))
        assert_close(reductions.rms_norm(x, w, 0.5), F.rms_norm(x, [40], w, 0.5))
        assert_close(reductions.long_softmax(x), x.softmax(-1))

    def test_autocast(self) -> None:
        x, w = randn(5, 40).bfloat16(), randn(40)
        for name in "softmax", "cumsum", "rms_norm", "layer_norm":
            theirs = getattr(torch, name)
            arguments = (x, [40], w) if "norm" in name else (x, -1)
            with self.subTest(name), torch.autocast("cuda", torch.bfloat16):
                assert_close(getattr(reductions, name)(*arguments), theirs(*arguments))

    def test_more_than_2_to_the_31_elements(self) -> None:
        """The last rows get the answers that they get alone, where a 32-bit index would wrap."""
        if torch.cuda.mem_get_info()[0] < 64 * 2**30:
            self.skipTest("it needs 64 GiB")
        x, w = randn(2**19 + 3, 4096, dtype=torch.bfloat16), randn(4096).bfloat16()
        got, want = everything(x, w)[:-1], everything(x[-5:], w)[:-1]  # all but dw
        assert_close([matrix[..., -5:, :] for matrix in got], want, atol=0.01, rtol=0.01)
        del x, got
        torch.cuda.empty_cache()

    def test_refusals(self) -> None:
        x, w = randn(8, 8), randn(8)
        for ours, _ in PAIRS.values():
            self.assertRaisesRegex(TypeError, "must be float32, ", ours, x.double(), w.double())
            self.assertRaisesRegex(TypeError, "must be float32, ", ours, x.long(), w.long())
            self.assertRaisesRegex(TypeError, "must be float32, ", dual, ours, x.double(), w)
            self.assertRaisesRegex(ValueError, "must be on a GPU", ours, x.cpu(), w.cpu())
            self.assertRaises(NotImplementedError, ours, x.to_sparse(), w)
        for norm in reductions.rms_norm, reductions.layer_norm:
            self.assertRaisesRegex(TypeError, "weight must be Float", norm, x, [8], w.double())
            self.assertRaisesRegex(ValueError, "weight must be on", norm, x, [8], w.to("meta"))
            self.assertRaisesRegex(ValueError, "weight must have shape", norm, x, [8], w[1:])
            self.assertRaisesRegex(ValueError, "does not end in", norm, x, [7])
            self.assertRaisesRegex(ValueError, "eps must be", norm, x, [8], eps=-1.0)


def dual(f: Function, x: Tensor, w: Tensor) -> Any:
    with forward_ad.dual_level():
        y = f(forward_ad.make_dual(x, x.cos()), forward_ad.make_dual(w, w.cos()))
        return forward_ad.unpack_dual(y).tangent


def twice(f: Function, x: Tensor, w: Tensor) -> Any:
    def first(x: Tensor, w: Tensor) -> Tensor:
        return sum(gradients(lambda x, w: f(x, w) ** 2, x, w, again=True), x)

    return gradients(first, x, w)


MODES: dict[str, Function] = {
    "forward_ad": dual,
    "double backward": twice,
    "jvp": lambda f, x, w: func.jvp(f, (x, w), (x.cos(), w.cos())),
    "jacfwd": lambda f, x, w: func.jacfwd(f, (0, 1))(x, w),
    "jacrev": lambda f, x, w: func.jacrev(f, (0, 1))(x, w),
    "hessian": lambda f, x, w: func.hessian(lambda x: f(x, w).sin().sum())(x),
    "vmap": lambda f, x, w: func.vmap(f)(x, x + w),
    "backward of vmap": lambda f, x, w: gradients(func.vmap(f, (0, None)), x, w),
    "batched backward": lambda f, x, w: torch.autograd.functional.jacobian(
        lambda x: f(x, w), x, vectorize=True
    ),
}


class InsidePyTorch(Check):
    def test_every_mode_of_differentiation(self) -> None:
        x, w = randn(3, 8), randn(8)
        for (name, (ours, theirs)), mode in itertools.product(PAIRS.items(), MODES):
            with self.subTest(name, mode=mode):
                got, want = MODES[mode](ours, x, w), MODES[mode](theirs, x.double(), w.double())
                assert_close(got, want, rtol=1e-4, atol=1e-4, check_dtype=False)

    def test_opcheck(self) -> None:
        x, r, w, b = (randn(*s).clone().requires_grad_() for s in ((6, 40), (6, 40), [40], [40]))
        for name, *arguments in [
            ("softmax", x),
            ("cumsum", x),
            ("rms_norm", x, w, EPS),
            ("add_rms_norm", x, r, None, EPS),
            ("layer_norm", x, w, b, EPS),
            ("norm_backward", r.detach(), x.detach(), w.detach(), EPS, True),
        ]:
            with self.subTest(name):
                torch.library.opcheck(
                    getattr(torch.ops.reductions, str(name)).default, tuple(arguments)
                )

    def test_compile_with_changing_shapes(self) -> None:
        def joined(x: Tensor, w: Tensor) -> Tensor:
            return torch.cat([ours(2 * x.T, w).flatten() for ours, _ in PAIRS.values()])

        compiled = torch.compile(joined, fullgraph=True, dynamic=True)
        for rows, cols in (5, 64), (9, 1001):
            inputs = randn(cols, rows).clone(), randn(cols).clone()
            assert_close(compiled(*(t.detach().requires_grad_() for t in inputs)), joined(*inputs))
            want = gradients(joined, *inputs)
            assert_close(gradients(compiled, *inputs), want, rtol=1e-4, atol=1e-4)

    def test_modules_train_under_autocast(self) -> None:
        def model(norms: Any) -> nn.Module:
            return nn.Sequential(nn.Linear(64, 64), norms.RMSNorm(64), norms.LayerNorm(64)).cuda()

        ours, theirs, x = model(reductions), model(nn), randn(32, 64)
        ours.load_state_dict(theirs.state_dict())
        for each in ours, theirs:
            with torch.autocast("cuda", torch.bfloat16):
                each(x).sin().sum().backward()
        for got, want in zip(ours.parameters(), theirs.parameters(), strict=True):
            assert got.grad is not None and want.grad is not None
            self.assertLess((got.grad - want.grad).norm(), 0.01 * want.grad.norm())

    def test_cuda_graph(self) -> None:
        for rows, cols in (40, 512), (3, 50257):
            x, w, graph = randn(rows, cols), randn(cols), torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                outputs = everything(x, w)
            for _ in range(2):
                x.normal_()
                graph.replay()
                assert_close(outputs, everything(x, w), rtol=0, atol=0)

    def test_side_stream(self) -> None:
        """The input arrives late, so a kernel on another stream reads what was there before."""
        side, late, w = torch.cuda.Stream(), randn(40, 512), randn(512)
        want = everything(late, w)

        def agreement(launch_on: torch.cuda.Stream) -> list[bool]:
            x = torch.zeros_like(late)
            torch.cuda.synchronize()
            with torch.cuda.stream(side):
                torch.cuda._sleep(200_000_000)
                x.copy_(late)
            with torch.cuda.stream(launch_on):
                got = everything(x, w)
            torch.cuda.synchronize()
            return list(map(torch.equal, got, want))

        agreement(side)  # a first call may wait for the GPU, while it loads code or gets memory
        self.assertEqual(agreement(side), [True] * len(want))
        self.assertEqual(agreement(torch.cuda.default_stream()), [False] * len(want))

    @unittest.skipIf(torch.cuda.device_count() < 2, "it needs two GPUs")
    def test_another_device(self) -> None:
        x, w = randn(40, 512), randn(512)
        assert_close(everything(x.to(1), w.to(1)), everything(x, w), check_device=False)


def samples_of_pytorch() -> Iterator[tuple[Function, Any, Any]]:
    """Our function, PyTorch's description of its own, and each input that its tests use."""
    from torch.testing._internal.common_methods_invocations import op_db

    for info, dtype in itertools.product(op_db, TYPES):
        name = info.name.removeprefix("nn.functional.")
        if name in ("softmax", "cumsum", "rms_norm", "layer_norm"):
            for sample in info.reference_inputs("cuda", dtype):
                yield getattr(reductions, name), info, sample
                yield getattr(reductions, name), info, sample.noncontiguous()


def run_sample(f: Function, sample: Any, x: Tensor) -> Any:
    arguments = [a.to(x.dtype) if isinstance(a, Tensor) else a for a in sample.args]
    options = {k: x.dtype if v == sample.input.dtype else v for k, v in sample.kwargs.items()}
    return f(x, *arguments, **options)


@unittest.skipUnless(find_spec("expecttest"), "PyTorch's test cases need: pip install expecttest")
class CasesOfPyTorch(Check):
    def test_samples(self) -> None:
        counts: Counter[str] = Counter()
        for ours, info, sample in samples_of_pytorch():
            ours, x = partial(run_sample, ours, sample), sample.input
            with self.subTest(info.name, sample=sample.summary()):
                if sample.kwargs.get("eps", 0) < 0 or sample.kwargs.get("dtype") == torch.float64:
                    self.assertRaisesRegex((TypeError, ValueError), "must be", ours, x)
                    counts["are refused, for float64 or a negative eps"] += 1
                    continue
                theirs = partial(run_sample, info.op, sample)
                want, (dx,) = theirs(x.double()), gradients(theirs, x.double())
                self.assertEqual(ours(x).dtype, theirs(x).dtype)
                assert_near(ours(x), want, largest(want))
                assert_near(gradients(ours, x)[0], dx, 4 * largest(dx), 2)  # its terms cancel
                counts["pass"] += 1
        self.assertGreater(counts["pass"], 0)
        print("Of PyTorch's own cases,", " and ".join(f"{n} {what}" for what, n in counts.items()))


if __name__ == "__main__":
    unittest.main(testRunner=unittest.TextTestRunner(descriptions=False, verbosity=2))
