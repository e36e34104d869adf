// Watches the page between reads, and waits for the work that an action started.

const TOUCHED_LIMIT = 200;
const SLOW_PICTURES_MS = 1000;
const BUSY_ROUNDS = 12;
const LONGEST_ANIMATION_MS = 1000;
const MOVING_PROPERTY = /^(opacity|transform|translate|scale|visibility|height|width|max[HW]\w+|top|left|right|bottom|margin\w*|gridTemplateRows)$/;

class Activity {
  constructor() {
    this.awaited = this.later = this.sent = this.changes = 0;
    this.fault = this.looks = "";
    this.touched = new Set();
    this.wakers = new Set();
    this.oldAnimations = new Set();
    this.lastRead = this.rejected = this.target = null;
    this.needsFrame = this.acted = false;
    new MutationObserver((records) => this.mutated(records)).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    const listen = (type, listener) => addEventListener(type, listener, { capture: true, passive: true });
    listen("deftly:work", ({ detail }) => {
      const parts = String(detail).split(" ");
      [this.awaited, this.later, this.sent] = parts.map(Number);
      this.fault = parts.slice(3).join(" ");
      this.wake();
    });
    listen("invalid", ({ target }) => (this.rejected ??= target));
    listen("scroll", () => (this.needsFrame = true));
    for (const type of ["scroll", "resize", "input", "toggle", "transitionend", "animationend", "mouseover", "focusin"]) listen(type, () => (this.lastRead = null));
    document.addEventListener("load", () => (this.lastRead = null), true);
    listen("DOMContentLoaded", () => this.wake());
    listen("load", () => this.wake());
    dispatchEvent(new Event("deftly:ask"));
  }

  mutated(records) {
    this.changes++;
    this.lastRead = null;
    if (document.readyState === "loading") return;
    for (const record of records) {
      if (record.type === "characterData" && this.touched.size < TOUCHED_LIMIT) this.touched.add(record.target.parentElement);
      for (const node of record.addedNodes) {
        const isElement = node.nodeType === Node.ELEMENT_NODE;
        this.needsFrame ||= isElement;
        if (this.touched.size < TOUCHED_LIMIT) this.touched.add(isElement ? node : record.target);
      }
    }
    this.wake();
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
    };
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
    if (!this.acted) await this.until(() => document.readyState === "complete", Math.min(deadline, performance.now() + SLOW_PICTURES_MS));
    for (let round = 0; round < BUSY_ROUNDS; round++) {
      if (!(await this.until(() => this.awaited === 0, deadline))) return false;
      const changes = this.changes;
      if (this.needsFrame) await this.nextFrame();
      // A task of the lowest priority runs once frameworks have emptied their own queues.
      await this.within(scheduler.postTask(() => {}, { priority: "background" }), 100);
      const animations = this.newAnimations();
      if (animations.length) await this.within(Promise.allSettled(animations.map((each) => each.finished)), LONGEST_ANIMATION_MS);
      for (const animation of animations) this.oldAnimations.add(animation);
      if (!this.awaited && !animations.length && changes === this.changes) break;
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
    return outside.slice(0, 5).filter((node) => !isStyledAway(node, getComputedStyle(node))).map((node) => squeeze(node.innerText?.slice(0, 300))).filter(Boolean);
  }
}

const activity = new Activity();
