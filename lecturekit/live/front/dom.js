// Small tools that every part of the front end uses.

/** Return a new element. A property whose name has a hyphen, such as aria-label, is an attribute. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children);
  return element;
}

export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/** Act on the Enter key in a box. JupyterLab cancels what the browser would do with it. */
export function onEnter(box, action) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    action();
  });
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

export function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}
