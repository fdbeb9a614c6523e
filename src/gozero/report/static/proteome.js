// Searches the packed rows, and draws only one page of proteins and one protein's terms.
const PROTEINS_PER_PAGE = 12;
const TERMS_AT_ONCE = 100;
const SUGGESTIONS = 6;
const ARRAYS = { uint8: Uint8Array, uint32: Uint32Array };

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const scoreText = (row) => (rows.score[row] / 100).toFixed(2);

// Strings become text nodes, so nothing from the data is ever read as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

const packed = JSON.parse(byId("packed").textContent);
const labels = await unpack(packed.labels).json();
const rows = {};
for (const [name, type, data] of packed.rows) {
  rows[name] = new ARRAYS[type](await unpack(data).arrayBuffer());
}
const proteins = labels.proteins.map(([id, description, length, taxon, route, reason, start, size]) => {
  const words = `${id} ${description}`.toLowerCase();
  return { id, description, length, taxon, route, reason, start, size, words };
});
const terms = [];
for (const [index, id, name, aspect] of labels.terms) {
  terms[index] = { index, id, name, aspect, words: `${id} ${name}`.toLowerCase(), proteins: 0 };
}
for (let row = 0; row < rows.term.length; row++) terms[rows.term[row]].proteins++;

const view = { hits: [], wanted: new Uint8Array(terms.length), first: 0, chosen: null };

function search() {
  const query = byId("search").value.trim().toLowerCase();
  const words = query.split(/\s+/);
  const matches = (item) => words.every((word) => item.words.includes(word));
  const found = query ? terms.filter(matches) : [];
  view.wanted.fill(0);
  for (const term of found) view.wanted[term.index] = 1;

  // The exact id comes first, then other proteins found by name, then by their terms' scores.
  const unannotated = byId("unannotated").checked;
  view.hits = [];
  for (const protein of proteins) {
    if (unannotated && protein.size) continue;
    const row = found.length ? bestWantedRow(protein) : -1;
    if (matches(protein)) {
      view.hits.push({ protein, row, rank: protein.id.toLowerCase() === query ? 102 : 101 });
    } else if (row >= 0) {
      view.hits.push({ protein, row, rank: rows.score[row] });
    }
  }
  view.hits.sort((a, b) => b.rank - a.rank);

  found.sort((a, b) => b.proteins - a.proteins);
  const chips = found.slice(0, SUGGESTIONS).map((term) =>
    termButton(term, `chip ${term.aspect}`, `${term.name} · ${number(term.proteins)}`),
  );
  byId("suggestions").replaceChildren(...chips);
  view.first = 0;
  choose(view.hits[0]?.protein);
}

function bestWantedRow({ start, size }) {
  let best = -1;
  for (let row = start; row < start + size; row++) {
    if (view.wanted[rows.term[row]] && (best < 0 || rows.score[row] > rows.score[best])) best = row;
  }
  return best;
}

function choose(protein) {
  view.chosen = protein;
  drawList();
  drawDetail();
}

function drawList() {
  const { hits, first } = view;
  const page = hits.slice(first, first + PROTEINS_PER_PAGE);
  const range = hits.length > page.length ? `${number(first + 1)}–${number(first + page.length)} of ` : "";
  byId("count").textContent = range + counted(hits.length, "protein");
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + page.length >= hits.length;
  byId("list").replaceChildren(...page.map(listEntry));
}

function listEntry({ protein, row }, place) {
  const size = protein.size ? counted(protein.size, "term") : "no prediction";
  const note = row < 0 ? [size, protein.description] : [scoreText(row), terms[rows.term[row]].name];
  const onclick = () => {
    choose(protein);
    byId("list").children[place].focus();
  };
  return element(
    "button",
    { className: "protein", ariaCurrent: protein === view.chosen, onclick },
    element("b", {}, protein.id),
    element("small", {}, note.filter(Boolean).join(" · ")),
  );
}

function drawDetail() {
  const protein = view.chosen;
  if (!protein) return byId("detail").replaceChildren();
  const facts = [
    counted(protein.length, "residue"),
    protein.taxon && `taxon ${protein.taxon}`,
    protein.route && `route: ${protein.route}`,
    protein.reason && `no prediction: ${protein.reason}`,
  ];
  const all = !byId("specific").checked;
  const shown = Array.from({ length: protein.size }, (_, offset) => protein.start + offset).filter(
    (row) => all || rows.specific[row] || view.wanted[rows.term[row]],
  );
  const blocks = labels.aspects.flatMap(([aspect, title]) => {
    const own = shown.filter((row) => terms[rows.term[row]].aspect === aspect);
    return own.length ? element("div", { className: aspect }, element("h3", {}, title), ...termRows(own)) : [];
  });
  byId("detail").replaceChildren(
    element("h2", {}, protein.id),
    element("p", {}, protein.description),
    element("small", {}, facts.filter(Boolean).join(" · ")),
    ...blocks,
  );
}

function termRows(shown) {
  const drawn = shown.slice(0, TERMS_AT_ONCE).map(termRow);
  const rest = shown.slice(TERMS_AT_ONCE);
  if (!rest.length) return drawn;
  const onclick = (event) => event.target.replaceWith(...termRows(rest));
  return [...drawn, element("button", { className: "more", onclick }, `${number(rest.length)} more`)];
}

function termRow(row) {
  const term = terms[rows.term[row]];
  const domains = labels.texts[rows.domains[row]].replaceAll("|", ", ");
  const homologue = labels.texts[rows.homologue[row]];
  const meter = element("div", { className: "meter" }, element("i", { style: `width: ${rows.score[row]}%` }));
  return element(
    "div",
    { className: view.wanted[term.index] ? "row match" : "row" },
    element("div", {}, element("b", {}, scoreText(row)), meter),
    element(
      "div",
      {},
      termButton(term, "term", term.name),
      element("small", {}, term.id, rows.zero_shot[row] && element("span", { className: "badge" }, "zero-shot")),
    ),
    element(
      "div",
      { className: "evidence" },
      domains && element("small", {}, domains),
      homologue && element("small", {}, `homologue ${homologue}, ${rows.identity[row]}% identity`),
    ),
  );
}

function termButton(term, className, text) {
  return element("button", { className, title: term.id, onclick: () => searchFor(term.id) }, text);
}

function searchFor(id) {
  byId("search").value = id;
  byId("unannotated").checked = false;
  search();
  byId("proteins").scrollIntoView();
}

function turnPage(step) {
  view.first += step * PROTEINS_PER_PAGE;
  drawList();
}

for (const bar of document.querySelectorAll(".bar")) bar.onclick = () => searchFor(bar.dataset.term);
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("specific").onchange = drawDetail;
byId("unannotated").onchange = byId("search").oninput = search;
byId("search").disabled = false;
search();
