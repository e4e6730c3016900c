// Deals each version's blocks onto pages, so that none is split and every page can be labelled.

// Without the first two packages bad TeX is an error that can be reported. The others add HTML.
window.MathJax = {
  tex: { packages: { "[-]": ["noundefined", "noerrors", "html", "require", "autoload"] } },
  options: { enableMenu: false, enableAssistiveMml: false },
};
const SMALLEST = 0.7;

async function dealOntoSheets() {
  await MathJax.startup.promise;
  await document.fonts.ready;
  const faults = [...document.querySelectorAll("mjx-merror")].map(
    (error) => `${nameOf(error)} has maths that cannot be typeset: ${error.dataset.mjxError}.`,
  );
  fitToWidth(faults);
  const pages = {};
  for (const version of document.querySelectorAll(".version")) {
    pages[version.dataset.code] = deal(version, faults);
    version.remove();
  }
  return { faults, pages };
}

const nameOf = (element) => element.closest("[data-name]").dataset.name;

function fitToWidth(faults) {
  const wide = [...document.querySelectorAll("pre, .task table, mjx-math")].map((element) => [
    element,
    element.closest("[data-name]").clientWidth / Math.max(element.scrollWidth, element.offsetWidth),
  ]);
  for (const [element, scale] of wide.filter(([, scale]) => scale < 1)) {
    element.style.zoom = 0.97 * scale;
    if (scale < SMALLEST) faults.push(`${nameOf(element)} is too wide for a page. Narrow it.`);
  }
}

function deal(version, faults) {
  const sheets = [];
  const addSheet = () => {
    const sheet = document.createElement("div");
    sheet.className = version.className.replace("version", "sheet");
    sheet.innerHTML = "<main></main><footer><b>&nbsp;</b><span></span></footer>";
    sheets.push(document.body.appendChild(sheet));
    return sheet.firstChild;
  };
  let main = addSheet();
  const overflows = () => main.scrollHeight > main.clientHeight;
  for (const block of [...version.children]) {
    main.append(block);
    if (overflows() && main.children.length > 1) (main = addSheet()).append(block);
    if (overflows()) block.classList.add("tight");
    for (let zoom = 0.95; overflows() && zoom > SMALLEST - 0.01; zoom -= 0.05) block.style.zoom = zoom;
    if (overflows()) faults.push(`${nameOf(block)} is too long for a page. Shorten it.`);
  }
  if ("doubleSided" in version.dataset && sheets.length % 2) {
    addSheet().innerHTML = '<p class="spare">There are no more questions. Use this page for working.</p>';
  }
  sheets.forEach((sheet, index) => {
    const [label, number] = sheet.lastChild.children;
    label.textContent = version.dataset.label;
    number.textContent = `Page ${index + 1} of ${sheets.length}`;
  });
  return sheets.length;
}
