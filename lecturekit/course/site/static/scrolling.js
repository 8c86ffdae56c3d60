// Lets a formula, table or listing that is wider than the page scroll, from the keyboard too.
"use strict";

{
  function markWideParts() {
    for (const formula of document.querySelectorAll("article span.math")) {
      formula.classList.remove("lk-wide");
      const room = formula.closest("p, li, summary, article").clientWidth;
      formula.classList.toggle("lk-wide", formula.offsetWidth > room);
    }
    const parts = "pre, .table-wrapper, .math-wrapper, .text_html, .lk-wide";
    for (const part of document.querySelector("article").querySelectorAll(parts)) {
      if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
      else part.removeAttribute("tabindex");
    }
  }

  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    // The article changes size when the window does, when a fold opens and when a reply appears.
    new ResizeObserver(() => requestAnimationFrame(markWideParts)).observe(
      document.querySelector("article"),
    );
  });
}
