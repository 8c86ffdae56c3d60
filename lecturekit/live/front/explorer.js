// An explorer: controls that choose a point, and the frame at that point.
// A point is the position of each control, and last the number of the sample, counted from 0.
import { makeControl } from "./controls.js";
import { button, clamp, make } from "./dom.js";
import { Frames } from "./frames.js";
import { Picture } from "./picture.js";

const AHEAD = [1, -1, 2, 3, -2, 4, 5, 6, -3, 7, 8]; // stops, in the way that the hand last went
const PATIENCE = 800; // milliseconds until a picture is called out of date
const CALM_PACE = 1.5; // seconds at each stop, for a reader who has asked for less motion

const same = (a, b) => String(a) === String(b);

export class Explorer {
  #trail = []; // the points wanted since the picture last changed
  #reach = () => []; // the points that the hand may want next
  #way = 1;
  #lateTimer = 0;
  #player = null;

  /**
   * The host has load(point), which promises a frame, and `late`, the advice if that is slow. It
   * may have nearest(from, to), if not every point has a frame, and moved(point) and save(point).
   */
  constructor(root, spec, host, { point, frame }) {
    Object.assign(this, { root, spec, host, wanted: point });
    this.frames = new Frames(host.load, (...result) => this.#settled(...result));
    this.controls = spec.controls.map((control, k) => this.#makeControl(control, k));
    this.picture = new Picture(spec, {
      set: (positions) => this.#choose(Object.assign([...this.wanted], positions)),
      step: (k, way) => this.#choose(this.#stepped(this.wanted, k, way)),
      reach: (element, which) => this.#watch(element, () => this.#around(which())),
    });
    this.readout = make("p", { className: "lk-readout", "aria-live": "polite" });
    this.warning = make("p", { className: "lk-warning", role: "alert" });
    this.note = make("p", { className: "lk-note", role: "status" });
    root.replaceChildren(
      make("div", { className: "lk-controls" }, ...this.controls.map(({ element }) => element)),
      make("div", { className: "lk-frame" }, this.picture.element, this.warning),
      this.readout,
      this.note,
    );
    // Above the read-out, whose height may change, the buttons hold still under the pointer.
    (spec.controls.length ? root.firstChild : this.readout).after(this.#makeButtons());
    if (frame) this.#paint(point, frame);
    this.#go(point);
  }

  /** Drop every frame but the one on show, which still belongs to its numbers. */
  forget() {
    this.frames.forget();
    this.files.replaceChildren();
    this.#request();
  }

  #makeControl(control, k) {
    const made = makeControl(control, {
      set: (position) => this.#choose(this.wanted.with(k, position)),
      step: (way) => this.#choose(this.#stepped(this.wanted, k, way)),
      play: () => this.#play(k),
    });
    this.#watch(made.element, () => this.#around([k]));
    return made;
  }

  #makeButtons() {
    this.named = this.spec.named.map(([name, point]) => {
      const made = button(name, () => this.#choose(point), { className: "lk-named" });
      this.#watch(made, () => [point]);
      return made;
    });
    const resample = () => {
      this.frames.forget();
      this.#choose(this.wanted.with(-1, this.wanted.at(-1) + 1));
    };
    this.files = make("span", { className: "lk-files" });
    const save = async () => {
      const point = this.shown;
      this.files.textContent = "Waiting for the kernel…";
      const links = await this.host.save(point);
      if (point === this.shown) this.files.replaceChildren(...links);
    };
    const row = make("div", { className: "lk-buttons" }, ...this.named);
    if (this.spec.random) row.append(button("New sample", resample));
    if (this.host.save) row.append(this.files, button("Save picture", save));
    return row;
  }

  /** Draw ahead for as long as the pointer or the keyboard is at an element. */
  #watch(element, reach) {
    const arrive = () => {
      this.#reach = reach;
      this.#request();
    };
    const leave = () => {
      if (this.#reach === reach) this.#reach = () => [];
    };
    for (const type of ["pointerenter", "focusin", "keydown"])
      element.addEventListener(type, arrive);
    for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, leave);
  }

  #around(controls) {
    const offsets = AHEAD.map((offset) => offset * this.#way);
    return offsets.flatMap((offset) => controls.map((k) => this.#stepped(this.wanted, k, offset)));
  }

  #stepped(point, k, offset) {
    if (this.host.stepped) return this.host.stepped(point, k, offset);
    return point.with(k, clamp(point[k] + offset, 0, this.spec.controls[k].count - 1));
  }

  #play(k) {
    if (this.#player) return this.#choose(this.wanted);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const seconds = Math.max(this.spec.controls[k].pace, calm ? CALM_PACE : 0);
    const next = () => this.#stepped(this.wanted, k, 1);
    const advance = () => {
      if (!this.root.isConnected) this.#choose(this.wanted);
      if (!this.#player || !same(this.shown, this.wanted)) return; // no picture is skipped
      this.#go(next());
      if (same(next(), this.wanted)) this.#choose(this.wanted);
    };
    this.#way = 1;
    this.#player = { k, timer: setInterval(advance, 1000 * seconds) };
    this.#go(same(next(), this.wanted) ? this.#stepped(this.wanted, k, -Infinity) : next());
  }

  /** Go where the reader asks, or as near as there is a frame. Any play stops. */
  #choose(asked) {
    clearInterval(this.#player?.timer);
    this.#player = null;
    const { point = asked, note = "" } = this.host.nearest?.(this.wanted, asked) ?? {};
    if (!same(point, this.wanted)) this.note.textContent = note;
    this.#way = Math.sign(point.map((p, k) => p - this.wanted[k]).find(Boolean) ?? this.#way);
    this.#go(point);
  }

  #go(point) {
    this.wanted = point;
    this.controls.forEach((control, k) => {
      control.place(point[k], this.#player?.k === k);
    });
    const frame = same(point, this.shown) ? this.frame : this.frames.get(point);
    this.#trail.push(String(point));
    if (frame) {
      this.#paint(point, frame);
      // Once that is on the screen, since the kernel may share the browser's processor.
      requestAnimationFrame(() => setTimeout(() => this.#request()));
    } else {
      this.#await();
      this.#request();
    }
  }

  #request() {
    const ahead = this.#player ? this.#around([this.#player.k]) : this.#reach();
    this.frames.request(same(this.shown, this.wanted) ? null : this.wanted, ahead);
  }

  #settled(point, loaded) {
    if (loaded) {
      // During a quick drag, a frame that the hand has passed is better than an older one.
      if (this.#trail.includes(String(point))) this.#paint(point, this.frames.get(point));
      this.#request();
    } else if (same(point, this.wanted) && this.shown) {
      this.#choose(this.shown);
      this.note.textContent = "That picture could not be loaded.";
    }
  }

  #await() {
    this.#lateTimer ||= setTimeout(() => {
      this.root.classList.add("lk-late");
      this.warning.textContent = `This picture is out of date. ${this.host.late}`;
    }, PATIENCE);
  }

  // The picture and every number change together.
  #paint(point, frame) {
    this.#trail = this.#trail.slice(this.#trail.lastIndexOf(String(point)) + 1);
    clearTimeout(this.#lateTimer);
    this.#lateTimer = 0;
    if (this.#trail.length) this.#await();
    this.root.classList.remove("lk-late");
    this.warning.textContent = frame.error ?? "";
    this.controls.forEach((control, k) => {
      control.label(point[k]);
    });
    if (frame === this.frame) return;
    if (!this.frame) this.#hideDraggedSliders(frame);
    Object.assign(this, { shown: point, frame });
    this.picture.show(frame, point);
    this.readout.innerHTML = frame.readout ?? "";
    this.files.replaceChildren();
    this.named.forEach((named, k) => {
      named.setAttribute("aria-pressed", same(this.spec.named[k][1], point));
    });
    this.host.moved?.(point);
  }

  #hideDraggedSliders({ handles = [] }) {
    for (const { control } of handles.flatMap((handle) => handle.moves)) {
      this.controls[control].element.classList.add("lk-dragged");
    }
  }
}
