"""How a vision model is shown a screen, and how its coordinates map back."""

import re
from dataclasses import dataclass

# These sizes fit every provider's limits, so that no server scales the picture again.
LARGEST_PICTURE = (1280, 800)


@dataclass(frozen=True)
class Sight:
    """`span` is the range of a relative convention, or 0 for pixels. Sizes are multiples of `tile`."""

    order: str
    span: int = 0
    tile: int = 1

    @property
    def wording(self) -> str:
        return f"{self.order} from 0 to {self.span}" if self.span else f"{self.order} in pixels"

    def size_for(self, screen: tuple[int, int]) -> tuple[int, int]:
        scale = min(1, *(limit / side for limit, side in zip(LARGEST_PICTURE, screen, strict=True)))
        width, height = (max(int(side * scale) // self.tile, 1) * self.tile for side in screen)
        return width, height

    def point_on(self, screen: tuple[int, int], written: str) -> tuple[int, int] | None:
        numbers = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", written)]
        if len(numbers) != 2:
            return None
        point = numbers[::-1] if self.order == "y,x" else numbers
        ranges = (self.span, self.span) if self.span else self.size_for(screen)
        if not all(0 <= at <= end for at, end in zip(point, ranges, strict=True)):
            return None
        x, y = (min(round(at * side / end), side - 1) for at, side, end in zip(point, screen, ranges, strict=True))
        return x, y


SIGHTS = {
    "pixels": Sight("x,y"),
    "pixels-28": Sight("x,y", tile=28),
    "1000": Sight("x,y", 1000, 32),
    "1000-yx": Sight("y,x", 1000),
}
_FAMILIES = {
    r"qwen2[._]?5[-_]?vl|ui-tars-1[._]5": "pixels-28",
    r"qwen2[-_]?vl|qwen3[-_]?vl|qwen3[._][56]|ui-tars": "1000",
    r"gemini": "1000-yx",
    r"claude|gpt-(4o|4\.1|[5-9])": "pixels",
}


def sight_of(model: str) -> Sight | None:
    """By its family's documented convention. Any other model is taken to be blind."""
    return next((SIGHTS[name] for family, name in _FAMILIES.items() if re.search(family, model, re.I)), None)
