// One pass over what is rendered. It skips whatever lies outside the viewport unless the whole page is asked for.

const SKIPPED_TAGS = new Set(["script", "style", "noscript", "template", "head", "datalist", "option", "map"]);
const PICTURE_TAGS = new Set(["img", "svg", "canvas", "video"]);
const LONG_LIST = 400;
const LIST_ENDS = 25;
const LIST_MATCHES = 60;
const LONG_TEXT = 700;
const SMALLEST_CANVAS = 60;
const ELEMENT_LIMIT = 30000;
const ANYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const overlap = (a, b) => ({ left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) });
const meets = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
const union = (a, b) => ({ left: Math.min(a.left, b.left), top: Math.min(a.top, b.top), right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) });
const isClear = (colour) => /^rgba\(.*, 0\)$/.test(colour);

class Walk {
  constructor(whole, terms, mustVisit) {
    Object.assign(this, { whole, terms, mustVisit });
    this.viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    this.found = [];
    this.groups = [];
    this.overlays = [];
    this.scrollers = [];
    this.faces = [];
    this.usedLabels = new Set();
    this.labelIndexes = new Map();
    this.columns = new Map();
    this.range = document.createRange();
    this.run = null;
    this.hasCanvas = false;
    dispatchEvent(new Event("deftly:listeners"));
    const page = { ...ANYWHERE, top: -scrollY, left: document.dir === "rtl" ? -Infinity : -scrollX };
    // `reach` is where a person can scroll to; `view` is what they see now.
    const region = { reach: page, view: this.viewport };
    if (document.body) this.visit(document.body, { ...region, anchor: region, layer: null, faded: false, pointer: null, heading: false, delegated: "" });
  }

  visit(node, outer) {
    const tag = node.localName;
    if (SKIPPED_TAGS.has(tag) || this.found.length >= ELEMENT_LIMIT) return;
    const box = node.getBoundingClientRect();
    const solid = box.width > 1 && box.height > 1;
    if (!this.whole && solid && !meets(box, this.viewport) && !this.mustVisit.has(node) && !this.spills(node, box)) return void (this.run = null);
    const style = getComputedStyle(node);
    const display = style.display;
    const role = roleOf(node, tag);
    if (display === "none") return void (tag === "input" && this.hiddenToggle(node, role, outer));
    const place = this.enter(node, style, box, outer);
    const inline = display === "inline" || display === "contents";
    if (!inline || tag === "br") this.run = tag === "br" && this.run ? Object.assign(this.run, { name: `${this.run.name} ` }) : null;

    if (role && this.control(node, role, style, box, place)) return;
    if (!place) return;
    const start = this.found.length;
    const pointer = !role && !outer.pointer && tag !== "label" && tag !== "body" && answersClicks(node, style, box, place.delegated);
    if (tag === "iframe" || tag === "frame") return this.frame(node, style, box, place);
    if (!shadowOf(node)) suspectShadow(node, tag, box);
    if (pointer && tag !== "canvas" && this.isSmallControl(node, box) && this.control(node, "button", style, box, place)) return;
    if (PICTURE_TAGS.has(tag) || (tag === "i" && !node.firstChild)) return this.picture(node, style, box, place);
    if (style.contentVisibility === "hidden") return;
    const heading = /^(h[1-6]|legend|caption)$/.test(tag) || node.getAttribute("role") === "heading";
    const inner = pointer || role || heading || tag === "label" ? { ...place, pointer: place.pointer ?? (pointer || role || tag === "label" ? node : null), heading: place.heading || heading } : place;
    const delegated = delegatedSelectors(node, place.delegated);
    const omitted = this.children(node, style, delegated === place.delegated ? inner : { ...inner, delegated });
    if (!inline) this.run = null;
    if (pointer || role) this.promoteFirstText(start, node, role);
    if (this.scrollers.length) for (const scroller of this.scrollers) if (scroller.node === node) scroller.end = this.found.length;
    if (omitted) this.sampled = true;
    if (this.found.length > start) this.group(node, tag, start, omitted);
  }

  // Floats and overflowing children reach beyond their parent's box.
  spills(node, box) {
    return box.bottom <= 0 && node.scrollHeight > box.height + 2 && box.top + node.scrollHeight > 0;
  }

  // Where this node's contents can be, or null if nobody can see them.
  enter(node, style, box, outer) {
    let place = outer;
    const position = style.position;
    if (position === "fixed") {
      const region = { reach: this.viewport, view: this.viewport };
      place = { ...outer, ...region, anchor: region, layer: node };
    } else if (position === "absolute") {
      if (isClippedAway(style)) return null;
      place = { ...outer, ...outer.anchor };
    }
    if (style.opacity < 0.05) place = { ...place, faded: true };
    if (position !== "static" && position !== "relative" && !place.faded && box.width > 24 && box.height > 16 && meets(box, this.viewport)) this.overlays.push({ node, box });
    const overflow = style.overflow;
    if (overflow !== "visible" && node !== document.body && style.display !== "inline" && style.display !== "contents") {
      const [across, down = across] = overflow.split(" ");
      const scrollsDown = /auto|scroll/.test(down) && node.scrollHeight > node.clientHeight + 2;
      const scrollsAcross = /auto|scroll/.test(across) && node.scrollWidth > node.clientWidth + 2;
      const clip = { ...ANYWHERE, ...(across !== "visible" && { left: box.left, right: box.right }), ...(down !== "visible" && { top: box.top, bottom: box.bottom }) };
      const reach = overlap(place.reach, clip);
      if (meets(reach, reach)) {
        if (scrollsDown) Object.assign(reach, { top: -Infinity, bottom: Infinity });
        if (scrollsAcross) Object.assign(reach, { left: -Infinity, right: Infinity });
      }
      if ((scrollsDown || scrollsAcross) && node.localName !== "textarea" && meets(box, place.view)) this.scrollers.push({ node, start: this.found.length });
      place = { ...place, reach, view: overlap(place.view, clip) };
    }
    return position === "static" ? place : { ...place, anchor: { reach: place.reach, view: place.view } };
  }

  children(node, style, place) {
    if (node.localName === "details" && !node.open) {
      const summary = node.querySelector(":scope>summary");
      if (summary) this.visit(summary, place);
      return 0;
    }
    const source = shadowOf(node) ?? node;
    if (source !== node) activity.watch(source);
    let children = source.childNodes;
    if (node.localName === "slot" && node.assignedNodes().length) children = node.assignedNodes();
    const sampled = children.length > LONG_LIST && this.sample(source);
    for (const child of sampled || children) {
      if (child.nodeType === Node.TEXT_NODE) this.text(child, node, style, place);
      else if (child.nodeType === Node.ELEMENT_NODE) this.visit(child, place);
    }
    return sampled && this.whole ? source.children.length - sampled.length : 0;
  }

  // Of a very long list: the rows in view and, for a search of the page, its ends and the rows with the rarest terms.
  sample(list) {
    const rows = list.children;
    const top = (index) => rows[index].getBoundingClientRect().top;
    const count = rows.length;
    if (count <= LONG_LIST || (this.whole && !this.terms)) return null;
    if (!isTwin(rows[count >> 1], rows[(count >> 1) + 1]) || !(top(0) < top(count >> 1) && top(count >> 1) < top(count - 1))) return null;
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rows[middle].getBoundingClientRect().bottom <= 0) low = middle + 1;
      else high = middle;
    }
    const picked = new Set();
    for (let index = low; index < count && top(index) < innerHeight; index++) picked.add(index);
    if (this.whole) {
      for (let index = 0; index < LIST_ENDS; index++) picked.add(index).add(count - 1 - index);
      const texts = this.terms.length ? Array.from(rows, (row) => row.textContent.toLowerCase()) : [];
      const having = this.terms.map((term) => texts.reduce((hits, text, index) => (text.includes(term) && hits.push(index), hits), []));
      const scores = new Map();
      for (const hits of having) if (hits.length < count) for (const index of hits) scores.set(index, (scores.get(index) ?? 0) + 1 / hits.length);
      for (const [index] of [...scores].sort((a, b) => b[1] - a[1]).slice(0, LIST_MATCHES)) picked.add(index);
    }
    return [...picked].sort((a, b) => a - b).map((index) => rows[index]);
  }

  add(node, role, name, box, place, more) {
    const inView = meets(box, place.view);
    if (!meets(box, place.reach) || !(inView || this.whole)) return null;
    const entry = { node, role, name, box, seen: inView && overlap(box, place.view), layer: place.layer, value: "", hint: "", states: [], ...more };
    this.found.push(entry);
    return entry;
  }

  text(node, parent, style, place) {
    let data = node.data;
    if (!/\S/.test(data)) return void (this.run && (this.run.name += " "));
    if (place.faded || style.visibility !== "visible") return;
    this.range.selectNodeContents(node);
    let box = this.range.getBoundingClientRect();
    if (box.height < 4 || isInkless(parent, style)) return;
    if (data.length < 30 && isLigature(parent, style)) return void this.add(parent, "image", wordsOf(data), box, place);
    if (!this.whole && data.length > LONG_TEXT && meets(box, place.view)) data = this.textInView(node, place.view);
    const label = parent.closest("label");
    if (this.run && this.run.label === label && meets(box, place.reach) && (this.whole || meets(box, place.view))) {
      this.run.name += data;
      this.run.box = union(this.run.box, box);
      return;
    }
    this.run = this.add(node, place.heading ? "heading" : "text", data, box, place, { label, parent, pointer: place.pointer });
    if (this.run && place.pointer) this.run.states.push("clickable");
    if (this.run && style.textDecorationLine === "line-through") this.run.states.push("struck");
  }

  textInView(node, view) {
    const firstBelow = (edge) => {
      let [low, high] = [0, node.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        this.range.setStart(node, middle);
        this.range.setEnd(node, Math.min(middle + 8, node.length));
        if (this.range.getBoundingClientRect().bottom <= edge) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    return node.data.slice(firstBelow(view.top), firstBelow(view.bottom + 24) + 8);
  }

  // Python reads the frame's own document, and puts it in this entry's place.
  frame(node, style, box, place) {
    if (place.faded || style.visibility !== "visible" || box.width < 16 || box.height < 16) return;
    this.add(node, "frame", squeeze(node.title), box, place);
    this.run = null;
  }

  picture(node, style, box, place) {
    if (place.faded || style.visibility !== "visible") return;
    const name = squeeze(node.getAttribute("alt") || node.getAttribute("aria-label") || node.querySelector(":scope>title")?.textContent) || tooltipOf(node);
    // An unnamed icon matters where it is a cell's whole value, such as a tick.
    if (node.localName === "canvas" && Math.min(box.width, box.height) >= SMALLEST_CANVAS) {
      if (this.add(node, "image", name || "canvas", box, place, { states: ["opaque"] })) Object.assign(this, { run: null, hasCanvas: true });
      return;
    }
    const said = name || (node.closest("td")?.textContent.trim() === "" ? iconName(node) : "");
    if (said && this.add(node, "image", said, box, place)) this.run = null;
    if (node.localName === "svg") for (const text of node.querySelectorAll("text")) this.add(text, "text", text.textContent, text.getBoundingClientRect(), place);
  }

  isSmallControl(node, box) {
    if (shadowOf(node) || box.height > 90 || node.childElementCount > 3 || /^(tr|td|th)$/.test(node.localName)) return false;
    return node.textContent.length < 80 && !node.querySelector(`${NESTED_CONTROLS},[role=option],[role=menuitem],[role=tab],li+li`);
  }

  // A box that is styled away is worked through its label.
  hiddenToggle(node, role, place) {
    if (!/^(checkbox|radio|switch|file|slider)$/.test(role) || !place) return;
    const labels = labelsOf(node, this.labelIndexes);
    const label = labels.find(isShown);
    if (place.faded) return;
    if (label) this.addControl(node, role, label.getBoundingClientRect(), place, labels);
    else if (role === "slider" && isShown(node)) this.addControl(node, role, parentOf(node).getBoundingClientRect(), place, labels);
    else if (role === "file") this.addControl(node, role, parentOf(node).getBoundingClientRect(), place, labels)?.states.push("concealed");
  }

  // Returns whether the node is dealt with. A control that holds other controls is walked like any container.
  control(node, role, style, box, place) {
    const native = node.matches(NATIVE_FIELDS);
    if (!native && node.firstElementChild && role !== "textbox" && node.querySelector(role === "select" ? "input:not([type=hidden]):not([aria-hidden=true])" : NESTED_CONTROLS)) return false;
    const face = place && (role === "combobox" || role === "select") && faceOf(node);
    if (face) return this.dropdown(node, role, face, place);
    const toggle = native && /^(checkbox|radio|switch|file|slider)$/.test(role);
    const tiny = box.width < 2 || box.height < 2;
    if (!place || style.visibility !== "visible" || (toggle && (tiny || !meets(box, place.reach)))) {
      const around = place ?? (toggle && parentOf(node) && isShown(parentOf(node)) && { reach: ANYWHERE, view: this.viewport, layer: null });
      if (toggle) this.hiddenToggle(node, role, around);
      return true;
    }
    if (tiny && !native && node.firstElementChild) {
      this.range.selectNodeContents(node);
      box = this.range.getBoundingClientRect();
    }
    // A see-through input over a drawn widget is that widget; a see-through button in a row appears on hover.
    const drawn = native && place.faded && node.getAttribute("aria-hidden") !== "true" && (toggle || role !== "textbox") && isShown(parentOf(node));
    const concealed = place.faded && !drawn;
    if (concealed && (native || !isRevealedByHover(node))) return true;
    const labels = native || FIELD_ROLES.has(role) || node.hasAttribute("aria-labelledby") ? labelsOf(node, this.labelIndexes) : [];
    const caret = role === "item" && node.hasAttribute("aria-expanded") && [...node.children].find((part) => !part.textContent && part.querySelector("svg"));
    if (caret) this.addControl(caret, "button", caret.getBoundingClientRect(), place, []);
    const entry = this.addControl(node, role, box, place, labels);
    if (concealed) entry?.states.push("concealed");
    if (entry && place.heading && !native) entry.states.push("title");
    return true;
  }

  dropdown(node, role, face, place) {
    const entry = isShown(face) && this.addControl(node, role, face.getBoundingClientRect(), place, labelsOf(node, this.labelIndexes));
    if (!entry) return true;
    this.faces.push(face);
    entry.face = face;
    entry.value ||= choiceIn(face);
    return true;
  }

  addControl(node, role, box, place, labels) {
    const entry = this.add(node, role, "", box, place, { labels });
    if (!entry) return null;
    this.run = null;
    const [name, hint, source] = describe(node, role, labels);
    const states = statesOf(node, role);
    const value = valueOf(node, role);
    Object.assign(entry, { name, hint, states: source ? [...states, ...source.split(" ")] : states, value: node.type === "password" ? value && "••••" : value });
    if (node.localName === "select") entry.options = Array.from(node.options).filter((option) => !option.disabled && !option.hidden).map((option) => squeeze(option.label));
    if (FIELD_ROLES.has(role)) for (const label of labels) this.usedLabels.add(label);
    return entry;
  }

  // A clickable row or card is offered through its first text.
  promoteFirstText(start, node, role) {
    const first = this.found.slice(start, start + 6).find((entry) => entry.parent && !entry.label && !entry.owner);
    if (!first || role === "select") return;
    Object.assign(first, { role: role && !FIELD_ROLES.has(role) ? role : "item", owner: node });
    if (role) first.states.push(...statesOf(node, role));
    if (this.run === first) this.run = null;
  }

  group(node, tag, start, omitted) {
    const { found } = this;
    const inside = {
      count: found.length - start,
      leadsWithHeading: found[start].role === "heading" || found[start].states.includes("title"),
      hasField: () => found.slice(start).some((entry) => FIELD_ROLES.has(entry.role)),
      hasText: () => found.slice(start).some((entry) => entry.parent),
    };
    const [kind, name] = groupOf(node, tag, inside, this.columns) ?? (omitted ? ["list", ""] : []);
    if (!kind) return;
    if (kind === "message") this.run = null;
    const last = this.groups.at(-1);
    const same = last && last[1] === start && last[2] === found.length;
    if (same && last[0] === kind) last[3] ||= name;
    else if (!(same && kind === "row" && last[0] === "row")) this.groups.push([kind, start, found.length, name, omitted]);
  }
}

function isInkless(node, style) {
  const ink = style.webkitTextFillColor;
  if (isClear(ink)) return !style.backgroundClip.includes("text");
  if (!/^rgb\((2[3-5]\d, 2[3-5]\d, 2[3-5]\d)\)$/.test(ink) && ink !== style.backgroundColor) return false;
  for (let up = node; up; up = parentOf(up)) {
    const behind = getComputedStyle(up);
    if (behind.backgroundImage !== "none" || behind.textShadow !== "none") return false;
    if (!isClear(behind.backgroundColor)) return behind.backgroundColor === ink;
    // Something else may be drawn behind a positioned box.
    if (behind.position !== "static") return false;
  }
  return ink === "rgb(255, 255, 255)";
}

function isRevealedByHover(node) {
  const row = node.closest("tr,li,[role=row],[role=listitem]");
  return Boolean(row) && isShown(row);
}
