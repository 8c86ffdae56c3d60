// The front end on the web site, where frames come from files and answers stay in the browser.
// A listing holds each frame that was drawn: see frames.py.
import { clamp, least, make } from "../../../live/front/dom.js";
import { mountExercise, mountProgress, replyTo } from "../../../live/front/exercise.js";
import { Explorer } from "../../../live/front/explorer.js";

const ANSWER = "lecturekit-answer-1 "; // the start of a key in local storage, with its format

// A script, unlike a JSON file, also loads in a page opened from the disk.
function loadListing(src) {
  return new Promise((resolve, onerror) => {
    const script = make("script", { src, onload: () => resolve(script.listing), onerror });
    document.head.append(script);
  });
}

/** The frames that the site holds for one explorer, as the host that explorer.js describes. */
class DrawnFrames {
  late = "The next one is still loading.";
  frames = new Map();
  points = [];
  #lines = [];
  #nearby = new WeakMap(); // the control that was stepped to reach a point

  constructor(spec) {
    this.spec = spec;
  }

  async open() {
    this.listing = await loadListing(`${this.spec.folder}/${this.spec.index}`);
    this.backdrop = make("img", { src: `${this.spec.folder}/${this.listing.backdrop}` });
    await this.backdrop.decode();
    this.frames = new Map(this.listing.frames.map((frame) => [String(frame.point), frame]));
    this.points = this.listing.frames.map((frame) => frame.point);
    this.#lines = this.spec.controls.map((_, k) => this.#longestLines(k));
  }

  load = async (point) => {
    const frame = this.frames.get(String(point));
    const image = make("img", { src: `${this.spec.folder}/${frame.file}` });
    image.style.backgroundImage = `url("${this.backdrop.src}")`;
    await image.decode();
    return { ...frame, image, alt: this.listing.description + frame.alt };
  };

  // The runs of points along which only control k changes, and goes as far as it ever does.
  #longestLines(k) {
    const lines = new Map();
    for (const point of this.points.filter((point) => !point.at(-1))) {
      const others = String(point.with(k, 0));
      lines.set(others, [...(lines.get(others) ?? []), point]);
    }
    const sorted = [...lines.values()].map((line) => line.sort((a, b) => a[k] - b[k]));
    const reach = (line) => line.at(-1)[k] - line[0][k];
    return sorted.filter((line) => reach(line) === Math.max(...sorted.map(reach)));
  }

  // How far the controls would have to move. It is worse to move one than to move one further.
  #distance(from, to) {
    const gaps = this.spec.controls.map(({ kind, count }, k) => {
      const gap = Math.abs(from[k] - to[k]);
      return gap && (kind === "slider" ? 1 + gap / count : 100);
    });
    return gaps.reduce((sum, gap) => sum + gap, 0);
  }

  #line(from, k) {
    return least(this.#lines[k], (line) => this.#distance(from, line[0].with(k, from[k])));
  }

  stepped(from, k, offset) {
    const onward = this.#line(from, k).filter((point) => (point[k] - from[k]) * offset > 0);
    if (offset < 0) onward.reverse();
    const point = [...(onward[clamp(Math.abs(offset), 1, onward.length) - 1] ?? from)];
    this.#nearby.set(point, k);
    return point;
  }

  nearest(from, to) {
    const changed = [...this.spec.controls.keys()].filter((k) => from[k] !== to[k]);
    const named = this.spec.named.some(([, point]) => point === to);
    const moved = this.#nearby.has(to) ? [this.#nearby.get(to)] : changed;
    const point = named || this.#nearby.has(to) ? to : this.#closest(from, to, moved);
    const forced = this.spec.controls.filter((_, k) => !moved.includes(k) && point[k] !== from[k]);
    const names = forced.map(({ label }) => label).join(" and ");
    return { point, note: names && `Moved ${names} to the nearest picture that this site holds.` };
  }

  #closest(from, to, [k, ...more]) {
    if (this.frames.has(String(to))) return to;
    if (k === undefined) return this.#nextSample(from);
    if (!more.length && this.spec.controls[k].kind === "slider") {
      return least(this.#line(from, k), (point) => Math.abs(point[k] - to[k]));
    }
    const miss = (point, j) => Math.abs(point[j] - to[j]) / this.spec.controls[j].count;
    const misses = (point) => Math.hypot(...[k, ...more].map((j) => miss(point, j)));
    return least(this.points, (point) => 1e4 * misses(point) + this.#distance(to, point));
  }

  #nextSample(from) {
    const fresh = this.points.filter((point) => point.at(-1));
    if (!fresh.length) return from;
    const nearest = least(fresh, (point) => this.#distance(from, point));
    return this.#distance(from, nearest) ? nearest : nearest.with(-1, 0);
  }
}

async function showExplorer(root, spec) {
  const host = new DrawnFrames(spec);
  const frame = { ...spec.opening, image: root.querySelector("img") };
  const explorer = new Explorer(root, spec, host, { point: spec.opening.point, frame });
  if (!spec.index) return;
  root.inert = true;
  try {
    await host.open();
    root.inert = false;
  } catch {
    explorer.note.textContent = "The pictures could not be loaded. Reload the page to try again.";
  }
}

const exercises = [];
const counters = [];

function recall({ key }) {
  try {
    const { attempt, checked } = JSON.parse(localStorage.getItem(ANSWER + key));
    return { attempt: String(attempt), checked };
  } catch {
    return {};
  }
}

/** Keep an exercise's answer, or remove an empty one, and return any trouble in words. */
function keep(exercise, answer) {
  exercise.answer = answer;
  showCount();
  try {
    if (answer.attempt) localStorage.setItem(ANSWER + exercise.spec.key, JSON.stringify(answer));
    else localStorage.removeItem(ANSWER + exercise.spec.key);
    return "";
  } catch {
    return "This lasts only until you leave the page, as the browser does not let it be stored.";
  }
}

function showCount() {
  const counted = exercises.filter(({ spec }) => spec.kind !== "predict");
  const done = counted.filter(({ spec, answer }) => replyTo(spec, answer).status === "right");
  for (const show of counters) show({ done: done.length, total: counted.length });
}

function reset() {
  for (const exercise of exercises) {
    keep(exercise, {});
    exercise.show({});
  }
  return "";
}

async function typeset(element) {
  await new Promise(requestAnimationFrame); // until MathJax has loaded, it will find this itself
  await window.MathJax?.startup?.promise;
  window.MathJax?.typesetPromise?.([element]);
}

for (const root of document.querySelectorAll(".lk-live")) {
  const spec = JSON.parse(root.dataset.spec);
  if (spec.kind === "explorer") showExplorer(root, spec);
  else if (spec.kind === "progress") counters.push(mountProgress(root, { reset }));
  else {
    const exercise = { spec, answer: recall(spec) };
    exercise.show = mountExercise(root, spec, {
      typeset,
      keep: (answer) => keep(exercise, answer),
    });
    exercise.show(exercise.answer);
    exercises.push(exercise);
  }
}
showCount();
