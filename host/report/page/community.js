// One community's figures and tables.

/** What a result says of its communities, for the list and for each one's heading. */
const FACTS = [
  { title: "Rank", value: (one) => one.rank, format: whole, risesFirst: true, width: 66 },
  { title: "Stratum", value: (one) => one.stratum, format: whole, risesFirst: true, width: 84 },
  { title: "Level", value: (one) => one.level, format: whole, risesFirst: true, width: 66 },
  { title: "Size", value: (one) => (one.candidates ? null : one.members.length), format: whole, width: 62 },
  { title: "Seeds", value: (one) => one.seedCount, format: whole, width: 70 },
  { title: "p of their closeness", value: (one) => one.setP, format: precise, risesFirst: true, width: 160 },
  { title: "Candidates at q ≤ 0.05", value: (one) => one.significant, format: whole, width: 180 },
  { title: "Sharpness", value: (one) => one.sharpness, format: fixed(3), width: 100 },
  { title: "Score", value: (one) => one.score, format: precise, width: 70 },
  { title: "Support", value: (one) => one.support, format: whole, width: 84 },
  { title: "Density", value: (one) => one.density, format: fixed(2), width: 80 },
  { title: "Modularity", value: (one) => one.modularity, format: precise, width: 98 },
  { title: "Hiddenness", value: (one) => one.hiddenness, format: fixed(2), width: 106 },
  { title: "Reproducibility", value: (one) => one.reproducibility, format: fixed(2), width: 128 },
  { title: "Status", value: (one) => one.status, width: 74 },
  { title: "Screen", value: (one) => one.screen, width: 76 },
  { title: "Nearest known", value: (one) => one.nearest, width: 150 },
  { title: "Overlap", value: (one) => one.overlap, format: fixed(2), width: 82 },
].filter((fact) => communities.some((one) => (fact.value(one) ?? null) !== null));

const fact = (title, ...content) =>
  html("span", { class: "fact" }, html("span", {}, title), " ", html("b", {}, content));

const factsOf = (community) =>
  FACTS.filter(({ value }) => (value(community) ?? null) !== null).map(({ title, value, format = String }) =>
    fact(title, format(value(community))),
  );

function headingOf({ community, pairs }, open) {
  const link = (other) => html("button", { click: () => open(other) }, other.name);
  const listed = (title, items, separator = ", ") =>
    items?.length > 0 &&
    html(
      "p",
      {},
      html("span", { class: "count" }, `${title}: `),
      items.map((item, at) => [at > 0 && separator, item]),
    );
  return [
    html(
      "div",
      { class: "bar" },
      communities.length > 1 && html("h2", {}, community.name),
      factsOf(community),
      fact("Joined pairs", whole(pairs.length)),
    ),
    listed("Inside", community.parent && [link(community.parent)]),
    listed("Parts", community.parts?.map(link)),
    listed("Not in the known complex", community.extra),
    listed("Its subunits that are missing", community.missing),
    listed("Patterns that speak for a complex", community.patterns, "; "),
  ];
}

function tableCard(id, title, columns, rows, rowsInView, ...buttons) {
  const table = makeTable(columns, rowsInView);
  table.setRows(rows);
  return html(
    "div",
    { id, class: "card" },
    html("div", { class: "bar" }, html("h3", {}, title), buttons),
    table.element,
  );
}

function memberTable({ community, byImportance: members }) {
  const columns = [
    { title: "Node", value: (member) => member.name + (member.isSeed ? " (seed)" : "") },
    TYPE_COLUMN,
    community.scores && { title: "Score", value: (member) => member.score, format: precise, width: 80 },
    community.shares && {
      title: "Share",
      value: (one) => community.shares[one.at],
      format: fixed(2),
      width: 70,
    },
    { title: "Partners", value: (member) => member.partners, format: whole, width: 86 },
    !result.types && { title: "Degree", value: (member) => member.degree, format: whole, width: 78 },
  ];
  const click = () =>
    save(`${community.name}-members.txt`, "text/plain", members.map((member) => `${member.name}\n`).join(""));
  return tableCard(
    "members",
    "Members",
    columns.filter(Boolean),
    members,
    12,
    html("button", { click }, "Save list"),
  );
}

function enrichmentTable({ enriched }) {
  const columns = [
    { title: "Set", value: (set) => set.name, width: 380 },
    { title: "Shared", value: (set) => set.shared.length, format: whole, width: 76 },
    { title: "Size", value: (set) => set.size, format: whole, width: 62 },
    { title: "Fold", value: (set) => set.fold, format: fixed(1), width: 70 },
    { title: "p", value: (set) => set.logP, format: chance, width: 80 },
    { title: "q", value: (set) => set.logQ, format: chance, width: 80 },
    {
      title: "Members in it",
      value: (set) => set.shared.map((member) => member.name).join(", "),
      sorts: false,
    },
  ];
  return tableCard("shared", "Members of the enriched sets", columns, enriched, enriched.length);
}

/** `open` shows another community. */
function showCommunity(community, open) {
  const view = examine(community);
  const drawing = drawCommunity(view);
  show(
    document.getElementById("community"),
    headingOf(view, open),
    html(
      "div",
      { class: "columns" },
      html("div", {}, drawing.card, view.enriched && drawEnrichment(view, drawing.highlight)),
      html(
        "div",
        {},
        community.scores && drawScores(view),
        layers.length > 1 && view.pairs.length > 0 && drawLayers(view),
        memberTable(view),
      ),
    ),
    view.enriched?.length > 0 && enrichmentTable(view),
  );
}
