// One seed set's ranking, as host/report/rank_page.cpp writes it: its candidates, its layers, and the paths to one.

const PATH_ROW = 30;

/** The layers that earned most have colours of their own. */
function weightsOf(set) {
  const weights = set.weights.map((weight, layer) => ({ name: layers[layer], layer, weight }));
  weights.sort((one, other) => other.weight - one.weight);
  weights.forEach((one, rank) => {
    one.colour = layers.length === 1 ? ONLY_LAYER : (LAYER_COLOURS[rank] ?? OTHER_LAYERS);
  });
  return weights;
}

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function drawWeights(set, weights) {
  const shown = weights.slice(0, MOST_LAYER_BARS);
  const left = 8 + Math.min(190, largest(shown.map(({ name }) => textWidth(name))));
  const width = (weight) => ((CHART_WIDTH - left - 44) * weight) / weights[0].weight;
  const rest = weights.length - shown.length;
  return figure(
    {
      id: "weights",
      title: "Weights of the layers",
      name: set.name,
      width: CHART_WIDTH,
      height: 4 + 22 * shown.length,
      note: rest > 0 && `And ${counted(rest, "lighter layer")}.`,
    },
    shown.map(({ name, weight, colour }, at) =>
      svg(
        "g",
        { class: "share" },
        label(left - 7, 16 + 22 * at, shortened(name, 190), END),
        svg("rect", { x: left, y: 4 + 22 * at, width: width(weight), height: 15, fill: colour }),
        label(left + width(weight) + 6, 16 + 22 * at, percent(weight), { fill: MUTED, "font-size": 11 }),
      ),
    ),
  );
}

/** A row for each path: its seed at the left, any node between, and the candidate at the right. */
function drawPaths(candidate, weights) {
  const { name, paths } = candidate;
  const title = `How ${name} links to the seeds`;
  if (!paths.length) {
    const note = html("p", { class: "note" }, "No seed is within two steps of it.");
    return html("div", { id: "paths", class: "card" }, html("h3", {}, title), note);
  }
  const [seedX, viaX, bendX, endX] = [120, 270, 480, DRAWING_WIDTH - 120];
  const height = 10 + PATH_ROW * paths.length;
  const colourOf = (layer) => weights.find((one) => one.layer === layer).colour;
  const rows = paths.map(({ seed, via, types, isChain, layer, share }, at) => {
    const y = 24 + PATH_ROW * at;
    const middle = (bendX + endX) / 2;
    return svg(
      "g",
      { class: "path" },
      isChain && line(seedX, y, viaX, y, { stroke: MUTED, "stroke-dasharray": "3 4" }),
      svg("path", {
        d: `M${isChain ? viaX : seedX} ${y}H${bendX}C${middle} ${y} ${middle} ${height / 2 + 4} ${endX} ${height / 2 + 4}`,
        fill: "none",
        stroke: colourOf(layer),
        "stroke-width": 1 + (5 * share) / paths[0].share,
        "stroke-opacity": 0.8,
      }),
      nodeMark(types[0], 6, SEED, seedX, y),
      label(seedX - 11, y + 4, shortened(seed, 105), END),
      via !== null && [
        nodeMark(types[1], 5, MEMBER, viaX, y),
        label(viaX, y - 8, shortened(via, 110), MIDDLE),
      ],
      label(
        bendX,
        y - 7,
        `${layers.length > 1 ? `${shortened(layers[layer], 120, 11)}, ` : ""}${percent(share)}`,
        {
          ...END,
          fill: MUTED,
          "font-size": 11,
        },
      ),
    );
  });
  const drawn = paths.reduce((sum, path) => sum + path.share, 0);
  const reach = paths.some((path) => path.isChain)
    ? ". A dashed line stands for several steps."
    : " within two steps.";
  const note = `These are the heaviest paths, with ${percent(drawn)} of what it has from ${counted(candidate.seedCount, "seed")}${reach}`;
  return figure(
    { id: "paths", title, name, width: DRAWING_WIDTH, height, note },
    rows,
    nodeMark(candidate.type, 9, MEMBER, endX, height / 2 + 4),
    label(endX + 14, height / 2 + 8, shortened(name, 100), { "font-weight": "bold" }),
  );
}

function showCandidates(set) {
  const candidates = set.members.map((node, at) => ({
    ...set.candidates[at],
    node,
    type: result.types?.[node],
    name: nodes[node],
    degree: result.degrees[node],
  }));
  const weights = weightsOf(set);
  const chanceOf = (value) => chance(-Math.log10(value));
  const columns = [
    { title: "Rank", value: (one) => one.rank, format: whole, risesFirst: true, width: 62 },
    { title: "Node", value: (one) => one.name + (result.types && one.isLinked ? " (linked)" : "") },
    TYPE_COLUMN,
    { title: "Score", value: (one) => one.score, format: fixed(2), width: 66 },
    { title: "p", value: (one) => one.p, format: chanceOf, risesFirst: true, width: 76 },
    { title: "q", value: (one) => one.q, format: chanceOf, risesFirst: true, width: 76 },
    { title: "Degree", value: (one) => one.degree, format: whole, width: 76 },
    set.seedCount > 1 && { title: "Best seed", value: (one) => one.seed },
    { title: "Best layer", value: (one) => layers[one.layer] },
  ];
  const paths = html("div");
  const table = makeTable(columns.filter(Boolean), 12, choose);
  function choose(candidate) {
    table.choose(candidate);
    show(paths, drawPaths(candidate, weights));
  }
  table.setRows(candidates);
  const enriched = enrichmentOf(set, candidates);
  const heading = html(
    "div",
    { class: "bar" },
    html("h3", {}, "Candidates"),
    html(
      "span",
      { class: "count" },
      `The first ${whole(candidates.length)} of ${whole(set.tested)}. Click one for its paths.`,
    ),
  );
  show(
    document.getElementById("community"),
    html("div", { class: "bar" }, communities.length > 1 && html("h2", {}, set.name), factsOf(set)),
    html(
      "div",
      { class: "columns" },
      html("div", {}, html("div", { id: "candidates", class: "card" }, heading, table.element), paths),
      html("div", {}, layers.length > 1 && drawWeights(set, weights)),
    ),
    enriched?.length > 0 && enrichmentTable({ enriched }),
  );
  if (candidates.length) choose(candidates[0]);
}
