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
const EXTRA = "#e69f00";
const DRAWING_WIDTH = 720;
const MOST_PAIRS_UNTHINNED = 150;
const STRONGEST_OF_MEMBER = 3;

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
      isSeed: member.isSeed,
      text,
      radius,
      width,
      height: 2 * radius + (text ? fontSize + 2 : 0) + 3,
    };
  });
}

/**
 * Each member keeps a few strong pairs: those in most layers, and then those whose ends share most partners.
 * What was connected stays so.
 */
function strongestOf(count, pairs) {
  const near = range(count).map(() => new Set());
  for (const { a, b } of pairs) {
    near[a].add(b);
    near[b].add(a);
  }
  const strengthOf = ({ a, b, layers: held }) => {
    let shared = 1;
    for (const node of near[a]) shared += near[b].has(node);
    return held.length + shared / (near[a].size + near[b].size);
  };
  const ranked = pairs
    .map((pair) => [strengthOf(pair), pair])
    .sort((one, other) => other[0] - one[0])
    .map(([, pair]) => pair);
  const [kept, degrees] = [new Set(), range(count).fill(0)];
  let pieces = range(count);
  const keep = (pair) => {
    if (kept.has(pair)) return;
    kept.add(pair);
    for (const end of [pair.a, pair.b]) degrees[end]++;
    const [from, to] = [pieces[pair.a], pieces[pair.b]];
    if (from !== to) pieces = pieces.map((piece) => (piece === from ? to : piece));
  };
  for (const held of new Set(ranked.map((pair) => pair.layers.length))) {
    const alike = ranked.filter((pair) => pair.layers.length === held);
    // Pairs that both ends have room for go first, or the first member of a clique would look like its hub.
    for (const ofEnds of [Math.max, Math.min]) {
      for (const pair of alike)
        if (ofEnds(degrees[pair.a], degrees[pair.b]) < STRONGEST_OF_MEMBER) keep(pair);
    }
  }
  for (const pair of ranked) if (pieces[pair.a] !== pieces[pair.b]) keep(pair);
  return [...kept];
}

/** A click on a layer's key calls `toggle` with it. */
function keysOf({ community, members, shares }, scale, colours, hidden, toggle) {
  const swatch = (text, fill, radius = 5) => ({ text, mark: disc(radius, fill), markWidth: 2 * radius });
  const used = shares.filter((share) => share.edges > 0);
  const keys = used.slice(0, LAYER_COLOURS.length).map(({ name, layer, colour, dashes }) => ({
    text: name,
    mark: line(-11, 0, 11, 0, { stroke: colour, "stroke-width": 3, "stroke-dasharray": dashes }),
    markWidth: 22,
    attributes: {
      class: "layer",
      role: "button",
      opacity: hidden.has(layer) ? 0.3 : 1,
      ...choosable(() => toggle(layer)),
    },
  }));
  if (used.length > keys.length)
    keys.push({ text: "other layers", mark: line(-8, 0, 8, 0, { stroke: OTHER_LAYERS }) });
  for (const type of TYPES_BY_COUNT.filter((one) => members.some((member) => member.type === one))) {
    keys.push({ text: result.typeNames[type], mark: nodeMark(type, 5, MEMBER), markWidth: 12 });
  }
  if (colours) {
    keys.push(...colours.keys.map(([text, fill]) => swatch(text, fill)));
  } else if (community.seeds) {
    keys.push(swatch("seed", SEED, 6));
  } else if (community.extra) {
    keys.push(swatch("in the known complex", MEMBER), swatch("extra subunit", EXTRA));
  } else if (community.parts?.length <= PART_COLOURS.length) {
    keys.push(...community.parts.map((part, at) => swatch(part.name, PART_COLOURS[at])));
  }
  return [...keys, ...scale.keys.map(([text, radius]) => swatch(text, "none", radius))];
}

function nodeColour(community, member) {
  if (member.isSeed) return SEED;
  if (community.extra?.includes(member.name)) return EXTRA;
  if (!(community.parts?.length <= PART_COLOURS.length)) return MEMBER;
  return PART_COLOURS[member.part] ?? FAINT;
}

/** A node's shape, and its name with a halo of its own, since not every editor honours paint-order. */
function markOf(point, fill, fontSize, events) {
  const { member, x, y, radius, text } = point;
  const name = (style) =>
    text &&
    label(x, y + radius + fontSize, text, {
      ...MIDDLE,
      "font-weight": member.isSeed ? "bold" : undefined,
      ...style,
    });
  const facts = `${member.score === undefined ? "" : `score ${precise(member.score)}, `}${counted(member.partners, "partner")} here, degree ${whole(member.degree)}`;
  const halo = {
    fill: "white",
    stroke: "white",
    "stroke-width": 3,
    "stroke-linejoin": "round",
    opacity: 0.85,
  };
  return {
    member,
    node: svg(
      "g",
      { class: "node", ...events },
      nodeMark(member.type, radius, fill, x, y),
      tip(`${member.name}: ${facts}`),
    ),
    name: svg("g", {}, name(halo), name({ class: "name" })),
  };
}

/** Lets the pointer that was pressed move a point, within the drawing. */
function drag(event, point, height, moved) {
  const toDrawing = event.currentTarget.ownerSVGElement.getScreenCTM().inverse();
  const move = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
    Object.assign(point, { x: Math.min(Math.max(x, 0), DRAWING_WIDTH), y: Math.min(Math.max(y, 0), height) });
    moved();
  };
  event.preventDefault();
  addEventListener("pointermove", move);
  addEventListener("pointerup", () => removeEventListener("pointermove", move), { once: true });
}

/** Returns the card, and a function that fades all but a set of members, or none. */
function drawCommunity(view) {
  const drawn = view.byImportance.slice(0, MOST_DRAWN);
  const scale = sizeScale(drawn, Boolean(view.community.scores));
  const fontSize = drawn.length > 40 ? 10 : 12;
  const points = pointsOf(drawn, scale, fontSize);
  const place = new Map(points.map((point, at) => [point.member.at, at]));
  const all = view.pairs
    .filter(({ a, b }) => place.has(a) && place.has(b))
    .map((pair) => ({ ...pair, a: place.get(pair.a), b: place.get(pair.b) }));
  const isDense = all.length > Math.max(MOST_PAIRS_UNTHINNED, 2 * STRONGEST_OF_MEMBER * points.length);
  const thinned = (pairs) => (isDense ? strongestOf(points.length, pairs) : pairs);
  const height = Math.round(Math.min(580, 110 + 70 * Math.sqrt(points.length)));
  layOut(points, thinned(all), DRAWING_WIDTH, height);
  for (const point of points) if (point.text) point.y -= (fontSize + 2) / 2;

  const card = html("div");
  const hidden = new Set();
  let [showsAll, kept, focus] = [false, null, null];

  function draw() {
    const pairs = all
      .map((pair) => ({ ...pair, layers: pair.layers.filter((layer) => !hidden.has(layer)) }))
      .filter((pair) => pair.layers.length > 0);
    const shown = showsAll ? pairs : thinned(pairs);
    const colours = colourScale(drawn);
    const [edges, focusEdges, shapes] = [svg("g"), svg("g"), svg("g")];
    const names = svg("g", { "font-size": fontSize, "pointer-events": "none" });
    let marks = [];
    const eventsOf = (point, at) => ({
      mouseenter: () => {
        const own = pairs.filter(({ a, b }) => a === at || b === at);
        focus(new Set([point.member, ...own.map(({ a, b }) => points[a + b - at].member)]), own);
      },
      mouseleave: () => focus(kept),
      pointerdown: (event) => drag(event, point, height, placeMarks),
    });

    function placeMarks() {
      const fillOf = ({ member }) =>
        colours ? colours.colourOf(member) : nodeColour(view.community, member);
      marks = points.map((point, at) => markOf(point, fillOf(point), fontSize, eventsOf(point, at)));
      show(edges, edgeMarks(points, shown, view.shares));
      show(shapes, marks.map((mark) => mark.node).reverse());
      show(
        names,
        marks.map((mark) => mark.name),
      );
      focus(kept);
    }

    focus = (
      members,
      among = members &&
        pairs.filter(({ a, b }) => members.has(points[a].member) && members.has(points[b].member)),
    ) => {
      edges.setAttribute("opacity", members ? 0.2 : 1);
      show(focusEdges, members && edgeMarks(points, among, view.shares));
      for (const mark of marks) {
        for (const part of [mark.node, mark.name])
          part.setAttribute("opacity", !members || members.has(mark.member) ? 1 : 0.25);
      }
    };
    placeMarks();

    const toggle = (layer) => {
      if (!hidden.delete(layer)) hidden.add(layer);
      draw();
    };
    const key = legend(keysOf(view, scale, colours, hidden, toggle), 4, height + 12, DRAWING_WIDTH);
    const left = view.members.length - points.length;
    const note = [
      left > 0 &&
        `The ${points.length} members with the ${view.community.scores ? "highest scores" : "most partners"} are drawn; ${whole(left)} more are in the table. `,
      shown.length < pairs.length &&
        `A few of each member's strongest pairs are drawn, ${whole(shown.length)} of ${whole(pairs.length)}. `,
      "Drag a node to move it, or click a layer's key to hide it.",
    ];
    const size = { width: DRAWING_WIDTH, height: key.bottom + 8 };
    const drawing = figure(
      { id: "network", title: "Network", name: view.community.name, ...size, note },
      edges,
      focusEdges,
      shapes,
      names,
      key.marks,
    );
    const click = () => {
      showsAll = !showsAll;
      draw();
    };
    const thinning =
      isDense &&
      html("button", { class: "thinning", click }, showsAll ? "Draw the strongest edges" : "Draw all edges");
    drawing.append(html("div", { class: "bar controls" }, thinning, colourControls(draw)));
    show(card, drawing);
  }

  draw();
  return { card, highlight: (members) => focus((kept = members)) };
}
