// What a person sees in the viewport, classed by looks: a button has a face, and what is pressed without one is a link.
// A text's box is one line, 1.25 em high. `loose` boxes are trimmed to their ink afterwards.
() => {
  const found = [];
  const pieces = [];
  const claimed = new Set();
  const range = document.createRange();
  const pen = document.createElement("canvas").getContext("2d");
  const style = (node, part) => getComputedStyle(node, part);
  const edges = ({ left, top, right, bottom }) => [left, top, right, bottom];
  const boxOf = (node) => edges(node.getBoundingClientRect());
  const sizeOf = ([x0, y0, x1, y1]) => [x1 - x0, y1 - y0];
  const alpha = (colour) => Number(colour.match(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/)?.[1] ?? 1);
  const isDrawn = (node) => node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const PRESSED = "a,button,[role=button],[role=link],[role=tab],.btn,.button,summary,input[type=submit],input[type=button],input[type=reset]";
  const TAB = "[role=tab],.nav-tabs a,.tab a,.uk-tab a,.govuk-tabs__tab,[data-toggle=tab]";
  const TOGGLE = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch]";

  function clipped(node, box) {
    let [x0, y0, x1, y1] = box;
    for (let up = node; up && up !== document.body; up = up.parentElement) {
      const look = style(up);
      if (look.overflow !== "visible" && look.display !== "inline") {
        const [left, top, right, bottom] = boxOf(up);
        [x0, y0, x1, y1] = [Math.max(x0, left), Math.max(y0, top), Math.min(x1, right), Math.min(y1, bottom)];
      }
      if (look.position === "fixed") break;
    }
    return [Math.max(x0, 0), Math.max(y0, 0), Math.min(x1, innerWidth), Math.min(y1, innerHeight)];
  }

  function isCovered(node, x, y) {
    for (const above of document.elementsFromPoint(x, y)) {
      if (above.contains(node) || node.contains(above)) return false;
      if (isDrawn(above) && style(above).opacity > 0.7 && (alpha(style(above).backgroundColor) > 0.7 || above.localName === "img")) return true;
    }
    return false;
  }

  // The part that shows. What is half hidden is neither taught nor scored.
  function shown(node, box) {
    const [x0, y0, x1, y1] = (box = clipped(node, box));
    if (x1 - x0 < 2 || y1 - y0 < 3) return null;
    const covers = [0.08, 0.5, 0.92].filter((share) => isCovered(node, x0 + (x1 - x0) * share, (y0 + y1) / 2)).length;
    return covers === 3 ? null : { box, partly: covers > 0 };
  }

  function add(kind, node, box, more) {
    const part = shown(node, box);
    if (!part) return;
    const cut = part.partly || (kind !== "image" && sizeOf(part.box)[1] < 0.7 * sizeOf(box)[1]);
    found.push({ kind: cut ? "ignore" : kind, box: part.box, ...more });
  }

  function hasFace(node) {
    const look = style(node);
    const sides = ["Top", "Right", "Bottom", "Left"].filter((side) => parseFloat(look[`border${side}Width`]) > 0 && alpha(look[`border${side}Color`]) > 0.05 && look[`border${side}Color`] !== look.backgroundColor);
    if (sides.length > 2 || /gradient/.test(look.backgroundImage) || /[1-9]px/.test(look.boxShadow)) return true;
    if (alpha(look.backgroundColor) < 0.05) return false;
    let up = node.parentElement;
    while (up && alpha(style(up).backgroundColor) < 0.05 && style(up).backgroundImage === "none") up = up.parentElement;
    return look.backgroundColor !== (up ? style(up).backgroundColor : "rgb(255, 255, 255)");
  }

  const isButton = (node) => !node.matches(TAB) && hasFace(node) && node.offsetHeight < 76 && node.offsetWidth < 620 && !node.querySelector("p,input,img");

  function measure(node, text) {
    const look = style(node);
    pen.font = `${look.fontStyle} ${look.fontWeight} ${look.fontSize} ${look.fontFamily}`;
    pen.letterSpacing = look.letterSpacing === "normal" ? "0px" : look.letterSpacing;
    const said = look.textTransform === "uppercase" ? text.toUpperCase() : text;
    const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText(said);
    return { said, width, ascent, descent, em: parseFloat(look.fontSize) };
  }

  const lineBox = (left, right, baseline, em) => [left, baseline - 0.97 * em, right, baseline + 0.28 * em];

  // The text in a native control has no range, so its place is worked out.
  function innerText(node, text, isPlaceholder) {
    if (!text.trim()) return;
    const look = style(node);
    const [x0, y0, x1, y1] = boxOf(node);
    const { said, width, ascent, descent, em } = measure(node, text.trim());
    const inset = (side) => parseFloat(look[`padding${side}`]) + parseFloat(look[`border${side}Width`]);
    const extra = node.localName === "select" && look.appearance !== "none" ? 4 : 0;
    const [left, right] = [x0 + inset("Left") + extra, x1 - inset("Right") - extra];
    const isArea = node.localName === "textarea";
    if (isArea && (width > right - left || text.includes("\n"))) return add("unread", node, [x0, y0, x1, y1]);
    const height = parseFloat(look.lineHeight) || ascent + descent;
    const middle = isArea ? y0 + inset("Top") + height / 2 : (y0 + inset("Top") + y1 - inset("Bottom")) / 2;
    const isRight = /right|end/.test(look.textAlign) || look.direction === "rtl";
    const start = look.textAlign === "center" ? (left + right - width) / 2 : isRight ? right - width : left;
    const box = lineBox(Math.max(start, left), Math.min(start + width, right), middle + (ascent - descent) / 2, em);
    add("text", node, box, { text: width > right - left + 1 ? "" : said, placeholder: isPlaceholder });
  }

  function toggle(node) {
    const kind = node.type === "radio" || node.role === "radio" ? "radio" : "checkbox";
    const checked = node.checked ?? node.ariaChecked === "true";
    const box = boxOf(node);
    if (isDrawn(node) && Math.min(...sizeOf(box)) > 9 && box[2] > 0) {
      const side = Math.min(...sizeOf(box));
      const [x, y] = [(box[0] + box[2] - side) / 2, (box[1] + box[3] - side) / 2];
      const isNative = node.localName === "input" && style(node).appearance !== "none";
      return add(kind, node, isNative ? [x, y, x + side, y + side] : box, { checked });
    }
    // It is drawn by its label, before the label's words.
    const label = node.labels?.[0] ?? node.nextElementSibling;
    if (!label || !isDrawn(label)) return;
    const words = document.createTreeWalker(label, NodeFilter.SHOW_TEXT, (text) => (text.data.trim() ? 1 : 3)).nextNode();
    const [x0, y0, x1, y1] = boxOf(label);
    if (words) range.selectNodeContents(words);
    const end = words ? range.getBoundingClientRect().left - 2 : x1 + 2;
    const start = (end - x0 < 10 ? node.parentElement.getBoundingClientRect().left : x0) - 2;
    label.querySelectorAll("i,svg").forEach((part) => claimed.add(part));
    add(style(label).direction === "rtl" ? "ignore" : kind, label, [start, y0 - 3, end, y1 + 3], { checked, loose: true });
  }

  function field(node) {
    let face = node;
    for (let up = node, depth = 0; up && depth < 3 && up.offsetHeight < node.offsetHeight + 40; up = up.parentElement, depth++) {
      if (!hasFace(up)) continue;
      face = up;
      break;
    }
    const isList = node.localName === "select" && (node.multiple || node.size > 1);
    const isPlain = /^(select-one|textarea|text|password|email|search|url|tel|number)$/.test(node.type);
    if (/^(file|range|color|image)$/.test(node.type)) return add("ignore", node, boxOf(node));
    const isUnseen = face === node && !hasFace(node) && !parseFloat(style(node).borderBottomWidth);
    add(isUnseen ? "ignore" : node.localName === "select" && !isList ? "dropdown" : "field", face, boxOf(face));
    if (!isPlain || isList) return add("unread", node, boxOf(node));
    const value = node.localName === "select" ? (node.selectedOptions[0]?.label ?? "") : node.type === "password" ? "•".repeat(node.value.length) : node.value;
    innerText(node, value || node.placeholder || "", !value);
  }

  function picture(node) {
    const box = boxOf(node);
    const [width, height] = sizeOf(box);
    const look = style(node);
    const hasGlyph = ["::before", "::after"].some((part) => /[\ue000-\uf8ff]/.test(style(node, part).content));
    const isPainted = /url/.test(look.backgroundImage + look.maskImage);
    const isEmpty = !node.textContent.trim();
    if (node.matches("[data-icon]")) {
      node.querySelectorAll("svg").forEach((part) => claimed.add(part));
      return add("icon", node, box);
    }
    if (node.matches("img,svg,canvas,video") || (isEmpty && !node.firstElementChild && (hasGlyph || isPainted))) {
      if (Math.min(width, height) < 6 || node.naturalWidth === 0) return;
      const isPhoto = /\.jpe?g/.test((node.currentSrc ?? "") + look.backgroundImage);
      if (hasGlyph && width > 64) return add("icon", node, box, { loose: true });
      const isIcon = Math.max(width, height) <= 64 && (!isPhoto || width < 22);
      if (node.localName === "canvas" || (node.localName === "svg" && !isEmpty)) add("unread", node, box);
      add(isIcon ? "icon" : "image", node, isIcon ? [box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1] : box, { loose: isIcon });
    } else if (isPainted && look.backgroundSize === "cover" && height > 80) add("image", node, box);
  }

  function textNode(node) {
    const parent = node.parentElement;
    if (!node.data.trim() || parent.closest("script,style,select,textarea,svg,noscript") || !isDrawn(parent) || alpha(style(parent).color) < 0.1) return;
    range.selectNodeContents(node);
    const whole = range.getBoundingClientRect();
    if (whole.bottom < 0 || whole.top > innerHeight || !whole.width) return;
    const { ascent, descent, em } = measure(parent, "x");
    if (/icon|symbol|awesome/i.test(style(parent).fontFamily.split(",")[0]) && whole.width < 1.6 * em) return add("icon", parent, edges(whole), { loose: true });
    const pressed = parent.closest(PRESSED);
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const rects = range.getClientRects();
      for (const rect of rects) {
        const baseline = rect.top + (rect.height * ascent) / (ascent + descent);
        const text = rects.length > 1 ? "" : measure(parent, word[0]).said;
        pieces.push({ node: parent, pressed, left: rect.left, right: rect.right, baseline, em, text });
      }
    }
  }

  // Words on one baseline, no further apart than a wide space.
  function lines(words, mayJoin) {
    const made = [];
    for (const word of words) {
      const last = made.at(-1);
      const gap = last && Math.max(word.left - last.right, last.left - word.right);
      if (last && Math.abs(last.baseline - word.baseline) < 0.3 * word.em && gap < 0.65 * word.em && mayJoin(last, word)) {
        const text = last.text + (gap > 1 ? " " : "") + word.text;
        Object.assign(last, { left: Math.min(last.left, word.left), right: Math.max(last.right, word.right), em: Math.max(last.em, word.em), text });
      } else made.push({ ...word });
    }
    return made;
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.nodeType === Node.TEXT_NODE) {
      textNode(node);
      continue;
    }
    const box = boxOf(node);
    if (box[3] < 0 || box[1] > innerHeight || claimed.has(node) || node.parentElement.closest("svg")) continue;
    if (node.matches(TOGGLE)) toggle(node);
    else if (!isDrawn(node) || Math.min(...sizeOf(box)) < 4) continue;
    else if (node.localName === "iframe") add("ignore", node, box);
    else if (node.matches(".select2-selection,.ts-control")) add("dropdown", node, box);
    else if (node.matches(PRESSED) && isButton(node)) {
      add("button", node, box);
      if (node.localName === "input") innerText(node, node.value, false);
    } else if (node.matches("input,select,textarea")) field(node);
    else picture(node);
  }
  const buttonOf = ({ pressed }) => (pressed && isButton(pressed) ? pressed : null);
  for (const line of lines(pieces, (a, b) => buttonOf(a) === buttonOf(b))) add("text", line.node, lineBox(line.left, line.right, line.baseline, line.em), { text: line.text });
  for (const line of lines(pieces.filter((piece) => piece.pressed && !buttonOf(piece)), (a, b) => a.pressed === b.pressed)) {
    add(line.pressed.matches(TAB) ? "tab" : "link", line.node, lineBox(line.left, line.right, line.baseline, line.em));
  }
  return found;
};
