"""`resample` and `ndimage` under JAX's transformations."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trilerp
from trilerp import ndimage

jax = pytest.importorskip("jax")
jnp = jax.numpy


def draw(*shape):
    return jnp.asarray(np.random.default_rng(shape).normal(size=shape))


def ours(input, matrices, displacements):
    return trilerp.resample(input, matrices=matrices, displacements=displacements, mode="grid-constant")


def theirs(input, matrices, displacements):
    moved = jnp.indices(input.shape[2:]) + displacements
    points = (
        jnp.einsum("nij,njyx->niyx", matrices[..., :2], moved, precision="highest")
        + matrices[..., 2, None, None]
    )
    sample = partial(jax.scipy.ndimage.map_coordinates, order=1)
    return jax.vmap(jax.vmap(sample, (0, None)))(input, points)


def arguments():
    return draw(2, 3, 6, 7), jnp.eye(2, 3) + draw(2, 2, 3) / 10, draw(2, 2, 6, 7)


def gradients(function, of=(0, 1, 2)):
    return jax.grad(lambda *given: jnp.sin(function(*given)).sum(), of)


def test_jit_changes_no_bit():
    expected = ours(*map(np.asarray, arguments()))
    assert_allclose(expected, theirs(*arguments()), atol=1e-5)
    for _ in range(2):
        assert_array_equal(jax.jit(ours)(*arguments()), expected)


@pytest.mark.parametrize("of", [(0, 1, 2), (0,), (1,), (2,)])
def test_gradients_are_those_of_jaxs_own_sampling(of):
    expected = gradients(theirs, of)(*arguments())
    for function in gradients(ours, of), jax.jit(gradients(ours, of)):
        for found, wanted in zip(function(*arguments()), expected, strict=True):
            assert_allclose(found, wanted, rtol=1e-4, atol=1e-4)


def test_vmap_agrees_with_a_loop():
    input, matrices, displacements = arguments()
    stack = jnp.stack([displacements, -displacements, displacements / 2])
    for function in ours, gradients(ours):
        found = jax.jit(jax.vmap(function, (None, None, 0)))(input, matrices, stack)
        each = [function(input, matrices, vectors) for vectors in stack]
        expected = jax.tree.map(lambda *parts: jnp.stack(parts), *each)
        jax.tree.map(partial(assert_allclose, rtol=1e-5, atol=1e-5), found, expected)


@pytest.mark.parametrize("function", [partial(ndimage.zoom, zoom=1.5), partial(ndimage.rotate, angle=20)])
def test_ndimage_has_its_adjoint(function):
    input = draw(6, 7)
    result, pull_back = jax.vjp(jax.jit(function), input)
    assert_array_equal(result, function(np.asarray(input)))
    given = draw(*result.shape)
    assert_allclose((pull_back(given)[0] * input).sum(), (given * result).sum(), rtol=1e-4)


def test_bfloat16_is_rounded_once():
    input, *maps = arguments()
    narrow = input.astype(jnp.bfloat16)
    expected = ours(narrow.astype(jnp.float32), *maps).astype(jnp.bfloat16)
    for function in ours, jax.jit(ours):
        assert jnp.array_equal(function(narrow, *maps), expected)
    assert gradients(ours)(narrow, *maps)[0].dtype == jnp.bfloat16


def test_jax_is_told_what_it_cannot_trace():
    with pytest.raises(TypeError, match="`angle` is being traced"):
        jax.jit(partial(ndimage.rotate, jnp.ones((3, 3))))(10.0)
