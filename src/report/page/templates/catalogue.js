// Without this script the page lists every entry by library. With it, a search moves its matches into one list.
// The address holds the state: ?q=…&component=…&purpose=… and #var-NAME.
const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const { q, component, purpose } = form.elements;
const list = byId("results").querySelector(".entries");
const pageSize = 60;

const entries = [...document.querySelectorAll("section")].flatMap((section) => {
  const library = section.querySelector("h2").textContent;
  return [...section.querySelectorAll(".variable")].map((element) => ({
    element,
    library,
    place: new Comment(), // Stands in for the element while that is among the results.
    name: element.id.slice("var-".length).toLowerCase(),
    summary: element.querySelector(".about").textContent.toLowerCase(),
    text: `${library} ${section.dataset.component} ${element.firstChild.textContent}`.toLowerCase(),
    component: section.dataset.component,
    isDocumented: !element.querySelector(".badge"),
  }));
});

let matches = [];
let listed = [];
let listedFor = null;
let isTyping = false;

function query() {
  const chosen = [q, component, purpose].filter((field) => field.value.trim());
  return new URLSearchParams(chosen.map((field) => [field.id, field.value])).toString();
}

function listUpTo(count) {
  for (const entry of matches.slice(listed.length, count)) {
    entry.element.replaceWith(entry.place);
    entry.element.querySelector(".about").dataset.library = entry.library;
    list.append(entry.element);
    listed.push(entry);
  }
  byId("more").hidden = listed.length === matches.length;
}

function clearList() {
  for (const { element, place } of listed) {
    element.firstChild.open = false;
    place.replaceWith(element);
  }
  listed = [];
}

function showResults() {
  if (listedFor === query()) return;
  listedFor = query();
  const found = listedFor ? search(entries, q.value) : { matches: [] };
  const passesFilters = (entry) =>
    ["", entry.component].includes(component.value) && ["", entry.element.dataset.purpose].includes(purpose.value);
  matches = found.matches.filter(passesFilters);
  clearList();
  listUpTo(pageSize);
  if (matches.length === 1 || matches[0]?.name === wantedText(q.value)) matches[0].element.firstChild.open = true;

  const guess = found.meant ? ` No such name here: did you mean ${found.meant.element.querySelector("code").textContent}?` : "";
  const filteredOut = q.value.trim() ? found.matches.length - matches.length : 0;
  byId("found").value = listedFor && `${matches.length} of ${entries.length} variables.${guess}`;
  byId("unfilter").hidden = !filteredOut;
  byId("unfilter").textContent = `Show ${filteredOut} more, without the filters`;
  byId("nothing").hidden = found.matches.length > 0 && (matches.length > 0 || filteredOut > 0);
  byId("results").hidden = !listedFor;
  byId("everything").hidden = Boolean(listedFor);
}

// The keystrokes of one search make one step in the browser's history.
function onChange(isKeystroke) {
  showResults();
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  history[isKeystroke && isTyping ? "replaceState" : "pushState"](null, "", location.pathname + (query() && `?${query()}`));
  isTyping = isKeystroke;
}

function fillForm(parameters) {
  for (const field of [q, component, purpose]) {
    field.value = parameters.get(field.id) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  showResults();
}

function followAddress() {
  isTyping = false;
  fillForm(new URLSearchParams(location.search));
  const linked = entries.find((entry) => `#var-${entry.name}` === location.hash.toLowerCase());
  if (!linked) return;
  if (listedFor && !matches.includes(linked)) {
    history.replaceState(null, "", location.pathname + location.hash);
    fillForm(new URLSearchParams());
  }
  listUpTo(matches.indexOf(linked) + 1);
  linked.element.firstChild.open = true;
  linked.element.querySelector("summary").focus({ preventScroll: true });
  linked.element.scrollIntoView();
}

form.addEventListener("input", (event) => onChange(event.target === q));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  isTyping = false;
  list.querySelector("summary")?.focus();
});
byId("unfilter").addEventListener("click", () => {
  component.value = purpose.value = "";
  onChange(false);
  q.focus();
});
byId("more").addEventListener("click", () => {
  const next = matches[listed.length];
  listUpTo(listed.length + 5 * pageSize);
  next.element.querySelector("summary").focus();
});
for (const example of byId("examples").querySelectorAll("a")) {
  example.addEventListener("click", (event) => {
    event.preventDefault();
    fillForm(new URLSearchParams(example.search));
    onChange(false);
    list.querySelector("summary")?.focus({ preventScroll: true });
  });
}
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === q) return;
  event.preventDefault();
  q.focus();
  q.select();
});
addEventListener("beforeprint", () => listUpTo(Infinity));
// A link within the page fires this too.
addEventListener("popstate", followAddress);

form.hidden = byId("examples").hidden = false;
followAddress();
