// Templates of corrections files. Each is valid as it stands, and changes only what the user uncomments.

/** Return `text` as a YAML scalar that is valid both as a key and in a list. */
const quoteYamlScalar = (text) =>
  /^[\p{L}\p{N}]([\p{L}\p{N}_/:.+-]*[\p{L}\p{N}])?$/u.test(text) ? text : JSON.stringify(text);

// YAML rejects these characters or treats them as line breaks, even in a comment.
const UNPRINTABLE_PATTERN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu;

/** Return a YAML reference to the frame, slot or role `entry`: its name, which survives retraining, or its id. */
const formatReference = (entry) =>
  entry.name.search(UNPRINTABLE_PATTERN) < 0 ? quoteYamlScalar(entry.name) : entry.id;

/** Render a card with `summary`, `help`, a text area that initially has `lines`, and a Copy button. */
function renderCorrectionCard(summary, help, lines) {
  if (!reportOptions.showCorrectionTemplates) return false;
  const textArea = createHtml("textarea", {
    "aria-label": "Corrections file",
    rows: Math.min(lines.length + 1, 16),
    wrap: "off",
    spellcheck: false,
    oninput: () => {
      viewState.correctionText = textArea.value;
      status.textContent = "";
    },
  });
  textArea.value = viewState.correctionText ?? `${lines.join("\n")}\n`;
  const status = createHtml("small", { role: "status" });
  async function copyText() {
    try {
      await navigator.clipboard.writeText(textArea.value);
      status.textContent = "Copied";
    } catch {
      textArea.select();
      status.textContent = "The browser denied clipboard access: copy the selected text.";
    }
  }
  const details = createHtml(
    "details",
    { ontoggle: () => (viewState.isCorrectionOpen = details.open) },
    createHtml("summary", summary),
    createHtml(
      "p.muted",
      "Remove the # of each line that you need, and write your name before its colon. ",
      help,
    ),
    textArea,
    createHtml("div.controls", createHtml("button.button", { onclick: copyText }, "Copy"), status),
    createHtml(
      "p.muted",
      "Save it as a file and apply it with ",
      createHtml("code", "recon-srl correct"),
      ", or edit in the browser with ",
      createHtml("code", "recon-srl review"),
      ".",
    ),
  );
  details.open = Boolean(viewState.isCorrectionOpen);
  return createHtml("div.card.correction", details);
}

/** Render a template that renames `frame` or its slots. */
function renderFrameCorrectionCard(frame) {
  const reference = formatReference(frame);
  const slotLines = frame.slots.map((slot, index) => `    #Name_${index + 1}: ${formatReference(slot)}`);
  return renderCorrectionCard("Rename or merge", "A list, such as [first, second], merges frames or slots.", [
    "frames:",
    `  #New_name: ${reference}`,
    // YAML limits a key to 1,024 characters.
    ...(slotLines.length
      ? ["slots:", `  ${reference.length > 1000 ? frame.id : reference}:`, ...slotLines]
      : []),
  ]);
}

/** Render a template that renames `role`. */
const renderRoleCorrectionCard = (role) =>
  renderCorrectionCard("Rename", "", ["role_names:", `  #New_name: ${formatReference(role)}`]);
