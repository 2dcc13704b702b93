// Colours for nodes from a table of the reader's own, such as fold changes. The table never leaves the page.

const NO_VALUE = "#ffffff";
const [BLUE, PALE, RED] = [
  [33, 102, 172],
  [240, 240, 240],
  [178, 24, 43],
];

/** The table's columns of numbers, each a name and values by node. Genes are in the column that has most of the page's. */
function columnsOfTable(text) {
  const lines = text.split(/\r\n?|\n/).filter((row) => row.trim() && !row.startsWith("#"));
  const separator = ["\t", ";", ","].find((mark) => lines.at(-1)?.includes(mark)) ?? " ";
  const field = new RegExp(`${separator}(?:"((?:[^"]|"")*)"|([^${separator}]*))`, "g");
  const rows = lines.map((row) =>
    [...`${separator}${row}`.matchAll(field)].map((cell) => (cell[1] ?? cell[2]).trim()),
  );
  const known = new Set(nodes.map((name) => name.toLowerCase()));
  const width = rows.at(-1)?.length ?? 0;
  const hits = range(width).map((at) => rows.filter((row) => known.has(row[at]?.toLowerCase())).length);
  const genes = hits.indexOf(largest(hits));
  if (!hits[genes]) return [];
  const numberOf = (cell) => (cell ? Number(cell.replace(",", ".")) : NaN);
  // The header is the last row above the first with a number. R leaves out the heading of its row names.
  const first = rows.findIndex(
    (row) => row.length === width && row.some((cell, at) => at !== genes && Number.isFinite(numberOf(cell))),
  );
  const header = rows[first - 1] ?? [];
  return range(width)
    .filter((at) => at !== genes)
    .map((at) => ({
      name: header[at - (width - header.length)] || `column ${at + 1}`,
      values: new Map(
        rows
          .slice(first)
          .map((row) => [row[genes]?.toLowerCase(), numberOf(row[at])])
          .filter(([name, value]) => known.has(name) && Number.isFinite(value)),
      ),
    }))
    .filter(({ values }) => values.size > 0);
}

/** It lasts from one community to the next. */
const colouring = { columns: [], chosen: null, problem: "" };

/** Values of both signs go from blue to red around 0, and others from pale to red. */
function colourScale(members) {
  if (!colouring.chosen) return null;
  const valueOf = (member) => colouring.chosen.values.get(member.name.toLowerCase());
  const values = members.map(valueOf).filter((value) => value !== undefined);
  const isSigned = smallest([...colouring.chosen.values.values()]) < 0;
  const high = largest(values.map(Math.abs)) || 1;
  const colourOf = (value) => {
    const far = value < 0 ? BLUE : RED;
    return `rgb(${PALE.map((pale, at) => Math.round(pale + ((far[at] - pale) * Math.abs(value)) / high)).join(", ")})`;
  };
  const shown = values.length ? [...(isSigned ? [-high] : []), 0, high] : [];
  const keys = shown.map((value, at) => [
    `${at ? "" : `${colouring.chosen.name} `}${Number(value.toPrecision(2))}`,
    colourOf(value),
  ]);
  if (values.length < members.length) keys.push(["no value", NO_VALUE]);
  return {
    colourOf: (member) => (valueOf(member) === undefined ? NO_VALUE : colourOf(valueOf(member))),
    keys,
  };
}

function takeColours(text) {
  colouring.columns = columnsOfTable(text);
  colouring.chosen =
    colouring.columns.find(({ name }) => /fold|log2?fc/i.test(name)) ?? colouring.columns[0] ?? null;
  colouring.problem = colouring.chosen
    ? ""
    : "That table has no column of these nodes' names beside one of numbers.";
}

/** `changed` draws the figure again. */
function colourControls(changed) {
  const take = (text) => {
    takeColours(text);
    changed();
  };
  const file = html("input", {
    type: "file",
    hidden: "",
    change: async () => take(await file.files[0].text()),
  });
  const paste = (event) => {
    event.preventDefault();
    take(event.clipboardData.getData("text"));
  };
  const change = () => {
    colouring.chosen = colouring.columns[menu.value] ?? null;
    changed();
  };
  const menu = html(
    "select",
    { name: "colour", "aria-label": "Colour nodes by", change },
    html("option", { value: "" }, "No colours"),
    colouring.columns.map((column, at) =>
      html("option", { value: at, selected: column === colouring.chosen ? "" : undefined }, column.name),
    ),
  );
  return [
    html("button", { click: () => file.click() }, "Colour by a table…"),
    file,
    html("input", { class: "paste", placeholder: "or paste one", "aria-label": "Paste a table", paste }),
    colouring.columns.length > 0 && menu,
    colouring.problem,
  ];
}
