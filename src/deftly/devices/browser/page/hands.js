// What Python calls: it finds where to point, and does the little that input events can't.

const SLOW_REQUEST_MS = 8000;

class Refusal extends Error {
  constructor(kind, message, refs = []) {
    super(message);
    Object.assign(this, { kind, refs });
  }
}

function entryFor(ref) {
  const entry = entriesByRef.get(ref);
  if (!entry?.node.isConnected) throw new Refusal("stale", "it is no longer on the page");
  const { node, role } = entry;
  const name = entry.parent || PASSIVE_ROLES.has(role) ? entry.name : squeeze(describe(node, role, entry.labels)[0]);
  if (name !== entry.name || (entry.parent && node.data !== entry.data)) throw new Refusal("stale", "its text has changed");
  if (entry.identity && rowIdentity(node, new Map()) !== entry.identity) throw new Refusal("stale", "its row now holds something else");
  return entry;
}

function boxesOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const own = node.nodeType === Node.ELEMENT_NODE ? node.getClientRects() : [];
  return [...own, ...range.getClientRects()].filter((box) => box.width > 1 && box.height > 1).slice(0, 4);
}

// A point at which a click reaches the entry, or else what is in the way.
function pointOn(entry) {
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const element = entry.face ?? elementOf(entry);
  const surfaces = [entry.face ?? entry.node, ...(FIELD_ROLES.has(entry.role) ? entry.labels.filter((label) => label.localName === "label") : [])];
  let obstacle = null;
  for (const box of surfaces.flatMap(boxesOf).filter((each) => meets(each, viewport)).map((each) => overlap(each, viewport))) {
    for (const [across, down] of [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.5]]) {
      const point = { x: box.left + (box.right - box.left) * across, y: box.top + (box.bottom - box.top) * down };
      const hit = nodeAt(point.x, point.y);
      if (!hit) continue;
      const otherControl = hit.closest("a[href],button");
      if (holds(element, hit) && (!otherControl || holds(otherControl, element))) return { point };
      if (surfaces.includes(hit.closest("label")) && !otherControl) return { point };
      // The drawn face of a widget lies over its input, or around text that takes no pointer events.
      const wrapper = parentOf(element);
      const face = FIELD_ROLES.has(entry.role) && holds(wrapper, hit) && !otherControl && wrapper.querySelectorAll(NATIVE_FIELDS).length <= 2 && wrapper.getBoundingClientRect().height < 80 && !hit.matches(NATIVE_FIELDS);
      if (face || (entry.parent && holds(hit, element) && getComputedStyle(element).pointerEvents === "none")) return { point };
      obstacle ??= hit;
    }
  }
  return { obstacle };
}

async function reach(entry) {
  let { point, obstacle } = pointOn(entry);
  const surface = [entry.face ?? elementOf(entry), ...(entry.labels ?? [])].find((node) => boxesOf(node).length);
  if (!surface) throw new Refusal("refused", "it is hidden");
  for (const block of ["center", "start", "end"]) {
    if (point) return point;
    surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    await activity.nextFrame();
    activity.lastRead = null;
    entryFor(entry.ref);
    ({ point, obstacle } = pointOn(entry));
  }
  if (point) return point;
  throw obstruction(obstacle);
}

// Names what is in the way, with the refs of what it holds.
function obstruction(obstacle) {
  if (!obstacle) return new Refusal("refused", "it can't be brought into view");
  let cover = obstacle;
  for (let up = obstacle; up; up = parentOf(up)) if (/fixed|absolute|sticky/.test(getComputedStyle(up).position) && (cover = up) && squeeze(up.innerText)) break;
  const text = squeeze(cover.innerText);
  const refs = [...entriesByRef].filter(([, entry]) => holds(cover, elementOf(entry))).map(([ref]) => ref);
  return new Refusal("covered", `it is covered by ${text ? JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text) : "an overlay"}`, refs);
}

function changeValue(node, assign) {
  node.focus();
  assign();
  for (const type of ["input", "change"]) node.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

const commands = {
  read,

  // Checks the ref, brings it into view and, if the page has changed since the last read, reads it again.
  async prepare({ ref, needs, scope }) {
    const entry = ref ? entryFor(ref) : null;
    const node = entry && (entry.owner ?? elementOf(entry));
    if (needs !== "sight" && needs !== "nothing" && entry && isDisabled(node)) throw new Refusal("refused", "it is disabled");
    if (needs === "typing" && !node.isContentEditable && !node.matches("textarea,input")) throw new Refusal("refused", "it is not a text field");
    if (needs === "typing" && isReadOnly(node)) throw new Refusal("refused", "it is read-only");
    const point = entry && needs !== "nothing" && !(needs === "chooser" && node.type === "file") ? await reach(entry) : null;
    if (ref) entryFor(ref);
    const before = !scope || activity.isAsRead(`${scope.whole} ${scope.terms}`) ? null : read(scope);
    activity.beginAction(node);
    return { point, before, inputType: node?.localName === "input" ? node.type : "" };
  },

  check: ({ ref }) => void entryFor(ref),

  async locate({ ref }) {
    return reach(entryFor(ref));
  },

  async settle({ milliseconds, scope, field }) {
    const settled = await activity.settle(milliseconds);
    return { settled, typed: commands.value({ ref: field }), screen: scope && read(scope), ...activity.outcome(scope?.whole ?? true) };
  },

  async awaitChange({ milliseconds, onlyIfBusy }) {
    const changed = () => !activity.lastRead;
    const busy = () => activity.awaited + activity.requests + activity.later > 0 || document.readyState !== "complete" || isBlank();
    await activity.until(() => changed() || (onlyIfBusy && !busy()), performance.now() + milliseconds);
    // A request that was given up on may yet bring the page's content, so it gets one more chance.
    if (activity.abandoned && !activity.overdue) activity.overdue = !(await activity.until(() => changed() || !activity.requests, performance.now() + SLOW_REQUEST_MS));
    if (changed()) await activity.settle(milliseconds);
    return changed();
  },

  focus({ ref, selectAll }) {
    const node = elementOf(entriesByRef.get(ref));
    // A click may have passed the focus to a field that pops up, such as a dropdown's search box.
    if (node.getRootNode().activeElement !== node) node.focus();
    if (node.getRootNode().activeElement !== node) throw new Refusal("refused", "it doesn't take the focus");
    if (selectAll && node.select) node.select();
    else if (selectAll) getSelection().selectAllChildren(node);
  },

  value({ ref }) {
    const { node, role } = entriesByRef.get(ref) ?? {};
    return node?.isConnected ? valueOf(node, role) : null;
  },

  // Dates, colours and sliders take no typed text. A value that the field rejects leaves it as it was.
  assign({ ref, text }) {
    const { node } = entriesByRef.get(ref);
    const probe = node.cloneNode();
    probe.value = text;
    if (probe.value !== text) throw new Refusal("refused", `a ${node.type} field doesn't accept ${JSON.stringify(text)}`);
    changeValue(node, () => (node.value = text));
  },

  // The list of a native select is drawn outside the page, where input events don't reach.
  select({ ref, option: label }) {
    const { node } = entriesByRef.get(ref);
    const option = [...node.options].find((each) => squeeze(each.label) === label && !each.disabled);
    changeValue(node, () => (option.selected = true));
  },

  scroll: ({ ref, direction }) => scroll(ref, direction),

  seek: ({ ref, words, milliseconds }) => seek(ref, words, milliseconds),

  has: ({ ref }) => entriesByRef.has(ref),

  begin: () => activity.beginAction(null),

  // Carries a point in a frame into this document, scrolling to it if need be.
  async through({ ref, point }) {
    const { node } = entryFor(ref);
    const here = () => {
      const { x, y, scale } = placeOfFrame(node);
      return { x: x + point.x * scale, y: y + point.y * scale };
    };
    if (nodeAt(here().x, here().y) !== node) {
      node.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      if (nodeAt(here().x, here().y) !== node) scrollerOf(parentOf(node), true).scrollBy({ top: here().y - innerHeight / 2, behavior: "instant" });
      activity.lastRead = null;
    }
    // The browser routes input to another site's frame by where it was last drawn.
    await activity.nextFrame();
    await activity.nextFrame();
    const hit = nodeAt(here().x, here().y);
    if (hit !== node) throw obstruction(hit);
    return here();
  },

  openChooser({ ref }) {
    const { node } = entriesByRef.get(ref);
    if (node.type === "file") node.click();
    return node.type === "file";
  },

  hasOpenList: () => CSS.supports("selector(:open)") && document.activeElement?.matches("select:open") === true,

  savePdf() {
    Object.assign(document.createElement("a"), { href: location.href, download: "" }).click();
  },
};

globalThis.deftlyNode = (ref) => entriesByRef.get(ref)?.node;
globalThis.deftly = async (name, argument) => {
  try {
    return JSON.stringify({ result: (await commands[name](argument)) ?? null });
  } catch (error) {
    if (error instanceof Refusal) return JSON.stringify({ refusal: error.kind, reason: error.message, refs: error.refs });
    throw error;
  }
};
