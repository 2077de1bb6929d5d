"""A student's answers to the labs, by other right methods than the worked ones."""

ANSWERS = {
    "22-lab-rollouts": """
import numpy as np
def rollout(state, rng):
    if state.outcome:
        return state.outcome.scores[0]
    return rollout(state.play(rng.sample(state.moves(), 1)[0]), rng)
def value(view, move, rng, n):
    return np.mean([rollout(x.play(move), rng) for x in [view.sample(rng) for _ in range(n)]])
def margin(payoffs):
    return 1.96 * np.std(payoffs) / len(payoffs) ** 0.5
def bot(view, rng):
    return sorted((value(view, move, rng, 60), move) for move in view.moves()[::-1])[-1][1]
""",
    "23-lab-ucb1": """
def score(total, n, pulls):
    return float("inf") if n == 0 else (total + (2 * n * log(pulls)) ** 0.5) / n
def choose(tallies):
    pulls = sum(tally[1] for tally in tallies.values())
    return sorted(tallies, key=lambda arm: score(*tallies[arm], pulls))[-1]
def bandit(arms, pull, budget):
    tallies = {arm: (pull(arm), 1) for arm in arms}
    for _ in range(budget - len(arms)):
        total, n = tallies[arm := choose(tallies)]
        tallies[arm] = total + pull(arm), n + 1
    return tallies
def bot(view, rng):
    tallies = bandit(view.moves(), lambda move: try_once(view, move, rng), 400)
    return max(tallies, key=lambda move: tallies[move][0] / tallies[move][1])
""",
    "24-lab-tree-search": """
def select(tree, state):
    if state.outcome or seen(state) not in tree:
        return [], state
    path, end = select(tree, state.play(move := choose(tree[seen(state)])))
    return [[seen(state), move], *path], end
def expand(tree, state):
    for move in state.moves():
        tree.setdefault(seen(state), {})[move] = [0.0, 0]
def back_up(tree, path, payoffs):
    for view, move in reversed(path):
        total, n = tree[view][move]
        tree[view][move] = total + payoffs[view.seat], n + 1
def grown(states, rng):
    tree = {}
    expand(tree, states[0])
    for state in states:
        path, end = select(tree, state)
        payoffs = rollout(end, rng)
        expand(tree, end)
        back_up(tree, path, payoffs)
    return tree
def search(state, rng, playouts):
    return grown([state] * playouts, rng)
def bot(view, rng):
    root = grown([view.sample(rng) for _ in range(150)], rng)[view]
    return sorted(root, key=lambda move: root[move][1])[-1]
""",
    "25-lab-regret": """
def mix_of(regrets):
    positive = np.maximum(regrets, 0)
    return positive / positive.sum() if positive.any() else np.full(len(regrets), 1 / len(regrets))
def regrets_of(mix, values):
    return np.array(values) - np.dot(mix, values)
def self_play(rounds):
    regrets, played = np.zeros(3), []
    for _ in range(rounds):
        played.append(mix_of(regrets))
        regrets += regrets_of(played[-1], values_against(played[-1]))
    return np.mean(played, axis=0)
def learn(node, mix, values, own, rival):
    node["regrets"] = node["regrets"] + rival * regrets_of(mix, values)
    node["weights"] = node["weights"] + own * np.array(mix)
def walk(nodes, cards, history, reach):
    if payoff(cards, history) is not None:
        return payoff(cards, history)
    seat, (a, b) = len(history) % 2, reach
    mix = mix_of(nodes[cards[seat] + history]["regrets"])
    values = np.array([
        walk(nodes, cards, history + move, (a, b * p) if seat else (a * p, b))
        for move, p in zip("pb", mix)
    ])
    learn(nodes[cards[seat] + history], mix, (-1) ** seat * values, reach[seat], reach[1 - seat])
    return mix @ values
nodes = train(walk, 400)
def bot(view, rng):
    timid, bold = nodes[information_set(view)]["weights"]
    return view.moves()[int(rng.uniform(0, timid + bold) > timid)]
""",
    "26-lab-q-learning": """
def choose(values, epsilon, rng):
    worse, better = sorted(values, key=values.get)
    return worse if rng.random() < epsilon / 2 else better
def target(q, reward, after):
    return reward + (max(q[after][move] for move in MOVES) if after else 0)
def update(q, counts, hand, move, goal):
    n = counts[hand][move]
    q[hand][move], counts[hand][move] = (n * q[hand][move] + goal) / (n + 1), n + 1
def learn(hands, rng):
    q, counts = new_table(), new_table()
    for hand in [deal(rng) for _ in range(hands)]:
        while hand:
            reward, after = step(hand, move := choose(q[hand], 0.3, rng), rng)
            update(q, counts, hand, move, target(q, reward, after))
            hand = after
    return q
q = learn(40_000, Random(1))
def bot(view, rng):
    return "hit" if q[hand_of(view)]["hit"] > q[hand_of(view)]["stand"] else "stand"
""",
}
