// Runs in the page's own world, the only place from which its timers and requests can be seen.
// It counts the work that an action started, and tells the reader's world through a DOM event.
(() => {
  // A page that is handed to Deftly twice must not be wrapped twice.
  if (!dispatchEvent(new Event("deftly:present", { cancelable: true }))) return;
  addEventListener("deftly:present", (event) => event.preventDefault());

  const AWAITED_TIMER_MS = 1000;
  const AWAITED_LOAD_TIMER_MS = 60;
  const LISTED_TIMER_MS = 200;
  const LATER_TIMER_MS = 10000;
  const ANIMATION_MS = 700;
  const CHAIN_LIMIT = 4;

  const setTimer = setTimeout.bind(window);
  const now = performance.now.bind(performance);
  const dispatch = dispatchEvent.bind(window);
  const Announcement = CustomEvent;

  // A cause is an action or the page's load. Callbacks inherit the cause of the code that scheduled them.
  const newEra = (timerLimit) => ({ timerLimit, awaited: 0, delays: [], requests: 0, later: 0, sent: 0, fault: "", choosing: false });
  let era = newEra(AWAITED_LOAD_TIMER_MS);
  let inherited = null;
  const cause = () => inherited ?? { era, depth: 0 };
  const announce = () => dispatch(new Announcement("deftly:work", { detail: JSON.stringify({ ...era, ambient: cause().era !== era }) }));
  // Work that is no longer waited for still belongs to its cause.
  const unawaited = (from) => ({ era: from.era, depth: Infinity });

  addEventListener("deftly:act", () => {
    era = newEra(AWAITED_TIMER_MS);
    inherited = null;
    announce();
  });
  for (const type of ["pointerdown", "pointerup", "pointermove", "keydown", "keyup", "beforeinput"]) {
    addEventListener(type, ({ isTrusted }) => isTrusted && (inherited = null), { capture: true, passive: true });
  }
  addEventListener("deftly:ask", announce);

  function begin(from, kind, delay) {
    if (from.era !== era || !kind) return () => {};
    let open = true;
    const isListed = kind === "awaited" && delay >= LISTED_TIMER_MS && era.delays.length < 50;
    if (isListed) era.delays.push(delay);
    era[kind]++;
    announce();
    return () => {
      if (!open) return;
      open = false;
      if (isListed) from.era.delays.splice(from.era.delays.indexOf(delay), 1);
      from.era[kind]--;
      announce();
    };
  }

  // Promise callbacks run before the next task, so a cause that holds until then covers them too.
  const channel = new MessageChannel();
  channel.port1.onmessage = () => (inherited = null);
  function inherit(from) {
    inherited = from;
    channel.port2.postMessage(0);
  }

  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));

  function watchScheduler(start, cancel, plan) {
    const ends = new Map();
    wrap(window, start, (original, self, [callback, ...rest]) => {
      if (typeof callback !== "function") return original.call(self, callback, ...rest);
      const from = cause();
      const [kind, next] = plan(from, Number(rest[0]) || 0);
      const run = function (...args) {
        inherit(next);
        try {
          return callback.apply(this, args);
        } finally {
          ends.get(id)?.();
          ends.delete(id);
        }
      };
      const id = original.call(self, run, ...rest);
      ends.set(id, begin(from, kind, Number(rest[0])));
      return id;
    });
    for (const name of cancel) {
      wrap(window, name, (original, self, [id]) => {
        ends.get(id)?.();
        ends.delete(id);
        return original.call(self, id);
      });
    }
  }

  watchScheduler("setTimeout", ["clearTimeout", "clearInterval"], (from, delay) => {
    const depth = from.depth + (delay > 20 ? 1 : 0.2);
    if (delay <= era.timerLimit && depth <= CHAIN_LIMIT) return ["awaited", { era: from.era, depth }];
    return [delay <= LATER_TIMER_MS && from.depth <= CHAIN_LIMIT && "later", unawaited(from)];
  });
  watchScheduler("setInterval", [], (from) => [null, unawaited(from)]);
  watchScheduler("requestAnimationFrame", ["cancelAnimationFrame"], (from) => {
    const limit = era.timerLimit === AWAITED_TIMER_MS ? ANIMATION_MS : AWAITED_LOAD_TIMER_MS;
    const began = from.animating ?? now();
    return now() - began < limit && from.depth <= CHAIN_LIMIT ? ["awaited", { ...from, animating: began }] : [null, unawaited(from)];
  });

  // A failed read may be routine, as may any failure of another site's analytics.
  function recordOutcome({ era: its, depth }, method, url, status) {
    const address = URL.parse(url, location.href);
    const writes = !/^(GET|HEAD)$/i.test(method);
    if (depth === Infinity || address?.hostname !== location.hostname) return;
    if (status && status < 400) its.sent += writes;
    else if (writes || status >= 500) its.fault = `${method} ${address.pathname} ${status ? `was answered ${status}` : "got no answer"}`;
  }

  function watchPromise(owner, name, observe = (promise) => promise) {
    wrap(owner, name, (original, self, args) => {
      const from = cause();
      const promise = observe(original.apply(self, args), from, args);
      const end = begin(from, from.depth <= CHAIN_LIMIT * 2 && "requests");
      return promise.finally(() => {
        inherit({ era: from.era, depth: from.depth + 0.25 });
        end();
      });
    });
  }
  watchPromise(window, "fetch", (promise, from, [resource, options]) => {
    const record = (status) => recordOutcome(from, options?.method ?? resource?.method ?? "GET", resource?.url ?? String(resource), status);
    const failed = (error) => {
      if (error?.name !== "AbortError") record(0);
      throw error;
    };
    return promise.then((response) => (response.type.startsWith("opaque") || record(response.status), response), failed);
  });
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) watchPromise(Response.prototype, name);

  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (original, request, args) => {
    opened.set(request, [args[0], String(args[1])]);
    return original.apply(request, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
    const from = cause();
    const end = begin(from, from.depth <= CHAIN_LIMIT * 2 && "requests");
    const finishing = () => request.readyState === 4 && inherit({ era: from.era, depth: from.depth + 0.5 });
    request.addEventListener("readystatechange", finishing);
    for (const type of ["load", "error"]) request.addEventListener(type, () => recordOutcome(from, ...opened.get(request), request.status), { once: true });
    request.addEventListener("loadend", end, { once: true });
    try {
      return original.apply(request, args);
    } catch (error) {
      end();
      throw error;
    }
  });

  function noteChooser(input) {
    era.choosing ||= input?.type === "file";
    announce();
  }
  addEventListener("click", (event) => event.composedPath()[0].type === "file" && noteChooser(event.composedPath()[0]), true);
  wrap(HTMLInputElement.prototype, "showPicker", (original, input) => (noteChooser(input), original.call(input)));
  wrap(HTMLElement.prototype, "click", (original, node) => (noteChooser(node), original.call(node)));

  // A socket's reply can't be matched to its message, so the next message stands for it.
  wrap(WebSocket.prototype, "send", (original, socket, args) => {
    const end = begin(cause(), "awaited");
    socket.addEventListener("message", end, { once: true });
    setTimer(end, AWAITED_TIMER_MS);
    return original.apply(socket, args);
  });
})();
