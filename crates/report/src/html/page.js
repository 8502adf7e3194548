// A cell is a link to #cell-N, so an open cell can be bookmarked. Only textContent is set: names stay text.
const { tests, cells } = JSON.parse(document.getElementById("cells").textContent);
const dialog = document.querySelector("dialog");
const part = (name) => document.getElementById(`cell-${name}`);

function showCell() {
  const number = /^#cell-(\d+)$/.exec(location.hash)?.[1];
  if (!cells[number]) return dialog.close();
  const [test, command, count, rows] = cells[number];
  const link = document.querySelector(`a[href="#cell-${number}"]`);
  const view = link.closest("table").rows[0].cells[link.parentElement.cellIndex].textContent;
  const source = link.closest("section").querySelector("h3").firstChild.textContent.trim();
  const [heading, meaning] = tests[test];
  part("test").textContent = heading;
  part("meaning").textContent = meaning && `A failure here means: ${meaning}.`;
  part("place").textContent = `${source}, view ${view}: ${link.title}`;
  part("rows").replaceChildren();
  for (const texts of rows) {
    const row = part("rows").insertRow();
    for (const text of texts) row.insertCell().textContent = text;
  }
  const cut = count > rows.length ? `These are the ${rows.length} most extreme of ${count}. ` : "";
  part("count").textContent = cut + (command ? "This repeats the first row:" : "No command is known to repeat this.");
  part("command").textContent = command;
  if (!dialog.open) dialog.showModal();
}

addEventListener("hashchange", showCell);
dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = event.x < left || event.x > right || event.y < top || event.y > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open && location.hash.startsWith("#cell-")) history.replaceState(null, "", location.href.split("#")[0]);
});
showCell();
