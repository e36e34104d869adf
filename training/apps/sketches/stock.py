"""Words, icons and photographs, from openly licensed packages."""

import gettext
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import install

# Name: package, and its folders of icons.
ICON_SETS = {
    "material": ("@material-design-icons/svg@0.14.15", "filled outlined round sharp"),
    "lucide": ("lucide-static@1.94.0", "icons"),
    "bootstrap": ("bootstrap-icons@1.13.2", "icons"),
    "tabler": ("@tabler/icons@3.60.0", "icons/outline icons/filled"),
    "fontawesome": ("@fortawesome/fontawesome-free@7.3.1", "svgs/solid svgs/regular"),
    "heroicons": ("heroicons@2.2.0", "24/solid 24/outline 16/solid"),
    "ionicons": ("ionicons@8.1.1", "dist/svg"),
    "remix": ("remixicon@4.9.1", "icons/*"),
    "phosphor": ("@phosphor-icons/core@2.1.1", "assets/regular assets/light assets/fill assets/bold"),
    "octicons": ("@primer/octicons@19.44.0", "build/svg"),
    "boxicons": ("boxicons@2.1.4", "svg/regular svg/solid"),
    "iconoir": ("iconoir@7.12.1", "icons/regular icons/solid"),
    "brands": ("simple-icons@16.41.0", "icons"),
}
PHOTOGRAPHS = "@tabler/preview@1.2.0"
LANGUAGES = "de fr es pl tr vi ru uk bg ar fa zh_Hans zh_Hant ja ko he el th hi ka"
# These would be taken for controls or for text.
_MISLEADING = re.compile(r"check.?box|radio|toggle|square|rectangle|letter|number|text|^circle$|\d{2}k|^\d|crop|font")
_EVERYDAY = re.compile(
    r"^(search|menu|close|x|add|plus|more.*|dots.*|(arrow|chevron).(back|left|right|down|forward)|settings|home|share"
    r"|delete|trash|edit|star|favorite|heart|person|user|check|mic|info|refresh|expand_more|notifications|bell)$"
)


@dataclass(frozen=True)
class Stock:
    words: dict[str, list[str]]
    icons: list[Path]
    everyday_icons: list[Path]
    brands: list[Path]
    photographs: list[str]

    @staticmethod
    @cache
    def of(workdir: Path) -> "Stock":
        sets = {
            name: sorted(
                file
                for folder in folders.split()
                for file in install.npm_package(workdir, spec).glob(f"{folder}/*.svg")
            )
            for name, (spec, folders) in ICON_SETS.items()
        }
        (workdir / "icons.json").write_text(json.dumps({name: list(map(str, files)) for name, files in sets.items()}))
        brands = sets.pop("brands")
        icons = [file for files in sets.values() for file in files if not _MISLEADING.search(file.stem)]
        static = install.npm_package(workdir, PHOTOGRAPHS) / "dist/static"
        photographs = [*static.glob("photos/*.jpg"), *static.glob("products/*.jpg"), *static.glob("avatars/00*.jpg")]
        return Stock(
            _words(workdir),
            icons,
            [file for file in icons if _EVERYDAY.match(file.stem)],
            brands,
            sorted(str(file.relative_to(workdir)) for file in photographs if file.stat().st_size < 400_000),
        )


def _words(workdir: Path) -> dict[str, list[str]]:
    """The interface texts of the apps that are installed, and their translations."""
    words: dict[str, set[str]] = {"en": set()}
    for language in LANGUAGES.split():
        for file in (workdir / "venv").glob(f"lib/*/site-packages/**/{language}/LC_MESSAGES/*.mo"):
            with file.open("rb") as stream:
                catalogue = gettext.GNUTranslations(stream)._catalog
            for english, translated in catalogue.items():
                if isinstance(english, str) and 1 < len(english) < 120 and not re.search(r"[%{<\n\[&\x04]", english):
                    words["en"].add(english)
                    words.setdefault(language, set()).add(re.sub(r"[<>&\"]", "", translated))
    found = {language: sorted(texts) for language, texts in words.items()}
    (workdir / "words.json").write_text(json.dumps(found))
    return found
