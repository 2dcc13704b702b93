// The marks of a network's drawing: its edges by layer, and its nodes by type.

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
  const path = ({ layer, colour, dashes }) => {
    const weight = Math.min(1, Math.sqrt(50 / (0.9 * counts[layer] + 0.1 * pairs.length)));
    return svg("path", {
      d: paths[layer],
      stroke: colour,
      "stroke-dasharray": dashes,
      "stroke-width": 0.35 + 1.15 * weight,
      "stroke-opacity": 0.1 + 0.8 * weight ** 0.8,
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
const POLYGONS = [
  [4, 0.125],
  [3, 0],
  [4, 0],
  [10, 0, 0.5],
  [6, 0],
  [3, 0.5],
  [5, 0],
  [8, 0, 0.45],
];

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
