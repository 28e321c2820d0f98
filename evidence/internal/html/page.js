"use strict";
// The page's markup, with all text escaped, comes from the program that wrote
// it. What the reader types is only ever compared, or set as a text node.

const pageRows = 100;
const threadRows = 8;
const plotsShown = 6;

const view = document.getElementById("view");
const search = document.getElementById("search");
const entriesHolder = document.getElementById("entries");
const chapters = [...document.querySelectorAll(".chapter")];
const siteTitle = document.title;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const entities = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": "\u00a0", "&#10;": " ", "&#9;": " " };

// textOf returns what a piece of markup reads as.
function textOf(markup) {
  return markup.replace(/<(?:t[dh]|d[td]|p|h3)\b[^>]*>/g, " ").replace(/<[^>]*>/g, "")
    .replace(/&[#\w]+;/g, (entity) => entities[entity] ?? entity).trim();
}

const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

// unpack reads the inert text within an element, which a very large report
// compresses. After that, linesOf has it.
async function unpack(holder) {
  for (const script of holder.querySelectorAll("script")) {
    if (script.lines) continue;
    let text = script.textContent;
    if (script.hasAttribute("data-gzip")) {
      const binary = atob(text), bytes = new Uint8Array(binary.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
      text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    }
    script.lines = text.split("\n").filter(Boolean);
  }
}

const linesOf = (holder) => [...holder.querySelectorAll("script")].flatMap((script) => script.lines);

// Tables

// enhance gives a table its filters and its pages. The rows are markup.
function enhance(grid, rows, searchable) {
  const body = grid.querySelector("tbody");
  const filters = [];
  const controls = element("div", { className: "controls" });
  const query = element("input", { type: "search", placeholder: "Filter these rows", ariaLabel: "Filter these rows" });
  if (searchable) controls.append(query);
  grid.querySelectorAll("th").forEach((head, column) => {
    if (!head.hasAttribute("data-filter")) return;
    const values = rows.map((row) => textOf("<td" + row.split("<td", column + 2)[column + 1]));
    const counts = new Map();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    if (counts.size < 2) return;
    const choices = [...counts.keys()].sort();
    const select = element("select", { name: head.textContent }, new Option("All"));
    for (const choice of choices) select.add(new Option(`${choice || "none"} (${counts.get(choice)})`));
    controls.append(element("label", {}, head.textContent + " ", select));
    filters.push((i) => select.selectedIndex === 0 || values[i] === choices[select.selectedIndex - 1]);
  });

  const status = element("span", { role: "status" });
  const back = element("button", { onclick: () => turn(-1) }, "Previous");
  const next = element("button", { onclick: () => turn(1) }, "Next");
  const pager = element("div", { className: "pager" }, status, back, next);
  let shown = rows, first = 0, texts;

  function draw() {
    const end = Math.min(first + pageRows, shown.length);
    body.innerHTML = shown.slice(first, end).join("");
    status.textContent = (shown.length ? `Rows ${first + 1} to ${end} of ${shown.length}` : "No row matches") +
      (shown.length < rows.length ? ` (${rows.length} in all)` : "");
    back.hidden = next.hidden = shown.length <= pageRows;
    back.ariaDisabled = first === 0;
    next.ariaDisabled = end === shown.length;
  }
  function turn(step) {
    const to = first + step * pageRows;
    if (to < 0 || to >= shown.length) return;
    first = to;
    draw();
    grid.scrollIntoView();
  }
  controls.oninput = () => {
    const words = wordsOf(query.value);
    if (words.length) texts ??= rows.map((row) => textOf(row).toLowerCase());
    shown = rows.filter((_, i) => filters.every((holds) => holds(i)) && words.every((word) => texts[i].includes(word)));
    first = 0;
    draw();
  };
  grid.prepend(controls);
  grid.append(pager);
  draw();
}

function enhanceAll(root) {
  for (const grid of root.querySelectorAll(".grid:not(.ready)")) {
    grid.classList.add("ready");
    const rows = [...grid.querySelector("tbody").rows].map((row) => row.outerHTML).concat(linesOf(grid));
    if (rows.length > 10 || (rows.length > 1 && root !== view && grid.querySelector("[data-filter]"))) enhance(grid, rows, true);
  }
}

// Entries

let entries;

function allEntries() {
  if (!entries) {
    entries = new Map();
    for (const line of linesOf(entriesHolder)) {
      const [address, kind, name, title, tone, status, unit, up, down, body] = line.split("\t");
      if (!entries.has(address)) entries.set(address, { address, kind, name, title, tone, status, unit, up, down, body });
    }
  }
  return entries;
}

const neighbours = (addresses) => addresses.split(" ").map((address) => allEntries().get(address)).filter(Boolean);
const mark = (entry) => (entry.status ? `<mark class="${entry.tone}">${entry.status}</mark>` : "");
const link = (entry) => `<a href="#${entry.address}">${entry.name}</a>`;

const isCase = (entry) => entry.address.startsWith("case/");

// What is wrong comes first, so that a long list cannot hide it.
const urgency = { bad: 0, held: 1, doubtful: 2 };
const worstFirst = (a, b) => (urgency[a.tone] ?? 3) - (urgency[b.tone] ?? 3);
const below = (entry) => neighbours(entry.down).sort(worstFirst);

function node(entry, here) {
  const name = here ? `<b>${entry.name}</b>` : link(entry);
  return element("li", {}, element("div", {
    className: here ? "node here" : "node",
    innerHTML: `<div>${name}${mark(entry)}<small>${entry.kind}${entry.title && ": " + entry.title}</small></div>`,
  }));
}

// branches lists the requirements and code below an entry, and then its cases.
function branches(entry, depth) {
  const children = below(entry);
  const groups = [children.filter((child) => !isCase(child)), children.filter(isCase)].filter((group) => group.length);
  return element("div", {}, ...groups.map((group) => batches(group, depth)));
}

// batches lists entries a few at a time. Each opens to show those below it, and
// starts open while depth lasts and the list is short.
function batches(children, depth) {
  const list = element("ul");
  let count = 0;
  const more = element("button", { className: "more", onclick: () => grow(pageRows).querySelector("a").focus() });
  const last = element("li", {}, more);
  function grow(by) {
    const added = children.slice(count, count += by).map((child) => branch(child, children.length <= 3 ? depth : 0));
    list.append(...added, last);
    more.textContent = `Show more (${children.length - count} left)`;
    last.hidden = count >= children.length;
    return added[0];
  }
  grow(threadRows);
  return list;
}

function branch(entry, depth) {
  const item = node(entry);
  if (!entry.down) return item;
  const toggle = element("button", { ariaLabel: "Items below " + textOf(entry.name) });
  let list;
  const set = (open) => {
    if (open && !list) item.append(list = branches(entry, depth - 1));
    if (list) list.hidden = !open;
    toggle.ariaExpanded = open;
    toggle.textContent = open ? "−" : "+";
  };
  toggle.onclick = () => set(!list || list.hidden);
  item.firstChild.prepend(toggle);
  set(depth > 0);
  return item;
}

// reach returns, step by step, the entries that links of one direction lead to.
function reach(entry, step) {
  const seen = new Set([entry]), tiers = [];
  for (let tier = [entry]; ;) {
    tier = tier.flatMap(step).filter((next) => !seen.has(next) && seen.add(next));
    if (!tier.length) return tiers;
    tiers.push(tier);
  }
}

// thread shows all that an entry comes from, the entry, and what comes from it.
function thread(entry) {
  const root = element("aside", { className: "thread" }, element("h2", {}, "Thread"));
  let parent = root;
  for (const tier of [...reach(entry, (e) => neighbours(e.up)).reverse(), [entry]]) {
    const list = parent.appendChild(element("ul"));
    for (const each of tier) parent = list.appendChild(node(each, each === entry));
  }
  if (entry.down) parent.append(branches(entry, 2));
  return root;
}

// plots returns the signal plots of the cases that an entry's thread ends in.
function plots(entry) {
  const cases = reach(entry, below).flat().filter((each) => isCase(each) && each.body.includes("<figure>"));
  if (!cases.length) return "";
  cases.sort(worstFirst);
  const rest = cases.length > plotsShown ? `<p class="note">The first ${plotsShown} of ${cases.length} cases with plots. The thread leads to the others.</p>` : "";
  return "<h2>Signals</h2>" + rest + cases.slice(0, plotsShown)
    .map((each) => `<h3>${link(each)} ${mark(each)}</h3>` + each.body.match(/<figure>.*?<\/figure>/s)[0]).join("");
}

function showEntry(entry) {
  const threaded = entry.up || entry.down;
  // A case's title is its purpose, which is too long for a heading.
  const title = isCase(entry) ? "" : entry.title;
  view.innerHTML = `<p class="kind">${entry.kind}</p><h1 tabindex="-1"><span>${entry.name}</span> ${title} ${mark(entry)}</h1>` +
    `<div class="entry${threaded ? " threaded" : ""}"><article>${entry.body}${plots(entry)}</article></div>`;
  if (threaded) view.lastChild.append(thread(entry));
  enhanceAll(view);
  return textOf(entry.name);
}

// Search

// matches returns the entries that hold every word: first the one of that very
// name, then those that match by name and title, then the rest.
function matches(query) {
  const words = wordsOf(query), ranks = [[], [], []];
  for (const entry of allEntries().values()) {
    entry.head ??= textOf(entry.name + " " + entry.title).toLowerCase();
    entry.text ??= entry.head + " " + textOf(entry.body.replace(/<svg.*?<\/svg>/gs, "")).toLowerCase();
    if (!words.every((word) => entry.text.includes(word))) continue;
    const named = words.every((word) => entry.head.includes(word));
    ranks[named && textOf(entry.name).toLowerCase() === words.join(" ") ? 0 : named ? 1 : 2].push(entry);
  }
  return ranks;
}

function showSearch(query) {
  const found = matches(query).flat();
  view.innerHTML = '<h1 tabindex="-1">Search</h1><p class="note"></p><div class="grid ready"><div class="scroll"><table><thead><tr>' +
    "<th>ID<th data-filter>Kind<th>Title<th data-filter>Unit<th data-filter>Status</thead><tbody></tbody></table></div></div>";
  view.querySelector(".note").textContent = `${found.length} found for “${query}”`;
  enhance(view.lastChild, found.map((e) => `<tr><td>${link(e)}<td>${e.kind}<td>${e.title}<td>${e.unit}<td>${mark(e)}</tr>`), false);
  if (document.activeElement !== search) search.value = query;
  return "Search";
}

function searchFor(query) {
  const address = "#search?" + new URLSearchParams({ q: query });
  history[location.hash.startsWith("#search?") ? "replaceState" : "pushState"](null, "", address);
  return route(false);
}

let typing;
search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => searchFor(search.value), 120);
};
search.form.onsubmit = async (event) => {
  event.preventDefault();
  clearTimeout(typing);
  await searchFor(search.value);
  const [exact] = matches(search.value);
  if (exact.length === 1) location.hash = exact[0].address;
  else view.querySelector("tbody a")?.focus();
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
  search.select();
};
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  document.querySelector("main > section:not([hidden]) h1").focus();
};

// Addresses

async function route(moveFocus) {
  const address = location.hash.slice(1);
  let target = address ? document.getElementById(address) : chapters[0];
  const chapter = target?.closest(".chapter");
  document.body.ariaBusy = true;
  await unpack(chapter ?? entriesHolder);
  document.body.ariaBusy = false;
  if (address !== location.hash.slice(1)) return;
  for (const each of chapters) each.hidden = each !== chapter;
  document.body.classList.add("started");
  view.hidden = Boolean(chapter);
  view.replaceChildren();

  let title;
  if (chapter) {
    enhanceAll(chapter);
    title = chapter.firstChild.textContent;
  } else if (address.startsWith("search?")) {
    title = showSearch(new URLSearchParams(address.slice("search?".length)).get("q") ?? "");
  } else if (allEntries().has(address)) {
    title = showEntry(allEntries().get(address));
  } else {
    view.innerHTML = '<h1 tabindex="-1">Not found</h1><p>This package has no such page. Try the search.</p>';
    title = "Not found";
  }
  document.title = `${title} · ${siteTitle}`;

  for (const item of document.querySelectorAll("nav a")) {
    item.ariaCurrent = chapter && item.hash === "#" + target.id ? "page" : null;
    item.parentNode.classList.toggle("open", item.hash === "#" + chapter?.id);
  }
  if (!chapter || target === chapter) {
    target = (chapter ?? view).querySelector("h1");
    scrollTo(0, 0);
  } else {
    target.scrollIntoView();
  }
  if (moveFocus) target.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  clearTimeout(typing);
  route(true);
});
route(false);
