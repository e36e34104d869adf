// Make a page look new: another font, language, state and place. `chances` are random numbers below 1.
async ({ font, words, chances }) => {
  let drawn = 0;
  const chance = () => chances[drawn++ % chances.length];
  const pick = (list) => list[Math.floor(chance() * list.length)];
  const sheet = document.createElement("style");
  sheet.textContent = "*,:before,:after{transition:none!important;animation-duration:0s!important;scroll-behavior:auto!important;pointer-events:auto!important}";
  document.head.append(sheet);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (font || words.length) && (text = walker.nextNode()); ) {
    const parent = text.parentElement;
    if (!text.data.trim() || parent.closest("script,style,i,[class*=icon],[class*=symbol],[class*=fa-]")) continue;
    if (font) parent.style.fontFamily = font;
    const length = text.data.trim().length;
    if (words.length) text.data = ` ${pick(words.filter((word) => Math.abs(word.length - length) < 2 + length / 3)) ?? text.data} `;
  }
  for (const box of document.querySelectorAll("input[type=checkbox],input[type=radio]")) if (chance() < 0.3) box.checked = !box.checked;
  const texts = document.title.split(" ").concat(words);
  for (const input of document.querySelectorAll("input[type=text],input[type=email],input[type=password]")) if (chance() < 0.2) input.value = pick(texts);
  const controls = [...document.querySelectorAll("input,select,button,textarea")].filter((node) => node.offsetHeight);
  if (chance() < 0.6) scrollTo(0, controls.length && chance() < 0.7 ? pick(controls).getBoundingClientRect().top - chance() * innerHeight : chance() * document.body.scrollHeight);
  if (chance() < 0.4) pick(controls.filter((node) => node.localName === "input"))?.focus({ preventScroll: true });
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
};
