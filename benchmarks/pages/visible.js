// What a person sees in the viewport, found by hit tests alone, with none of Deftly's code.
() => {
  const displayed = (node) => node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const centre = (box) => [box.left + box.width / 2, box.top + box.height / 2];
  const onTop = (node, box) => box.width >= 2 && box.height >= 2 && node.contains(document.elementFromPoint(...centre(box)));
  const words = [];
  const range = new Range();
  const texts = document.createNodeIterator(document.body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    range.selectNodeContents(text);
    if (!displayed(text.parentElement) || range.getBoundingClientRect().top > innerHeight) continue;
    for (const word of text.data.matchAll(/[\p{L}\p{N}]+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (onTop(text.parentElement, range.getBoundingClientRect())) words.push(word[0]);
    }
  }
  const selector = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], [role=checkbox]";
  const controls = [...document.querySelectorAll(selector)].filter(displayed).flatMap((node) => {
    const box = [...node.getClientRects()].find((each) => onTop(node, each));
    return box ? [centre(box)] : [];
  });
  return { words, controls };
}
