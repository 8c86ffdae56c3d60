// Exercises, and the count of those that are done. An answer is { attempt, checked }.
// The host has typeset(element), and keep(answer) and reset(), which promise any trouble in words.
import { readNumber } from "./arithmetic.js";
import { button, make, onEnter } from "./dom.js";

const SAVING_PATIENCE = 2000; // milliseconds
const UNSAVED =
  "Not saved yet. The kernel is busy or has restarted: wait, or choose Run ▸ Run All Cells.";

/** Return the reply that an answer has earned so far. */
export function replyTo(spec, { attempt = "", checked = false }) {
  const option = spec.options?.find(([text]) => text === attempt);
  if (spec.options ? !option : !attempt.trim())
    return { status: "blank", html: "Not answered yet." };
  if (option) {
    const noted = { status: "blank", html: "Noted. Try it below, then come back and check." };
    return checked ? option[2] : noted;
  }
  if (!checked) return { status: "blank", html: "Not checked yet." };
  if (new RegExp(spec.grammar.ambiguous).test(attempt)) return { ...spec.ambiguous, attempt };
  const value = readNumber(attempt, spec.grammar);
  const band = spec.bands.find(([low, high]) => Number(low) <= value && value <= Number(high));
  return band ? band[2] : { ...spec.unreadable, attempt };
}

/** Return a line that is empty while all is well, and a function that follows a save in it. */
function savingNote() {
  const note = make("p", { className: "lk-note", role: "alert" });
  async function follow(saving) {
    const timer = setTimeout(() => note.replaceChildren(UNSAVED), SAVING_PATIENCE);
    note.textContent = await saving;
    clearTimeout(timer);
  }
  return [note, follow];
}

function answerFields(spec) {
  if (spec.kind === "number") {
    const input = make("input", { type: "text", placeholder: "such as 0.25 or 1/4" });
    return make("label", {}, "Your answer ", input);
  }
  const options = spec.options.map(([value, innerHTML]) => {
    const input = make("input", { type: "radio", name: "option", value });
    if (value.includes("$")) input.ariaLabel = value.replaceAll("$", ""); // a typeset name is empty
    return make("label", {}, input, make("span", { innerHTML }));
  });
  return make("div", { role: "radiogroup", "aria-label": "Your answer" }, ...options);
}

/** Build an exercise in an element, and return the function that shows an answer in it. */
export function mountExercise(root, spec, host) {
  const fields = answerFields(spec);
  const box = fields.querySelector("[type=text]");
  const label = { number: "Check", predict: "Check my prediction" }[spec.kind];
  const status = make("p", { role: "status" });
  const [note, follow] = savingNote();
  const form = make("form", { className: "lk-exercise", autocomplete: "off" }, fields);
  form.append(label ? make("button", {}, label) : "", status, note);
  root.replaceChildren(form);

  function showReply(answer) {
    const reply = replyTo(spec, answer);
    status.className = `lk-reply lk-${reply.status}`;
    status.innerHTML = reply.html;
    if (reply.attempt) status.querySelector("code").textContent = reply.attempt.trim();
    if (status.querySelector(".math")) host.typeset(status);
  }

  function answered(checked) {
    const attempt = (box ?? fields.querySelector(":checked"))?.value ?? "";
    showReply({ attempt, checked });
    follow(host.keep({ attempt, checked }));
  }

  form.oninput = () => answered(spec.kind === "choice");
  form.onsubmit = (event) => {
    event.preventDefault();
    answered(true);
  };
  if (box) onEnter(box, () => answered(true));
  if (fields.querySelector(".math")) host.typeset(fields);

  return (answer) => {
    if (box) box.value = answer.attempt ?? "";
    for (const radio of fields.querySelectorAll("[type=radio]")) {
      radio.checked = radio.value === answer.attempt;
    }
    showReply(answer);
  };
}

/** Build the count in an element, and return the function that shows { done, total } in it. */
export function mountProgress(root, host) {
  const bar = make("progress", { "aria-hidden": true });
  const count = make("b", { role: "status" });
  const actions = make("span", { className: "lk-buttons" });
  const [note, follow] = savingNote();
  const start = button("Start again", () => {
    const keep = button("Keep them", close);
    const clear = button("Clear them", () => {
      follow(host.reset());
      close();
    });
    actions.replaceChildren("Clear your answers to this lesson?", clear, keep);
    keep.focus();
  });

  function close() {
    actions.replaceChildren(start);
    start.focus();
  }

  actions.append(start);
  root.replaceChildren(make("div", { className: "lk-buttons" }, bar, count, actions), note);
  return ({ done, total }) => {
    Object.assign(bar, { max: total || 1, value: done });
    count.textContent = `${done} of ${total} ${total === 1 ? "exercise" : "exercises"} done`;
  };
}
