"""Two players who never wait, and a referee who sees every tap reach their game."""

from threading import Lock
from typing import NamedTuple
from urllib.parse import parse_qs

from random_taps import BOXES, PhoneUser
from yacht_solver import Game, InputError, SavedGame
from yacht_web.errors import StatusError
from yacht_web.games import Games

# There are few of each, so that both phones often write the same score in the same box.
SCORES, ROLLS = ["12", "16"], ["3333", "1236", "4444", "2356"]

# It looks and taps in one go, so that the test knows just what the player saw.
_ACT = """([action, draws, score, roll, echo]) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const draw = (cells) => cells[Math.floor(draws.pop() * cells.length)];
    const press = (selector) => document.querySelector(selector)?.click();
    const faces = () => all("#hand .die:not(.blank) use");
    const dice = () => faces().map((each) => each.getAttribute("href").at(-1)).join("");
    const waiting = () => Object.entries(localStorage).filter(([key]) => key.includes(" tap "))
        .map(([, tap]) => JSON.parse(tap)).sort((first, second) => first.order - second.order);
    const any = (look) => draw(all(`.cell[data-box]:not([data-box=w])${look}`));
    const open = ":is(.open, .offer)";
    const entry = any(".unsent") ?? any(`:not(${open})`);
    const roller = () => all("[data-player]").findIndex((head) => head.matches(".now"));
    const write = (cell) => (cell?.click(), press(`#choices [data-value='${score}']`));
    const fill = () => any(`${open}[data-seat='${roller()}']`)?.click();
    const actions = {
        write: () => write(document.getElementById(echo) ?? any(open)),
        correct: () => write(entry),
        clear: () => entry && (entry.click(), press("#clear-entry")),
        move: () => entry && (entry.click(), press("#move-entry"), any(open)?.click()),
        undo: () => press("#undo"),
        turn: () => ([...roll].forEach((face) => press(`#pad-${face}`)), fill()),
    };
    const [before, diceBefore] = [waiting(), dice()];
    (diceBefore ? fill : actions[action])();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    // A gesture that waits for an answer would become a tap behind the referee's back.
    for (const [key, text] of Object.entries(localStorage))
        if (key.includes(" entered "))
            localStorage.setItem(key, JSON.stringify({ ...JSON.parse(text), later: [] }));
    const made = waiting().filter(({ id }) => !before.some((tap) => tap.id === id));
    return { before, made, diceBack: diceBefore ? "" : dice() };
}"""
_ACTIONS = {"write": 5, "turn": 5, "undo": 4, "clear": 2, "move": 2, "correct": 1}


class Tapped(NamedTuple):
    phone: object
    words: str
    fields: dict
    cells: dict  # What it is to make some cells hold.
    undoes: str | None
    hidden_by: dict  # For each of those cells, this phone's own tap that was still waiting there.
    arrivals: int  # How many taps had reached the game when it was tapped.
    dice_back: str  # Those that an Undo put back on the phone's table.


class Arrival(NamedTuple):
    tap: str
    before: Game
    after: Game
    is_refused: bool


class Referee:
    def __init__(self, monkeypatch):
        self.tapped, self.arrivals, self.last_write = {}, [], None
        move, one_at_a_time = Games.move, Lock()

        def watched(games, game_id, made, version, tap, *more):
            with one_at_a_time:
                before, is_refused = SavedGame.open(game_id).game, False
                try:
                    return move(games, game_id, made, version, tap, *more)
                except (InputError, StatusError):
                    is_refused = True
                    raise
                finally:
                    after = SavedGame.open(game_id).game
                    self.arrivals.append(Arrival(tap, before, after, is_refused))

        monkeypatch.setattr(Games, "move", watched)

    def assert_nothing_is_lost(self, lists):
        made, claims, stranded = set(), [{}], None
        for arrival in self.arrivals:
            tap = self.tapped[arrival.tap]
            if arrival.tap in made or arrival.is_refused:
                assert arrival.after == arrival.before, f"It was refused or made already: {tap}"
                claims.append(claims[-1])
            else:
                made.add(arrival.tap)
                claims.append(self._claims_after(arrival, tap, claims))
            if arrival.is_refused and "action" not in tap.fields:  # It is a roll, or its box.
                assert _depends_on_a_change(tap, arrival.before, stranded), f"Refused: {tap}"
                if "box" in tap.fields and _dice_on(arrival.before) == _dice_seen(tap):
                    stranded = tap
            elif _dice_on(arrival.after) != _dice_on(arrival.before):
                stranded = None

        # A refused tap and the Undo that takes it back cancel out, and neither is a loss.
        undone = {tap.undoes: id_ for id_, tap in self.tapped.items() if tap.undoes}
        cancelled = {each for pair in undone.items() if made.isdisjoint(pair) for each in pair}
        for id_, tap in self.tapped.items():
            is_listed = f"Not entered: {tap.words}." in " ".join(lists)
            assert id_ in made or id_ in cancelled or is_listed, f"It vanished: {tap}"
        assert len(made) > len(self.tapped) / 2

    def _claims_after(self, arrival, tap, claims):
        """By cell, the taps that the game has acknowledged as writing its score."""
        before, after = _entries(arrival.before), _entries(arrival.after)
        held = dict(claims[-1])
        for cell in (each for each in before if before[each] != after.get(each)):
            assert cell in tap.cells, f"{cell} was changed in passing: {tap}"
            unseen = held.pop(cell, set()) - self._seen(arrival.tap, cell, claims)
            assert not unseen, f"{[self.tapped[each].words for each in unseen]} went with: {tap}"
        for cell, entry in tap.cells.items():
            points, _, dice = entry.partition("/")
            if entry:
                assert cell in after, f"It was not written: {tap}"
                assert dice == after[cell][1] if points == "…" else points == after[cell][0], tap
                held[cell] = held.get(cell, set()) | {arrival.tap}
            elif cell in after:
                held[cell] = held[cell] - self._own(arrival.tap, cell)
                assert held[cell], f"It was not cleared: {tap}"
        if tap.dice_back and after != before:
            assert _dice_on(arrival.after)[1] == tap.dice_back, f"The dice are gone: {tap}"
        return held

    def _own(self, id_, cell):
        """The same phone's taps that were still waiting in this cell."""
        earlier = self.tapped[id_].hidden_by.get(cell)
        return {earlier} | self._own(earlier, cell) if earlier else set()

    def _seen(self, id_, cell, claims):
        """The most that its player can have known of. A waiting tap hides what came after it."""
        own = self._own(id_, cell)
        arrivals = min(self.tapped[each].arrivals for each in {id_, *own})
        return own.union(*(each.get(cell, ()) for each in claims[: arrivals + 1]))


class AtTheTable(PhoneUser):
    def __init__(self, referee, *given):
        super().__init__(*given)
        self.referee = referee

    def enter(self):
        random, referee = self.random, self.referee
        [action] = random.choices([*_ACTIONS], _ACTIONS.values())
        score, echo = random.choice(SCORES), ""
        writer, *written = referee.last_write or [self]
        if random.random() < 0.7 and writer is not self:
            echo, score = written
        draws = [random.random() for _ in range(5)]
        self.page.locator("#card").wait_for()
        done = self.page.evaluate(_ACT, [action, draws, score, random.choice(ROLLS), echo])
        for tap in done["made"]:
            fields = parse_qs(tap["query"], keep_blank_values=True)
            hidden_by = {cell: each["id"] for each in done["before"] for cell in each["cells"]}
            referee.tapped[tap["id"]] = Tapped(
                self,
                tap["words"],
                {name: values[0] for name, values in fields.items()},
                tap["cells"],
                tap.get("undoes"),
                hidden_by,
                len(referee.arrivals),
                done["diceBack"] if action == "undo" else "",
            )
            if fields.get("action") == ["write"]:
                [(cell, score)] = tap["cells"].items()
                referee.last_write = self, f"cell-{cell}", score


def _entries(game):
    """Each one's points and dice, by cell."""
    return {
        f"{game.players.index(turn.player)}-{BOXES.index(turn.box)}": (
            str(turn.points),
            "".join(map(str, turn.rolls[-1])) if turn.rolls else "",
        )
        for turn in game.turns
    }


def _dice_on(game):
    """The roller's seat and the dice, or nothing."""
    return (game.seat, "".join(map(str, game.dice))) if game.dice else (None, "")


def _dice_seen(tap):
    seat, _, _, dice = tap.fields["turn"].split(".")
    return (int(seat), dice) if dice else (None, "")


def _depends_on_a_change(tap, game, stranded):
    """`stranded` is the refused tap whose dice are still on the table, if any."""
    seat, filled = map(int, tap.fields["turn"].split(".")[:2])
    card = game.cards[seat]
    if len(card.filled) > filled or tap.fields.get("box") in card.filled:
        return True
    are_its_own_strays = (
        "rolled" in tap.fields
        and stranded
        and stranded.phone is tap.phone
        and tap.hidden_by.keys() & stranded.cells
    )
    return _dice_on(game) != _dice_seen(tap) and not are_its_own_strays
