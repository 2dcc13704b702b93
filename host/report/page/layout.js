// Places a community's nodes. It draws its own random numbers, so a figure is the same every time.

/** Shortest paths, in which an edge is shorter the more neighbours its ends share, and long between parts. */
function distancesOf(points, pairs) {
  const count = points.length;
  const near = range(count).map((node) => new Set([node]));
  for (const { a, b } of pairs) {
    near[a].add(b);
    near[b].add(a);
  }
  const distances = range(count).map(() => new Float32Array(count).fill(Infinity));
  for (const { a, b } of pairs) {
    let shared = 0;
    for (const node of near[a]) shared += near[b].has(node);
    const length = 1.8 - shared / (near[a].size + near[b].size - shared);
    distances[a][b] = distances[b][a] = points[a].part === points[b].part ? length : 3 * length;
  }
  distances.forEach((through, middle) => {
    for (const from of distances) {
      const first = from[middle];
      for (let to = 0; to < count; to++) if (first + through[to] < from[to]) from[to] = first + through[to];
    }
  });
  // Long paths count for less, or a few stragglers would squeeze the rest. Parts that no path joins stay near.
  const [shrinking, leastGap, gapOverLongest] = [0.7, 1.3, 0.8];
  const shrunk = distances.map((from) => from.map((distance) => distance ** shrinking));
  const longest = largest(shrunk.map((from) => largest(from.filter(Number.isFinite))));
  const far = Math.max(leastGap, gapOverLongest * longest);
  return shrunk.map((from) => from.map((distance) => (Number.isFinite(distance) ? distance : far)));
}

/** Stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman). */
function spreadByDistance(points, distances) {
  // Park and Miller's generator, so that a drawing is the same every time.
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (const point of points) Object.assign(point, { x: random(), y: random() });
  const terms = points.flatMap((_, a) => range(a).map((b) => [a, b]));
  const [rounds, firstStep, lastStep] = [40, largest(distances.map(largest)) ** 2, 0.02];
  for (let round = 0; round < rounds; round++) {
    const step = firstStep * (lastStep / firstStep) ** (round / (rounds - 1));
    for (let left = terms.length; left > 0; left--) {
      const drawn = Math.floor(random() * left);
      const term = terms[drawn];
      terms[drawn] = terms[left - 1];
      terms[left - 1] = term;
      const one = points[term[0]];
      const other = points[term[1]];
      const wanted = distances[term[0]][term[1]];
      const dx = one.x - other.x;
      const dy = one.y - other.y;
      const length = Math.sqrt(dx * dx + dy * dy) || 1e-6;
      const share = (Math.min(1, step / wanted ** 2) * (length - wanted)) / (2 * length);
      one.x -= share * dx;
      one.y -= share * dy;
      other.x += share * dx;
      other.y += share * dy;
    }
  }
}

/** Turns the longest axis level, and stretches the points over the box. */
function fitToBox(points, width, height) {
  const mean = (value) => points.reduce((sum, point) => sum + value(point), 0) / points.length;
  const [x, y] = [mean((point) => point.x), mean((point) => point.y)];
  const angle =
    Math.atan2(
      2 * mean((p) => (p.x - x) * (p.y - y)),
      mean((p) => (p.x - x) ** 2 - (p.y - y) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const point of points)
    [point.x, point.y] = [point.x * cos + point.y * sin, point.y * cos - point.x * sin];
  const spans = ["x", "y"].map((axis) => {
    const values = points.map((point) => point[axis]);
    return {
      axis,
      middle: (largest(values) + smallest(values)) / 2,
      length: largest(values) - smallest(values),
    };
  });
  const [sideMargins, endMargins, mostStretch] = [90, 60, 1.6];
  const rooms = [width - sideMargins, height - endMargins];
  const scales = rooms.map((room, at) => room / (spans[at].length || 1e-9));
  spans.forEach(({ axis, middle }, at) => {
    const scale = Math.min(scales[at], mostStretch * smallest(scales));
    for (const point of points) point[axis] = [width, height][at] / 2 + (point[axis] - middle) * scale;
  });
}

/** Pushes apart the points whose boxes overlap, along the line between them. */
function separate(points, width, height) {
  // Boxes grow into the room that there is, which opens up dense parts.
  const taken = points.reduce((sum, point) => sum + point.width * point.height, 0) / (width * height);
  const [mostGrowth, wantedCover, mostRounds, clearance, damping] = [1.7, 0.42, 300, 1.02, 0.4];
  const growth = Math.min(mostGrowth, Math.max(1, Math.sqrt(wantedCover / taken)));
  for (let round = 0, moved = true; moved && round < mostRounds; round++) {
    moved = false;
    for (let a = 0; a < points.length; a++) {
      const one = points[a];
      for (let b = 0; b < a; b++) {
        const other = points[b];
        const dx = one.x - other.x || 0.01;
        const dy = one.y - other.y || 0.01;
        const apart =
          Math.max(Math.abs(dx) / (one.width + other.width), Math.abs(dy) / (one.height + other.height)) *
          (2 / growth);
        if (apart >= 1) continue;
        const push = (clearance / apart - 1) * damping;
        const [first, second] = [one.isPinned ? 0 : push, other.isPinned ? 0 : push];
        one.x += first * dx;
        one.y += first * dy;
        other.x -= second * dx;
        other.y -= second * dy;
        moved = true;
      }
    }
    for (const point of points) {
      point.x = Math.min(Math.max(point.x, point.width / 2), width - point.width / 2);
      point.y = Math.min(Math.max(point.y, point.height / 2), height - point.height / 2);
    }
  }
}

/** A lone seed is pinned to the middle, and a few stand in a ring around it. Many stay among their partners. */
function centreSeeds(points, width, height) {
  const mostCentred = 6;
  const seeds = points.filter((point) => point.isSeed);
  if (seeds.length > mostCentred || 2 * seeds.length >= points.length) return;
  const radius = seeds.length === 1 ? 0 : 0.3 * seeds.length * largest(seeds.map((seed) => seed.width));
  // Each keeps to the side on which its partners are.
  const angleOf = (seed) => Math.atan2(seed.y - height / 2, seed.x - width / 2);
  const angles = seeds.sort((one, other) => angleOf(one) - angleOf(other)).map(angleOf);
  seeds.forEach((seed, at) => {
    const angle = angles[0] + (2 * Math.PI * at) / seeds.length;
    Object.assign(seed, {
      x: width / 2 + radius * Math.cos(angle),
      y: height / 2 + radius * Math.sin(angle),
    });
    seed.isPinned = seeds.length === 1;
  });
}

/** Gives each of `points`, which has a width and a height, and may have a part or be a seed, the x and y of its middle. */
function layOut(points, pairs, width, height) {
  spreadByDistance(points, distancesOf(points, pairs));
  fitToBox(points, width, height);
  centreSeeds(points, width, height);
  separate(points, width, height);
}
