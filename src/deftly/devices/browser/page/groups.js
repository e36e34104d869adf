// Which nodes hold things that belong together.

const TAG_GROUPS = {
  __proto__: null,
  tr: "row", li: "row", td: "cell", th: "cell", table: "table", ul: "list", ol: "list", form: "form", dialog: "dialog",
  nav: "navigation", fieldset: "section", section: "section", details: "section", aside: "section", article: "row",
  footer: "section", header: "section", main: "section",
};
const ROLE_GROUPS = {
  __proto__: null,
  row: "row", listitem: "row", cell: "cell", gridcell: "cell", columnheader: "cell", rowheader: "cell", table: "table",
  grid: "table", list: "list", tree: "list", form: "form", search: "form", dialog: "dialog", alertdialog: "dialog",
  menu: "menu", listbox: "menu", navigation: "navigation", tablist: "navigation", group: "section", region: "section",
  radiogroup: "section", tabpanel: "section", toolbar: "section", alert: "message", status: "message",
};
const MESSAGE_CLASS = /(?:^|[\s_-])(?:alert|flash|toast|snackbar|notice|success|error(?:s|list|note|message)?|invalid-feedback|messages?-(?:info|warning)|system-message)(?:$|\s)|(?:alert|flash|toast|notification|message)[_-]+(?:success|error|danger|warning|info)/i;
const STYLE_CLASS = /(?:btn|badge|label|bg|text|has|border|card|box|panel|progress-bar|table|outline|icon|status|dot)[_-]+(?:success|error)/gi;
const MESSAGE_ELEMENTS = 8;
const redNotes = new WeakSet();

// Red words that an action has just put beside a field are its error, however they are marked up.
function isRedNote(node) {
  if (node.firstElementChild || !activity.touched.has(node) && !redNotes.has(node)) return false;
  const [red, green, blue] = getComputedStyle(node).color.match(/\d+/g).map(Number);
  const isNote = red > 150 && green < red / 2 && blue < red / 2 && /\p{L} \p{L}|\p{L}{7}/u.test(node.textContent) && !node.closest("td,label,a,button") && Boolean(node.closest("form"));
  if (isNote) redNotes.add(node);
  return isNote;
}

function toneOf(node) {
  const classes = [node, node.parentElement, node.firstElementChild].map((each) => (each ? classesOf(each) : "")).join(" ");
  if (/error|danger|invalid|fail/i.test(classes)) return "error";
  if (/warning/i.test(classes)) return "warning";
  return /success/i.test(classes) ? "success" : "";
}

const isTwin = (node, other) => other && other.localName === node.localName && other.classList[0] === node.classList[0] && other.childElementCount > 0;

// The kind and name of the group that a node makes of the elements found inside it, or nothing.
function groupOf(node, tag, inside, columns) {
  const classes = classesOf(node);
  let kind = ROLE_GROUPS[node.getAttribute("role")] ?? TAG_GROUPS[tag];
  if (kind === "cell") return [kind, columnOf(node, columns)];
  if (inside.count <= MESSAGE_ELEMENTS && !inside.hasField() && inside.hasText()) {
    if (inside.count === 1 && isRedNote(node)) return ["message", "error"];
    const styled = classes && MESSAGE_CLASS.test(classes.replace(STYLE_CLASS, ""));
    if (kind === "message" || (styled && tag !== "tr")) return ["message", toneOf(node)];
  }
  if (kind === "message") kind = null;
  if (kind === "row" && isHeaderRow(node)) return ["header", ""];
  if (kind) return [kind, squeeze(node.getAttribute("aria-label"))];
  if (inside.count < 2 || tag === "tbody" || tag === "thead") return null;
  if (/(?:^|\s)modal(?:$|\s)/.test(classes)) return ["dialog", ""];
  if (inside.leadsWithHeading) return ["section", ""];
  if (isTwin(node, node.previousElementSibling) || isTwin(node, node.nextElementSibling)) return ["row", ""];
  return null;
}

const isHeaderCell = (cell) => cell.localName === "th" || cell.getAttribute("role") === "columnheader";
const isHeaderRow = (row) => row.parentElement?.localName === "thead" || (row.childElementCount > 1 && isHeaderCell(row.lastElementChild) && isHeaderCell(row.children[1]) && (isHeaderCell(row.firstElementChild) || row === row.closest("table")?.rows[0]));

function columnOf(cell, columns) {
  const row = cell.parentElement;
  const table = row?.closest("table,[role=grid],[role=table]");
  if (!table) return "";
  if (!columns.has(table)) {
    const header = table.tHead?.lastElementChild ?? table.querySelector("tr,[role=row]");
    const cells = header && isHeaderRow(header) ? [...header.children] : [];
    columns.set(table, cells.flatMap((each) => Array(each.colSpan || 1).fill(squeeze(seenText(each)).slice(0, 60))));
  }
  let place = 0;
  for (let before = cell.previousElementSibling; before; before = before.previousElementSibling) place += before.colSpan || 1;
  return cell.colSpan > 1 ? "" : (columns.get(table)[place] ?? "");
}

// A row's first words, which tell whether its node has been reused for another record.
function rowIdentity(node, known) {
  const row = node.closest("tr,[role=row],li,[role=listitem],article") ?? twinAbove(node);
  if (!row) return "";
  if (!known.has(row)) {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    let identity = "";
    for (let named = 0; named < 2 && walker.nextNode(); ) {
      if (walker.currentNode.parentElement.closest("button,select,textarea,time")) continue;
      const text = walker.currentNode.data.trim();
      identity += text.slice(0, 80);
      if (/\p{L}/u.test(text)) named++;
    }
    known.set(row, identity);
  }
  return known.get(row);
}

function twinAbove(node) {
  for (let up = node.parentElement, steps = 0; up && steps < 3; up = up.parentElement, steps++) {
    if (isTwin(up, up.previousElementSibling) && isTwin(up, up.nextElementSibling ?? up.previousElementSibling.previousElementSibling)) return up;
    if (isTwin(up, up.nextElementSibling) && isTwin(up, up.nextElementSibling.nextElementSibling)) return up;
  }
  return null;
}
