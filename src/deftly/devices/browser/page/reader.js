// Turns a walk into the screen that Python receives, and keeps the refs.

const REF_LETTERS = "bcdfghjklmnpqrstvwxz";
const PASSIVE_ROLES = new Set(["text", "heading", "image", "frame"]);
const entriesByRef = new Map();
const refsByNode = new WeakMap();

function letters(number) {
  const base = REF_LETTERS.length;
  return (number >= base ? letters(Math.floor(number / base) - 1) : "") + REF_LETTERS[number % base];
}

function nodeAt(x, y) {
  let node = document.elementFromPoint(x, y);
  for (let inner; (inner = node && shadowOf(node)?.elementFromPoint(x, y)) && inner !== node; ) node = inner;
  return node;
}

// A fixed box can be in view although its parent is not. Those that were just touched or lie under a probe are kept.
function nodesToVisit(whole) {
  const nodes = new Set();
  if (whole) return nodes;
  const keep = (node) => {
    for (; node && !nodes.has(node); node = parentOf(node)) nodes.add(node);
  };
  for (const x of [0.04, 0.5, 0.96]) for (const y of [0.03, 0.5, 0.95]) keep(nodeAt(x * innerWidth, y * innerHeight));
  for (const node of activity.touched) keep(node);
  return nodes;
}

const elementOf = (entry) => entry.parent ?? entry.node;
const fills = (box) => box.width >= innerWidth * 0.9 && box.height >= innerHeight * 0.9;

// Marks entries that something is drawn over: `covered` under a modal layer, otherwise just out of sight.
function markCovered({ found, overlays }) {
  const layers = new Map();
  for (const entry of found) {
    if (!entry.seen) continue;
    const [x, y] = [(entry.seen.left + entry.seen.right) / 2, (entry.seen.top + entry.seen.bottom) / 2];
    const node = entry.face ?? elementOf(entry);
    const over = overlays.filter(({ node: top, box }) => x > box.left && x < box.right && y > box.top && y < box.bottom && !holds(top, node) && !holds(node, top));
    const hit = over.length ? nodeAt(x, y) : null;
    const cover = hit && !holds(node, hit) && !entry.labels?.some((label) => holds(label, hit)) && over.findLast(({ node: top }) => holds(top, hit));
    if (cover && over.some(({ node: top, box }) => fills(box) && (holds(top, hit) || isOpaque(hit, cover.node)) && getComputedStyle(top).pointerEvents !== "none" && (holds(top, hit) || top.localName !== "canvas"))) entry.covered = true;
    else if (cover && isOpaque(hit, cover.node) && !cover.node.parentElement?.matches("label") && !isDecoration(entry, cover)) entry.seen = false;
    else layers.set(entry.layer, "open");
    if (entry.covered && !layers.has(entry.layer)) layers.set(entry.layer, "covered");
  }
  const modal = [...document.getElementsByTagName("dialog")].findLast((dialog) => dialog.matches(":modal"));
  for (const entry of found) {
    if (modal) entry.covered = !holds(modal, elementOf(entry));
    else if (!entry.seen && layers.get(entry.layer) === "covered") entry.covered = true;
  }
}

// The knob of a switch or the icon in a field is drawn over it, and hides nothing.
const isDecoration = (entry, cover) => !PASSIVE_ROLES.has(entry.role) && cover.box.height <= entry.box.bottom - entry.box.top + 24 && cover.box.width <= entry.box.right - entry.box.left + 48;

function isOpaque(hit, top) {
  for (let node = hit; node; node = node === top ? null : parentOf(node)) {
    const style = getComputedStyle(node);
    if (!isClear(style.backgroundColor) || style.backgroundImage !== "none" || node.localName === "img") return true;
  }
  return false;
}

function refOf(entry, counters, rows) {
  const passive = PASSIVE_ROLES.has(entry.role);
  entry.identity = passive || entry.parent ? "" : rowIdentity(entry.node, rows);
  const signature = `${entry.role}\n${entry.name}\n${entry.identity}`;
  let known = refsByNode.get(entry.node);
  if (known?.signature !== signature) {
    if (known) entriesByRef.delete(known.ref);
    known = { signature, ref: passive ? `t${counters.text++}` : letters(counters.control++) };
    refsByNode.set(entry.node, known);
  }
  entry.data = entry.parent && entry.node.data;
  entriesByRef.set(known.ref, entry);
  return known.ref;
}

// Equal for elements whose clicks do the same: links to one address, or the cells of one clickable row.
function effectOf({ node, role, ref, name, pointer, owner }, owners) {
  if (role === "link" && /^(?!#?!?$|javascript:)/.test(node.getAttribute?.("href") ?? "")) return String(node.href);
  const shared = owner ?? pointer ?? (node.type === "submit" && !node.closest("tr,li") && node.form);
  if (!shared) return "";
  if (!owners.has(shared)) owners.set(shared, ref);
  return owners.get(shared) + (shared === node.form ? ` ${name} ${node.getAttribute("name")} ${node.value}` : "");
}

function extentNotes(walk, whole) {
  const notes = [];
  const note = (node, width, height, label) => {
    const sides = { above: node.scrollTop / height, below: (node.scrollHeight - height - node.scrollTop) / height, "to the right": (node.scrollWidth - width - node.scrollLeft) / width };
    const parts = Object.entries(sides).filter(([, screens]) => screens >= 0.05).map(([side, screens]) => `${screens.toFixed(1)} screens ${side}`);
    if (parts.length) notes.push(label + parts.join(", "));
  };
  if (!whole && document.scrollingElement) note(document.scrollingElement, innerWidth, innerHeight, "");
  for (const { node, start } of walk.scrollers.slice(0, 4)) {
    const first = walk.found.slice(start, start + 30).find((entry) => entry.ref && holds(node, elementOf(entry)));
    if (first) note(node, node.clientWidth, node.clientHeight, `the region of ${first.ref} scrolls, `);
  }
  const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
  // A form that is refused with 400 or 422 is still the app's page.
  if ((status === 404 && walk.found.length < 30) || status >= 500) notes.push(`the server answered ${status}`);
  if (walk.found.length >= ELEMENT_LIMIT) notes.push(`only the first ${ELEMENT_LIMIT} elements were read`);
  return notes;
}

// Where a frame's own coordinates start in ours, and how they are scaled.
function placeOfFrame(node) {
  const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
  const scale = box.width / node.offsetWidth;
  return { x: box.left + (node.clientLeft + parseFloat(style.paddingLeft)) * scale, y: box.top + (node.clientTop + parseFloat(style.paddingTop)) * scale, scale };
}

// A ref in each region that scrolls, and whether most of the region is undrawn.
function regionsOf(walk) {
  const page = document.scrollingElement;
  const regions = [...walk.scrollers, ...(page?.scrollHeight > innerHeight + 2 ? [{ node: page, start: 0 }] : [])];
  return regions.flatMap(({ node, start, end }) => {
    const inside = walk.found.slice(start, end).filter((entry) => entry.ref && !entry.covered && (node !== page || !entry.layer));
    if (inside.length < 3 || node.scrollHeight <= node.clientHeight + 2) return [];
    const drawn = inside.reduce((all, entry) => union(all, entry.box), inside[0].box);
    const undrawn = node.scrollHeight - (drawn.bottom - drawn.top);
    return [[inside[inside.length >> 1].ref, !walk.sampled && undrawn > Math.max(node.clientHeight, node.scrollHeight / 3)]];
  });
}

// The browser's own validation bubble is not in the document, so it is added after its field.
function validationMessage(walk, entry) {
  if (entry.node !== activity.rejected || entry.node.validity.valid) return [];
  entry.states.push("invalid");
  return [{ ...entry, ref: `t${entry.ref}0`, role: "text", name: entry.node.validationMessage, value: "", hint: "", states: [], options: null }];
}

function read({ whole, terms, counters }) {
  const walk = new Walk(whole, terms, nodesToVisit(whole));
  markCovered(walk);
  for (const [ref, entry] of entriesByRef) if (!entry.node.isConnected) entriesByRef.delete(ref);
  const [elements, covered, places, messages, rows, owners] = [[], [], [], [], new Map(), new Map()];
  const frames = {};
  const pack = ({ ref, role, name, value, box, seen, states, hint, options, effect, colour }) => [ref, role, name, value, [box.left, box.top, box.right, box.bottom].map(Math.round), seen ? states : [...states, "offscreen"], hint, options ?? [], effect ?? "", colour];
  for (const entry of walk.found) {
    places.push(elements.length);
    entry.name = squeeze(entry.name);
    const isLabel = entry.parent && [entry.label, entry.parent, entry.parent.parentElement].some((node) => walk.usedLabels.has(node)) && entry.role !== "heading";
    const isChoice = entry.parent && walk.faces.some((face) => face.contains(entry.node));
    if (isLabel || isChoice || (!entry.name && PASSIVE_ROLES.has(entry.role) && entry.role !== "frame") || !(whole || entry.seen)) continue;
    entry.ref = refOf(entry, counters, rows);
    entry.effect = effectOf(entry, owners);
    entry.colour = colourOf(entry.face ?? elementOf(entry), !entry.parent);
    if (activity.isRestless(elementOf(entry))) entry.states.push("restless");
    if (entry.role === "frame") frames[entry.ref] = { ...placeOfFrame(entry.node), view: entry.seen };
    const bubble = validationMessage(walk, entry);
    (entry.covered ? covered : elements).push(pack(entry), ...bubble.map(pack));
    if (bubble.length && !entry.covered) messages.push(["message", elements.length - 1, elements.length, "error", 0]);
  }
  places.push(elements.length);
  const groups = walk.groups.map(([kind, start, end, ...rest]) => [kind, places[start], places[end], ...rest]).filter(([, start, end]) => end > start);
  activity.markRead(`${whole} ${terms}`, walk.found.filter((entry) => FIELD_ROLES.has(entry.role)).map((entry) => entry.node));
  return { elements, covered, groups: [...messages, ...groups], title: squeeze(document.title), url: location.href, size: [innerWidth, innerHeight], beyond: extentNotes(walk, whole), regions: whole ? regionsOf(walk) : [], language: document.documentElement.lang, site: origin, frames, partial: walk.hasCanvas, suspects: suspects.length, counters };
}
