// A community as a graph: layers by colour, scores by size.

const MOST_DRAWN = 320; // A whole refined community.
const MOST_NAMED = 130;
const NAMED_IN_A_CROWD = 20;
const PART_COLOURS = [
  "#4477aa",
  "#ee6677",
  "#228833",
  "#ccbb44",
  "#66ccee",
  "#aa3377",
  "#ee7733",
  "#332288",
  "#99ddaa",
  "#ffaabb",
  "#885533",
  "#dddddd",
];
const DRAWING_WIDTH = 720;

/** Scores span decades, so radius follows their logarithm. Without scores, area follows partners. */
function sizeScale(drawn, hasScores) {
  const widest = Math.min(13, Math.max(6.5, 75 / Math.sqrt(drawn.length)));
  if (!hasScores) {
    const most = largest(drawn.map((member) => member.partners)) || 1;
    const radiusOf = (partners) => Math.max(3, 0.85 * widest * Math.sqrt(partners / most));
    const keys = [...new Set([Math.ceil(most / 4), most])].map((partners) => [
      counted(partners, "partner"),
      radiusOf(partners),
    ]);
    return { radiusOf: (member) => radiusOf(member.partners), keys };
  }
  // A seed's own score would dwarf the rest.
  const scores = drawn.filter((member) => !member.isSeed && member.score > 0).map((member) => member.score);
  const high = largest(scores);
  const low = Math.min(smallest(scores), high / 4);
  const radiusOf = (score) =>
    3 + ((widest - 3) * Math.log(Math.max(score, low) / low)) / Math.log(high / low);
  const keys = [low, Math.sqrt(low * high), high].map((score) => [
    `score ${score.toPrecision(2)}`,
    radiusOf(score),
  ]);
  return {
    radiusOf: (member) => (member.isSeed ? widest : scores.length ? radiusOf(member.score) : 3),
    keys: scores.length ? keys : [],
  };
}

/** Each of `drawn`, the most important first, with its size and the room that it needs. */
function pointsOf(drawn, scale, fontSize) {
  const named = drawn.length <= MOST_NAMED ? MOST_NAMED : NAMED_IN_A_CROWD;
  return drawn.map((member, rank) => {
    const text = rank < named ? shortened(member.name, 120, fontSize) : "";
    const radius = scale.radiusOf(member);
    const width = Math.max(2 * radius, textWidth(text, fontSize, member.isSeed ? "bold" : "")) + 4;
    return {
      member,
      part: member.part,
      text,
      radius,
      width,
      height: 2 * radius + (text ? fontSize + 2 : 0) + 3,
    };
  });
}

/** A pair's edges in different layers run side by side. Returns each layer's path. */
function pathsOf(points, pairs, gap) {
  const paths = layers.map(() => "");
  for (const pair of pairs) {
    const [one, other] = [points[pair.a], points[pair.b]];
    const length = Math.hypot(other.x - one.x, other.y - one.y) || 1;
    const spacing = Math.min(gap, 6 / pair.layers.length);
    pair.layers.forEach((layer, at) => {
      const aside = ((at - (pair.layers.length - 1) / 2) * spacing) / length;
      const end = ({ x, y }) =>
        `${(x + (one.y - other.y) * aside).toFixed(1)} ${(y + (other.x - one.x) * aside).toFixed(1)}`;
      paths[layer] += `M${end(one)}L${end(other)}`;
    });
  }
  return paths;
}

/** The more edges a layer has, the lighter they are, so that a dense layer hides no sparse one. */
function edgeMarks(points, pairs, shares) {
  const paths = pathsOf(points, pairs, 1.8);
  const counts = layers.map(() => 0);
  for (const pair of pairs) for (const layer of pair.layers) counts[layer]++;
  const path = ({ layer, colour }) => {
    const weight = Math.min(1, Math.sqrt(50 / (0.9 * counts[layer] + 0.1 * pairs.length)));
    return svg("path", {
      d: paths[layer],
      stroke: colour,
      "stroke-width": 0.35 + 1.15 * weight,
      "stroke-opacity": 0.05 + 0.85 * weight ** 0.8,
      "data-layer": layer,
    });
  };
  return svg("g", { fill: "none" }, shares.filter(({ layer }) => counts[layer]).map(path));
}

const outlineOf = (fill) => ({
  fill,
  stroke: fill === MEMBER || fill === SEED ? "white" : INK,
  "stroke-width": 0.8,
});

const disc = (r, fill, attributes = {}) => svg("circle", { r, ...outlineOf(fill), ...attributes });

/** Corners, the turn of the first from straight up, and for a star, how far in every other one lies. */
const POLYGONS = [[4, 0.125], [3, 0], [4, 0], [10, 0, 0.5], [6, 0], [3, 0.5], [5, 0], [8, 0, 0.45]];

/** The network's commonest type is drawn as circles, and each other as a shape of the same area. */
const TYPES_BY_COUNT = range(result.typeNames?.length ?? 0).sort(
  (one, other) => result.typeCounts[other] - result.typeCounts[one],
);

function nodeMark(type, radius, fill, cx = 0, cy = 0) {
  const place = TYPES_BY_COUNT.indexOf(type);
  if (place <= 0) return disc(radius, fill, { cx, cy });
  const [corners, turn, inner = 1] = POLYGONS[(place - 1) % POLYGONS.length];
  const outer = radius * Math.sqrt((2 * Math.PI) / (corners * inner * Math.sin((2 * Math.PI) / corners)));
  const points = range(corners).map((at) => {
    const [angle, reach] = [2 * Math.PI * (at / corners + turn), outer * (at % 2 ? inner : 1)];
    return `${(cx + reach * Math.sin(angle)).toFixed(1)},${(cy - reach * Math.cos(angle)).toFixed(1)}`;
  });
  return svg("polygon", { points: points.join(" "), ...outlineOf(fill) });
}

function keysOf({ community, members, shares }, scale) {
  const stroke = (colour) => line(-8, 0, 8, 0, { stroke: colour, "stroke-width": 3 });
  const used = shares.filter((share) => share.edges > 0);
  const keys = used
    .slice(0, LAYER_COLOURS.length)
    .map((share) => ({ text: share.name, mark: stroke(share.colour) }));
  if (used.length > keys.length) keys.push({ text: "other layers", mark: stroke(OTHER_LAYERS) });
  for (const type of TYPES_BY_COUNT.filter((one) => members.some((member) => member.type === one))) {
    keys.push({ text: result.typeNames[type], mark: nodeMark(type, 5, MEMBER), markWidth: 12 });
  }
  if (community.seeds) keys.push({ text: "seed", mark: disc(6, SEED), markWidth: 12 });
  if (community.parts?.length <= PART_COLOURS.length) {
    keys.push(
      ...community.parts.map((part, at) => ({
        text: part.name,
        mark: disc(5, PART_COLOURS[at]),
        markWidth: 10,
      })),
    );
  }
  keys.push(
    ...scale.keys.map(([text, radius]) => ({ text, mark: disc(radius, "none"), markWidth: 2 * radius })),
  );
  return keys;
}

function nodeColour(community, member) {
  if (member.isSeed) return SEED;
  if (!(community.parts?.length <= PART_COLOURS.length)) return MEMBER;
  return PART_COLOURS[member.part] ?? FAINT;
}

/** Returns the card, and a function that fades all but a set of members, or none. */
function drawCommunity(view) {
  const drawn = view.byImportance.slice(0, MOST_DRAWN);
  const scale = sizeScale(drawn, Boolean(view.community.scores));
  const fontSize = drawn.length > 40 ? 10 : 12;
  const points = pointsOf(drawn, scale, fontSize);
  const place = new Map(points.map((point, at) => [point.member.at, at]));
  const pairs = view.pairs
    .filter(({ a, b }) => place.has(a) && place.has(b))
    .map((pair) => ({ ...pair, a: place.get(pair.a), b: place.get(pair.b) }));
  const height = Math.round(Math.min(580, 110 + 70 * Math.sqrt(points.length)));
  layOut(points, pairs, DRAWING_WIDTH, height);
  for (const point of points) if (point.text) point.y -= (fontSize + 2) / 2;

  const edges = edgeMarks(points, pairs, view.shares);
  const focusEdges = svg("g");
  let kept = null;
  const marks = points.map(({ member, x, y, radius, text }, at) => {
    const own = pairs.filter(({ a, b }) => a === at || b === at);
    const mouseenter = () =>
      focus(new Set([member, ...own.map(({ a, b }) => points[a + b - at].member)]), own);
    const name = (style) =>
      text &&
      label(x, y + radius + fontSize, text, {
        ...MIDDLE,
        "font-weight": member.isSeed ? "bold" : undefined,
        ...style,
      });
    const facts = `${member.score === undefined ? "" : `score ${precise(member.score)}, `}${counted(member.partners, "partner")} here, degree ${whole(member.degree)}`;
    return {
      member,
      node: svg(
        "g",
        { class: "node", mouseenter, mouseleave: () => focus(kept) },
        nodeMark(member.type, radius, nodeColour(view.community, member), x, y),
        tip(`${member.name}: ${facts}`),
      ),
      // A halo of its own, since not every editor honours paint-order.
      name: svg(
        "g",
        {},
        name({
          fill: "white",
          stroke: "white",
          "stroke-width": 3,
          "stroke-linejoin": "round",
          opacity: 0.85,
        }),
        name({ class: "name" }),
      ),
    };
  });

  function focus(
    members,
    shown = members &&
      pairs.filter(({ a, b }) => members.has(points[a].member) && members.has(points[b].member)),
  ) {
    edges.setAttribute("opacity", members ? 0.2 : 1);
    show(focusEdges, members && edgeMarks(points, shown, view.shares));
    for (const mark of marks) {
      for (const part of [mark.node, mark.name])
        part.setAttribute("opacity", !members || members.has(mark.member) ? 1 : 0.25);
    }
  }

  const key = legend(keysOf(view, scale), 4, height + 12, DRAWING_WIDTH);
  const left = view.members.length - points.length;
  const note =
    left > 0 &&
    `The ${points.length} members with the ${view.community.scores ? "highest scores" : "most partners"} are drawn; ${whole(left)} more are in the table.`;
  const card = figure(
    {
      id: "network",
      title: "Network",
      name: view.community.name,
      width: DRAWING_WIDTH,
      height: key.bottom + 8,
      note,
    },
    edges,
    focusEdges,
    marks.map((mark) => mark.node).reverse(),
    svg(
      "g",
      { "font-size": fontSize, "pointer-events": "none" },
      marks.map((mark) => mark.name),
    ),
    key.marks,
  );
  return { card, highlight: (members) => focus((kept = members)) };
}
