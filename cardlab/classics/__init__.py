"""Textbook games in the public domain, each one short file on the kit."""

from cardlab.classics.blackjack import Blackjack
from cardlab.classics.hearts import Hearts
from cardlab.classics.kuhn import KuhnPoker
from cardlab.classics.leduc import LeducPoker

__all__ = ["Blackjack", "Hearts", "KuhnPoker", "LeducPoker"]
