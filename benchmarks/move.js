// Move a slider to stops across its range, none visited before. Return the milliseconds from each
// move to the first animation frame after the new picture has loaded and, where the picture is an
// image, to the moment that the browser says it was painted on the screen.
async (slider) => {
  const output = slider.closest(".jp-OutputArea");
  const control = slider.querySelector(".noUi-target").noUiSlider;
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const { range, step } = control.options;
  const last = Math.round((range.max - range.min) / step);
  const start = Math.round((control.get(true) - range.min) / step);
  const stops = new Set(Array.from({ length: 21 }, (_, k) => Math.round((k * last) / 20)));
  stops.delete(start);

  // One move's messages must be over before the next, or its picture would be taken for the answer.
  let heard = 0;
  const listen = () => (heard = performance.now());
  kernel.anyMessage.connect(listen);
  const quiet = async () => {
    while (kernel.status !== "idle" || performance.now() - heard < 60) await pause(10);
    await pause(17 * Math.random()); // out of step with the screen's refresh
  };

  const times = { loaded: [], painted: [] };
  const painter = new PerformanceObserver((list) =>
    list.getEntries().forEach((entry) => times.painted.push(entry.renderTime - entry.identifier)),
  );
  painter.observe({ type: "element" });

  const picture = () => output.querySelector(".lk-picture") ?? output.querySelector("img");
  const shown = () => picture()?.src ?? output.querySelector("path.line")?.getAttribute("d");
  const seen = new Set([shown()]);
  const createElement = document.createElement;
  const drawImage = CanvasRenderingContext2D.prototype.drawImage;
  const move = (stop) =>
    new Promise((done) => {
      const began = performance.now();
      const finish = (timed) => {
        watcher.disconnect();
        clearTimeout(timeout);
        document.createElement = createElement;
        CanvasRenderingContext2D.prototype.drawImage = drawImage;
        requestAnimationFrame(() => done(timed && times.loaded.push(performance.now() - began)));
      };
      const watcher = new MutationObserver(() => {
        if (!shown() || seen.has(shown())) return;
        seen.add(shown());
        picture()?.setAttribute("elementtiming", began);
        const waiting = [...output.querySelectorAll("img")].filter((image) => !image.complete);
        const loads = waiting.map((image) => new Promise((loaded) => (image.onload = loaded)));
        Promise.all(loads).then(() => finish(true));
      });
      watcher.observe(output, { subtree: true, childList: true, attributes: true });
      // An output's image is laid out before the watcher sees it, and then it is too late to mark.
      document.createElement = (...parts) => {
        const element = createElement.apply(document, parts);
        if (element.tagName === "IMG") element.setAttribute("elementtiming", began);
        return element;
      };
      // ipympl paints on a canvas, which changes nothing in the document.
      CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
        drawImage.apply(this, parts);
        finish(true);
      };
      // Two stops may give the same picture. Such a move has no time.
      const timeout = setTimeout(() => finish(false), 1000);
      control.set(range.min + stop * step);
    });

  output.scrollIntoView({ block: "center" });
  await pause(400);
  for (const stop of stops) {
    await quiet();
    await move(stop);
  }
  await quiet();
  control.set(range.min + start * step);
  await pause(30);
  await quiet();
  kernel.anyMessage.disconnect(listen);
  painter.disconnect();
  return times;
}
