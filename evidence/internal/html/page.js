// The page: its inert text, its addresses, and the reader's place.
//
// The page's markup, with all text escaped, comes from the program that wrote
// it. What the reader types is only ever compared, or set as a text node.

// keptPages is how many pages of entries stay as they were left, for Back.
const keptPages = 30;

const view = document.getElementById("view");
const search = document.getElementById("search");
const entriesHolder = document.getElementById("entries");
const bodiesHolder = document.getElementById("bodies");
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

// inflate reads a block of inert text, which a large report compresses.
function inflate(script) {
  async function read() {
    let text = script.textContent;
    if (script.hasAttribute("data-gzip")) {
      const binary = atob(text), bytes = new Uint8Array(binary.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
      text = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
    }
    script.lines = text.split("\n").filter(Boolean);
    return script.lines;
  }
  script.reading ??= read();
  return script.reading;
}

// unpack reads all the inert text within an element. After that, linesOf has it.
const unpack = (holder) => Promise.all([...holder.querySelectorAll("script")].map(inflate));
const linesOf = (holder) => [...holder.querySelectorAll("script")].flatMap((script) => script.lines);

// An address is that of a page, and after a ? the choices made on it.
function currentAddress() {
  const [, address, choices] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { address, choices: new URLSearchParams(choices) };
}

// shownHash is that of the page in view, and null while the next is on its way.
let shownHash = null;

// setChoices puts names and values into the address. An empty value takes its name out.
function setChoices(pairs) {
  const { address, choices } = currentAddress();
  for (const [name, value] of pairs) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  const query = choices.toString();
  history.replaceState(history.state, "", "#" + address + (query && "?" + query));
  shownHash = location.hash;
}

const shownSection = () => document.querySelector("main > section:not([hidden])");
const shownLinks = () => [...shownSection().querySelectorAll("a")];

// keepPlace notes in the history how far the page is scrolled, and which link is being followed.
function keepPlace(followed) {
  if (shownHash !== location.hash) return;
  history.replaceState({ top: scrollY, link: followed ? shownLinks().indexOf(followed) : -1 }, "");
}

const pages = new Map();

// pageAt returns the title and the content of a page that is no chapter.
async function pageAt(address, choices, isReturn) {
  await unpack(entriesHolder);
  if (address === "search") return { title: "Search", page: await searchPage(choices.get("q") ?? "") };
  const entry = allEntries().get(address);
  if (!entry) {
    const innerHTML = '<h1 tabindex="-1">Not found</h1><p>This package has no such page. Try the search.</p>';
    return { title: "Not found", page: element("div", { innerHTML }) };
  }
  const page = (isReturn && pages.get(address)) || await entryPage(entry);
  pages.delete(address);
  pages.set(address, page);
  if (pages.size > keptPages) pages.delete(pages.keys().next().value);
  return { title: textOf(entry.name), page };
}

let routes = 0;

async function route(moveFocus) {
  const turn = ++routes, { address, choices } = currentAddress(), place = history.state;
  let target = address ? document.getElementById(address) : chapters[0];
  const chapter = target?.closest(".chapter");
  shownHash = null;
  document.body.ariaBusy = true;
  if (chapter) await unpack(chapter);
  const { title, page } = chapter ? { title: chapter.firstChild.textContent } : await pageAt(address, choices, Boolean(place));
  if (turn !== routes) return;
  document.body.ariaBusy = false;
  for (const each of chapters) each.hidden = each !== chapter;
  document.body.classList.add("started");
  view.hidden = Boolean(chapter);
  view.replaceChildren(page ?? "");
  enhanceAll(chapter ?? view, choices);
  enhancePlots(chapter ?? view);
  fitAll(chapter ?? view);
  document.title = `${title} · ${siteTitle}`;

  for (const item of document.querySelectorAll("nav a")) {
    item.ariaCurrent = chapter && item.hash === "#" + target.id ? "page" : null;
    item.parentNode.classList.toggle("open", item.hash === "#" + chapter?.id);
  }
  const isPart = chapter && target !== chapter;
  if (!isPart) target = shownSection().querySelector("h1");
  if (isPart && !place) target.scrollIntoView();
  else scrollTo(0, place?.top ?? 0);
  if (moveFocus) ((place && shownLinks()[place.link]) ?? target).focus({ preventScroll: true });
  shownHash = location.hash;
}

let typing, scrolling;
search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => searchFor(search.value), 250);
};
search.form.onsubmit = (event) => {
  event.preventDefault();
  clearTimeout(typing);
  submit(search.value);
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
  search.select();
};
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  shownSection().querySelector("h1").focus();
};

// The browser would restore the position before the page is there to be scrolled.
history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepPlace, 100);
});
addEventListener("click", (event) => {
  const followed = event.target.closest("a");
  if (followed) keepPlace(followed);
});
addEventListener("hashchange", () => {
  clearTimeout(typing);
  clearTimeout(scrolling);
  route(true);
});
addEventListener("resize", () => fitAll(shownSection()));
route(false);
