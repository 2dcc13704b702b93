// The page: its heading, the list of communities, and the record of the run.

const bestSetOf = (community) => result.sets[community.enriched[0]?.[0]]?.name;

/**
 * Each word must be in a community's name, a member's, or that of a set it matches. A word that is a node's
 * whole name finds only that node. Communities named by the search come first.
 */
function makeSearch() {
  const lower = (name) => name.toLowerCase();
  const nodeNames = nodes.map(lower);
  const setNames = (result.sets ?? []).map((set) => lower(set.name));
  const names = communities.map((one) => lower(`${one.name}\n${one.nearest ?? ""}`));
  return (query) => {
    const phrase = lower(query.trim());
    let found = range(communities.length);
    for (const word of nodeNames.includes(phrase) ? [phrase] : phrase.split(/[\s,;]+/).filter(Boolean)) {
      const isNode = nodeNames.includes(word);
      const isMember = nodeNames.map((name) => (isNode ? name === word : name.includes(word)));
      const isSet = setNames.map((name) => !isNode && name.includes(word));
      found = found.filter((at) => {
        const { name, members, enriched } = communities[at];
        return (
          (isNode ? lower(name) === word : names[at].includes(word)) ||
          members.some((node) => isMember[node]) ||
          enriched?.some((row) => isSet[row[0]])
        );
      });
    }
    const isNamed = (at) => names[at].startsWith(`${phrase}\n`);
    return [...found.filter(isNamed), ...found.filter((at) => !isNamed(at))].map((at) => communities[at]);
  };
}

/** A menu of the values that communities have for `field`, if they have several. */
function makeFilter(field, change) {
  const values = [...new Set(communities.map((one) => one[field]))].sort(byName.compare);
  const option = (value) => html("option", { value }, `${field[0].toUpperCase()}${field.slice(1)} ${value}`);
  const menu = html(
    "select",
    { name: field, "aria-label": field, change },
    html("option", { value: "" }, `Any ${field}`),
    values.map(option),
  );
  return {
    menu: values.length > 1 && menu,
    admits: (one) => menu.value === "" || menu.value === String(one[field]),
  };
}

function makeList(open) {
  const memberNames = (one) =>
    one.members
      .slice(0, 40)
      .map((node) => nodes[node])
      .join(", ") + (one.members.length > 40 ? ", …" : "");
  const columns = [
    {
      title: {
        seeds: "Seed",
        hidden: "Community",
        complexes: "Complex",
        modules: "Module",
        rank: "Seed set",
      }[result.kind],
      value: (one) => one.name,
      width: { seeds: 170, rank: 260 }[result.kind] ?? 104,
    },
    ...FACTS.filter((fact) => fact.title !== "Rank"),
    ...(result.sets
      ? [
          { title: "Best set", value: bestSetOf, width: result.kind === "seeds" ? 330 : 220 },
          { title: "q", value: (one) => one.enriched[0]?.[2], format: chance, width: 76 },
        ]
      : []),
    { title: result.kind === "rank" ? "Candidates" : "Members", value: memberNames, sorts: false },
  ];
  const table = makeTable(columns, result.kind === "hidden" ? 6 : 9, open);
  const search = makeSearch();
  const count = html("span", { class: "count", role: "status" });
  const placeholder = `Search by name or member${result.sets ? ", or by enriched set" : ""}`;
  let found = communities;
  const box = html("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    input: update,
    keydown: (event) => event.key === "Enter" && found[0] && open(found[0]),
  });
  const filters = ["stratum", "level", "status"].map((field) => makeFilter(field, update));

  function update() {
    found = search(box.value).filter((one) => filters.every((filter) => filter.admits(one)));
    table.setRows(found);
    show(count, `${whole(found.length)} of ${whole(communities.length)}`);
  }

  update();
  const card = html(
    "div",
    { id: "list", class: "card" },
    html(
      "div",
      { class: "bar" },
      box,
      filters.map((filter) => filter.menu),
      count,
    ),
    table.element,
  );
  return { card, choose: table.choose };
}

function showHeadAndFoot() {
  const count = communities.length;
  const title = {
    seeds:
      count === 1
        ? `The community of ${communities[0].name}`
        : counted(count, "seed community", "seed communities"),
    hidden: `${counted(count, "community", "communities")} in ${counted(result.strata?.length ?? 0, "stratum", "strata")}`,
    complexes: counted(count, "complex", "complexes"),
    modules: counted(count, "module"),
    compare: `${whole(result.significant ?? 0)} of ${counted(result.tested ?? 0, "node")} differ between two networks`,
    rank: `Candidates for ${count === 1 ? communities[0].name : counted(count, "seed set")}`,
  }[result.kind];
  document.title = visible(title);
  const layerNames = layers.length <= SOLID_LAYERS ? `: ${layers.join(", ")}` : "";
  show(
    document.querySelector("header"),
    html("h1", {}, title),
    html(
      "p",
      {},
      `${result.kind === "compare" ? "The first has" : "A network of"} ${counted(result.nodeCount, "node")} and ${counted(result.edgeCount, "edge")} in ${counted(layers.length, "layer")}${layerNames}`,
    ),
  );
  const settings = [...result.inputs.map((input) => ["input", input]), ...Object.entries(result.parameters)];
  show(
    document.querySelector("footer"),
    html(
      "details",
      {},
      html("summary", {}, `Made by stratawalk ${result.version} ${result.command}`),
      html(
        "table",
        {},
        settings.map(([name, value]) => html("tr", {}, html("td", {}, name), html("td", {}, String(value)))),
      ),
    ),
  );
}

function start() {
  showHeadAndFoot();
  if (result.kind === "compare") return showDifferences();
  if (!communities.length) return;
  // In a frame, as in a notebook, the address is not the page's own.
  const hasAddress = window.top === window;
  const anchorOf = (community) => `#${encodeURIComponent(community.name)}`;
  const overviews = [
    result.kind === "hidden" && drawStrata(open),
    communities.length > 1 && makeList(open),
  ].filter(Boolean);
  show(
    document.getElementById("overview"),
    overviews.map((overview) => overview.card),
  );

  function display(community) {
    for (const overview of overviews) overview.choose(community);
    (result.kind === "rank" ? showCandidates : showCommunity)(community, open);
  }

  function open(community) {
    display(community);
    if (hasAddress && location.hash !== anchorOf(community)) history.pushState(null, "", anchorOf(community));
  }

  const followAddress = () =>
    display(communities.find((one) => anchorOf(one) === location.hash) ?? communities[0]);
  addEventListener("hashchange", followAddress);
  followAddress();
}

start();
