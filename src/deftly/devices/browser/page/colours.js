// The colour by which a person would call an element: that of its face if it has one, or else of its ink.

const packedColours = new Map();
let palette = null;

// As 0xRRGGBB, or null if it is mostly clear. Painting it reads any CSS notation.
function packed(colour) {
  if (!packedColours.has(colour)) {
    palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = colour;
    palette.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
    packedColours.set(colour, alpha < 100 ? null : (red << 16) | (green << 8) | blue);
  }
  return packedColours.get(colour);
}

function colourOf(node, mayHaveFace) {
  const style = getComputedStyle(node);
  const face = mayHaveFace ? packed(style.backgroundImage.match(/rgba?\([^)]*\)/)?.[0] ?? style.backgroundColor) : null;
  return face ?? packed(style.color) ?? 0;
}
