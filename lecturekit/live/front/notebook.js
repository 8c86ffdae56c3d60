// The front end in a notebook, where anywidget loads it and the kernel answers: see showing.py.
import { make } from "./dom.js";
import { mountExercise, mountProgress } from "./exercise.js";
import { Explorer } from "./explorer.js";

const AT_REST = 150; // milliseconds without a move, after which the kernel is told where we are
const LATE = "The kernel is busy or has restarted: wait, or choose Run ▸ Run All Cells.";

/** Return functions that call the kernel's object: `tell` expects no reply, and `ask` promises it. */
function connect(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, ...reply }, [bytes]) => {
    waiting.get(id)?.({ bytes, ...reply });
    waiting.delete(id);
  });
  function tell(name, ...values) {
    const id = Math.random(); // two views of one widget hear each other's replies
    try {
      model.send({ id, name, arguments: values });
    } catch {
      // The kernel has gone, which the reader is told when no reply comes.
    }
    return id;
  }
  const ask = (...call) => new Promise((resolve) => waiting.set(tell(...call), resolve));
  return { ask, tell };
}

// Unlike an address for a blob, this needs no trip to another process, and no releasing.
function dataAddress(view, type) {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const text =
    bytes.toBase64?.() ?? btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join(""));
  return `data:${type};base64,${text}`;
}

async function decoded({ bytes, ...frame }) {
  if (frame.error) return frame;
  const image = make("img", { src: dataAddress(bytes, "image/jpeg") });
  await image.decode();
  return { ...frame, image };
}

async function showExplorer(root, model, { ask, tell }) {
  const [spec, { point, frame }] = [model.get("spec"), model.get("state")];
  let [resting, told] = [0, String(point)];
  async function link(point, format) {
    const { bytes, error } = await ask("draw", point, format);
    if (error) return error;
    const download = `${spec.name}.${format}`;
    return make("a", { download, href: dataAddress(bytes, "application/octet-stream") }, download);
  }
  const host = {
    late: LATE,
    load: (point) => ask("draw", point).then(decoded),
    save: async (point) => new Set([await link(point, "pdf"), await link(point, "png")]),
    moved(point) {
      clearTimeout(resting);
      resting = setTimeout(() => {
        if (told !== String(point)) tell("move", point);
        told = String(point);
      }, AT_REST);
    },
  };
  const opening = frame && (await decoded(frame).catch(() => null));
  const explorer = new Explorer(root, spec, host, { point, frame: opening });
  model.on("msg:custom", ({ forget }) => forget && explorer.forget());
}

function showExercise(root, model, { ask }, attached) {
  const spec = model.get("spec");
  const host = {
    keep: async (answer) => (await ask("keep", answer)).trouble,
    reset: async () => (await ask("reset")).trouble,
    async typeset(element) {
      await attached;
      model.widget_manager.rendermime?.latexTypesetter?.typeset(element);
    },
  };
  const counts = spec.kind === "progress";
  const show = counts ? mountProgress(root, host) : mountExercise(root, spec, host);
  show(model.get("state"));
  model.on("change:state", () => {
    // The kernel's echo of an earlier key must not undo a later one.
    if (counts || !root.contains(document.activeElement)) show(model.get("state"));
  });
}

/** Hide the output before a widget's own, which holds what a reader with no kernel sees. */
function hideStoredForm(element) {
  for (let output = element; output; output = output.parentElement) {
    if (output.previousElementSibling?.querySelector(".lk-stored")) {
      output.previousElementSibling.style.display = "none";
      return;
    }
  }
}

/** Keep plain keys from Jupyter, for which ← folds the lesson and x cuts the cell. */
function claimKeys(root) {
  const claim = ({ target, ctrlKey, metaKey }) => {
    if (root.contains(target))
      target.toggleAttribute("data-lm-suppress-shortcuts", !ctrlKey && !metaKey);
  };
  // Notebook 7 hears a key before any element does, but after the window.
  root.addEventListener("focusin", () => addEventListener("keydown", claim, true));
  root.addEventListener("focusout", () => removeEventListener("keydown", claim, true));
}

async function render({ model, el }) {
  const root = make("div", { className: "lk-live" });
  claimKeys(root);
  const attached = new Promise((resolve) => {
    const observer = new ResizeObserver(() => root.isConnected && resolve(observer.disconnect()));
    observer.observe(root);
  });
  const show = model.get("spec").kind === "explorer" ? showExplorer : showExercise;
  await show(root, model, connect(model), attached);
  el.append(root);
  attached.then(() => hideStoredForm(el));
}

export default { render };
