// HirHide's strata: a row for each level, and a box for each community, under its parent.

const STRATA_WIDTH = 1200;
const LEVEL_HEIGHT = 20;

/** From pale, for a community in plain view, to dark for one that stronger ones cover. */
function hiddennessColour(hiddenness) {
  const share = Math.min(1, hiddenness / 2);
  const channel = (pale, dark) => Math.round(pale + (dark - pale) * share);
  return `rgb(${channel(205, 23)}, ${channel(226, 74)}, ${channel(240, 132)})`;
}

/** Shares a stretch among communities by size. Overlapping ones may add up to more than `size`. */
function placeBoxes(siblings, size, left, width, boxes) {
  const perMember =
    width /
    Math.max(
      size,
      siblings.reduce((sum, one) => sum + one.members.length, 0),
    );
  for (const community of siblings) {
    const own = perMember * community.members.length;
    boxes.push({ community, left, width: own });
    placeBoxes(community.parts ?? [], community.members.length, left, own, boxes);
    left += own;
  }
  return boxes;
}

function boxMark({ community, left, width }, top, open, text = community.name.split(".").at(-1)) {
  const y = top + (community.level - 1) * LEVEL_HEIGHT;
  return svg(
    "g",
    { role: "button", click: () => open(community) },
    svg("rect", {
      x: left,
      y,
      width: width - Math.min(1, width / 4),
      height: LEVEL_HEIGHT - 2,
      fill: hiddennessColour(community.hiddenness),
    }),
    width > 20 &&
      width > textWidth(text, 11) + 6 &&
      label(left + width / 2, y + 13, text, {
        ...MIDDLE,
        "font-size": 11,
        fill: community.hiddenness > 1.1 ? "white" : INK,
      }),
    tip(
      `${community.name}: ${counted(community.members.length, "member")}, hiddenness ${community.hiddenness.toFixed(2)}`,
    ),
  );
}

/** The way down to a community, and all that is beside and inside it, across the whole width. */
function drawBranch(chosen, open) {
  const [left, width] = [54, STRATA_WIDTH - 56];
  const trunk = chosen.parts ? chosen : (chosen.parent ?? chosen);
  const boxes = placeBoxes([trunk], trunk.members.length, left, width, []);
  for (let above = trunk.parent; above; above = above.parent) boxes.push({ community: above, left, width });
  const depth = largest(boxes.map((box) => box.community.level));
  const textOf = ({ community, width: room }) => {
    const members = community.members.slice(0, 30).map((node) => nodes[node]);
    const name = community.name.split(".").at(-1);
    return room < 70 ? name : shortened(`${name}: ${members.join(", ")}`, room - 8, 11);
  };
  const own = boxes.find((box) => box.community === chosen);
  const outline = {
    x: own.left,
    y: 2 + (chosen.level - 1) * LEVEL_HEIGHT,
    width: own.width,
    height: LEVEL_HEIGHT - 2,
  };
  return figure(
    {
      id: "branch",
      title: `Inside ${trunk.name}`,
      name: trunk.name,
      width: STRATA_WIDTH,
      height: 4 + depth * LEVEL_HEIGHT,
    },
    range(depth).map((level) => label(0, 15 + level * LEVEL_HEIGHT, `Level ${level + 1}`, { fill: MUTED })),
    boxes.filter((box) => box.width >= 0.15).map((box) => boxMark(box, 2, open, textOf(box))),
    svg("rect", { ...outline, fill: "none", stroke: SEED, "stroke-width": 2 }),
  );
}

/** Returns the card, and a function that outlines a community. */
function drawStrata(open) {
  const left = 54;
  const outlines = new Map();
  let bottom = 0;
  let tooSmall = 0;
  const marks = result.strata.map(({ modularity, agreement }, at) => {
    const roots = communities.filter((one) => one.stratum === at + 1 && one.level === 1);
    const boxes = placeBoxes(roots, result.nodeCount, left, STRATA_WIDTH - left - 2, []);
    const depth = largest([0, ...boxes.map((box) => box.community.level)]);
    const top = bottom + 24;
    bottom = top + depth * LEVEL_HEIGHT + 6;
    for (const box of boxes)
      outlines.set(box.community, {
        x: box.left,
        y: top + (box.community.level - 1) * LEVEL_HEIGHT,
        width: box.width,
      });
    const drawn = boxes.filter((box) => box.width >= 0.15);
    tooSmall += boxes.length - drawn.length;
    const facts = `${counted(boxes.length, "community", "communities")}, modularity ${modularity.toFixed(3)}${agreement === null ? "" : `, agreement with an independent run ${agreement.toFixed(2)}`}`;
    return [
      label(0, top - 8, [
        svg("tspan", { "font-weight": "bold" }, `Stratum ${at + 1}`),
        svg("tspan", { dx: 10, fill: MUTED }, facts),
      ]),
      range(depth).map((level) =>
        label(0, top + level * LEVEL_HEIGHT + 13, `Level ${level + 1}`, { fill: MUTED }),
      ),
      drawn.map((box) => boxMark(box, top, open)),
    ];
  });
  const swatch = (hiddenness) =>
    svg("rect", { x: -8, y: -6, width: 16, height: 12, fill: hiddennessColour(hiddenness) });
  const key = legend(
    [
      [0, "hiddenness 0: in plain view"],
      [1, "1"],
      [2, "2: covered by stronger ones"],
    ].map(([value, text]) => ({ text, mark: swatch(value) })),
    left,
    bottom,
    STRATA_WIDTH,
  );
  const outline = svg("rect", { height: LEVEL_HEIGHT - 2, fill: "none", stroke: SEED, "stroke-width": 2 });
  const note = `Width is size; click a community to open it.${tooSmall ? ` ${whole(tooSmall)} too narrow to draw are in the table.` : ""}${result.choice && ` On the number of strata: ${result.choice}.`}`;
  const card = figure(
    {
      id: "strata",
      title: "Strata and levels",
      name: "hidden",
      width: STRATA_WIDTH,
      height: key.bottom,
      note,
    },
    marks,
    outline,
    key.marks,
  );
  const branch = html("div");
  const choose = (community) => {
    fill(outline, outlines.get(community), []);
    show(branch, (community.parts || community.parent) && drawBranch(community, open));
  };
  return { card: [card, branch], choose };
}
