"""The gallery's pictures, which are the explorer's own drawings. No game is solved for them."""

import io
import random
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from strongsolve.kit import text
from strongsolve.loading.catalogue import load
from strongsolve.showing.boards import board_of
from strongsolve.showing.notebook import svg_of
from strongsolve.showing.turns import Standing

# A position, or so many random plies from the start. Any other game is shown at its start.
SHOWN: dict[str, str | int] = {
    "achi": 5,
    "checkers": "B:W18,K22:BK5,12",
    "chess": "8/8/8/3k4/8/2K5/8/6R1 w - -",
    "connect4": 9,
    "domineering": 3,
    "dots": 7,
    "gobblers": "(sM).l/.(Sm)./..(sL) S",
    "hanoi": "33211111",
    "hex": 7,
    "lights_out": 4,
    "morris": 11,
    "notakto": 3,
    "octal": "7,4",
    "pocket_cube": "R U2 F' R",
    "popout": 7,
    "quixo": 12,
    "sim": 7,
    "sliding": "8,6,7/2,5,4/3,.,1",
    "teeko": 7,
    "tictactoe": 5,
    "y": 5,
}
MOST_WIDTH, MOST_HEIGHT = 320, 220
_COLOURS = 96


def draw(names: list[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name in names:
            page.set_content(f'<body style="color: #20262e">{_svg(name)}')
            image = Image.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB")
            image = image.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
            image.save(folder / f"{name}.png", optimize=True)


def _svg(name: str) -> str:
    game, shown, chance = load(name).game, SHOWN.get(name, 0), random.Random(0)
    position = text.parse_position(game, shown) if isinstance(shown, str) else game.start
    standing, claims = Standing(), []
    for _ in range(0 if isinstance(shown, str) else shown):
        going_on = [
            m for m in game.moves(position) if not game.primitive(game.do_move(position, m))
        ]
        move, board = chance.choice(going_on), board_of(game, position, standing.side)
        claims.append(board.gestures[text.move_text(game, position, move)].claims)
        position, standing = game.do_move(position, move), standing.after(game, position, move)
    scene = board_of(game, position, standing.side).scene
    return svg_of(scene, *claims, most=(MOST_WIDTH, MOST_HEIGHT))
