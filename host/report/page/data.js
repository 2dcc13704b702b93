// The result, as host/report/page_data.cpp writes it, and what follows from it for one community.

const result = JSON.parse(document.getElementById("result").textContent);
const { communities, nodes, layers } = result;

for (const community of communities) {
  if (typeof community.parent !== "number") continue;
  community.parent = communities[community.parent];
  (community.parent.parts ??= []).push(community);
}

// The first are Okabe and Ito's, which stay apart for colour-blind readers. So many hues cannot, so each further
// seven have their own dashes too. A layer past them all is grey.
const SOLID_LAYERS = 7;
const LAYER_COLOURS = [
  ...["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6f4e9c"],
  ...["#332288", "#999933", "#882255", "#44aa99", "#ee3377", "#117733", "#661100"],
  ...["#004488", "#997700", "#aa4499", "#222222", "#cc3311", "#66aa00", "#6699cc"],
];
const LAYER_DASHES = [undefined, "6 2.5", "2 2"];
const OTHER_LAYERS = "#9aa3ad";
const ONLY_LAYER = "#6f7f92";

/** The column of a table whose rows have a `type`, if nodes have types. */
const TYPE_COLUMN = result.types && { title: "Type", value: (one) => result.typeNames[one.type], width: 66 };

/** Pairs of members, by their positions, each with the layers that join it. */
function pairsOf(members) {
  const position = new Map(members.map((node, at) => [node, at]));
  const pairs = [];
  members.forEach((node, a) => {
    const byPartner = new Map();
    for (const gaps of result.links[node]) {
      for (let at = 1, other = node; at < gaps.length; at++) {
        other += gaps[at];
        const b = position.get(other);
        if (b === undefined) continue;
        if (!byPartner.has(b)) byPartner.set(b, pairs[pairs.push({ a, b, layers: [] }) - 1]);
        byPartner.get(b).layers.push(gaps[0]);
      }
    }
  });
  return pairs;
}

/** What each layer adds to a community, the most first. */
function sharesOf(pairs) {
  const shares = layers.map((name, layer) => ({ name, layer, edges: 0, alone: 0, members: new Set() }));
  for (const pair of pairs) {
    for (const layer of pair.layers) {
      shares[layer].edges++;
      if (pair.layers.length === 1) shares[layer].alone++;
      shares[layer].members.add(pair.a).add(pair.b);
    }
  }
  shares.sort((one, other) => other.edges - one.edges);
  // With few layers, each keeps its colour from one community to the next.
  shares.forEach((share, rank) => {
    const place = layers.length <= SOLID_LAYERS ? share.layer : rank;
    share.colour = LAYER_COLOURS[place] ?? OTHER_LAYERS;
    share.dashes = LAYER_DASHES[Math.floor(place / SOLID_LAYERS)];
    if (layers.length === 1) share.colour = ONLY_LAYER;
  });
  return shares;
}

const untested = new Set(result.untested);

function enrichmentOf(community, members) {
  const tested = members.filter((member) => !untested.has(member.node)).length;
  return community.enriched?.map(([at, logP, logQ]) => {
    const set = result.sets[at];
    const held = new Set(set.members);
    const shared = members.filter((member) => held.has(member.node));
    return {
      name: set.name,
      size: set.size,
      shared,
      logP,
      logQ,
      fold: (shared.length * result.background) / tested / set.size,
    };
  });
}

/** Everything that the figures and tables of one community show. */
function examine(community) {
  const members = community.members.map((node, at) => ({
    at,
    node,
    name: nodes[node],
    type: result.types?.[node],
    degree: result.degrees[node],
    score: community.scores?.[at],
    partners: 0,
  }));
  for (const at of community.seeds ?? []) members[at].isSeed = true;
  const byNode = new Map(members.map((member) => [member.node, member]));
  community.parts?.forEach((part, at) => {
    for (const node of part.members) if (byNode.has(node)) byNode.get(node).part ??= at;
  });
  const pairs = pairsOf(community.members);
  for (const { a, b } of pairs) {
    members[a].partners++;
    members[b].partners++;
  }
  const byImportance = community.scores
    ? members
    : [...members].sort((one, other) => other.partners - one.partners);
  return {
    community,
    members,
    byImportance,
    pairs,
    shares: sharesOf(pairs),
    enriched: enrichmentOf(community, members),
  };
}
