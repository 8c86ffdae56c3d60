// The frames of one explorer: those that are kept, and those on their way.
import { clamp } from "./dom.js";

const MOST_KEPT = 80; // of about 100 kB each
const MOST_PENDING = 4; // requests to draw ahead, and as many again for frames that are wanted
const NEARBY = 25; // milliseconds of travel, which even a kernel on this computer may take
const LOST_AFTER = 10000; // milliseconds, after which a request no longer holds up others

export class Frames {
  #kept = new Map();
  #pending = new Map();
  #travel = Infinity; // the least time that a request has spent outside the drawing
  #room = 2; // for requests of each kind

  /** `load` promises the frame at a point. `settled` is told the point, and whether it loaded. */
  constructor(load, settled) {
    this.load = load;
    this.settled = settled;
  }

  get(point) {
    const key = String(point);
    const frame = this.#kept.get(key);
    if (this.#kept.delete(key)) this.#kept.set(key, frame); // now the last to be dropped
    return frame;
  }

  /** Ask for the frame that is wanted, if any, and for as many of those ahead as there is room. */
  request(wanted, ahead) {
    for (const [key, { began }] of this.#pending) {
      if (performance.now() - began > LOST_AFTER) this.#pending.delete(key);
    }
    const urgent = [...this.#pending.values()].filter((request) => request.urgent);
    if (wanted && urgent.length < this.#room) this.#ask(wanted, true);
    // A kernel nearby keeps up with the hand from a few stops ahead, and is then free for a jump.
    for (const point of ahead.slice(0, 1 + 3 * this.#room)) {
      if (this.#pending.size < this.#room) this.#ask(point, false);
    }
  }

  forget() {
    this.#kept = new Map();
    this.#pending = new Map();
    this.#travel = Infinity; // the network may have changed too
    this.#room = 2;
  }

  async #ask(point, urgent) {
    const [key, pending, began] = [String(point), this.#pending, performance.now()];
    if (this.#kept.has(key) || pending.has(key)) return;
    pending.set(key, { began, urgent });
    const frame = await this.load(point).catch(() => null);
    if (pending !== this.#pending) return; // forgotten meanwhile
    pending.delete(key);
    if (frame) this.#keep(key, frame, performance.now() - began);
    this.settled(point, Boolean(frame));
  }

  #keep(key, frame, waited) {
    this.#kept.set(key, frame);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    // Enough requests to keep a distant kernel at work, and no more, since a jump waits behind them.
    const drawing = frame.milliseconds ?? 1;
    this.#travel = Math.min(this.#travel, waited - drawing);
    this.#room = clamp(Math.ceil((this.#travel - NEARBY) / drawing) + 1, 1, MOST_PENDING);
  }
}
