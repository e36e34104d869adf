// Records pointer and input events that land outside the current step's allowed elements.
// The state lives in sessionStorage, so it outlasts navigations within the app.
(() => {
  const read = (key) => JSON.parse(sessionStorage.getItem(`watch.${key}`) ?? "[]");
  const write = (key, value) => sessionStorage.setItem(`watch.${key}`, JSON.stringify(value));

  const find = (selector) => {
    if (!/^[/(]/.test(selector)) return [...document.querySelectorAll(selector)];
    const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  };

  const isAllowed = (target) =>
    read("allowed")
      .flatMap(find)
      .some((element) => [element, ...(element.labels ?? [])].some((part) => part.contains(target)));

  const describe = (target) => {
    const element = target.closest("a, button, input, select, textarea, label, [role]") ?? target;
    const name = element.getAttribute("aria-label") || element.name || element.textContent || element.value || "";
    return `<${element.localName}> ${String(name).replace(/\s+/g, " ").trim().slice(0, 60)}`;
  };

  const record = ({ type, target, isTrusted }) => {
    // Automation picks a native <select>'s option by script, so those events count although untrusted.
    if (!(isTrusted || target instanceof HTMLSelectElement) || isAllowed(target)) return;
    write("wrong", [...new Set([...read("wrong"), `${type} on ${describe(target)}`])]);
  };

  addEventListener("pointerdown", record, true);
  addEventListener("input", record, true);

  window.taskWatch = {
    begin(selectors) {
      selectors.forEach(find); // A malformed selector throws here, not silently in the listener.
      write("allowed", selectors);
      write("wrong", []);
    },
    wrong: () => read("wrong"),
  };
})();
