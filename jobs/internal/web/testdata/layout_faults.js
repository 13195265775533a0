// Lists what a reader of this window could not see or make sense of.
(() => {
  const faults = new Set(), width = document.documentElement.clientWidth;
  const name = e => `<${e.localName}> "${e.textContent.trim().replace(/\s+/g, " ").slice(0, 30)}"`;
  if (document.documentElement.scrollWidth > width) faults.add("the page scrolls sideways");
  for (const e of document.querySelectorAll("main *:not(.skip, svg *, thead *, option, input, select, textarea)")) {
    if (e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1) faults.add(`${name(e)} is wider than its place`);
  }
  for (const cell of document.querySelectorAll("tbody td, tbody th")) {
    if (!cell.textContent.trim()) continue;
    if (!cell.checkVisibility()) faults.add(`${name(cell)} is hidden`);
    const stacked = getComputedStyle(cell.parentElement).display !== "table-row";
    if (stacked && !cell.matches("th, .story, [data-label], :has(.tag, button, .button)")) {
      faults.add(`the column "${cell.closest("table").tHead.rows[0].cells[cell.cellIndex]?.textContent}" needs data-label on its cells`);
    }
  }
  return [...faults].slice(0, 12);
})()
