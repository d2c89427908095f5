"""`trilerp.torch.grid_sample`, against PyTorch's own, SciPy and finite differences."""

import itertools
import subprocess
import sys
from functools import partial

import pytest
import scipy.ndimage

torch = pytest.importorskip("torch")

from torch.autograd import gradcheck, gradgradcheck
from torch.nn import functional
from torch.testing import assert_close

from trilerp.torch import grid_sample

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
PADDINGS = ["zeros", "border", "reflection"]
ours, theirs = (partial(each, align_corners=False) for each in (grid_sample, functional.grid_sample))
pytestmark = pytest.mark.filterwarnings("ignore:.*align_corners")


@pytest.fixture(params=DEVICES)
def device(request):
    torch.manual_seed(0)
    return request.param


def draw(device, space=(5, 6), points=(4, 7), channels=3, dtype=torch.float32):
    """An input, and a grid that passes its edges."""
    input = torch.randn(2, channels, *space, dtype=torch.float64)
    grid = torch.rand(2, *points, len(space), dtype=torch.float64) * 2.6 - 1.3
    return [each.to(device, dtype).requires_grad_() for each in (input, grid)]


def with_gradients(function, input, grid, *modes, **options):
    """The result, and both gradients of a loss that weighs each of its elements differently."""
    leaves = [each.detach().requires_grad_() for each in (input, grid)]
    result = function(*leaves, *modes, **options)
    weights = (torch.arange(result.numel(), device=result.device) * 7 % 17 - 8).reshape(result.shape) / 8
    return [result.detach(), *torch.autograd.grad(result, leaves, weights.to(result.dtype))]


def assert_same_bits(actual, expected):
    assert_close(actual, expected, rtol=0, atol=0, equal_nan=True, check_device=False)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_pytorchs_own_samples_agree(device, dtype):
    from torch.testing._internal.common_methods_invocations import op_db

    [operator] = [each for each in op_db if each.name == "nn.functional.grid_sample"]
    samples = [*operator.sample_inputs(device, dtype), *operator.reference_inputs(device, dtype)]
    assert len(samples) >= 30
    for sample in samples:
        arguments = sample.input, *sample.args
        actual = with_gradients(grid_sample, *arguments, **sample.kwargs)
        expected = with_gradients(functional.grid_sample, *arguments, **sample.kwargs)
        for found, wanted in zip(actual, expected, strict=True):
            error = 200 * torch.finfo(dtype).eps * wanted.abs().max().item()
            assert_close(
                found, wanted, rtol=0, atol=error, msg=lambda text, at=sample: f"{at.kwargs}: {text}"
            )


@pytest.mark.parametrize("mode", ["bilinear", "nearest", "bicubic"])
@pytest.mark.parametrize("padding_mode", PADDINGS)
def test_edges_ties_and_whole_pixels_are_pytorchs(device, mode, padding_mode):
    steps = torch.arange(-40, 41, dtype=torch.float64, device=device) / 8
    grid = torch.stack(torch.meshgrid(steps, steps[::3], indexing="xy"), -1)[None]
    for space, align_corners in itertools.product([(4, 5), (1, 2)], [False, True]):
        input = torch.randn(1, 1, *space, dtype=torch.float64, device=device)
        options = {"mode": mode, "padding_mode": padding_mode, "align_corners": align_corners}
        assert_close(
            with_gradients(ours, input, grid, **options), with_gradients(theirs, input, grid, **options)
        )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("has_wide_grid", [False, True])
def test_halves_are_computed_in_float32_and_rounded_once(device, dtype, has_wide_grid):
    input, grid = draw(device, dtype=dtype)
    grid = draw(device)[1] if has_wide_grid else grid
    actual = with_gradients(ours, input, grid)
    assert [each.dtype for each in actual] == [dtype, dtype, grid.dtype]
    for found, wanted in zip(actual, with_gradients(theirs, input.double(), grid.double()), strict=True):
        assert_close(found.double(), wanted, rtol=torch.finfo(found.dtype).eps / 2, atol=2e-5)


@pytest.mark.parametrize("channels", [3, 8])
def test_strides_and_devices_change_no_bit(device, channels):
    input, grid = draw("cpu", points=(9, 40), channels=channels)
    expected = with_gradients(ours, input, grid)
    layouts = [
        lambda tensor: tensor,
        lambda tensor: tensor.contiguous(memory_format=torch.channels_last),
        lambda tensor: tensor.permute(3, 2, 1, 0).contiguous().permute(3, 2, 1, 0),
        lambda tensor: tensor.repeat_interleave(2, -1)[..., ::2],
    ]
    for layout in layouts:
        assert_same_bits(with_gradients(ours, layout(input.to(device)), layout(grid.to(device))), expected)
    shared = input[:1].expand_as(input).to(device), grid[:1].expand_as(grid).to(device)
    assert_same_bits(
        with_gradients(ours, *shared), with_gradients(ours, *(each.contiguous() for each in shared))
    )


def test_threads_change_no_bit():
    script = """if True:
        import hashlib, torch
        from trilerp.torch import grid_sample
        torch.manual_seed(0)
        for items in 1, 5:
            input, grid = torch.rand(items, 2, 4, 4), torch.rand(items, 1000 // items, 1000, 2) * 2 - 1
            result = grid_sample(input.requires_grad_(), grid, align_corners=True)
            result.backward(torch.rand(result.shape) - 0.5)
            print(hashlib.sha256(input.grad.numpy()).hexdigest())
    """
    outputs = set()
    for threads in ["1", "3", "9"]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TRILERP_DEVICE", "cpu")
            patch.setenv("TRILERP_THREADS", threads)
            outputs.add(subprocess.check_output([sys.executable, "-c", script]))
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("space", "mode", "padding_mode"),
    [
        ((5,), "bilinear", "circular"),
        ((3, 4), "bilinear", "zeros"),
        ((3, 4), "bilinear", "reflection"),
        ((3, 4), "bicubic", "border"),
        ((3, 4), "nearest", "zeros"),
        ((3, 4), "bspline", "zeros"),
        ((2, 3, 2), "bilinear", "border"),
        ((2, 3, 2), "bicubic", "zeros"),
        ((6,), "bspline2", "border"),
        ((6,), "bspline4", "circular"),
        ((6,), "bspline5", "reflection"),
    ],
)
def test_first_and_second_derivatives_match_differences(device, space, mode, padding_mode):
    arguments = draw(device, space, (3, 2, 1)[: len(space)], channels=2, dtype=torch.float64)
    function = partial(ours, mode=mode, padding_mode=padding_mode, fill=0.7 * (padding_mode == "zeros"))
    assert gradcheck(function, arguments, check_forward_ad=True, check_batched_grad=True, fast_mode=True)
    assert gradgradcheck(function, arguments, check_fwd_over_rev=True, fast_mode=True)


@pytest.mark.parametrize(
    ("order", "padding_mode", "scipy_mode"),
    [
        (1, "circular", "grid-wrap"),
        (1, "zeros", "grid-constant"),
        (3, "circular", "grid-wrap"),
        (5, "reflection", "mirror"),
    ],
)
def test_splines_wrapping_fills_and_pixels_are_scipys(device, order, padding_mode, scipy_mode):
    input, grid = (each.detach() for each in draw(device, (4, 5, 6), (2, 3, 4), dtype=torch.float64))
    mode, fill = {1: "bilinear", 3: "bspline", 5: "bspline5"}[order], 2.5 * (padding_mode == "zeros")
    actual = grid_sample(input, 6 * grid, mode, padding_mode, True, fill=fill, pixel_units=True)
    points = 6 * grid[1].flip(-1).movedim(-1, 0).cpu()
    expected = scipy.ndimage.map_coordinates(
        input[1, 2].cpu(), points, order=order, mode=scipy_mode, cval=fill
    )
    assert_close(actual[1, 2].cpu().numpy(), expected)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int32, torch.int64, torch.bool])
def test_labels_keep_their_type_and_every_bit(device, dtype):
    grid = draw(device)[1]
    labels = (torch.arange(2 * 30, device=device).reshape(2, 1, 5, 6) * (2**55 + 1)).to(dtype)
    places = theirs(torch.arange(60.0, device=device).reshape(labels.shape), grid, "nearest", "border").long()
    assert_same_bits(ours(labels, grid, "nearest", "border"), labels.flatten()[places])


def test_float_atomics_come_near_the_exact_sums(device):
    for dtype in torch.float32, torch.float16:
        arguments = draw(device, points=(20, 40), dtype=dtype)
        assert_close(with_gradients(ours, *arguments, float_atomics=True), with_gradients(ours, *arguments))


def test_a_nan_in_the_gradient_reaches_the_texels_that_it_does_in_pytorch(device):
    input, grid = draw(device)
    given = torch.randn(2, 3, 4, 7, device=device)
    given[0, 1, 2, 3], given[1, 0, 1, 1], given[1, 2, 3, 0] = torch.nan, torch.inf, -torch.inf
    actual, expected = (
        torch.autograd.grad(each(input, grid / 2), input, given)[0] for each in (ours, theirs)
    )
    assert 0 < (~actual.isfinite()).sum() <= 12
    assert_close(actual, expected, equal_nan=True)


@pytest.mark.parametrize("padding_mode", PADDINGS)
def test_wild_coordinates_give_numbers(device, padding_mode):
    input = draw(device)[0]
    wild = torch.tensor([torch.nan, torch.inf, -torch.inf, 3e38, -1e10, 0.3], device=device)
    grid = torch.cartesian_prod(wild, wild).expand(2, 1, -1, -1)
    actual = with_gradients(ours, input, grid, padding_mode=padding_mode)
    assert all(each.isfinite().all() for each in actual)
    assert_same_bits(actual[0], ours(input, torch.where(grid.isnan(), -1, grid), padding_mode=padding_mode))


@pytest.mark.parametrize(
    ("shape", "points"), [((0, 3, 4, 5), (2, 2)), ((2, 0, 4, 5), (2, 2)), ((2, 3, 4, 5), (0, 2))]
)
def test_an_empty_batch_works(device, shape, points):
    arguments = torch.ones(shape, device=device), torch.zeros(shape[0], *points, 2, device=device)
    result, *gradients = with_gradients(ours, *arguments)
    assert result.shape == (*shape[:2], *points)
    assert_same_bits(gradients, [torch.zeros_like(each) for each in arguments])


@pytest.mark.parametrize(
    ("shapes", "options", "words"),
    [
        ([(1, 1, 2, 2), (1, 1, 1, 2)], {"mode": "garbage"}, "but got: 'garbage'"),
        ([(1, 1, 2, 2), (1, 1, 1, 2)], {"padding_mode": "garbage"}, "but got: 'garbage'"),
        ([(1, 1, 2, 2), (1, 1, 1, 1, 3)], {}, "expected grid to have size 2 in last dimension"),
        ([(1, 1, 2, 2), (2, 1, 1, 2)], {}, "expected grid and input to have same batch size"),
        ([(1, 1, 2, 2), (1, 1, 2)], {}, "input and grid with same number of dimensions"),
        ([(1, 1, 0, 2), (1, 1, 1, 2)], {}, "expected input to have non-empty spatial dimensions"),
    ],
)
def test_errors_are_pytorchs(shapes, options, words):
    with pytest.raises((ValueError, RuntimeError), match=words) as expected:
        theirs(*map(torch.zeros, shapes), **options)
    with pytest.raises(expected.type, match=words):
        ours(*map(torch.zeros, shapes), **options)


def test_types_that_do_not_go_together_are_refused():
    input, grid = (each.detach() for each in draw("cpu"))
    for arguments in [
        (input, grid.double()),
        (input.double(), grid),
        (input.long(), grid),
        (input, grid.long()),
    ]:
        for function in ours, theirs:
            with pytest.raises(RuntimeError):
                function(*arguments)


def test_the_operators_are_well_registered(device):
    input, grid = draw(device)
    sampling = "edges", 2, 0, "linear,border", 0.0, True, [], [], False, None
    torch.library.opcheck(torch.ops.trilerp.warp, (input, None, grid, [4, 7], input.dtype, *sampling))
    given = torch.randn(2, 3, 4, 7, device=device, requires_grad=True)
    torch.library.opcheck(
        torch.ops.trilerp.warp_backward, (given, input, None, grid, [True, False, True], *sampling)
    )


@pytest.mark.parametrize("dynamic", [False, True])
def test_it_compiles_to_one_graph(device, dynamic):
    def model(input, grid):
        return grid_sample(2 * input, grid / 2, padding_mode="border", align_corners=True) + 1

    compiled = torch.compile(
        model, fullgraph=True, dynamic=dynamic, backend="inductor" if dynamic else "aot_eager"
    )
    for arguments in draw(device), draw(device, (7, 4), (3, 5)):
        assert_same_bits(with_gradients(compiled, *arguments), with_gradients(model, *arguments))


def test_function_transforms_agree_with_loops(device):
    input, grid = (each.detach() for each in draw(device, dtype=torch.float64))
    grids = torch.stack([grid, grid / 2, -grid])
    assert_same_bits(
        torch.vmap(ours, (None, 0))(input, grids), torch.stack([ours(input, each) for each in grids])
    )

    def loss(function, input, grid):
        return function(input, grid).square().sum()

    each_gradient = torch.vmap(torch.func.grad(partial(loss, ours), (0, 1)), (None, 0))(input, grids)
    for number, each in enumerate(grids):
        assert_close(
            [part[number] for part in each_gradient],
            torch.func.grad(partial(loss, theirs), (0, 1))(input, each),
        )
    assert_close(
        torch.func.jacfwd(ours, 1)(input, grid), torch.autograd.functional.jacobian(theirs, (input, grid))[1]
    )


@pytest.mark.parametrize(
    "types", [("bfloat16", "bfloat16"), ("bfloat16", "float32"), ("float32", "bfloat16")]
)
def test_autocast_gives_pytorchs_type(device, types):
    arguments = [each.to(getattr(torch, name)) for each, name in zip(draw(device), types, strict=True)]
    with torch.autocast(device, torch.bfloat16):
        actual, expected = (with_gradients(each, *arguments) for each in (ours, theirs))
    assert [each.dtype for each in actual] == [each.dtype for each in expected]
    assert_close(actual[0], theirs(*(each.float() for each in arguments)).to(actual[0].dtype))


def test_nothing_is_tracked_without_gradients_and_a_write_is_noticed(device):
    input, grid = draw(device)
    for context in torch.no_grad, torch.inference_mode:
        with context():
            assert not ours(input, grid).requires_grad
    moved = grid + 0
    result = ours(input, moved)
    moved += 1
    with pytest.raises(RuntimeError, match="inplace"):
        result.sum().backward()


def test_importing_trilerp_imports_no_framework():
    script = "import sys, trilerp.ndimage; assert not {'torch', 'jax'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
