"""Merchant Solitaire, by Gregg Jewell."""

from cardlab.games.merchant.game import Merchant

__all__ = ["Merchant"]
