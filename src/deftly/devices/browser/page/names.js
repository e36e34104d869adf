// What kind of control a node is, and what a person would call it.

const squeeze = (text) => (text ? text.replace(/[\s\p{Cc}\p{Co}\p{Cs}\u{e0000}-\u{e007f}\u200b\u202a-\u202e\u2066-\u2069\ufeff]+/gu, " ").trim() : "");
const classesOf = (node) => node.getAttribute("class") ?? "";
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const isShown = (node) => node.checkVisibility({ opacityProperty: true, visibilityProperty: true });

function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return Boolean(inner);
}

const ARIA_ROLES = {
  __proto__: null,
  button: "button", link: "link", checkbox: "checkbox", radio: "radio", switch: "switch", tab: "tab",
  menuitem: "menuitem", menuitemcheckbox: "checkbox", menuitemradio: "radio", option: "option", treeitem: "item",
  slider: "slider", textbox: "textbox", searchbox: "textbox", spinbutton: "textbox", combobox: "select",
};
const INPUT_ROLES = {
  __proto__: null,
  checkbox: "checkbox", radio: "radio", range: "slider", file: "file",
  button: "button", submit: "button", reset: "button", image: "button",
};
const FIELD_ROLES = new Set(["textbox", "combobox", "select", "checkbox", "radio", "switch", "slider", "file"]);
const NATIVE_FIELDS = "input:not([type=hidden]),select,textarea";
const NESTED_CONTROLS = `a[href],button,${NATIVE_FIELDS},[role=button],[role=checkbox],[role=slider],[role=treeitem]`;
const ICON_FONT = /icon|symbols/i;
const ICON_CLASS = /(?:^|\s)(?:fa[srlbd]?|bi|mdi|ti|fe|ion|pi|ri|bx|la|glyphicon|icon|lucide|feather|anticon|octicon|[a-z]+-icon)(?:-tabler)?[-_]+([a-z][\w-]+)/g;
const ICON_STYLES = /^(fw|lg|sm|xs|solid|regular|light|brands|spin|inline|only|button|btn|tabler|wrapper|left|right)$/;

function roleOf(node, tag) {
  const aria = ARIA_ROLES[node.getAttribute("role")];
  if (tag === "input") {
    if (aria === "switch") return aria;
    const suggests = aria === "select" || (node.getAttribute("aria-autocomplete") ?? "none") !== "none";
    return INPUT_ROLES[node.type] ?? (suggests ? (node.readOnly ? "select" : "combobox") : "textbox");
  }
  if (tag === "select") return "select";
  if (tag === "textarea") return "textbox";
  if (aria === "button" || tag === "button") {
    if (node.getAttribute("aria-haspopup") === "listbox") return "select";
  }
  if (aria) return aria;
  if (tag === "a") return node.hasAttribute("href") ? "link" : null;
  if (tag === "button" || tag === "summary") return "button";
  if (node.hasAttribute("contenteditable") && node.isContentEditable) return "textbox";
  return null;
}

// The text that a person sees in a node, leaving out any field inside it.
function seenText(node) {
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE) text += child.data;
    else if (child.nodeType === Node.ELEMENT_NODE && !/^(select|textarea|script|style|svg)$/.test(child.localName)) {
      const style = getComputedStyle(child);
      if (isStyledAway(child, style) || isLigature(child, style)) continue;
      const gap = style.display === "inline" && child.localName !== "br" ? "" : " ";
      text += gap + seenText(shadowOf(child) ?? child) + gap;
      if (child.localName === "slot") text += child.assignedNodes().map((slotted) => slotted.textContent).join("");
    }
  }
  return text;
}

const isLigature = (node, style) => !node.firstElementChild && /^\s*[a-z_]+\s*$/.test(node.textContent) && ICON_FONT.test((style ?? getComputedStyle(node)).fontFamily.split(",")[0]);

function isStyledAway(node, style) {
  if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return true;
  if (style.position !== "absolute") return false;
  const box = node.getBoundingClientRect();
  return box.width <= 1 || box.height <= 1 || box.right + scrollX < -500 || isClippedAway(style);
}

const isClippedAway = (style) => /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);

const wordsOf = (identifier) => squeeze(identifier?.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^\p{L}]+/gu, " ")).toLowerCase();

function iconName(node) {
  for (const part of [node, ...Array.prototype.slice.call(node.querySelectorAll("i,svg,use,img,span,title"), 0, 6)]) {
    const said = part.getAttribute("alt") || part.getAttribute("aria-label") || part.getAttribute("title") || (part.localName === "title" && part.textContent);
    if (said && part !== node) return squeeze(said);
    const named = part.getAttribute("data-icon") ?? (part.localName === "svg" ? part.getAttribute("data-testid")?.replace(/Icon$/, "") : null);
    const classes = [...classesOf(part).matchAll(ICON_CLASS)].map((found) => found[1]).find((word) => !ICON_STYLES.test(word));
    const symbol = part.localName === "use" ? part.href.baseVal.split("#")[1] : null;
    const file = part.localName === "img" ? part.getAttribute("src")?.match(/([a-z_-]{3,24})\.(svg|png|gif)$/i)?.[1] : null;
    const ligature = part.firstChild && isLigature(part) ? part.textContent : null;
    const name = wordsOf(named ?? ligature ?? classes ?? symbol ?? file);
    if (name) return name;
  }
  return "";
}

// A field's labels. `labels` on each field would search the document once for each.
function labelIndex(root) {
  const index = new Map();
  for (const label of root.querySelectorAll("label[for]")) index.set(label.htmlFor, [...(index.get(label.htmlFor) ?? []), label]);
  return index;
}

function labelsOf(node, indexes) {
  const root = node.getRootNode();
  const named = node.getAttribute("aria-labelledby")?.split(/\s+/).map((id) => root.getElementById(id));
  const others = named?.filter((label) => label && label !== node && !node.contains(label));
  if (others?.length) return others;
  if (!indexes.has(root)) indexes.set(root, labelIndex(root));
  const wrapping = node.closest("label");
  const explicit = indexes.get(root).get(node.id) ?? [];
  return wrapping && !explicit.includes(wrapping) && !wrapping.htmlFor ? [...explicit, wrapping] : explicit;
}

const tidyLabel = (text) => squeeze(text).replace(/[\s:*]+$/, "");
const tooltipOf = (node) => squeeze(node.getAttribute("title") || node.getAttribute("data-original-title") || node.getAttribute("data-bs-original-title"));

// Returns the name, the hint, and whether the name was guessed from markup or stands for a picture.
function describe(node, role, labels) {
  const aria = squeeze(node.getAttribute("aria-label"));
  const tooltip = tooltipOf(node);
  if (FIELD_ROLES.has(role)) {
    const label = tidyLabel(labels.map((each) => squeeze(seenText(each)) || squeeze(each.textContent) || iconName(each)).join(" "));
    const placeholder = squeeze(node.getAttribute("placeholder") ?? node.getAttribute("data-placeholder"));
    const own = role === "checkbox" || role === "radio" || role === "switch" ? squeeze(seenText(node)) : "";
    const around = aria || label ? "" : squeeze(node.parentElement?.getAttribute("aria-label"));
    const key = wordsOf(node.getAttribute("name") || (/\d{2}|:/.test(node.id) ? "" : node.id));
    const kind = node.localName === "input" && /^(email|password|search|tel|url|date|time)$/.test(node.type) ? node.type : "";
    const name = label || own || aria || around || placeholder || tooltip;
    return [name || key, hintOf(name, aria, placeholder, tooltip, key, kind), name ? (name === placeholder ? "placeholder" : "") : "unnamed"];
  }
  const text = squeeze(node.localName === "input" ? node.value || node.alt || node.type : isLigature(node) ? "" : seenText(shadowOf(node) ?? node));
  const icon = node.firstElementChild || !text ? iconName(node) : "";
  if (/[\p{L}\p{N}]/u.test(text)) return [text, hintOf(text, aria, tooltip, icon), ""];
  const said = aria || tooltip || (icon && wordsOf(node.textContent) === icon ? icon : squeeze(node.innerText).replace(/^[^\p{L}]*$/u, "")) || squeeze(labels[0]?.textContent);
  const path = node.localName === "a" ? node.pathname?.split("/").filter(Boolean).pop() : "";
  const markup = wordsOf(`${node.id} ${classesOf(node).split(/\s+/).slice(-2).join(" ")}`).slice(0, 40);
  const name = said || text || icon || wordsOf(path).slice(0, 30) || markup;
  return [name, hintOf(name, text, icon, said || icon ? "" : markup), said || text || icon ? "icon" : "icon wordless"];
}

const hintOf = (name, ...more) => [...new Set(more)].filter((hint) => hint && hint.toLowerCase() !== name.toLowerCase()).join("; ").slice(0, 120);

const isChecked = (node) => (node.localName === "input" ? node.checked : node.getAttribute("aria-checked") === "true");
const isDisabled = (node) => node.matches(":disabled") || node.getAttribute("aria-disabled") === "true" || node.classList.contains("disabled") || Boolean(node.localName === "a" && node.parentElement?.classList.contains("disabled"));
const isReadOnly = (node) => node.readOnly === true || node.getAttribute("aria-readonly") === "true";

function valueOf(node, role) {
  if (node.localName === "select") return [...node.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  if (role === "file") return [...node.files].map((file) => file.name).join(", ");
  if (!/^(textbox|combobox|select|slider)$/.test(role)) return "";
  if (node.localName === "input" || node.localName === "textarea") return node.value;
  if (role === "slider") return node.getAttribute("aria-valuenow") ?? "";
  return role === "select" ? squeeze(seenText(node)) : node.innerText.replace(/\n+$/, "");
}

// A drawn dropdown keeps a bare input for typing, and shows its choice in the box around it.
function faceOf(input) {
  if (input.localName !== "input" || getComputedStyle(input).borderBottomWidth !== "0px") return null;
  for (let up = input.parentElement, steps = 0; up && steps < 4; up = up.parentElement, steps++) {
    if (up.querySelectorAll(NATIVE_FIELDS).length > 1 || up.querySelector("label") || up.clientHeight > 90) return null;
    if (getComputedStyle(up).borderBottomWidth !== "0px") return up;
  }
  return null;
}

function textsIn(node) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (!SKIPPED_TAGS.has(walker.currentNode.parentElement.localName)) texts.push(walker.currentNode);
  return texts;
}

function choiceIn(face) {
  const isChoice = ({ data, parentElement }) => /[\p{L}\p{N}]/u.test(data) && isShown(parentElement) && !face.contains(parentElement.closest("[class*=placeholder],[aria-live],button"));
  return textsIn(face).filter(isChoice).map(({ data }) => squeeze(data)).join(", ");
}

function statesOf(node, role) {
  const states = [];
  const attribute = (name) => node.getAttribute(name);
  if (isDisabled(node)) states.push("disabled");
  const expanded = node.localName === "summary" ? String(node.parentElement.open) : attribute("aria-expanded");
  if (expanded === "true") states.push("expanded");
  else if (expanded === "false" && !FIELD_ROLES.has(role)) states.push("collapsed");
  if (attribute("aria-selected") === "true" || attribute("aria-pressed") === "true" || (attribute("aria-current") ?? "false") !== "false") states.push("selected");
  if (node === node.getRootNode().activeElement) states.push("focused");
  if (node.type === "submit" && node.form) states.push("submit");
  if (!FIELD_ROLES.has(role)) return states;
  if (isChecked(node)) states.push("checked");
  if (role === "textbox" && isReadOnly(node)) states.push("readonly");
  if (node.required || attribute("aria-required") === "true") states.push("required");
  if (attribute("aria-invalid") === "true") states.push("invalid");
  if (node.type === "password") states.push("password");
  if (node.type === "search" || attribute("role") === "searchbox" || (role !== "select" && node.closest("[role=search],search"))) states.push("search");
  if (node.localName === "textarea" || node.isContentEditable) states.push("multiline");
  if (node.localName === "select") states.push("native");
  if (node.multiple) states.push("multiple");
  if (node.localName === "input" && /^(date|time|datetime-local|month|number|range)$/.test(node.type)) states.push(node.type);
  return states;
}
