// Which plain nodes answer to a click.

const CLICK_CUES = "[onclick],[data-action],[data-click],[data-href],[data-toggle],[data-bs-toggle],[hx-get],[hx-post],.btn,.button,.clickable";
const isNotice = (node) => node?.role === "alert" || node?.role === "status";
const SMALL_LIST = 200;
const listeningNodes = new WeakMap();

function noteListener(event) {
  const [target] = event.composedPath();
  const node = target === document ? document.body : target;
  if (!node) return;
  const selectors = listeningNodes.get(node) ?? new Set();
  listeningNodes.set(node, selectors);
  try {
    if (event.detail) selectors.add((node.matches(event.detail), event.detail));
  } catch {
    // It was a fragment of a selector, built at run time.
  }
}
addEventListener("deftly:listens", noteListener, true);

// The selectors that this node's listeners and those above it delegate to.
function delegatedSelectors(node, above) {
  const own = listeningNodes.get(node);
  return own?.size ? [above, ...own].filter(Boolean).join(",") : above;
}

function answersClicks(node, style, box, delegated) {
  // A notice that closes on a click is still a notice.
  if (isNotice(node) || isNotice(node.firstElementChild)) return false;
  if (style.cursor === "pointer") return true;
  // A listener on something the size of a page is for clicks on what it holds.
  if (box.height > 320 || style.cursor === "text") return false;
  if (listeningNodes.has(node)) return !listeningNodes.get(node).size && !holdsAlikeChildren(node) && !node.querySelector(NATIVE_FIELDS);
  if (node.hasAttributes() && node.matches(CLICK_CUES)) return true;
  if (delegated && node.matches(delegated) && !node.querySelector(NESTED_CONTROLS)) return true;
  const parent = node.parentElement;
  const list = parent?.localName === "tbody" && !listeningNodes.has(parent) ? parent.parentElement : parent;
  return listeningNodes.get(list)?.size === 0 && list !== document.body && holdsAlikeChildren(parent) && !node.querySelector(NESTED_CONTROLS);
}

function holdsAlikeChildren(node) {
  const [first, last] = [node.firstElementChild, node.lastElementChild];
  if (node.localName === "tr" || !first || first === last || first.localName !== last.localName) return node.localName === "table";
  return /^(li|tr)$/.test(first.localName) || (first.classList[0] === last.classList[0] && node.childElementCount > 2 && node.childElementCount < SMALL_LIST);
}
