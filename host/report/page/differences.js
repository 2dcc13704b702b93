// Two networks compared, as host/report/compare_page.cpp writes it: a list of nodes, and what one gained and lost.

const MOST_CHANGES_DRAWN = 14;
const LOST = "#0072b2";
const GAINED = "#d55e00";

/** The node in the middle, with the members that only the first network has at the left, and the other's at the right. */
function drawChange({ name, lost, gained, degrees, shared }) {
  const rows = Math.max(1, Math.min(MOST_CHANGES_DRAWN, Math.max(lost.length, gained.length)));
  const [x, y, reach] = [DRAWING_WIDTH / 2, 34 + 12 * rows, 210];
  const side = (names, way, colour, title) => {
    const shown = names.slice(0, MOST_CHANGES_DRAWN);
    const more = names.length > shown.length ? `, the first ${shown.length}` : "";
    return [
      label(x + way * reach, 16, `${title}: ${whole(names.length)}${more}`, {
        ...MIDDLE,
        fill: colour,
        "font-weight": "bold",
      }),
      shown.map((member, at) => {
        const own = y + 24 * (at - (shown.length - 1) / 2);
        return svg(
          "g",
          { class: way < 0 ? "lost" : "gained" },
          line(x, y, x + way * reach, own, { stroke: colour, "stroke-opacity": 0.5 }),
          disc(5, colour, { cx: x + way * reach, cy: own, stroke: "white" }),
          label(x + way * (reach + 10), own + 4, shortened(member, 130), way < 0 ? END : {}),
        );
      }),
    ];
  };
  const note = `It has ${counted(degrees[0], "partner")} in the first network and ${whole(degrees[1])} in the other, ${whole(shared)} of them in both.`;
  return figure(
    {
      id: "change",
      title: `The communities of ${name}`,
      name,
      width: DRAWING_WIDTH,
      height: 44 + 24 * rows,
      note,
    },
    side(lost, -1, LOST, "Only in the first"),
    side(gained, 1, GAINED, "Only in the other"),
    disc(9, SEED, { cx: x, cy: y }),
    label(x, y - 18, shortened(name, 160), { ...MIDDLE, "font-weight": "bold" }),
  );
}

/** Each node's distance against the fewer of its two numbers of partners. */
function drawDistances(all, choose) {
  const [left, right, top, bottom] = [52, CHART_WIDTH - 14, 10, 230];
  const partnersOf = (one) => Math.min(...one.degrees);
  const mostPartners = Math.max(2, largest(all.map(partnersOf)));
  const [low, high] = [
    Math.min(0, smallest(all.map((one) => one.distance))),
    Math.max(0.1, largest(all.map((one) => one.distance))),
  ];
  const x = (partners) => left + 6 + ((right - left - 6) * Math.log(partners)) / Math.log(mostPartners);
  const y = (distance) => bottom - ((bottom - top) * (distance - low)) / (high - low);
  const dot = (one) =>
    svg(
      "circle",
      {
        cx: x(partnersOf(one)),
        cy: y(one.distance),
        r: 2.2,
        fill: one.q <= 0.05 ? SEED : FAINT,
        "fill-opacity": 0.6,
        click: () => choose(one),
      },
      tip(one.name),
    );
  const key = legend(
    [
      ["q ≤ 0.05", SEED],
      ["others", FAINT],
    ].map(([text, fill]) => ({ text, mark: svg("circle", { r: 3.5, fill }), markWidth: 7 })),
    left,
    bottom + 40,
    CHART_WIDTH,
  );
  const ticks = [1, 3, 10, 30, 100, 300, 1000, 3000].filter((tick) => tick <= mostPartners);
  return figure(
    { id: "distances", title: "Distances", name: "compare", width: CHART_WIDTH, height: key.bottom },
    line(left, top, left, bottom),
    ticksUpTo(high).map((tick) => [
      line(left - 4, y(tick), left, y(tick)),
      label(left - 7, y(tick) + 4, String(tick), END),
    ]),
    label(0, 0, "Distance", { ...MIDDLE, transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }),
    bottomAxis(left, right, bottom, ticks, x, "Partners in the network with fewer"),
    all.map(dot).reverse(),
    key.marks,
  );
}

function showDifferences() {
  const all = result.differences.map((one, at) => ({ ...one, rank: at + 1 }));
  const chanceOf = (value) => chance(-Math.log10(value));
  const columns = [
    { title: "Rank", value: (one) => one.rank, format: whole, risesFirst: true, width: 62 },
    { title: "Node", value: (one) => one.name },
    { title: "Distance", value: (one) => one.distance, format: fixed(2), width: 86 },
    { title: "Excess", value: (one) => one.excess, format: fixed(2), width: 76 },
    { title: "q", value: (one) => one.q, format: chanceOf, risesFirst: true, width: 76 },
    { title: "Degree", value: (one) => one.degrees[0], format: whole, width: 76 },
    { title: "In the other", value: (one) => one.degrees[1], format: whole, width: 104 },
  ];
  const change = html("div");
  const table = makeTable(columns, 12, choose);
  function choose(one) {
    table.choose(one);
    show(change, drawChange(one));
  }
  const input = () =>
    table.setRows(all.filter((one) => one.name.toLowerCase().includes(box.value.trim().toLowerCase())));
  const box = html("input", {
    type: "search",
    placeholder: "Search by name",
    "aria-label": "Search by name",
    input,
  });
  table.setRows(all);
  show(
    document.getElementById("community"),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        {},
        html("div", { id: "differences", class: "card" }, html("div", { class: "bar" }, box), table.element),
        change,
      ),
      html("div", {}, drawDistances(all, choose)),
    ),
  );
  choose(all[0]);
}
