"""What the environments' tests share."""

import numpy as np

# Colours and charges of more than one value, a colour named like a verb, and no Veto.
OWN_DECK = b"""name,kind,count,value,colour
Mill,certificate,5,1,light blue
Mine,certificate,3,0,light blue
Dock,certificate,8,2,end
Wild,set maker,3,,
Note,cash,9,1,
Levy,fee,3,2,
Tax,fee,3,9,
Coup,takeover,4,,
Deal,swap,3,,
Hint,tip,3,9,
"""


def any_legal(observation, rng):
    return rng.choice(np.flatnonzero(observation["action_mask"]))
