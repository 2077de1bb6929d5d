"""Turns a policy that was trained in an environment into a bot."""

from collections.abc import Callable
from random import Random

from cardlab.core.errors import CardlabError, IllegalMove, quote
from cardlab.core.game import Bot
from cardlab.core.state import Move, View
from cardlab.core.words import listed
from cardlab.envs.decision import Decision, Observation, layout_of


def as_bot(policy: Callable[[Observation, Random], int]) -> Bot:
    """A bot that asks `policy(observation, rng)` for actions until they make a move.

    The policy gets just the observations that the game's environment would give it.
    """
    if not callable(policy):
        raise CardlabError(f"A policy is a function of observation and rng, not {quote(policy)}.")

    def bot(view: View, rng: Random) -> Move:
        if not view.moves():
            raise CardlabError("This seat has no move to make.")
        layout = layout_of(view.game)
        decision = Decision(layout, view)
        while decision.move is None:
            action = decision.number(policy(decision.observation(), rng))
            if action not in decision.legal:
                raise IllegalMove(
                    f"The policy chose action {action}, {layout.actions[action]!r}, and the mask "
                    f"allows only {listed(decision.legal, 'or')}."
                )
            decision.take(action)
        return decision.move

    bot.__name__ = getattr(policy, "__name__", "policy")
    return bot
