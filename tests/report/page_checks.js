// Uses a report as a reader would. report_test.cpp appends this to a page, with `CHECK` and `EXPECTED` set,
// and reads the verdict from the final document. Only what is on screen is looked at.

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector) => all(selector).map((element) => element.textContent);
const column = (table, number) => texts(`${table} tr.row td:nth-child(${number})`);
const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
const clickOn = (selector, text) => click(all(selector).find((element) => element.textContent === text));

function expect(what, found, wanted = true) {
  const [left, right] = [found, wanted].map((value) => JSON.stringify(value));
  if (left !== right) throw new Error(`${what}: ${left} is not ${right}`);
}

function enter(selector, value) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(one(selector).tagName === "SELECT" ? "change" : "input"));
}

/** The text of the file that a card's button saves. */
function saved(card) {
  const Original = Blob;
  let [text, isDownloaded] = [null, false];
  window.Blob = function (parts, options) {
    text = parts.join("");
    return new Original(parts, options);
  };
  HTMLAnchorElement.prototype.click = function () {
    isDownloaded = this.href.startsWith("blob:") && /^[^/<]+[.](svg|txt)$/.test(this.download);
  };
  click(card.querySelector(".bar button"));
  window.Blob = Original;
  expect("a download", isDownloaded);
  return text;
}

/** What holds on every page. */
function checkFigures() {
  for (const card of all("figure")) {
    const file = new DOMParser().parseFromString(saved(card), "image/svg+xml");
    expect(
      `${card.id} is SVG`,
      [file.documentElement.namespaceURI, file.querySelector("parsererror")],
      ["http://www.w3.org/2000/svg", null],
    );
    expect(
      `${card.id} is saved whole`,
      file.documentElement.textContent,
      card.querySelector("svg").textContent,
    );
    expect(`${card.id} has only numbers`, !/NaN|undefined|Infinity/.test(card.innerHTML));
    const frame = card.querySelector("svg").getBoundingClientRect();
    for (const text of card.querySelectorAll("text")) {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const slack = Math.min(left - frame.left, frame.right - right, top - frame.top, frame.bottom - bottom);
      expect(`${text.textContent} is inside ${card.id}`, slack > -2);
    }
  }
  expect("requests", performance.getEntriesByType("resource"), []);
}

const CHECKS = {
  seed({ members, edges, set, q }) {
    expect("names", texts("#network .name"), members);
    expect("the list", saved(one("#members")), `${members.join("\n")}\n`);
    const radii = all("#network .node circle").map((circle) => Number(circle.getAttribute("r")));
    expect(
      "sizes follow scores",
      radii,
      [...radii].sort((a, b) => a - b),
    );
    expect("sizes differ", radii[0] < radii.at(-2));
    const boxes = all("#network .name").map((name) => name.getBoundingClientRect());
    const overlap = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(
      "names overlap",
      boxes.some((a) => boxes.some((b) => overlap(a, b))),
      false,
    );

    for (const button of all("#network .thinning")) click(button);
    const paths = all("#network path").sort((a, b) => a.dataset.layer - b.dataset.layer);
    expect(
      "edges by layer",
      paths.map((path) => path.getAttribute("d").split("M").length - 1),
      edges,
    );
    expect("colours", new Set(paths.map((path) => path.getAttribute("stroke"))).size, edges.length);
    expect(
      "bars",
      texts("#layers .share title")
        .sort()
        .map((tip) => Number(tip.split(" ")[1])),
      edges,
    );

    const cut = Number(one("#scores .cut line").getAttribute("x1"));
    const before = (dot) => Number(dot.getAttribute("cx")) < cut;
    expect("members before the cut", all("#scores .inside").filter(before).length, members.length);
    expect(
      "the curve goes on",
      all("#scores .outside").filter((dot) => !before(dot)).length >= members.length,
    );

    expect("the best set", column("#shared", 1)[0], set);
    expect("its q", Math.abs(Number(column("#shared", 6)[0]) / q - 1) < 0.06);
    click(one("#enrichment [role=button]"));
    expect(
      "its members stand out",
      all('#network .node[opacity="1"]').length,
      Number(column("#shared", 2)[0]),
    );
  },

  names({ nodes, layer }) {
    expect("names in the list", column("#list", 1).sort(), [...nodes].sort());
    for (const name of nodes) {
      clickOn("#list td:first-child", name);
      expect("the heading", one("#community h2").textContent, name);
      expect("the seed", column("#members", 1)[0], `${name} (seed)`);
      checkFigures();
    }
    expect("the layer", one("header p").textContent.includes(layer));
    expect(
      "elements made by names",
      all("img, b b, iframe, a, body > :not(noscript, header, section, footer, script)"),
      [],
    );
    expect("scripts", document.scripts.length, 3);
  },

  scan({ rows }) {
    expect("the count", one("#list .count").textContent, "20,000 of 20,000");
    expect("rows held", all("#list tr").length < 50);
    const scroller = one("#list .scroller");
    scroller.scrollTop = scroller.scrollHeight;
    scroller.dispatchEvent(new Event("scroll"));
    const last = all("#list tr.row").at(-1);
    expect("the last row", last.firstChild.textContent, `n${rows - 1}`);
    expect(
      "it is in view",
      Math.abs(last.getBoundingClientRect().bottom - scroller.getBoundingClientRect().bottom) < 20,
    );

    clickOn("#list th button", "Size");
    expect("the largest", column("#list", 1)[0], "n77");
    clickOn("#list th button", "Size");
    expect("the smallest", column("#list", 2)[0], "3");
    enter("#list input", " N1234 ");
    expect("its own, then those that hold it", column("#list", 1), ["n1234", "n1232", "n1233"]);
    click(all("#list tr.row")[1]);
    expect("opened", [texts("#network .name"), location.hash], [["n1232", "n1233", "n1234"], "#n1232"]);
    enter("#list input", "no such gene");
    expect("nothing found", column("#list", 1), []);
    enter("#list input", "n77");
    clickOn("#list td:first-child", "n77");
    expect(
      "a large one is cut short",
      [all("#network .node").length, texts("#network .note")[0].includes("80 more")],
      [320, true],
    );
  },

  hidden({ communities, last, members }) {
    expect("boxes", all("#strata [role=button]").length, communities);
    click(
      all("#strata [role=button]").find((box) =>
        box.querySelector("title").textContent.startsWith(`${last.name}:`),
      ),
    );
    expect("members", texts("#network .name").sort(), members);
    expect("its branch, drawn wide", one("#branch h3").textContent, `Inside ${last.parent}`);
    clickOn("#community p button", last.parent);
    expect("the parent", one("#community h2").textContent, last.parent);
    expect("its parts", texts("#community p button").includes(last.name));
    enter("#list [name=stratum]", "2");
    enter("#list [name=level]", "1");
    expect("roots of stratum 2", [...new Set(column("#list", 1).map((name) => name.slice(0, 5)))], ["S2.L1"]);
  },

  complexes({ known }) {
    enter("#list [name=status]", "known");
    expect("known ones", column("#list", 1), known);
    click(one("#list tr.row"));
    expect("its facts", texts("#community .fact").includes("Status known"));
    expect("its subunits are marked", texts("#network text").includes("in the known complex"));
  },

  rank({ sets, nodes, seed }) {
    expect("the sets", column("#list", 1), sets);
    click(all("#list tr.row")[1]);
    expect("its candidates", column("#candidates", 2), nodes);
    expect("a bar for each layer", all("#weights .share").length, 3);
    click(all("#candidates tr.row")[2]);
    expect("whose paths", one("#paths h3").textContent, `How ${nodes[2]} links to the seeds`);
    expect("its best seed is drawn", texts("#paths .path text").includes(seed));
  },

  types({ genes, drugs }) {
    const shapes = ["circle", "polygon"].map((shape) => all(`#network .node ${shape}`).length);
    expect("a shape for each type", shapes, [genes, drugs]);
    expect(
      "both in the legend",
      ["gene", "drug"].every((type) => texts("#network text").includes(type)),
    );
    expect("the members' types", new Set(column("#members", 2)).size, 2);
  },

  modules({ count, support }) {
    expect("the title", one("h1").textContent, `${count} modules`);
    expect("the first one's support", texts("#community .fact").includes(`Support ${support}`));
    expect(
      "its members' shares",
      column("#members", 2).every((share) => share > 0 && share <= 1),
    );
  },

  dense({ layerCount }) {
    const drawnEdges = () =>
      all("#network path").reduce((sum, path) => sum + path.getAttribute("d").split("M").length - 1, 0);
    const seed = () => all("#network .node circle").at(-1);
    expect("the seed's place", Number(seed().getAttribute("cx")), 360);
    const thinned = drawnEdges();
    click(one("#network .thinning"));
    expect("the strongest are a small part", drawnEdges() > 2 * thinned);
    const styleOf = (key) => key.getAttribute("stroke");
    expect("layers told apart", new Set(all("#network .layer line").map(styleOf)).size, layerCount);
    click(one("#network .layer"));
    expect("a layer is hidden", all("#network path").length, layerCount - 1);

    const { x, y } = one("#network > svg").getBoundingClientRect();
    const pointer = (kind) => new PointerEvent(kind, { bubbles: true, clientX: x + 40, clientY: y + 40 });
    seed().dispatchEvent(pointer("pointerdown"));
    for (const kind of ["pointermove", "pointerup"]) dispatchEvent(pointer(kind));
    const [cx, cy] = ["cx", "cy"].map((axis) => Number(seed().getAttribute(axis)));
    expect("the seed was moved", cx < 60 && cy < 60);
    expect(
      "its edges went with it",
      all("#network path").some((path) => path.getAttribute("d").includes(`${Math.round(cx)}.`)),
    );

    const [first, second] = texts("#network .name");
    const clipboardData = new DataTransfer();
    clipboardData.setData(
      "text",
      `"","baseMean","log2FoldChange"\n"${first}",5,-2\n"${second.toLowerCase()}",9,2\n`,
    );
    one("#network .paste").dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    const fills = () =>
      all("#network .node circle")
        .reverse()
        .slice(0, 3)
        .map((node) => node.getAttribute("fill"));
    expect("by fold change", fills(), ["rgb(33, 102, 172)", "rgb(178, 24, 43)", "#ffffff"]);
    enter("#network [name=colour]", "0");
    expect("by another column", texts("#network text").includes("baseMean 0"));
  },

  compare({ first, gained }) {
    expect("the first", column("#differences", 2)[0], first);
    expect("what it gained", texts("#change .gained text"), gained.slice(0, 14));
    enter("#differences input", "no such gene");
    expect("nothing found", column("#differences", 2), []);
  },

  title({ title }) {
    expect("the title", one("h1").textContent, title);
  },
};

function verdict() {
  try {
    CHECKS[CHECK](EXPECTED);
    checkFigures();
    return "passed";
  } catch (error) {
    return error.message;
  }
}

document.documentElement.replaceChildren(`verdict: ${verdict()}`);
