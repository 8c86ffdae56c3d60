// An explorer's picture, and the points in it that the reader drags: see dragging.py.
import { arrow, nearestStop, stopText } from "./controls.js";
import { clamp, make } from "./dom.js";

/** Return a slider's value at a place in the picture, between the values known along the axis. */
function valueAt({ places, values }, place) {
  const along = ((place - places[0]) / (places.at(-1) - places[0])) * (places.length - 1);
  const within = clamp(along, 0, places.length - 1);
  const k = Math.min(Math.floor(within), places.length - 2);
  return values[k] + (within - k) * (values[k + 1] - values[k]);
}

export class Picture {
  #handles = [];

  /** The actions are set({ control: position }), step(control, way) and reach(element, which). */
  constructor({ controls, cuts = [0, 1] }, actions) {
    Object.assign(this, { controls, cuts, actions });
    // A phone shows the panels one beneath another, each through a window on the whole picture.
    this.sheets = cuts.slice(1).map(() => make("div", { className: "lk-sheet" }, make("span")));
    const windows = this.sheets.map((sheet, k) =>
      make("div", { style: `--from: ${cuts[k]}; --to: ${cuts[k + 1]}` }, sheet),
    );
    this.element = make("div", { className: `lk-panels lk-panels-${windows.length}` }, ...windows);
  }

  show({ image, alt, handles, error }, point) {
    this.element.classList.toggle("lk-failed", Boolean(error));
    if (error) return; // the points stay, so that the reader can drag back
    Object.assign(image, { className: "lk-picture", alt, decoding: "sync", draggable: false });
    this.sheets.forEach((sheet, k) => {
      const shown = k ? Object.assign(image.cloneNode(), { alt: "" }) : image;
      if (sheet.firstChild !== shown) sheet.firstChild.replaceWith(shown);
    });
    for (const { element } of this.#handles.splice(handles.length)) element.remove();
    handles.forEach((handle, k) => {
      this.#handles[k] ??= this.#makeHandle();
      this.#place(Object.assign(this.#handles[k], handle), point);
    });
  }

  #place({ element, at: [x, y], moves }, point) {
    const own = this.sheets[this.cuts.findLastIndex((cut) => cut < x)];
    const sheet = this.sheets.length > 1 && own?.offsetParent ? own : this.sheets[0];
    if (element.parentNode !== sheet) sheet.append(element);
    element.style.cssText = `left: ${100 * x}%; top: ${100 - 100 * y}%`;
    element.dataset.axes = moves.map(({ axis }) => "xy"[axis]).join("");
    const names = moves.map(({ control }) => this.controls[control].label);
    const values = moves.map(({ control }) => stopText(this.controls[control], point[control]));
    element.setAttribute("aria-label", names.join(" and "));
    element.setAttribute("aria-valuetext", values.join(" and "));
    element.setAttribute("aria-valuenow", point[moves[0].control]);
    element.setAttribute("aria-valuemax", this.controls[moves[0].control].count - 1);
  }

  #makeHandle() {
    const element = make("div", { className: "lk-handle", role: "slider", tabIndex: 0 });
    const handle = { element };
    element.onpointerdown = (event) => this.#drag(handle, event);
    element.onkeydown = (event) => {
      if (!arrow(event)) return;
      event.preventDefault();
      const axis = Number(["ArrowUp", "ArrowDown"].includes(event.key));
      const { control, values } =
        handle.moves.find((move) => move.axis === axis) ?? handle.moves[0];
      this.actions.step(control, arrow(event) * Math.sign(values.at(-1) - values[0]));
    };
    this.actions.reach(element, () => handle.moves.map(({ control }) => control));
    return handle;
  }

  // The scale is that of the frame which was taken hold of, though the axes may change under it.
  #drag({ element, at, moves }, start) {
    const { width, height } = element.parentNode.getBoundingClientRect();
    start.preventDefault();
    element.focus({ preventScroll: true });
    element.setPointerCapture(start.pointerId);
    element.onpointermove = ({ clientX, clientY }) => {
      const place = [
        at[0] + (clientX - start.clientX) / width,
        at[1] - (clientY - start.clientY) / height,
      ];
      const stop = (move) =>
        nearestStop(this.controls[move.control], valueAt(move, place[move.axis]));
      this.actions.set(Object.fromEntries(moves.map((move) => [move.control, stop(move)])));
    };
    element.onlostpointercapture = () => {
      element.onpointermove = null;
    };
  }
}
