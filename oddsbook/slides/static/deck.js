// Set the maths, make each slide fit, and start reveal.js. `deckReady` resolves when all is done.
window.deckReady = new Promise((resolve) => {
  "use strict";
  const printing = location.search.includes("print-pdf");
  // Without this class from the start, reveal.js's styles for plain paper would spoil the measuring.
  document.documentElement.classList.toggle("print-pdf", printing);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const loaded = new Promise((done) => window.addEventListener("load", done));

  // What would run off a slide is made smaller, since nobody in the room could scroll to it.
  function fit(sheet) {
    const boxes = [sheet, ...all(".content, .text, pre, .math.block", sheet)];
    const overflows = (box) =>
      box.scrollWidth > box.clientWidth + 1 ||
      (box.matches(".sheet, .content") && box.scrollHeight > box.clientHeight + 1);
    for (let size = 95; size >= 30 && boxes.some(overflows); size -= 5) {
      sheet.style.fontSize = `${(sheet.dataset.shrunk = size)}%`;
    }
  }

  const WIDE_AND_LOW = `<style>
    #controls { grid-template-columns: repeat(auto-fit, minmax(125px, 1fr)); padding: 2px 16px; }
    #result { display: flex; gap: 16px; align-items: start; padding: 6px 16px; line-height: 1.35; }
    #readout { flex: 1; min-height: 2.7em; }
  </style>`;

  // The figure is laid out in the shape of a slide, and then magnified as a whole.
  function enlarge(frame) {
    const room = frame.parentElement;
    frame.contentDocument.head.insertAdjacentHTML("beforeend", WIDE_AND_LOW);
    let height = 0; // the greatest so far, so that a slider does not jump about under the pointer
    const magnify = () => {
      height = Math.max(height, frame.contentDocument.body.offsetHeight + 1);
      const scale = Math.min(room.clientWidth / frame.offsetWidth, room.clientHeight / height);
      if (scale) frame.style.scale = scale;
    };
    magnify();
    new ResizeObserver(magnify).observe(frame);
    // A slider keeps the arrow keys. The space bar and a presenter's clicker still turn the page.
    frame.contentDocument.addEventListener("keydown", (event) => {
      const onButton = event.target.matches("button");
      const turn = { PageDown: "next", PageUp: "prev", " ": !onButton && "next" }[event.key];
      if (!turn) return;
      event.preventDefault();
      window.focus();
      Reveal[turn]();
    });
  }

  // On paper a slide is one page, and a question is two: before its answer, and after.
  function prepareForPaper(sheet) {
    let answered = false;
    for (const step of all(".fragment", sheet)) {
      answered ||= step.matches(".answer");
      if (answered) step.dataset.fragmentIndex = 0;
      else step.classList.remove("fragment");
    }
    for (const frame of all(".interactive iframe", sheet)) {
      frame.previousElementSibling.style.display = "";
      frame.remove();
    }
  }

  async function start() {
    await loaded;
    if (printing) all(".sheet").forEach(prepareForPaper);
    // The speaker's window lacks the style that hides this second copy of each formula.
    all(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
    all(".sheet").forEach(fit);
    all(".interactive iframe").forEach(enlarge);
    document.body.classList.remove("fitting");
    Reveal.on(printing ? "pdf-ready" : "ready", resolve);
    Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      hash: true,
      defaultTiming: 120, // seconds for a slide without minutes; it turns the pacing clock on
      slideNumber: "c",
      controlsTutorial: false,
      transition: "none",
      scrollActivationWidth: null,
      pdfMaxPagesPerSlide: 1,
      plugins: [RevealNotes],
    });
  }

  window.MathJax = {
    // Without these two packages bad TeX is marked as an error, where a test can find it.
    tex: { packages: { "[-]": ["noundefined", "noerrors"] } },
    options: { enableMenu: false },
    startup: { elements: [".math"], pageReady: () => MathJax.startup.defaultPageReady().then(start) },
  };
});
