// The theme and the state of each history entry. This script runs in the head, before the first paint.

const THEME_KEY = "recon-srl:theme";
const VIEW_STATES_KEY = `recon-srl:views:${location.pathname}`;

/** Return the result of `operation`, or undefined if the browser denies it access to storage. */
function tryStorage(operation) {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

/** Switch between the light and dark themes, and store the choice. */
function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  tryStorage(() => localStorage.setItem(THEME_KEY, style.colorScheme));
}

// Keyed by an id in `history.state`, because browsers limit the rate of `replaceState` calls.
const viewStateByEntryId = JSON.parse(tryStorage(() => sessionStorage.getItem(VIEW_STATES_KEY)) ?? "{}");

/** The scroll offset, list lengths, expanded sections and map view of the current history entry. */
let viewState = {};

/** Set `viewState` to that of the current history entry, which is empty for a new entry. */
function loadViewState() {
  if (!history.state?.entryId) history.replaceState({ entryId: Math.random().toString(36) }, "");
  viewState = viewStateByEntryId[history.state.entryId] ??= {};
}

document.documentElement.style.colorScheme = tryStorage(() => localStorage.getItem(THEME_KEY)) ?? "";
history.scrollRestoration = "manual"; // the browser would scroll before the page is rendered
addEventListener("pagehide", () => {
  viewState.scrollY = scrollY;
  tryStorage(() => sessionStorage.setItem(VIEW_STATES_KEY, JSON.stringify(viewStateByEntryId)));
});
