// Buttons, forms, dialogs and notifications.

const NOTIFICATION_DURATION_MS = 5000;
const MAX_NAME_LENGTH = 200;

/** Render a button with `label` and `attributes` that calls `onclick`. */
const renderButton = (label, onclick, attributes = {}) =>
  createHtml("button.button", { type: "button", onclick, ...attributes }, label);

/** Render a button that shows only `symbol`. `focusKey` identifies it after the page is rendered again. */
const renderIconButton = (symbol, label, focusKey, onclick) =>
  createHtml(
    "button.icon-button",
    { type: "button", "aria-label": label, title: label, "data-focus-key": focusKey, onclick },
    symbol,
  );

/** Render a text input for a name, with `attributes`. */
const renderNameInput = (attributes) =>
  createHtml("input", {
    type: "text",
    dir: "auto",
    autocomplete: "off",
    maxlength: MAX_NAME_LENGTH,
    ...("required" in attributes && { pattern: ".*\\S.*", title: "A name cannot be blank." }),
    ...attributes,
  });

/** Render the input `control` under `label`. */
const renderField = (label, control) =>
  createHtml("label.field", createHtml("span.overline", label), control);

/** Handle the keydown `event` of an input, so that Enter does not submit its form. */
const ignoreEnterKey = (event) => event.key === "Enter" && event.preventDefault();

/** Render the initially empty element in which `runAction` shows an error. */
const renderErrorMessage = () => createHtml("p.error", { role: "alert" });

/** Render a form of `fields` whose button `submitLabel` awaits `onSubmit()`, and shows any error beside it. */
function renderForm(
  fields,
  submitLabel,
  onSubmit,
  onCancel = () => document.querySelector("dialog").close(),
) {
  const errorElement = renderErrorMessage();
  function onsubmit(event) {
    event.preventDefault();
    runAction(onSubmit, errorElement);
  }
  const buttons = [createHtml("button.button.primary", submitLabel), renderButton("Cancel", onCancel)];
  return createHtml(
    "form.edit-form",
    { onsubmit },
    fields,
    createHtml("div.form-actions", buttons, errorElement),
  );
}

/** Open a modal dialog with `title` and `content` in place of any other, and return it. */
function openDialog(title, ...content) {
  const previousDialog = document.querySelector("dialog");
  previousDialog?.close();
  previousDialog?.remove();
  const dialog = createHtml(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    createHtml("h2", { id: "dialog-title" }, renderText(title)),
    content,
    renderIconButton("×", "Close", "close", () => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Render a button for each of `actions`, which are {label, hint, onSelect} objects. */
const renderActionButtons = (actions) =>
  actions.map(({ label, hint, onSelect }) => renderButton(label, onSelect, { title: hint }));

/** Render a row of a list of choices, which calls `onclick`. */
const renderChoice = (title, note, onclick) =>
  createHtml(
    "li",
    createHtml(
      "button.choice",
      { type: "button", onclick },
      createHtml("b", title),
      createHtml("small", note),
    ),
  );

/** Render a button that opens the menu `title`, which lists the `actions` of `renderActionButtons`. */
function renderMenuButton(title, focusKey, actions) {
  const renderItem = ({ label, hint, onSelect }) => renderChoice(label, hint, onSelect);
  return renderIconButton("⋯", title, focusKey, () =>
    openDialog(title, createHtml("ul", actions.map(renderItem))),
  );
}

/**
 * Return a click handler that replaces the name of `entry` (a frame, slot or role) with a text input.
 * `buildRound(name)` returns the correction, and `description` begins its entry in the history.
 */
function createRenameHandler(entry, description, buildRound) {
  return ({ currentTarget: button }) => {
    const controls = button.closest(".controls");
    const nameElement = controls.closest("td")?.querySelector(".tag") ?? mainElement.querySelector("h1");
    const input = renderNameInput({
      "aria-label": `New name for ${entry.name}`,
      value: entry.name,
      required: "",
    });
    function closeForm() {
      form.remove();
      nameElement.hidden = controls.hidden = false;
      button.focus();
    }
    function submitName() {
      const name = input.value.trim();
      return name === entry.name ? closeForm() : applyEdit(`${description} to ${name}`, buildRound(name));
    }
    const form = renderForm(input, "Rename", submitName, closeForm);
    form.classList.add("inline-form");
    form.dataset.focusKey = button.dataset.focusKey;
    form.addEventListener("keydown", (event) => event.key === "Escape" && closeForm());
    nameElement.after(form);
    nameElement.hidden = controls.hidden = true;
    input.select();
    input.focus();
  };
}

/** Return the checkboxes `element` for `items`, and `getSelection`, which throws if none is checked. */
function createCheckboxGroup(legend, items, renderLabel) {
  const selection = new Set();
  const renderItem = (item) =>
    createHtml(
      "label.chip",
      createHtml("input", {
        type: "checkbox",
        onchange: ({ target }) => (target.checked ? selection.add(item) : selection.delete(item)),
      }),
      renderLabel(item),
    );
  function getSelection() {
    if (!selection.size) throw new RequestError("Select at least one item.");
    return [...selection];
  }
  const chips = renderChips(`options:${legend}`, items, renderItem, 60);
  return { element: createHtml("fieldset", createHtml("legend.overline", legend), chips), getSelection };
}

/** Open the dialog `title`, which searches the frames other than `frame`, and await `onSelect(choice)`. */
function openFramePicker(title, frame, onSelect) {
  const [list, errorElement] = [createHtml("ul.frame-choices"), renderErrorMessage()];
  const renderItem = (choice) =>
    renderChoice(
      renderText(choice.name),
      [`${formatCount(choice.count, "use")} · `, renderWordList(getVerbs(choice), 8)],
      () => runAction(() => onSelect(choice), errorElement),
    );
  function showMatches() {
    const nearestFrames = getKeys(frame.nearest).map((id) => frameById.get(id));
    const frames = input.value.trim()
      ? searchLexicon(input.value).frames
      : [...nearestFrames, ...data.frames];
    const choices = [...new Set(frames)].filter((choice) => choice !== frame).slice(0, 30);
    list.replaceChildren(
      ...(choices.length ? choices.map(renderItem) : [createHtml("li.muted", "No frame matches.")]),
    );
  }
  function handleKey(event) {
    const stops = [input, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
  }
  const input = renderNameInput({ placeholder: "A name, verb or filler", oninput: showMatches });
  showMatches();
  openDialog(title, renderField("Search frames", input), errorElement, list).addEventListener(
    "keydown",
    handleKey,
  );
}

const notificationElement = createHtml("p.notification", { role: "status" });
let notificationTimer;

/** Show `message` at the bottom of the window. An error stays until it is clicked or replaced. */
function showNotification(message, { isError = false } = {}) {
  notificationElement.textContent = message;
  notificationElement.classList.toggle("error", isError);
  clearTimeout(notificationTimer);
  if (!isError)
    notificationTimer = setTimeout(() => notificationElement.replaceChildren(), NOTIFICATION_DURATION_MS);
}

notificationElement.addEventListener("click", () => notificationElement.replaceChildren());
document.body.append(notificationElement);
