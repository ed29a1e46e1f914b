// Requests to the review server, the save status, undo and the history page.

const POLL_INTERVAL_MS = 2000;

/** The last status from the server: revision, history, saveState, saveError and the output paths. */
let reviewStatus = data.review;
let connectionError = "";
let isMutating = false;
let lastRequest = Promise.resolve();

/** An error whose message is for the user. */
class RequestError extends Error {}

/** Post `parameters` to `endpoint`, and return the response's JSON, or throw a RequestError. */
async function postJson(endpoint, parameters) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(endpoint, { method: "POST", headers, body: JSON.stringify(parameters) }).catch(
    () => null,
  );
  connectionError =
    response && response.status !== 403 ? "" : "The review has stopped. Earlier edits are saved.";
  if (connectionError) throw new RequestError(`${connectionError} Start it again, and open its new address.`);
  if (response.headers.get("Content-Type") !== headers["Content-Type"])
    throw new RequestError(`The server refused the request: ${await response.text()}`);
  return response.json();
}

/**
 * Call `endpoint` with `parameters` after all earlier requests, show any changes, and return the result.
 * The revision is read now, so the server refuses an edit that was made on an outdated page.
 */
function callServer(endpoint, parameters = {}) {
  const { revision } = reviewStatus;
  const request = lastRequest
    .then(async () => {
      const { status, update, result, error } = await postJson(endpoint, { revision, ...parameters });
      const hasChanged = status.revision !== reviewStatus.revision;
      reviewStatus = status;
      if (hasChanged) showUpdate(update);
      if (error) throw new RequestError(error);
      return result;
    })
    .finally(showSaveStatus);
  lastRequest = request.catch(() => {});
  return request;
}

/** Apply `update`, close dialogs that show the previous lexicon, and restore the focus. */
function showUpdate(update) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const focusKey = document.activeElement.closest("[data-focus-key]")?.dataset.focusKey;
  applyUpdate(update, findReplacementFragment(update));
  if (focusKey)
    document.querySelector(`[data-focus-key="${CSS.escape(focusKey)}"]`)?.focus({ preventScroll: true });
}

/** If `update` removes the displayed frame, return the fragment of the frame that received its first verb. */
function findReplacementFragment(update) {
  const frame = frameById.get(new URLSearchParams(location.hash.slice(1)).get("frame"));
  if (!frame || getKeys(update.outline).includes(frame.id)) return undefined;
  const { verb } = frame.senses[0];
  const replacement = update.frames.find((candidate) => getVerbs(candidate).includes(verb));
  return buildFragment(replacement ? { frame: replacement.id } : { verb });
}

/** Call `endpoint`, which changes the lexicon. Do nothing while another change is in progress. */
async function mutateLexicon(endpoint, parameters, successMessage) {
  if (isMutating) return;
  isMutating = true;
  document.body.ariaBusy = true;
  try {
    const warnings = await callServer(endpoint, parameters);
    showNotification([`${successMessage}.`, ...warnings].join(" "));
  } finally {
    isMutating = false;
    document.body.ariaBusy = null;
  }
}

/** Apply `round`, one document of a corrections file, and add `description` to the history. */
const applyEdit = (description, round) => mutateLexicon("edit", { description, round }, description);

/** Undo the last edit, if there is one. */
async function undoEdit() {
  const description = reviewStatus.history.at(-1);
  if (description) await mutateLexicon("undo", {}, `Undone: ${description}`);
}

/** Await `action()`. Show a RequestError in `errorElement`, or as a notification if that is not displayed. */
async function runAction(action, errorElement) {
  errorElement?.replaceChildren();
  try {
    await action();
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (!errorElement?.checkVisibility()) return showNotification(error.message, { isError: true });
    notificationElement.replaceChildren(); // it would cover the error in a small window
    errorElement.textContent = error.message;
    errorElement.scrollIntoView({ block: "nearest" });
  }
}

/** Write the corrected model to the output directory. */
async function saveModel() {
  await callServer("save");
  showNotification(`Saving the model to ${reviewStatus.outputDirectory}.`);
}

const saveStatusLink = createHtml("a.save-status", { href: "#history" });
const undoButton = renderButton("Undo", () => runAction(undoEdit), { title: "Undo the last edit (Ctrl+Z)" });
const saveButton = renderButton("Save model", () => runAction(saveModel));

/** Show `reviewStatus` and `connectionError` in the toolbar. */
function showSaveStatus() {
  const { history, saveState, saveError } = reviewStatus;
  const modelStatus = { saved: "model saved", saving: "saving the model…", unsaved: "model not saved yet" };
  const editStatus = history.length ? `${formatCount(history.length, "edit")} saved` : "No edits";
  saveStatusLink.textContent =
    connectionError ||
    `${editStatus} · ${saveError ? `model not saved: ${saveError}` : modelStatus[saveState]}`;
  saveStatusLink.classList.toggle("error", Boolean(connectionError || saveError));
  undoButton.disabled = !history.length;
  saveButton.disabled = saveState !== "unsaved";
}

/** Fetch the save status and the edits of other tabs, unless the user is filling in a form. */
function pollServer() {
  if (document.hidden || isMutating || document.querySelector("dialog, main form")) return;
  callServer("status").catch(() => {}); // the toolbar shows the error
}

/** Render the list of edits, last first. */
function renderHistoryPage() {
  const { history, correctionsPath, outputDirectory, warnings } = reviewStatus;
  const renderRow = ([index, description]) =>
    createHtml(
      "li.split-row",
      createHtml("span", createHtml("small", `${index + 1}. `), renderText(description)),
      index === history.length - 1 &&
        renderButton("Undo", () => runAction(undoEdit), { "data-focus-key": "undo" }),
    );
  return [
    renderHeading(
      "",
      "History",
      ["Each edit is written to ", createHtml("b", correctionsPath), " at once. The model is written to "],
      [createHtml("b", outputDirectory), " when you save it, or stop the review."],
    ),
    warnings.map((warning) => createHtml("p.caution.c5", warning)),
    renderCard(
      "Edits",
      "last first",
      history.length
        ? renderPaginated(
            "edits",
            createHtml("ol.row-list.history"),
            [...history.entries()].reverse(),
            renderRow,
            50,
          )
        : createHtml("p.muted", "None yet. Open a frame to edit it, or answer the suggested merges."),
    ),
  ];
}

/** Return true if `event` is a key press outside of text fields and dialogs. */
const isPageShortcut = (event) => !event.repeat && !event.target.closest("input, textarea, select, dialog");

reportOptions.showCorrectionTemplates = false;
addControls("toolbar", () => [saveStatusLink, undoButton, saveButton]);
addEventListener("keydown", (event) => {
  if (isPageShortcut(event) && event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey) {
    event.preventDefault();
    runAction(undoEdit);
  }
});
addEventListener("focus", pollServer);
setInterval(pollServer, POLL_INTERVAL_MS);
showSaveStatus();
