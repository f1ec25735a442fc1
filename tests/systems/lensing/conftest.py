import numpy as np
import pytest


@pytest.fixture
def shadow_outline():
    """Bardeen's (1973) edge of the shadow, (N, 2), as right and up on a plane one unit ahead of the camera."""

    def outline(a, inclination, distance):
        sine, cosine = np.sin(np.radians(inclination)), np.cos(np.radians(inclination))
        if a:
            r = np.linspace(*(2 + 2 * np.cos(2 / 3 * np.arccos([-abs(a), abs(a)]))), 200_000)
            delta = r**2 - 2 * r + a**2
            momentum, eta = a + r / a * (r - 2 * delta / (r - 1)), r**3 / a**2 * (4 * delta / (r - 1) ** 2 - r)
        else:
            momentum = np.sqrt(27) * sine * np.cos(np.linspace(0, np.pi, 2000))
            eta = 27 - momentum**2
        polar_squared = eta + cosine**2 * (a**2 - (momentum / sine) ** 2)
        momentum, polar = momentum[polar_squared >= 0], np.sqrt(polar_squared[polar_squared >= 0])
        sigma, delta = distance**2 + (a * cosine) ** 2, distance**2 - 2 * distance + a**2
        area = (distance**2 + a**2) ** 2 - delta * (a * sine) ** 2
        energy = np.sqrt(sigma * delta / area) / (1 - 2 * a * distance / area * momentum)
        right, up = -momentum * energy * np.sqrt(sigma / area) / sine, polar * energy / np.sqrt(sigma)
        half = np.column_stack([right, up]) / np.sqrt(1 - right**2 - up**2)[:, None]
        return np.vstack([half, half * [1, -1]])

    return outline


@pytest.fixture
def edge_error():
    """The furthest, in pixels, that the edge of a dark patch strays from an outline, all the way round."""

    def error(dark, outline, fov):
        height, width = dark.shape
        expected = outline * (height / 2 / np.tan(np.radians(fov / 2)))
        rows, columns = np.nonzero(dark[:, 1:] != dark[:, :-1])
        sides = np.column_stack([columns + 1, rows + 0.5])
        rows, columns = np.nonzero(dark[1:] != dark[:-1])
        edge = (np.vstack([sides, np.column_stack([columns + 0.5, rows + 1])]) - [width / 2, height / 2]) @ [1, -1j]
        _, spaced = np.unique(np.round(8 * expected) @ [1, 1j], return_index=True)
        gaps = np.abs(edge[:, None] - expected[spaced] @ [1, 1j])
        return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())

    return error
