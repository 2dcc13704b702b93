"""The manual's walks, written out as dense matrices, with no sink and no shared code."""

import random
from dataclasses import dataclass

import numpy as np
import pandas as pd
import stratawalk


@dataclass
class Case:
    """Genes in two layers, drugs in one, diseases in none, and links among them. One name is in two types."""

    tables: dict
    kinds: dict
    directed: list

    @classmethod
    def drawn(cls, seed, with_types=True):
        draw = random.Random(seed)
        names = {"gene": [f"g{at}" for at in range(14)], "drug": [f"d{at}" for at in range(6)] + ["g0"]}
        names["disease"] = [f"s{at}" for at in range(4)]
        kinds = {"ppi": ("gene", "gene"), "tf": ("gene", "gene")}
        if with_types:
            kinds |= {"like": ("drug", "drug"), "hits": ("drug", "gene"), "causes": ("gene", "disease")}
        tables = {}
        for layer, (one, other) in kinds.items():
            pairs = [(a, b) for a in names[one] for b in names[other] if a != b or one != other]
            rows = [(*pair, draw.choice([1, 2, 7])) for pair in draw.sample(pairs, len(pairs) // 7)]
            tables[layer] = pd.DataFrame(rows, columns=["source", "target", "weight"])
        return cls(tables, kinds, ["tf", *(layer for layer in kinds if draw.random() < 0.3)])

    @property
    def has_types(self):
        return len(self.kinds) > 2

    def network(self, **options):
        if self.has_types:
            options["bipartite"] = {layer: ends for layer, ends in self.kinds.items() if ends[0] != ends[1]}
            options["node_type"] = {"gene": ["ppi", "tf"], "drug": "like"}
        return stratawalk.from_pandas(self.tables, directed=self.directed, **options)

    def flows(self):
        """The nodes, as (name, type), and each layer's weights from row to column."""
        edges = {
            layer: [((a, self.kinds[layer][0]), (b, self.kinds[layer][1]), w) for a, b, w in table.to_numpy()]
            for layer, table in self.tables.items()
        }
        nodes = sorted({end for rows in edges.values() for row in rows for end in row[:2]})
        flows = np.zeros((len(edges), len(nodes), len(nodes)))
        for flow, (layer, rows) in zip(flows, edges.items(), strict=True):
            for a, b, weight in rows:
                flow[nodes.index(a), nodes.index(b)] = weight
            if layer not in self.directed:
                flow[:] = np.maximum(flow, flow.T)
            flow /= flow.max()
        return nodes, flows


def shares(weights):
    total = weights.sum(-1, keepdims=True)
    return np.divide(weights, total, out=np.zeros_like(weights, float), where=total > 0)


def dense_scores(case, seeds, model, restart, layer_change, type_jump):
    """By (name, type). `seeds` has each one's share of the restarts."""
    nodes, flows = case.flows()
    joined = np.maximum(flows, flows.transpose(0, 2, 1)) > 0
    jumps = np.array([one != other for one, other in case.kinds.values()])
    flows = flows * (~jumps | (type_jump > 0))[:, None, None]
    common, degree, exits = joined.astype(int) @ joined, joined.sum(2), (flows > 0).sum(2)
    gain = joined.sum(0) ** (0.5 if model == "refined" else 1)
    shaped = flows * (common + 1) * gain / (degree[:, None, :] + 1)
    moves = shares(np.where((jumps | (model == "rwr"))[:, None, None], flows, shaped))
    appeal = (exits > 0).astype(float)
    if model == "refined":
        support = (joined * (common + 1) / (degree[:, None, :] + 1)).sum(2)
        appeal[~jumps] = np.sqrt(support * exits / np.maximum(degree, 1))[~jumps]

    def choice(node, arrived_in):
        within, across = appeal[:, node] * ~jumps, shares(appeal[:, node] * jumps)
        stay = shares(within)
        if arrived_in is not None and within[arrived_in] > 0:
            both = (joined[:, node] & joined[arrived_in, node]).sum(1)
            either = (joined[:, node] | joined[arrived_in, node]).sum(1)
            stay = layer_change * shares(within * (1 if model == "rwr" else (both + 1) / (either + 1)))
            stay[arrived_in] += 1 - layer_change
        jump = 0 if not across.any() else type_jump if within.any() else 1
        return jump * across + (1 - jump) * stay

    layers, count = flows.shape[:2]
    start = np.array([seeds.get(node, 0) for node in nodes], float)
    first = sum(start[node] * choice(node, None)[:, None] * moves[:, node] for node in range(count))
    onward = np.array(
        [
            (choice(node, layer)[:, None] * moves[:, node]).ravel()
            for layer in range(layers)
            for node in range(count)
        ]
    )
    arrivals = np.linalg.solve(np.eye(layers * count) - (1 - restart) * onward.T, first.ravel())
    visits = start + arrivals.reshape(layers, count).sum(0) * (1 - restart if model == "rwr" else 1)
    return pd.Series(visits / visits.sum(), pd.MultiIndex.from_tuples(nodes))
