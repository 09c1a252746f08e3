"use strict";
// Whatever comes from the crawl goes in as text, and never as markup.
const ROWS = 200;
const byId = id => document.getElementById(id);
const count = number => number.toLocaleString("en");
const element = (tag, className, ...children) => {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
};

const pages = JSON.parse(byId("data").textContent).map(
  ([url, readable, status, title, findingCount, findings, linkCount, linkers]) => ({
    url, name: readable || url, status, title, findingCount, findings, linkCount, linkers,
    words: `${url} ${readable} ${status} ${title}`.toLowerCase()}));
const unlisted = byId("pages").dataset.size - pages.length;
const headings = [...byId("pages").querySelectorAll("th")];
const columns = ["status", "name", "findingCount", "linkCount"];
let order = {column: 2, sign: -1};

const badge = status => element("span", `badge n ${{2: "good", 3: "moved"}[status[0]] ?? "bad"}`, status);
// Each part of a URL is set apart, or those in a right-to-left script would change places.
const inOrder = url => element("span", "", ...url.split(/([/?#&=])/).map(part => element("bdi", "", part)));
const opener = page => Object.assign(element("button", "", inOrder(page.name)), {onclick: () => showPage(page)});

function list(title, items, all) {
  const more = all > items.length ? [element("li", "note", `and ${count(all - items.length)} more`)] : [];
  return [element("h3", "", `${title}: ${count(all)}`),
    element("ul", "", ...items.map(item => element("li", "", ...item)), ...more)];
}

function showPage(page) {
  const address = /^https?:/.test(page.url) ? Object.assign(element("a", "", inOrder(page.name)), {href: page.url}) : inOrder(page.name);
  byId("detail").replaceChildren(
    element("h2", "", address),
    element("p", "note", badge(page.status), " ", page.title),
    ...list("Findings", page.findings.map(([severity, rule, link, detail]) =>
      [element("span", `badge ${severity === "error" ? "bad" : "moved"}`, rule), " ", inOrder(link), " ", element("span", "note", detail)]),
      page.findingCount),
    ...list("Pages that link here", page.linkers.filter(number => pages[number]).map(number => [opener(pages[number])]),
      page.linkCount));
  const dialog = document.querySelector("dialog");
  if (!dialog.open) dialog.showModal();
}

const plain = url => url.toLowerCase().replace(/^https?:\/\//, "").replace(/\/(?:index\.html?)?$/, "") || url;

// All matches are sorted before the first rows are taken.
function showList() {
  // A pasted URL may have a fragment, which no page's has. A route is part of a page's URL.
  const words = byId("search").value.trim().toLowerCase().split(/\s+/).map(word => word.replace(/(?<=\/.*)#(?![!/]).*/, ""));
  const isExact = page => words.length === 1 && [page.url, page.name].some(url => plain(url) === plain(words[0]));
  const key = columns[order.column];
  const exact = new Set(pages.filter(isExact));
  const matches = pages.filter(page => exact.has(page) || words.every(word => page.words.includes(word)))
    .sort((one, other) => exact.has(other) - exact.has(one) || order.sign * (one[key] < other[key] ? -1 : one[key] > other[key] ? 1 : 0));
  headings.forEach((heading, column) => {
    heading.ariaSort = column !== order.column ? null : order.sign > 0 ? "ascending" : "descending";
  });
  byId("pages").querySelector("tbody").replaceChildren(...matches.slice(0, ROWS).map(page => element("tr", "",
    element("td", "", badge(page.status)),
    element("td", "", opener(page), element("div", "note", page.title)),
    element("td", "", element("span", "n", count(page.findingCount))),
    element("td", "", element("span", "n", count(page.linkCount))))));
  byId("matches").textContent = `${count(matches.length)} of ${count(pages.length)} URLs`
    + (matches.length > ROWS ? `; these are the first ${ROWS}.` : ".")
    + (unlisted ? ` ${count(unlisted)} more did not fit in this file; ask about those with the why command.` : "");
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  order = {column, sign: order.column === column ? -order.sign : column === 1 ? 1 : -1};
  showList();
}));
byId("search").addEventListener("input", showList);
showList();
