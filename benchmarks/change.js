// Changes every page as it is drawn: labels, the order of rows, a wrapper, a pop-up or a missing control.
({ rename, reverse, wrap, popup, remove }) => {
  const LABELLED = "a,button,label,[role=menuitem]";
  const textsOf = (root) => {
    const [walker, texts] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) texts.push(walker.currentNode);
    return texts;
  };
  const plain = (text) => text.trim().replace(/:$/, "");

  function relabel() {
    for (const text of textsOf(document.body)) {
      if (Object.hasOwn(rename, plain(text.data)) && text.parentElement.closest(LABELLED)) text.data = rename[plain(text.data)];
    }
    for (const [selector, name] of [["input[type=submit]", "value"], ["[aria-label]", "aria-label"], ["[placeholder]", "placeholder"]]) {
      for (const node of document.querySelectorAll(selector)) {
        if (Object.hasOwn(rename, node.getAttribute(name))) node.setAttribute(name, rename[node.getAttribute(name)]);
      }
    }
  }

  const reversed = new WeakSet();
  function reorder() {
    for (const body of document.querySelectorAll("tbody")) {
      if ([...body.rows].every((row) => reversed.has(row))) continue;
      for (const row of [...body.rows].reverse()) reversed.add(body.appendChild(row));
    }
  }

  function hide([name, row]) {
    for (const node of document.querySelectorAll("a,button,input[type=submit],[role=button]")) {
      const isNamed = [node.textContent, node.value, node.ariaLabel, node.title].some((text) => text?.trim() === name);
      if (isNamed && (node.closest("tr")?.textContent ?? row).includes(row)) {
        // Another link to the same address would be the same target.
        const twins = [...document.links].filter((link) => link.href === node.href && !node.href.endsWith("#"));
        for (const each of [node, ...twins]) each.style.display = "none";
      }
    }
  }

  addEventListener("DOMContentLoaded", () => {
    if (wrap) {
      const outer = Object.assign(document.createElement("section"), { innerHTML: "<p>Scheduled maintenance on Sunday</p><div></div>" });
      outer.lastChild.append(...document.body.childNodes);
      document.body.append(outer);
    }
    if (popup && !sessionStorage.asked) {
      const choices = "<button>Subscribe</button> <button onclick='sessionStorage.asked = 1; parentNode.remove()'>Not now</button>";
      document.body.insertAdjacentHTML("beforeend", `<div style="position:fixed;inset:0;z-index:9999;padding:200px;background:#eee"><h2>Get our newsletter</h2>${choices}</div>`);
    }
    const apply = () => (rename && relabel(), reverse && reorder(), remove && hide(remove));
    apply();
    new MutationObserver(apply).observe(document.body, { childList: true, subtree: true });
  });
}
