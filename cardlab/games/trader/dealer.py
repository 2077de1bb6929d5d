"""What each move does. A `Dealer` copies a state, makes one move, and builds the next state."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cardlab.core.chance import Stream, shuffled
from cardlab.core.events import Event, row
from cardlab.core.state import Outcome, State, built
from cardlab.core.words import counted
from cardlab.games.trader.cards import HAND, PLAYS, Holdings, Pile, TraderCard, but_for
from cardlab.games.trader.moves import AIMS, SEATS, THROWS, Move, aiming, regrouping
from cardlab.games.trader.rules import Phase, TraderRules, TraderView


@dataclass(frozen=True, repr=False)
class TraderState(State):
    mover: TraderView  # the view of the seat to move, or an onlooker's at the end
    hands: tuple[Pile, ...]
    deck_out: Pile  # top card first
    passed: Pile  # passed cards that are still in a hand
    throw: str  # sealed, by the seat whose turn it is
    seed: int
    reshuffles: int

    def __post_init__(self) -> None:
        self.share(self.mover)

    def seen_by(self, seat: int | None) -> TraderView:
        seen = self.mover
        if seat == seen.seat:
            return seen
        if seat is None:
            return seen.but(seat=None, hand=(), passed=(), throw="")
        return seen.but(
            seat=seat,
            hand=self.hands[seat],
            passed=passed_within(seen.game, seat, self.hands, self.passed),
            throw=self.throw if seat == seen.turn else "",
        )

    def moves(self) -> list[Move]:
        return [*self.mover.legal]

    def cards(self) -> list[TraderCard]:
        return [*sum(self.hands, ()), *self.deck_out, *self.mover.face_up]

    def resolve(self, move: Move, seconds: float | None, draws: bool = True) -> "TraderState":
        """The next state. With `draws` false, a new turn starts without drawing any cards."""
        seen = self.mover
        dealer = seen.game.dealer(
            seen, self.hands, self.deck_out, self.passed, self.throw, self.seed, self.reshuffles
        )
        dealer.draws = draws
        dealer.decide(move, seconds)
        after: TraderState = dealer.state()
        return after


def passed_within(
    game: TraderRules, seat: int | None, hands: tuple[Pile, ...], passed: Pile
) -> Pile:
    """The passed cards that the seat and its partner hold."""
    if not passed or seat is None:
        return ()
    partner = game.partners[seat]
    held = hands[seat] if partner is None else hands[seat] + hands[partner]
    known: Pile = ()
    for card in passed:
        for other in held:
            if other.index == card.index:
                known += (card,)
                break
    return known


MOST_TIES = 10
MOST_DECISIONS = 19_900  # no turn begins after so many, so that any game can be saved
_SHAPES = [throw.verb for throw in THROWS]
_bare = lru_cache(maxsize=256)(Event)  # events with no details come up again and again


@lru_cache(maxsize=256)
def _drew(seat: int, count: int) -> Event:
    return Event("draw", seat, "{who} drew {0}.", (counted(count, "card"), count))


class Dealer:
    draws = True  # whether a turn that begins also fills its hand

    def __init__(
        self,
        seen: TraderView,
        hands: tuple[Pile, ...],
        deck_out: Pile,
        passed: Pile,
        throw: str,
        seed: int,
        reshuffles: int,
    ) -> None:
        self.seen, self.game = seen, seen.game
        self.hands, self.deck_out, self.passed = [*hands], deck_out, passed
        self.hand_sizes = [*seen.hand_sizes]
        self._passed = passed  # as the view knows it
        self.throw, self.seed, self.reshuffles = throw, seed, reshuffles
        self.holdings, self.locked, self.deck_in = [*seen.holdings], seen.locked, seen.deck_in
        self.round, self.turn, self.plays_left = seen.round, seen.turn, seen.plays_left
        self.phase: Phase = seen.phase
        self.aimed, self.ties, self.idle = seen.aimed, seen.ties, seen.idle
        self.elapsed, self.turn_elapsed = seen.elapsed, seen.turn_elapsed
        self.decisions, self.outcome = seen.decisions, seen.outcome
        self.to_move = seen.to_move or 0
        self.events: tuple[Event, ...] = ()

    def state(self) -> TraderState:
        hands, seat = tuple(self.hands), None if self.outcome else self.to_move
        game, passed, events = self.game, self.passed, self.seen.events
        events = events.then(self.events) if self.events else events
        view = {**self.seen.__dict__}  # quicker to overwrite than to build
        view["_listed"] = ()
        view.pop("trail", None)
        view["holdings"], view["hand_sizes"] = tuple(self.holdings), tuple(self.hand_sizes)
        view["locked"], view["events"] = self.locked, events
        view["deck_in"], view["deck_out_size"] = self.deck_in, len(self.deck_out)
        view["round"], view["turn"], view["plays_left"] = self.round, self.turn, self.plays_left
        view["phase"], view["aimed"], view["ties"] = self.phase, self.aimed, self.ties
        view["idle"], view["decisions"] = self.idle, self.decisions
        view["elapsed"], view["turn_elapsed"] = self.elapsed, self.turn_elapsed
        view["outcome"], view["to_move"], view["seat"] = self.outcome, seat, seat
        view["hand"] = () if seat is None else hands[seat]
        if passed is not self._passed or seat != self.seen.seat:
            view["passed"] = passed_within(game, seat, hands, passed)
        view["throw"] = self.throw if seat == self.turn else ""
        state = {
            "mover": built(TraderView, view),
            "hands": hands,
            "deck_out": self.deck_out,
            "passed": passed,
            "throw": self.throw,
            "seed": self.seed,
            "reshuffles": self.reshuffles,
            "game": game,
            "to_move": seat,
            "outcome": self.outcome,
            "events": events,
        }
        return built(TraderState, state)

    def tell(self, kind: str, seat: int | None, template: str, *details: Any) -> None:
        if details:
            self.events += (row(Event, (kind, seat, template, details)),)
        else:
            self.events += (_bare(kind, seat, template),)

    def decide(self, move: Move, seconds: float | None) -> None:
        self.decisions += 1
        if move.card:
            self.play(move, move.card)
        elif self.aimed:
            self.answer(move, self.aimed)
        else:
            self.tell("end", self.turn, "{who} ended the turn.")
            self.end_turn()

    # A turn

    def play(self, move: Move, card: TraderCard) -> None:
        seat, verb = self.turn, move.verb
        self.take_from_hand(seat, card)
        self.plays_left -= 1
        self.idle &= verb == "pass"
        if verb in AIMS:
            self.events += (aiming(seat, move),)
            return self.ask(move, move.rival if verb != "dividend" else self.game.rivals[seat][0])
        if verb == "bank":
            self.tell("bank", seat, "{who} banked {0}.", card)
            self.holdings[seat] = self.holdings[seat].plus(card)
        elif verb == "table":
            self.tell("table", seat, "{who} tabled {0}.", card)
            beside = move.mine[0].colour if move.mine else ""
            if self.hold(seat, self.holdings[seat].plus(card, beside)):
                self.judge(seat)
        elif verb == "pass":
            self.pass_to_partner(card)
        elif verb == "tip":
            self.tell("tip", seat, "{who} played {0}.", card)
            self.draw(card.value)
            self.deck_in += (card,)
        else:
            self.tell("discard", seat, "{who} played {0} for no effect.", card)
            self.deck_in += (card,)
        return self.after_card()

    def pass_to_partner(self, card: TraderCard) -> None:
        partner = self.game.partners[self.turn]
        assert partner is not None
        self.tell("pass", self.turn, "{who} passed a card to {0:object}.", SEATS[partner])
        self.hands[partner] += (card,)
        self.hand_sizes[partner] += 1
        self.passed += (card,)
        self.lock(partner, True)

    def after_card(self) -> None:
        if self.aimed and self.aimed.card:
            self.deck_in += (self.aimed.card,)
        self.aimed, self.phase, self.ties, self.to_move = None, "play", 0, self.turn
        if not self.outcome and self.turn_is_over():
            self.end_turn()

    def turn_is_over(self) -> bool:
        return not self.plays_left

    def end_turn(self) -> None:
        if self.decisions >= MOST_DECISIONS:
            return self.finish("max_moves")
        if self.turn + 1 == self.game.players:
            if self.idle or self.round == self.game.last_round:
                return self.finish("stalled" if self.idle else "max_rounds")
            self.round, self.idle = self.round + 1, True
        self.turn = self.to_move = (self.turn + 1) % self.game.players
        self.plays_left, self.turn_elapsed = PLAYS, 0.0
        if self.locked[self.turn]:
            self.lock(self.turn, False)
        return self.draw(self.draws * (HAND - len(self.hands[self.turn])))

    def draw(self, wanted: int) -> None:
        while wanted > 0 and (self.deck_out or self.deck_in):
            if not self.deck_out:
                self.reshuffle()
            drawn, self.deck_out = self.deck_out[:wanted], self.deck_out[wanted:]
            self.events += (_drew(self.turn, len(drawn)),)
            self.hands[self.turn] += drawn
            self.hand_sizes[self.turn] += len(drawn)
            wanted, self.idle = wanted - len(drawn), False

    def reshuffle(self) -> None:
        used, self.deck_in, self.reshuffles = self.deck_in, (), self.reshuffles + 1
        told = "Deck In, {0}, was shuffled to make a new Deck Out."
        self.tell("shuffle", None, told, counted(len(used), "card"), used)
        self.deck_out = tuple(shuffled(used, self.seed, f"deck {self.reshuffles}"))

    # A card aimed at a rival

    def ask(self, aimed: Move, rival: int | None) -> None:
        """Ask a rival to answer a card. They are asked with or without a Veto, to hide which."""
        assert rival is not None
        self.aimed = aimed if aimed.rival == rival else aimed.at(rival)
        self.to_move = rival
        if aimed.verb in ("fee", "dividend"):
            self.phase = "pay"
            if not self.holdings[rival].wealth and not self.holdings[rival].payable:
                self.tell("paid", rival, "{who} had nothing to pay with.")
                self.answered(self.aimed)
        elif "veto" in self.game.deck.kinds:
            self.phase = "veto"
        else:
            self.allow(self.aimed)

    def answer(self, move: Move, aimed: Move) -> None:
        seat = self.to_move
        if move.verb == "allow":
            self.allow(aimed)
        elif move.verb == "veto":
            veto = next(card for card in self.hands[seat] if card.kind == "veto")
            self.take_from_hand(seat, veto)
            self.deck_in += (veto,)
            self.tell("veto", seat, "{who} played {0} and cancelled {1}.", veto, aimed.card)
            self.answered(aimed)
        elif move.verb == "pay":
            self.tell("paid", seat, "{who} paid {0:object} {1}.", SEATS[self.turn], move.mine)
            self.exchange(seat, (), move.mine)
            self.answered(aimed)
        else:
            self.seal(move.verb, aimed)

    def answered(self, aimed: Move) -> None:
        rivals = self.game.rivals[self.turn]
        if aimed.verb == "dividend" and self.to_move != rivals[-1] and not self.outcome:
            self.ask(aimed, rivals[rivals.index(self.to_move) + 1])
        else:
            self.after_card()

    def allow(self, aimed: Move) -> None:
        rival = self.to_move
        if aimed.verb == "rps":
            self.phase, self.to_move = "throw", self.turn
            return
        told = "{who} took {1} from {0:object}" + (" in exchange for {2}." if aimed.mine else ".")
        self.tell("take", self.turn, told, SEATS[rival], aimed.theirs, aimed.mine)
        self.exchange(rival, aimed.mine, aimed.theirs)
        self.after_card()

    def seal(self, throw: str, aimed: Move) -> None:
        assert aimed.rival is not None
        seat, rival = self.turn, aimed.rival
        if self.to_move == seat:
            self.tell("seal", seat, "{who} chose a throw.")
            self.throw, self.to_move = throw, rival
            return
        told = "{who} threw {0}, and {1:object} threw {2}."
        self.tell("throw", seat, told, self.throw, SEATS[rival], throw)
        lead, self.throw = (_SHAPES.index(self.throw) - _SHAPES.index(throw)) % 3, ""
        if not lead:
            self.ties, self.to_move = self.ties + 1, seat
            if self.ties < MOST_TIES:
                return
            self.tell("coin", None, "After {0} drawn throws, a coin decided.", self.ties)
            lead = Stream(self.seed, "coin", self.decisions).choice([1, 2])
        winner, gives, takes = (seat, (), aimed.theirs) if lead == 1 else (rival, aimed.mine, ())
        loser = SEATS[seat + rival - winner]
        self.tell("take", winner, "{who} won {1} from {0:object}.", loser, gives + takes)
        self.exchange(rival, gives, takes)
        self.after_card()

    # Moving cards

    def take_from_hand(self, seat: int, card: TraderCard) -> None:
        self.hands[seat] = hand = but_for(self.hands[seat], card)
        self.hand_sizes[seat] = len(hand)
        for other in self.passed:
            if other.index == card.index:
                self.passed = but_for(self.passed, card)

    def lock(self, seat: int, locked: bool) -> None:
        locks = [*self.locked]
        locks[seat] = locked
        self.locked = tuple(locks)

    def exchange(self, rival: int, gives: Pile, takes: Pile) -> None:
        seat = self.turn
        mine, theirs = self.holdings[seat], self.holdings[rival]
        made = self.hold(seat, mine.trading(gives, takes))
        if self.hold(rival, theirs.trading(takes, gives)) or made:
            self.judge(seat, rival)

    def hold(self, seat: int, holdings: Holdings) -> bool:
        """Set a seat's holdings, and tell how its sets changed. Returns whether it gained one."""
        before, self.holdings[seat] = self.holdings[seat], holdings
        if holdings.sets != before.sets or holdings.waiting != before.waiting:
            self.events += regrouping(seat, before, holdings)
        return len(holdings.sets) > len(before.sets)

    def judge(self, *seats: int) -> None:
        """End the game if one of these seats has reached the target. The first such seat wins."""
        target = self.game.sets_to_win
        if target is None or max(scores := self.game.scores(self.holdings)) < target:
            return
        for seat in seats:
            if not self.outcome and scores[seat] >= target:
                self.finish("target", self.game.team(seat))

    def finish(self, reason: str, winners: tuple[int, ...] = ()) -> None:
        scores = self.game.scores(self.holdings)
        seats = range(self.game.players)
        winners = winners or tuple(seat for seat in seats if scores[seat] == max(scores))
        share = len(self.game.team(0)) / len(winners)
        self.outcome = Outcome(
            winners, reason, scores, tuple(share * (s in winners) for s in seats)
        )
        self.events += (self.game.ending(self.outcome),)
