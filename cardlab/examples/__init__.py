"""Games on the kit, to copy and alter. Each is one file, with its sheet of cards beside it."""

from cardlab.examples.beacons import Beacons
from cardlab.examples.deckbuilder import KitDeckBuilder
from cardlab.examples.go_fish import GoFish
from cardlab.examples.klondike import Klondike
from cardlab.examples.market_day import MarketDay
from cardlab.examples.merchant import KitMerchant

__all__ = ["Beacons", "GoFish", "KitDeckBuilder", "KitMerchant", "Klondike", "MarketDay"]
