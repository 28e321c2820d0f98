// Tables: their rows, filters and pages.

const pageRows = 100;
// detailRows is for the tables of an entry, whose rows are tall.
const detailRows = 20;

// rowsOf returns all the rows of a table, as markup. Its inert text must be unpacked.
function rowsOf(grid) {
  grid.allRows ??= [...grid.querySelector("tbody").rows].map((row) => row.outerHTML).concat(linesOf(grid));
  return grid.allRows;
}

// columnFilter returns the list of a column's values, or nothing if there is no choice. In an
// address a status stands without its symbol, unless that alone tells it from another.
function columnFilter(rows, name, column) {
  const values = rows.map((row) => textOf("<td" + row.split("<td", column + 2)[column + 1]));
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size < 2) return null;
  const choices = [...counts.keys()].sort();
  const words = choices.map((choice) => choice.replace(/^[✓✗▲■◆○] /, "") || "(none)");
  const select = element("select", { name }, new Option("All", ""));
  choices.forEach((choice, i) => {
    const isClear = words.indexOf(words[i]) === words.lastIndexOf(words[i]);
    select.add(new Option(`${choice || "none"} (${counts.get(choice)})`, isClear ? words[i] : choice));
  });
  return { select, holds: (row) => select.selectedIndex === 0 || values[row] === choices[select.selectedIndex - 1] };
}

// fit makes a table that is too wide for its place tight or, in a narrow window, stacked.
function fit(grid) {
  const frame = grid.querySelector(".scroll");
  grid.classList.remove("tight", "stacked");
  if (frame.scrollWidth <= frame.clientWidth) return;
  grid.classList.add("tight", "stacked");
  const titles = [...grid.querySelectorAll("th")].map((head) => head.textContent);
  for (const cell of grid.querySelectorAll("td")) cell.dataset.title = titles[cell.cellIndex];
}

const narrow = matchMedia("(max-width: 600px)");

function fitAll(root) {
  root.querySelectorAll(".grid:not(.listing)").forEach(fit);
  if (!narrow.matches) return;
  for (const figure of root.querySelectorAll("figure:not(:has(output))")) {
    figure.tabIndex = 0;
    figure.onclick = () => figure.classList.toggle("enlarged");
    figure.onkeydown = (event) => event.key === "Enter" && figure.click();
  }
}

// enhance gives a table its filters and its pages. They stand in the address, after the
// table's number. The table's method restore sets them from there.
function enhance(grid, number, size, searchable) {
  const rows = rowsOf(grid), body = grid.querySelector("tbody");
  const controls = element("div", { className: "controls" });
  const query = element("input", { type: "search", placeholder: "Filter these rows", ariaLabel: "Filter these rows" });
  if (searchable) controls.append(query);
  const filters = [...grid.querySelectorAll("th")]
    .map((head, column) => head.hasAttribute("data-filter") && columnFilter(rows, head.textContent, column))
    .filter(Boolean);
  for (const { select } of filters) controls.append(element("label", {}, select.name + " ", select));

  const status = element("span", { role: "status" });
  const back = element("button", { onclick: () => turn(-1) }, "Previous");
  const next = element("button", { onclick: () => turn(1) }, "Next");
  const pager = element("div", { className: "pager" }, status, back, next);
  let shown = rows, page = 0, texts;

  function draw() {
    const first = page * size, end = Math.min(first + size, shown.length);
    body.innerHTML = shown.slice(first, end).join("");
    status.textContent = (shown.length ? `Rows ${first + 1} to ${end} of ${shown.length}` : "No row matches") +
      (shown.length < rows.length ? ` (${rows.length} in all)` : "");
    back.hidden = next.hidden = shown.length <= size;
    back.ariaDisabled = first === 0;
    next.ariaDisabled = end === shown.length;
  }
  function filter() {
    const words = wordsOf(query.value);
    if (words.length) texts ??= rows.map((row) => textOf(row).toLowerCase());
    shown = rows.filter((_, i) => filters.every(({ holds }) => holds(i)) && words.every((word) => texts[i].includes(word)));
  }
  function remember() {
    const choices = { text: query.value, page: page ? String(page + 1) : "" };
    for (const { select } of filters) choices[select.name] = select.value;
    setChoices(Object.entries(choices).map(([name, value]) => [`${number}.${name}`, value]));
  }
  function turn(step) {
    if (page + step < 0 || (page + step) * size >= shown.length) return;
    page += step;
    draw();
    fit(grid);
    remember();
    grid.scrollIntoView();
  }
  controls.oninput = () => {
    filter();
    page = 0;
    draw();
    fit(grid);
    remember();
  };
  grid.restore = (choices) => {
    const chosen = (name) => choices.get(`${number}.${name}`) ?? "";
    query.value = searchable ? chosen("text") : "";
    for (const { select } of filters) {
      select.selectedIndex = Math.max([...select.options].findIndex((option) => option.value === chosen(select.name)), 0);
    }
    filter();
    page = Math.max(Math.min(parseInt(chosen("page"), 10) || 1, Math.ceil(shown.length / size)), 1) - 1;
    draw();
  };
  grid.prepend(controls);
  grid.append(pager);
}

function enhanceAll(root, choices) {
  root.querySelectorAll(".grid:not(.listing)").forEach((grid, i) => {
    const count = rowsOf(grid).length;
    const isDetail = Boolean(grid.closest(".details"));
    const mayFilter = (root !== view || isDetail) && grid.querySelector("[data-filter]");
    if (!grid.restore && (count > 10 || (count > 1 && mayFilter))) enhance(grid, i + 1, isDetail ? detailRows : pageRows, true);
    grid.restore?.(choices);
  });
}

