// Sliders, menus and check boxes. Each is set by its position among its stops.
import { button, clamp, least, make, onEnter } from "./dom.js";

const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** Return the way that an arrow key points, as 1 or -1. Any other key gives 0. */
export function arrow(event) {
  return ARROWS[event.key] ?? 0;
}

export function stopText(control, position) {
  return control.stops?.[position] ?? String(control.low + position * control.step);
}

export function nearestStop(control, value) {
  const { stops, low, step, count } = control;
  if (stops) return least([...stops.keys()], (k) => Math.abs(stops[k] - value));
  return clamp(Math.round((value - low) / step), 0, count - 1);
}

/**
 * Return a control's element, with place(position) for where the reader has put it, and
 * label(position) for where the picture is. It calls set(position), step(way) and play().
 */
export function makeControl(control, actions) {
  const parts = { slider: makeSlider, menu: makeMenu, checkbox: makeCheckbox }[control.kind];
  const { children, ...methods } = parts(control, actions);
  const element = make("div", { className: `lk-control lk-${control.kind}` }, ...children);
  return { element, label() {}, ...methods };
}

function makeMenu(control, { set }) {
  const menu = make("select", { "aria-label": control.label });
  menu.append(...control.stops.map((text) => make("option", {}, text)));
  menu.oninput = () => set(menu.selectedIndex);
  return {
    children: [make("label", {}, control.label, menu)],
    place: (position) => Object.assign(menu, { selectedIndex: position }),
  };
}

function makeCheckbox(control, { set }) {
  const box = make("input", { type: "checkbox", oninput: () => set(Number(box.checked)) });
  return {
    children: [make("label", {}, box, control.label)],
    place: (position) => Object.assign(box, { checked: Boolean(position) }),
  };
}

function makeSlider(control, { set, step, play }) {
  const name = control.label;
  const slider = make("input", { type: "range", max: control.count - 1, "aria-label": name });
  const box = make("input", { type: "number", step: "any", "aria-label": `Value of ${name}` });
  const ends = [0, 1, control.count - 1].map((position) => stopText(control, position));
  box.style.width = `${Math.max(4, ...ends.map((text) => text.length)) + 2.5}ch`;
  let shown = "";

  slider.oninput = () => set(Number(slider.value));
  slider.onpointerdown = () => slider.focus(); // which Safari would not do
  box.onchange = () => {
    if (Number.isFinite(box.valueAsNumber)) set(nearestStop(control, box.valueAsNumber));
    else box.value = shown;
  };
  onEnter(box, box.onchange);
  // The next stop that has a picture may be further than the one step that a browser would take.
  slider.onkeydown = (event) => {
    if (!arrow(event)) return;
    event.preventDefault();
    step(arrow(event));
  };
  box.onkeydown = (event) => {
    if (["ArrowUp", "ArrowDown"].includes(event.key)) slider.onkeydown(event);
  };

  const children = [make("span", { className: "lk-name" }, name), slider, box];
  const player = button("Play", play, { className: "lk-play" });
  if (control.pace) {
    const back = button("‹", () => step(-1), { "aria-label": `Step ${name} back` });
    const on = button("Step ›", () => step(1), { "aria-label": `Step ${name} on` });
    children.push(player, back, on);
  }
  return {
    children,
    place(position, playing) {
      slider.value = position;
      slider.setAttribute("aria-valuetext", stopText(control, position));
      const text = playing ? "Pause" : "Play";
      if (player.textContent !== text) player.textContent = text;
    },
    label(position) {
      shown = stopText(control, position);
      box.value = shown;
    },
  };
}
