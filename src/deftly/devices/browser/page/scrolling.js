// Scrolling, and searching lists that draw only the rows in view.

function scrollerOf(node, vertical) {
  const scrolls = (each) => (vertical ? each.scrollHeight > each.clientHeight + 2 : each.scrollWidth > each.clientWidth + 2);
  for (; node && node !== document.documentElement; node = parentOf(node)) {
    const overflow = getComputedStyle(node)[vertical ? "overflowY" : "overflowX"];
    // A list with a drawn scrollbar hides its overflow.
    const drawn = vertical && overflow === "hidden" && node.clientHeight > 100 && node.scrollHeight > 2 * node.clientHeight && node !== document.body;
    if (scrolls(node) && (drawn || /auto|scroll/.test(overflow)) && (node !== document.body || node.scrollTop || !scrolls(document.scrollingElement))) return node;
  }
  return document.scrollingElement;
}

// With no element named: an open dialog, else the page, else the largest region that scrolls.
function mainScroller(vertical) {
  const page = document.scrollingElement;
  const middle = nodeAt(innerWidth / 2, innerHeight / 2);
  const scrolls = vertical ? page.scrollHeight > innerHeight + 2 : page.scrollWidth > innerWidth + 2;
  if (middle?.closest("dialog,[role=dialog]")) return scrollerOf(middle, vertical);
  if (scrolls) return page;
  const area = ({ node }) => node.clientWidth * node.clientHeight;
  return new Walk(false, null, new Set()).scrollers.sort((a, b) => area(b) - area(a))[0]?.node ?? page;
}

// Returns whether anything moved.
function scroll(ref, direction) {
  const vertical = !/left|right/.test(direction);
  const node = ref ? scrollerOf(elementOf(entryFor(ref)), vertical) : mainScroller(vertical);
  const [height, width] = [Math.min(node.clientHeight, innerHeight) * 0.85, node.clientWidth * 0.85];
  const [left, top] = { up: [0, -height], down: [0, height], left: [-width, 0], right: [width, 0], top: [0, -node.scrollHeight], bottom: [0, node.scrollHeight] }[direction];
  const from = node.scrollTop + node.scrollLeft;
  node.scrollBy({ left, top, behavior: "instant" });
  activity.needsFrame = true;
  return node.scrollTop + node.scrollLeft !== from;
}

const spacedText = (node) => textsIn(node).map(({ data }) => data).join(" ");

// Scrolls from the top until all the words are drawn. Returns "found", "absent", or "unfinished" at the deadline.
async function seek(ref, words, milliseconds) {
  const node = scrollerOf(elementOf(entryFor(ref)), true);
  const patterns = words.map((word) => new RegExp(`(?<![\\p{L}\\p{N}])${word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}])`, "iu"));
  const [from, deadline] = [node.scrollTop, performance.now() + milliseconds];
  const moveTo = async (top) => {
    node.scrollTo({ top, behavior: "instant" });
    await activity.nextFrame();
  };
  let [ending, before] = ["unfinished", null];
  for (await moveTo(0); performance.now() < deadline; ) {
    let text = spacedText(node);
    // Rows may be drawn a moment after the scroll, or fetched.
    if (text === before || activity.requests || node.scrollTop + node.clientHeight >= node.scrollHeight - 2) {
      await activity.settle(deadline - performance.now());
      text = spacedText(node);
    }
    if (patterns.every((pattern) => pattern.test(text))) {
      textsIn(node).find(({ data }) => patterns.every((pattern) => pattern.test(data)))?.parentElement.scrollIntoView({ block: "nearest", behavior: "instant" });
      activity.needsFrame = true;
      return "found";
    }
    if (node.scrollTop + node.clientHeight >= node.scrollHeight - 2) {
      ending = "absent";
      break;
    }
    before = text;
    await moveTo(node.scrollTop + Math.min(node.clientHeight, innerHeight) * 0.95);
  }
  await moveTo(from);
  return ending;
}
