"""What happens to pictures in the wild."""

import random

import cv2
import numpy as np

from deftly.vision.arrays import Pixels


def worn(pixels: Pixels, rng: random.Random) -> Pixels:
    if rng.random() < 0.15:
        pixels = np.ascontiguousarray(pixels[..., rng.sample(range(3), 3)])
    if rng.random() < 0.1:
        pixels = 255 - pixels
    if rng.random() < 0.05:
        pixels = pixels[..., [1, 1, 1]].copy()
    if rng.random() < 0.2:
        gain = rng.uniform(0.6, 1)
        pixels = np.asarray(cv2.convertScaleAbs(pixels, alpha=gain, beta=rng.random() * 255 * (1 - gain)), np.uint8)
    if rng.random() < 0.1:
        pixels = np.asarray(cv2.GaussianBlur(pixels, (3, 3), rng.uniform(0.4, 0.8)), np.uint8)
    if rng.random() < 0.35:
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 92)])[1]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
    return pixels
