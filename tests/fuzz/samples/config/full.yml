seed: .
r: 0.7
self_loops: 0
eta: [1/2, 0.5]
delta: [0.4, 0.6]
lamb:
  - [1/3, 1/2]
  - [2/3, 1/2]
multiplex:
  genes:
    layers: [., ..]
    graph_type: [00, 11]
    delta: 0.5
    tau: [1/4, 3/4]
  drugs:
    layers:
      - .
bipartite:
  .: {source: drugs, target: genes, graph_type: 01}
