// Shadow roots. A script can't reach a closed one, so Python finds them among the suspects and hands them in.

const closedRoots = new WeakMap();
const probedSizes = new WeakMap();
let suspects = [];

const shadowOf = (node) => node.shadowRoot ?? closedRoots.get(node) ?? null;

// A custom element, or a box that takes up room with nothing to show for it.
function suspectShadow(node, tag, box) {
  if (!tag.includes("-") && !(/^(div|span|section|p)$/.test(tag) && box.height > 12 && box.width > 24 && !node.firstChild)) return;
  if (probedSizes.get(node) === box.height) return;
  probedSizes.set(node, box.height);
  suspects.push(node);
}

globalThis.deftlySuspects = () => suspects.splice(0);
globalThis.deftlyAdopt = (root) => {
  closedRoots.set(root.host, root);
  root.addEventListener("deftly:listens", noteListener, true);
};
