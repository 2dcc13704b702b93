// The score curve, the layers' shares and the enriched sets.

const CHART_WIDTH = 420;
const MOST_ON_CURVE = 3000;
const MOST_LAYER_BARS = LAYER_COLOURS.length;

/** Members and outsiders by falling score. */
function rankingOf({ community, members }) {
  const ranking = [];
  let next = 0;
  community.outsiders?.forEach((node, at) => {
    while (next < community.outsiderPlaces[at]) ranking.push(members[next++]);
    ranking.push({ name: nodes[node], score: community.outsiderScores[at], isOutside: true });
  });
  return ranking.concat(members.slice(next, community.ranked ?? MOST_ON_CURVE));
}

function drawScores(view) {
  const ranking = rankingOf(view).filter((one) => one.score > 0);
  const hasOutsiders = ranking.some((one) => one.isOutside);
  const [left, right, top, bottom] = [52, CHART_WIDTH - 14, 10, 186];
  const low = Math.floor(Math.log10(ranking.at(-1).score));
  const high = Math.max(low + 1, Math.ceil(Math.log10(ranking[0].score)));
  const x = (rank) => left + ((right - left) * rank) / (ranking.length + 1);
  const y = (score) => bottom - ((bottom - top) * (Math.log10(score) - low)) / (high - low);
  const stride = Math.ceil((high - low) / 7);
  const decades = range(Math.floor((high - low) / stride) + 1).map((at) => high - at * stride);
  const power = (exponent) => [
    "10",
    svg("tspan", { dy: -5, "font-size": 9 }, String(exponent).replace("-", "−")),
  ];
  const colour = (one) => (one.isSeed ? SEED : one.isOutside ? FAINT : MEMBER);
  const dot = (one, at) =>
    svg(
      "circle",
      {
        cx: x(at + 1),
        cy: y(one.score),
        r: one.isSeed ? 3.5 : ranking.length > 150 ? 1.8 : 2.4,
        fill: colour(one),
        class: one.isOutside ? "outside" : "inside",
      },
      tip(`${at + 1}. ${one.name}: ${precise(one.score)}`),
    );
  const dots = ranking.map(dot);

  const lastMember = ranking.findLastIndex((one) => !one.isOutside) + 1;
  const isWhole =
    ranking.filter((one) => !one.isOutside).length === view.members.filter((one) => one.score > 0).length;
  const cut = x(lastMember + 0.5);
  const onLeft = cut > (left + right) / 2;
  const keys = [["seed", SEED], ["member", MEMBER], ...(hasOutsiders ? [["left out", FAINT]] : [])];
  const key = legend(
    keys.map(([text, fill]) => ({ text, mark: svg("circle", { r: 3.5, fill }), markWidth: 7 })),
    left,
    bottom + 40,
    right,
  );
  const passedOver = ranking
    .slice(0, lastMember)
    .filter((one) => one.isOutside)
    .map((one) => one.name);
  const note = passedOver.length
    ? `The cut also weighs ties to the members, and passed over ${counted(passedOver.length, "node")}, led by ${passedOver.slice(0, 5).join(", ")}.`
    : !isWhole && "The curve ends before the last member.";
  return figure(
    {
      id: "scores",
      title: "Scores",
      name: view.community.name,
      width: CHART_WIDTH,
      height: key.bottom,
      note,
    },
    line(left, top, left, bottom),
    decades.map((exponent) => [
      line(left - 4, y(10 ** exponent), left, y(10 ** exponent)),
      label(left - 7, y(10 ** exponent) + 4, power(exponent), END),
    ]),
    label(0, 0, "Share of visits", {
      ...MIDDLE,
      transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`,
    }),
    bottomAxis(
      left,
      right,
      bottom,
      ticksUpTo(ranking.length, 1),
      x,
      hasOutsiders ? "Rank" : "Rank among members",
    ),
    isWhole &&
      svg(
        "g",
        { class: "cut" },
        line(cut, top, cut, bottom, { stroke: MUTED, "stroke-dasharray": "4 3" }),
        label(cut + (onLeft ? -6 : 6), top + 11, `cut: ${counted(view.members.length, "member")}`, {
          fill: MUTED,
          ...(onLeft && END),
        }),
      ),
    dots.filter((_, at) => ranking[at].isOutside),
    dots.filter((_, at) => !ranking[at].isOutside),
    key.marks,
  );
}

function drawLayers({ community, shares }) {
  const shown = shares
    .slice(0, MOST_LAYER_BARS)
    .filter((share) => share.edges > 0 || layers.length <= SOLID_LAYERS);
  const left = 8 + Math.min(150, largest([0, ...shown.map((share) => textWidth(share.name))]));
  const right = CHART_WIDTH - 24 - textWidth(counted(community.members.length, "member"), 11);
  const x = (edges) => left + ((right - left) * edges) / (shares[0].edges || 1);
  const bottom = 6 + 22 * shown.length;
  const bar = (y, edges, fill, opacity) =>
    svg("rect", { x: left, y, width: x(edges) - left, height: 15, fill, opacity });
  const bars = shown.map(({ name, edges, alone, members, colour }, at) =>
    svg(
      "g",
      { class: "share" },
      tip(`${name}: ${counted(edges, "edge")}, ${whole(alone)} in no other layer`),
      label(left - 7, 16 + 22 * at, shortened(name, 150), END),
      bar(4 + 22 * at, edges, colour, 0.35),
      bar(4 + 22 * at, alone, colour, 1),
      label(x(edges) + 6, 16 + 22 * at, counted(members.size, "member"), { fill: MUTED, "font-size": 11 }),
    ),
  );
  const swatch = (opacity) => svg("rect", { x: -6, y: -6, width: 12, height: 12, fill: MEMBER, opacity });
  const key = legend(
    [
      { text: "in this layer alone", mark: swatch(1), markWidth: 12 },
      { text: "in others too", mark: swatch(0.35), markWidth: 12 },
    ],
    left,
    bottom + 40,
    CHART_WIDTH,
  );
  const rest = shares.slice(shown.length).filter((share) => share.edges > 0).length;
  return figure(
    {
      id: "layers",
      title: "Layers",
      name: community.name,
      width: CHART_WIDTH,
      height: key.bottom,
      note: rest > 0 && `And ${counted(rest, "layer")} with fewer edges.`,
    },
    bars,
    bottomAxis(left, right, bottom, ticksUpTo(shares[0].edges, 1), x, "Edges between members"),
    key.marks,
  );
}

/** `highlight` is given the members of the set that is clicked, or null when it is clicked again. */
function drawEnrichment({ community, enriched }, highlight) {
  if (!enriched.length) {
    const text = `None of ${counted(result.setsTested, "set")} is enriched at q ≤ 0.05.`;
    return html(
      "div",
      { id: "enrichment", class: "card" },
      html("h3", {}, "Enriched sets"),
      html("p", { class: "note" }, text),
    );
  }
  const left = 8 + Math.min(360, largest(enriched.map((set) => textWidth(set.name))));
  const right = DRAWING_WIDTH - 150;
  const x = (logQ) => left + ((right - left) * logQ) / enriched[0].logQ;
  const bottom = 6 + 22 * enriched.length;
  let chosen = null;
  const rows = enriched.map((set, at) => {
    const choose = () => {
      chosen = chosen === set ? null : set;
      rows.forEach((row, other) =>
        row.setAttribute("opacity", !chosen || enriched[other] === chosen ? 1 : 0.35),
      );
      highlight(chosen && new Set(chosen.shared));
    };
    return svg(
      "g",
      { role: "button", ...choosable(choose) },
      tip(`${set.name}: ${set.shared.map((member) => member.name).join(", ")}`),
      label(left - 7, 16 + 22 * at, shortened(set.name, 360), END),
      svg("rect", { x: left, y: 4 + 22 * at, width: x(set.logQ) - left, height: 15, fill: MEMBER }),
      label(
        x(set.logQ) + 6,
        16 + 22 * at,
        `${whole(set.shared.length)} of ${whole(set.size)}, q = ${chance(set.logQ)}`,
        { fill: MUTED, "font-size": 11 },
      ),
    );
  });
  const title = ["−log", svg("tspan", { dy: 3, "font-size": 9 }, "10"), svg("tspan", { dy: -3 }, " q")];
  const note = `The best of ${counted(result.setsTested, "set")} with q ≤ 0.05, against ${whole(result.background)} nodes of the network. Click one to see its members in the network.`;
  return figure(
    {
      id: "enrichment",
      title: "Enriched sets",
      name: community.name,
      width: DRAWING_WIDTH,
      height: bottom + 42,
      note,
    },
    rows,
    bottomAxis(left, right, bottom, ticksUpTo(enriched[0].logQ), x, title),
  );
}
