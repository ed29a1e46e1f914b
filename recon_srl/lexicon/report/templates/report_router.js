// The URL fragment selects the page: "#frame=f7&verb=buy", "#verb=buy", "#scores".

const [mainElement, searchInput, navigationBar] = ["main", "query", "sections"].map((id) =>
  document.getElementById(id),
);
const reportTitle = document.getElementById("title").textContent;
const routes = new Map();

/** Show `renderPage(value, parameters)` for the fragment "#route=value", under the navigation item `section`. */
function addRoute(route, renderPage, section, { isInNavigation = false } = {}) {
  routes.set(route, { renderPage, section });
  if (isInNavigation) navigationBar.append(createHtml("a", { href: `#${route}` }, section));
}

/** Render the page that the URL fragment names in `viewState`, with its navigation, title and search input. */
function showPage() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const [[route, name] = ["", ""]] = parameters;
  const { renderPage, section } = routes.get(route) ?? routes.get("overview");
  mainElement.replaceChildren();
  populateElement(mainElement, {}, [renderPage(name, parameters)]);
  for (const link of navigationBar.children) link.ariaCurrent = link.textContent === section ? "page" : null;
  const heading = mainElement.querySelector("h1")?.textContent ?? reportTitle;
  document.title = heading === reportTitle ? reportTitle : `${heading} · ${reportTitle}`;
  const query = route === "search" ? name : "";
  if (searchInput.value.trim() !== query.trim()) searchInput.value = query;
  scrollTo(0, viewState.scrollY ?? 0);
}

/** Render the current page again, at the same scroll offset. */
function refreshPage() {
  viewState.scrollY = scrollY;
  showPage();
}

/** Save the scroll offset of the previous history entry, and show the current entry. */
function showHistoryEntry() {
  viewState.scrollY = scrollY;
  loadViewState();
  showPage();
}

let fragmentBeforeSearch = "#overview";

/** Show the results of the current query; a search adds one history entry, not one per keystroke. */
function updateSearch() {
  const isSearching = location.hash.startsWith("#search=");
  const hasQuery = Boolean(searchInput.value.trim());
  if (!isSearching && !hasQuery) return;
  if (!isSearching) fragmentBeforeSearch = location.hash || "#overview";
  const targetFragment = hasQuery ? buildFragment({ search: searchInput.value }) : fragmentBeforeSearch;
  history[isSearching ? "replaceState" : "pushState"](null, "", targetFragment);
  showHistoryEntry();
}

/** Add the global event listeners and show the first page. This runs after any added scripts. */
function startReport() {
  if (hasNouns) searchInput.placeholder = "Search predicates, frames, fillers";
  searchInput.addEventListener("input", updateSearch);
  const searchForm = document.getElementById("search");
  searchForm.addEventListener("submit", (event) => {
    event.preventDefault();
    if (searchInput.value.trim()) mainElement.querySelector("a")?.click();
  });
  searchForm.after(renderControls("toolbar", {}) || "");
  document.getElementById("skip").addEventListener("click", () => mainElement.focus());
  document.getElementById("theme").addEventListener("click", toggleTheme);
  addEventListener("keydown", (event) => {
    const isEditing = event.target.closest("input, textarea, dialog");
    if (event.key !== "/" || isEditing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    searchInput.focus();
    searchInput.select();
  });
  // Unlike hashchange, popstate also fires between two entries with the same fragment.
  addEventListener("popstate", () => {
    showHistoryEntry();
    mainElement.focus({ preventScroll: true });
  });
  loadViewState();
  showPage();
}

addRoute("overview", renderOverviewPage, "Overview", { isInNavigation: true });
addRoute("frames", renderFramesPage, "Frames", { isInNavigation: true });
addRoute("frame", renderFramePage, "Frames");
addRoute("verbs", renderVerbsPage, predicatesTitle, { isInNavigation: true });
addRoute("verb", renderVerbPage, predicatesTitle);
addRoute("roles", renderRolesPage, "Roles", { isInNavigation: true });
addRoute("role", renderRolePage, "Roles");
addRoute("scores", renderScoresPage, "Scores", { isInNavigation: Boolean(data.evaluation) });
addRoute("filler", renderFillerPage);
addRoute("search", renderSearchPage);
