// Runs in every page before its own scripts. It moves sliders, and times each move from the input
// to the moment at which the browser says that its picture, or a later one, was painted.
{
  const ARRIVAL = 200; // milliseconds from reaching a slider to moving it, and between two jumps
  const PACE = 80; // milliseconds from one stop to the next
  const STEPS = 6;
  const FAR = 9; // stops: more than are ever drawn ahead

  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const until = async (ready, limit = 5000) => {
    const end = performance.now() + limit;
    while (!ready() && performance.now() < end) await pause(8);
  };

  // The browser reports the painting of only those images that are marked before they load.
  const createElement = document.createElement;
  document.createElement = (...parts) => {
    const element = createElement.apply(document, parts);
    if (element.tagName === "IMG") element.setAttribute("elementtiming", Math.random());
    return element;
  };
  const paints = new Map();
  new PerformanceObserver((list) => {
    for (const { identifier, renderTime } of list.getEntries()) paints.set(identifier, renderTime);
  }).observe({ type: "element" });
  const painted = (image) => paints.get(image?.getAttribute("elementtiming"));

  /** Time one of lecturekit's sliders with nothing drawn ahead: steps, and then any jumps. */
  window.timeSlider = async (control, jumps) => {
    const [slider, box] = control.querySelectorAll("input");
    const explorer = control.closest(".lk-live");
    const [start, last] = [Number(slider.value), Number(slider.max)];
    const pictures = new Map(); // by the value that stood beside each
    const note = () => pictures.set(box.value, explorer.querySelector("img"));
    const watcher = new MutationObserver(note);

    function move(stop) {
      const began = performance.now();
      slider.value = stop;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      return { began, value: slider.getAttribute("aria-valuetext") };
    }
    const paintOf = ({ value }) => painted(pictures.get(value));

    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    explorer.scrollIntoView({ block: "center" });
    await kernel.requestExecute({ code: "pass" }).done; // any cell makes an explorer forget
    watcher.observe(explorer, { subtree: true, childList: true });
    control.dispatchEvent(new PointerEvent("pointerenter"));
    await pause(ARRIVAL);

    const way = last - start >= start ? 1 : -1;
    const visited = [start];
    const moves = [];
    while (moves.length < Math.min(STEPS, Math.max(start, last - start))) {
      if (moves.length) await pause(PACE);
      visited.push(visited.at(-1) + way);
      moves.push(move(visited.at(-1)));
    }
    await until(() => paintOf(moves.at(-1)));
    const times = {
      steps: moves.map(({ began }, k) => moves.slice(k).map(paintOf).find(Boolean) - began),
    };

    times.jumps = [];
    for (const stop of jumps ? [0, last, last >> 1] : []) {
      if (times.jumps.length === 2 || visited.some((seen) => Math.abs(seen - stop) < FAR)) continue;
      await pause(ARRIVAL + 17 * Math.random()); // out of step with the screen's refresh
      visited.push(stop);
      const jump = move(stop);
      await until(() => paintOf(jump));
      times.jumps.push(paintOf(jump) - jump.began);
    }
    watcher.disconnect();
    control.dispatchEvent(new PointerEvent("pointerleave"));
    const back = move(start);
    await until(() => box.value === back.value);
    return times;
  };

  /** Time a few steps of a slider made by `interact`. Each waits for the last, so none queues. */
  window.timeInteract = async (output) => {
    const slider = output.querySelector(".noUi-target").noUiSlider;
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    const times = [];
    output.scrollIntoView({ block: "center" });
    for (const way of [1, -1, 1, -1]) {
      await until(() => kernel.status === "idle");
      await pause(60 + 17 * Math.random());
      const [before, began] = [output.querySelector("img"), performance.now()];
      slider.set(slider.get(true) + way);
      const paint = () =>
        output.querySelector("img") !== before && painted(output.querySelector("img"));
      await until(paint);
      times.push(paint() - began);
    }
    return times.slice(1);
  };
}
