// Watches the page between reads, and waits for the work that an action started.

const TOUCHED_LIMIT = 200;
const SLOW_PICTURES_MS = 1000;
// A page that shows something may keep a request open for ever. One that shows nothing gets longer.
const LOAD_WORK_MS = 2500;
const BLANK_PAGE_MS = 5000;
const SLOW_FRAME_MS = 3000;
const BUSY_ROUNDS = 12;
const LONGEST_ANIMATION_MS = 1000;
const MOVING_PROPERTY = /^(opacity|transform|translate|scale|visibility|height|width|max[HW]\w+|top|left|right|bottom|margin\w*|gridTemplateRows)$/;

class Activity {
  constructor() {
    // The first five come from work.js.
    Object.assign(this, { awaited: 0, requests: 0, later: 0, sent: 0, fault: "", changes: 0, abandoned: 0, looks: "" });
    this.delays = [];
    this.rippleLengths = new Set();
    this.touched = new Set();
    this.loadingFrames = new Set();
    this.wakers = new Set();
    this.oldAnimations = new Set();
    this.restless = new WeakSet();
    this.watched = new WeakSet();
    this.lastRead = this.rejected = this.target = null;
    this.needsFrame = this.acted = this.downloading = false;
    this.observer = new MutationObserver((records) => this.mutated(records));
    this.watch(document);
    const listen = (type, listener) => addEventListener(type, listener, { capture: true, passive: true });
    listen("deftly:work", ({ detail }) => {
      const { awaited, delays, requests, later, sent, fault, ambient, choosing } = JSON.parse(detail);
      Object.assign(this, { awaited, delays, requests, later, sent, fault: String(fault), ambient, choosing });
      this.wake();
    });
    listen("scroll", () => (this.needsFrame = true));
    for (const type of ["scroll", "resize", "input", "toggle", "transitionend", "animationend", "mouseover", "focusin"]) listen(type, () => (this.lastRead = null));
    for (const type of ["DOMContentLoaded", "load"]) listen(type, () => this.wake());
    navigation.addEventListener("navigate", ({ downloadRequest }) => (this.downloading ||= downloadRequest !== null));
    dispatchEvent(new Event("deftly:ask"));
  }

  // Neither mutations nor these events cross out of a shadow root.
  watch(root) {
    if (this.watched.has(root)) return;
    this.watched.add(root);
    this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    root.addEventListener("invalid", ({ target }) => (this.rejected ??= target), true);
    root.addEventListener("load", ({ target }) => ((this.lastRead = null), this.loadingFrames.delete(target) && this.wake()), true);
  }

  mutated(records) {
    this.lastRead = null;
    if (document.readyState === "loading") return;
    dispatchEvent(new Event("deftly:ask"));
    const { ambient } = this;
    for (const { type, target, addedNodes, attributeName } of records) {
      if (attributeName === "src" && target.localName === "iframe") this.loadingFrames.add(target);
      for (const node of type === "characterData" ? [target] : addedNodes) {
        const element = node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement;
        if (!element) continue;
        this.restless[ambient ? "add" : "delete"](element);
        if (ambient || this.touched.size >= TOUCHED_LIMIT) continue;
        this.touched.add(element);
        if (element !== node) continue;
        this.needsFrame = true;
        for (const frame of [node, ...node.getElementsByTagName("iframe")]) if (frame.localName === "iframe" && (frame.src || frame.srcdoc)) this.loadingFrames.add(frame);
      }
    }
    this.changes += !ambient;
    this.wake();
  }

  // Clocks and tickers change by themselves, so their changes prove nothing about an action.
  isRestless(node) {
    return this.restless.has(node) || this.restless.has(node.parentElement);
  }

  wake() {
    for (const waker of this.wakers) waker();
  }

  // Resolves true once the condition holds, or false at the deadline.
  until(condition, deadline) {
    if (condition()) return true;
    return new Promise((resolve) => {
      const finish = (met) => {
        this.wakers.delete(check);
        clearTimeout(timer);
        resolve(met);
      };
      const check = () => condition() && finish(true);
      const timer = setTimeout(finish, deadline - performance.now(), false);
      this.wakers.add(check);
    });
  }

  // Scripts can set a field's value without any event.
  markRead(scope, fields) {
    this.lastRead = { scope, fields, values: this.valuesOf(fields) };
  }

  valuesOf(fields) {
    return fields.map((field) => `${field.value}${field.checked}`).join("\n");
  }

  isAsRead(scope) {
    return this.lastRead?.scope === scope && this.lastRead.values === this.valuesOf(this.lastRead.fields);
  }

  beginAction(target) {
    this.target = target;
    this.looks = this.looksOfTarget();
    this.acted = true;
    this.abandoned = 0;
    this.downloading = false;
    this.loadingFrames.clear();
    this.rippleLengths.clear();
    this.touched.clear();
    this.rejected = null;
    this.needsFrame = false;
    this.oldAnimations = new Set(document.getAnimations());
    dispatchEvent(new Event("deftly:act"));
  }

  // The classes of the target and the page, less those that any click sets.
  looksOfTarget() {
    const nodes = [document.documentElement, document.body, this.target, this.target?.parentElement, this.target?.firstElementChild];
    const classes = nodes.flatMap((node) => [...(node?.classList ?? []), node?.getAttribute("data-theme"), node?.getAttribute("data-bs-theme")]);
    return classes.filter((name) => name && !/focus|hover|ripple|wave|click|press|touch|mouse|animat/i.test(name)).join();
  }

  // What happened that the screen doesn't show.
  outcome(whole) {
    const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
    const loadFault = location.protocol === "chrome-error:" ? "the page could not be loaded" : status >= 400 ? `the server answered ${status}` : "";
    return {
      notes: whole ? [] : this.textElsewhere().map((text) => `new, out of view: ${JSON.stringify(text)}`),
      signs: this.acted ? [this.sent && "the page sent a request", this.looks !== this.looksOfTarget() && "its look changed"].filter(Boolean) : [],
      fault: this.acted ? this.fault : loadFault,
      choosing: Boolean(this.choosing),
      downloading: this.downloading,
      isPdf: document.contentType === "application/pdf",
    };
  }

  // A timer just as long as a ripple in the pressed control only clears that ripple away. A spinner never ends.
  rippleTimers() {
    if (!this.delays.length) return 0;
    const pressed = this.target?.localName === "input" ? this.target.parentElement : this.target;
    for (const { effect, animationName } of pressed?.getAnimations({ subtree: true }) ?? []) {
      const isRipple = animationName && effect.target !== pressed && !effect.target.textContent;
      if (isRipple) this.rippleLengths.add(effect.getComputedTiming().endTime);
    }
    return this.delays.filter((delay) => this.rippleLengths.has(delay)).length;
  }

  newAnimations() {
    return document.getAnimations().filter((animation) => {
      const { effect } = animation;
      if (this.oldAnimations.has(animation) || animation.playState !== "running" || !(effect?.getComputedTiming().endTime <= LONGEST_ANIMATION_MS)) return false;
      // Ripples and hover effects change nothing that can be read.
      const matters = !effect.pseudoElement && effect.target?.textContent.trim() && !effect.target.closest("a,button");
      return matters && effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => MOVING_PROPERTY.test(key)));
    });
  }

  // Returns whether the work ended before the deadline.
  async settle(milliseconds) {
    const deadline = performance.now() + milliseconds;
    const isParsed = () => document.readyState === "complete" || performance.getEntriesByType("navigation")[0]?.domContentLoadedEventStart > 0;
    if (!(await this.until(isParsed, deadline))) return false;
    const soon = (limit) => Math.min(deadline, performance.now() + limit);
    if (!this.acted && !this.arrived) {
      await this.until(() => document.readyState === "complete", soon(SLOW_PICTURES_MS));
      if (document.scripts.length && window === top) await this.until(() => !isBlank(), soon(BLANK_PAGE_MS));
      this.arrived = true;
    }
    const isIdle = () => this.awaited - this.rippleTimers() + this.requests <= this.abandoned;
    for (let round = 0; round < BUSY_ROUNDS; round++) {
      if (!(await this.until(isIdle, this.acted ? deadline : soon(LOAD_WORK_MS)))) {
        this.abandoned = this.requests;
        return !this.acted;
      }
      await this.until(() => ![...this.loadingFrames].some(isShown), soon(SLOW_FRAME_MS));
      this.loadingFrames.clear();
      const changes = this.changes;
      if (this.needsFrame) await this.nextFrame();
      // A task of the lowest priority runs once frameworks have emptied their own queues.
      await this.within(scheduler.postTask(() => {}, { priority: "background" }), 100);
      const animations = this.newAnimations();
      if (animations.length) await this.within(Promise.allSettled(animations.map((each) => each.finished)), LONGEST_ANIMATION_MS);
      for (const animation of animations) this.oldAnimations.add(animation);
      if (isIdle() && !animations.length && changes === this.changes) break;
    }
    return true;
  }

  nextFrame() {
    this.needsFrame = false;
    return this.within(new Promise(requestAnimationFrame), 100);
  }

  within(promise, milliseconds) {
    let timer;
    return Promise.race([promise, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))]).finally(() => clearTimeout(timer));
  }

  // New text that the viewport doesn't show.
  textElsewhere() {
    const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const outside = [...this.touched].filter((node) => node?.isConnected && node.nodeType === Node.ELEMENT_NODE && isShown(node) && !meets(node.getBoundingClientRect(), viewport));
    return outside.slice(0, 5).filter((node) => !isStyledAway(node, getComputedStyle(node))).map((node) => squeeze(node.childElementCount < 50 ? node.innerText?.slice(0, 300) : "")).filter(Boolean);
  }
}

function isBlank() {
  const body = document.body;
  if (!body || body.childElementCount > 20 || body.getElementsByTagName("*")[200]) return !body;
  return !body.innerText.trim() && !body.querySelector("input,button,textarea,select,img,svg,canvas,iframe,frame,video") && ![...body.querySelectorAll("*")].some((node) => node.shadowRoot || node.localName.includes("-") && node.clientHeight);
}

const activity = new Activity();
