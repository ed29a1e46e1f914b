// The controls of frames and verb senses.

const formatSenseReference = (sense) => `${sense.verb} of ${sense.frame.id}`;

/** Render `text` and `count` as the label of a checkbox. */
const renderCountLabel = (text, count) => [renderText(text), createHtml("small", formatNumber(count))];

/** Open the dialog that moves some verbs of `frame` to a new frame. */
function openFrameSplitDialog(frame) {
  const group = createCheckboxGroup(`${predicatesTitle} of the new frame`, frame.senses, (sense) =>
    renderCountLabel(sense.verb, sense.count),
  );
  openSplitForm(`Split ${frame.name}`, group.element, group.getSelection);
}

/** Open the dialog `title` with `fields`, which moves the senses `getSenses()` to a new frame. */
function openSplitForm(title, fields, getSenses) {
  const nameInput = renderNameInput({ required: "" });
  function splitFrame() {
    const [senses, name] = [getSenses(), nameInput.value.trim()];
    const description = `Split ${senses.map(({ verb }) => verb).join(", ")} from ${senses[0].frame.name} as ${name}`;
    return applyEdit(description, { split: { [name]: senses.map(formatSenseReference) } });
  }
  openDialog(
    title,
    renderForm([fields, renderField("Name of the new frame", nameInput)], "Split", splitFrame),
  );
}

/** Open the picker that moves `sense` to another frame. */
function openMoveDialog(sense) {
  openFramePicker(`Move ${sense.verb} from ${sense.frame.name} to…`, sense.frame, (target) =>
    applyEdit(`Moved ${sense.verb} from ${sense.frame.name} to ${target.name}`, {
      move: { [target.id]: [formatSenseReference(sense)] },
    }),
  );
}

/** Open the dialog that divides `sense` by marked examples. */
function openDivideDialog(sense) {
  const markByLabelIndex = new Map(); // "examples" or "keep": the keys of a `divide` entry
  const [list, nameInput] = [createHtml("div"), renderNameInput({ required: "" })];
  const getMarkedIndices = (mark) => getKeys([...markByLabelIndex].filter(([, value]) => value === mark));
  const markCounts = createHtml("small", { role: "status" });

  function renderRow(example) {
    const marks = Object.entries({ examples: "New sense", keep: "Stays" });
    const buttons = marks.map(([mark, label]) =>
      renderButton(label, () => {
        markByLabelIndex.set(
          example.labelIndex,
          markByLabelIndex.get(example.labelIndex) === mark ? null : mark,
        );
        showMarks();
      }),
    );
    function showMarks() {
      for (const [index, [mark]] of marks.entries())
        buttons[index].ariaPressed = markByLabelIndex.get(example.labelIndex) === mark;
      markCounts.textContent = marks
        .map(([mark, label]) => `${label}: ${getMarkedIndices(mark).length}`)
        .join(" · ");
    }
    showMarks();
    const row = renderExampleRow(example);
    row.prepend(createHtml("div.controls", { role: "group", "aria-label": example.text }, buttons));
    return row;
  }
  function showExamples() {
    const query = filterInput.value.toLowerCase();
    const examples = selectExamples([sense]).filter(({ text }) => text.toLowerCase().includes(query));
    list.replaceChildren(renderPaginated("divide", createHtml("ol.row-list"), examples, renderRow, 20));
  }
  async function divideSense() {
    if (!getMarkedIndices("examples").length)
      throw new RequestError("Mark at least one example of the new sense.");
    const [name, entry] = [nameInput.value.trim(), {}];
    for (const mark of new Set(markByLabelIndex.values()))
      if (mark) entry[mark] = await callServer("examples", { labelIndices: getMarkedIndices(mark) });
    await applyEdit(`Divided ${sense.verb} of ${sense.frame.name}: new sense ${name}`, {
      divide: { [name]: entry },
    });
    location.hash = buildFragment({ verb: sense.verb });
  }
  const filterInput = renderNameInput({ oninput: showExamples, onkeydown: ignoreEnterKey });
  showExamples();
  const fields = [
    createHtml(
      "p.muted",
      "Mark a few examples of the new sense, and a few that stay. The other uses follow the examples that they resemble.",
    ),
    createHtml(
      "div.column-pair",
      renderField("Name of the new frame", nameInput),
      renderField("Show examples that contain", filterInput),
    ),
    markCounts,
    list,
  ];
  openDialog(
    `Divide ${sense.verb} in ${sense.frame.name}`,
    renderForm(fields, "Divide", divideSense),
  ).classList.add("wide");
}

/** Return the menu actions for `sense`. */
function listSenseActions(sense) {
  return [
    { label: "Move…", hint: "Add this sense to another frame", onSelect: () => openMoveDialog(sense) },
    sense.frame.senses.length > 1 && {
      label: "Split off…",
      hint: "Make this sense a frame of its own",
      onSelect: () => openSplitForm(`Split ${sense.verb} from ${sense.frame.name}`, [], () => [sense]),
    },
    sense.count > 1 && {
      label: "Divide by examples…",
      hint: "Mark a few uses that have another meaning",
      onSelect: () => openDivideDialog(sense),
    },
  ].filter(Boolean);
}

addControls("frame", ({ frame }) => [
  renderButton(
    "Rename",
    createRenameHandler(frame, `Renamed the frame ${frame.name}`, (name) => ({
      frames: { [name]: [frame.id] },
    })),
    { "data-focus-key": `rename:${frame.id}` },
  ),
  data.frames.length > 1 &&
    renderButton("Merge with…", () =>
      openFramePicker(`Merge ${frame.name} with…`, frame, (otherFrame) =>
        openPairingDialog([frame, otherFrame]),
      ),
    ),
  frame.senses.length > 1 && renderButton("Split…", () => openFrameSplitDialog(frame)),
  frame.slots.length > 0 && renderButton("Pair slots…", () => runAction(() => openPairingDialog([frame]))),
]);
addControls("sense", ({ sense }) => renderActionButtons(listSenseActions(sense)));
addControls("senseChip", ({ frame, sense }) =>
  renderMenuButton(`Edit ${sense.verb} in ${frame.name}`, `sense:${sense.verb}`, listSenseActions(sense)),
);
