// Runs in the page's own world. It notes what listens for clicks, and tells the reader's world when asked.
(() => {
  const CLICKS = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
  const KNOWN_CONTROLS = new Set(["button", "input", "select", "textarea"]);
  // A framework listens for everything at its root, and marks the real targets by other means.
  const FRAMEWORK_EVENT = "lostpointercapture";
  const WAITING_LIMIT = 100000;
  const Announcement = CustomEvent;
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  const frameworkRoots = new WeakSet();
  const selectorsByListener = new WeakMap();
  let waiting = [];

  // A delegating listener names its targets in its own source.
  function selectorsIn(listener) {
    if (typeof listener !== "function") return "";
    if (!selectorsByListener.has(listener)) {
      const source = sourceOf(listener).slice(0, 5000);
      const all = (pattern, spell) => [...source.matchAll(pattern)].map((found) => spell(found.at(-1)));
      const selectors = [
        ...all(/\.(?:closest|matches)\(\s*(["'`])(.+?)\1/g, String),
        ...all(/target\.classList\.contains\(\s*["'`]([\w-]+)/g, (name) => `.${name}`),
        ...all(/target\.className\s*===?\s*["'`]([\w-]+)/g, (name) => `.${name}`),
        ...all(/target\.id\s*===?\s*["'`]([\w-]+)/g, (id) => `#${id}`),
        ...all(/target\.(?:tagName|localName|nodeName)\s*===?\s*["'`](\w+)/g, (tag) => tag.toLowerCase()),
        ...all(/target\.dataset\.(\w+)/g, (key) => `[data-${key.replace(/[A-Z]/g, "-$&").toLowerCase()}]`),
      ];
      // A negated test is for clicks outside something.
      selectorsByListener.set(listener, /![\w.]*target\.closest/.test(source) ? "" : selectors.join(","));
    }
    return selectorsByListener.get(listener);
  }

  function note(target, listener) {
    const node = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target === window || target === document ? document : null;
    if (!node || KNOWN_CONTROLS.has(node.localName) || (node.localName === "a" && node.href)) return;
    if (waiting.length > WAITING_LIMIT) waiting = waiting.slice(WAITING_LIMIT / 2);
    waiting.push([new WeakRef(node), selectorsIn(listener)]);
  }

  addEventListener("deftly:listeners", () => {
    waiting = waiting.filter(([reference, detail]) => {
      const node = reference.deref();
      if (node?.isConnected && !frameworkRoots.has(node)) node.dispatchEvent(new Announcement("deftly:listens", { detail, composed: true }));
      return node && !node.isConnected;
    });
  });

  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(original, target, args) {
      if (CLICKS.has(args[0]) && args[1]) note(target ?? window, args[1]);
      else if (args[0] === FRAMEWORK_EVENT && target) frameworkRoots.add(target);
      return original.apply(target, args);
    },
  });

  for (const { prototype } of [HTMLElement, SVGElement, Document]) {
    const property = Object.getOwnPropertyDescriptor(prototype, "onclick");
    const apply = (original, target, [listener]) => {
      if (listener) note(target, listener);
      return original.call(target, listener);
    };
    Object.defineProperty(prototype, "onclick", { ...property, set: new Proxy(property.set, { apply }) });
  }
})();
