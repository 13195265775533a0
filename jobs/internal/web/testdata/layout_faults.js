// Lists what a reader of a document could not see or make sense of.
(document => {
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
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), range = document.createRange();
  for (let text; text = texts.nextNode();) {
    for (const {0: amount, index} of text.data.matchAll(/\$[\d,]+\.\d\d/g)) {
      range.setStart(text, index);
      range.setEnd(text, index + amount.length);
      if (new Set([...range.getClientRects()].filter(r => r.width).map(r => r.top)).size > 1) faults.add(`${amount} is broken in ${name(text.parentElement)}`);
    }
  }
  const labels = [...document.querySelectorAll("svg text")].map(e => [e, e.getBoundingClientRect()]).filter(([, r]) => r.width);
  for (const [i, [e, a]] of labels.entries()) {
    // A label's box is taller than its letters.
    const over = labels.slice(i + 1).find(([, b]) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < a.height * .9);
    if (over) faults.add(`${name(e)} overlaps ${name(over[0])}`);
  }
  return [...faults].slice(0, 12);
})
