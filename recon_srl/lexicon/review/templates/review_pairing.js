// The dialog that merges frames, and assigns each verb's slots to the slots of the result.

const NEW_SLOT_VALUE = "new";

/**
 * Return the server's default pairing for `frames`, as the `targets` (the slots after a merge) and their
 * `parts` (a slot of one verb). A part's `target` starts as its `defaultTarget`.
 */
async function fetchPairing(frames) {
  const targets = await callServer("pairing", { frameIds: frames.map(({ id }) => id) });
  for (const target of targets) {
    target.defaultName = target.name;
    for (const part of target.parts) part.target = part.defaultTarget = target;
  }
  return { targets, parts: targets.flatMap((target) => target.parts) };
}

/** Return the `slots` entries, by name, of those `targets` that were renamed or received `parts`. */
function buildPairingEntries({ targets, parts }) {
  const usedTargets = targets.filter((target) => parts.some((part) => part.target === target));
  if (usedTargets.some(({ name }) => !name)) throw new RequestError("Give each slot a name.");
  const names = usedTargets.map(({ name }) => name.toLowerCase()); // a duplicate key would be lost
  const duplicate = usedTargets.find((_, index) => names.indexOf(names[index]) < index);
  if (duplicate) throw new RequestError(`Two slots are named ${duplicate.name}. Rename one.`);
  return usedTargets.flatMap((target) => {
    const assignedParts = parts.filter((part) => part.target === target);
    const movedParts = assignedParts.filter((part) => part.defaultTarget !== target);
    // After a merge, the id of any slot that was joined refers to the whole result.
    const slotId = assignedParts.find((part) => part.defaultTarget === target)?.slotId;
    const references = [slotId, ...movedParts.map(({ reference }) => reference)].filter(Boolean);
    return movedParts.length || target.name !== target.defaultName ? [[target.name, references]] : [];
  });
}

/** Merge `frames`, under `name` unless it is empty, and apply the `slots` entries `slotEntries`. */
function mergeFrames(frames, name = "", slotEntries = []) {
  const frameIds = frames.map(({ id }) => id);
  const round = slotEntries.length ? { slots: { [frameIds[0]]: Object.fromEntries(slotEntries) } } : {};
  if (frames.length === 1) return applyEdit(`Paired the slots of ${frames[0].name}`, round);
  return applyEdit(`Merged ${frames.map(({ name }) => name).join(" and ")}${name && ` as ${name}`}`, {
    ...(name ? { frames: { [name]: frameIds } } : { same: [frameIds] }),
    ...round,
  });
}

/** Render the verbs of `parts` by function, as in "subject of buy, purchase; oblique:to of sell". */
const renderPartSummary = (parts) =>
  [...Map.groupBy(parts, (part) => part.function)]
    .slice(0, 4)
    .map(([syntacticFunction, group], index) => [
      index > 0 && "; ",
      renderText(syntacticFunction || "argument"),
      " of ",
      renderWordList([...new Set(group.map(({ verb }) => verb))], 3),
    ]);

/** Return the `element` that edits the `pairing` of `frames` in place. */
function renderPairingEditor(frames, { targets, parts }) {
  const refreshCallbacks = [];
  const refreshViews = () => refreshCallbacks.forEach((refresh) => refresh());
  function addView(refresh) {
    refreshCallbacks.push(refresh);
    refresh();
  }

  function renderTarget(target) {
    const summary = createHtml("small");
    addView(() => {
      const assignedParts = parts.filter((part) => part.target === target).sort(compareByCountDescending);
      summary.replaceChildren(
        createHtml("span", assignedParts.length ? renderPartSummary(assignedParts) : "empty"),
      );
    });
    function oninput() {
      target.name = input.value.trim();
      refreshViews();
    }
    const label = `Name of the slot ${target.defaultName ?? "that you added"}`;
    const input = renderNameInput({
      "aria-label": label,
      value: target.name,
      placeholder: "Name",
      oninput,
      onkeydown: ignoreEnterKey,
    });
    return createHtml("li.pairing-target", input, summary);
  }
  const targetList = renderPaginated("targets", createHtml("ul.row-list"), [...targets], renderTarget, 8);
  const newTargetList = createHtml("ul.row-list");

  /** Render the menu that assigns `groupParts`, which all come from one slot. */
  function renderAssignment(groupName, groupParts) {
    const [{ slotName, fillers }] = groupParts;
    function onchange() {
      if (menu.value === NEW_SLOT_VALUE) {
        targets.push({ name: "" });
        newTargetList.append(renderTarget(targets.at(-1)));
        newTargetList.lastChild.firstChild.focus();
      }
      for (const part of groupParts) part.target = targets[menu.value] ?? targets.at(-1);
      refreshViews();
    }
    const menu = createHtml("select", { "aria-label": `${slotName} of ${groupName} goes to`, onchange });
    addView(() => {
      const options = targets.map(({ name }, index) => new Option(name || "(unnamed)", index));
      menu.replaceChildren(...options, new Option("New slot…", NEW_SLOT_VALUE));
      const [{ target }] = groupParts;
      menu.value = groupParts.every((part) => part.target === target) ? targets.indexOf(target) : "";
      menu.classList.toggle(
        "changed",
        groupParts.some((part) => part.target !== part.defaultTarget),
      );
    });
    const count = sumCounts(groupParts.map((part) => part.count));
    const functionNote =
      groupParts.length === 1 && groupParts[0].function !== slotName && ` as ${groupParts[0].function}`;
    return createHtml(
      "li.split-row",
      createHtml(
        "span",
        renderText(slotName),
        createHtml("small", functionNote, ` · ${formatNumber(count)} · `, renderWordList(fillers, 3)),
      ),
      menu,
    );
  }

  function renderGroup({ name, note, groupParts, isOpen }) {
    const slotGroups = [
      ...Map.groupBy(groupParts.toSorted(compareByCountDescending), (part) => part.slotId).values(),
    ];
    const renderRow = (slotParts) => renderAssignment(name, slotParts);
    return createHtml(
      "details.pairing-group",
      isOpen ? { open: "" } : {},
      createHtml("summary", renderText(name), " ", createHtml("small", renderText(note))),
      renderPaginated(`parts:${name}:${note}`, createHtml("ul.row-list"), slotGroups, renderRow, 6),
    );
  }
  const selectParts = (frame, verb) =>
    parts.filter((part) => part.frameId === frame.id && (!verb || part.verb === verb));
  const frameGroups = frames
    .filter((frame) => frames.length > 1 && frame.senses.length > 1)
    .map((frame) => ({
      name: frame.name,
      note: `all ${predicateTerm}s`,
      groupParts: selectParts(frame),
      isOpen: true,
    }));
  const verbGroups = interleaveSenses(frames).map(({ frame, verb, count }, index) => ({
    name: verb,
    note: formatCount(count, "use") + (frames.length > 1 ? ` in ${frame.name}` : ""),
    groupParts: selectParts(frame, verb),
    isOpen: frames.length > 1 ? frame.senses.length === 1 : index < 2,
  }));
  const groups = [...frameGroups, ...verbGroups].filter(({ groupParts }) => groupParts.length);
  return createHtml(
    "div.column-pair",
    createHtml(
      "section",
      createHtml("h3", `Each ${predicateTerm}’s slots go to…`),
      renderPaginated("groups", createHtml("div"), groups, renderGroup, 10),
    ),
    createHtml("section", createHtml("h3", "Resulting slots"), newTargetList, targetList),
  );
}

/** Open the dialog that merges two `frames`, or that pairs the slots within one. */
async function openPairingDialog(frames) {
  const pairing = await fetchPairing(frames);
  const isMerge = frames.length > 1;
  const nameInput = renderNameInput({ placeholder: "Optional" });
  function submitPairing() {
    const slotEntries = buildPairingEntries(pairing);
    if (!isMerge && !slotEntries.length) throw new RequestError("Nothing has changed.");
    return mergeFrames(frames, nameInput.value.trim(), slotEntries);
  }
  const fields = [
    isMerge && renderField("Name of the merged frame", nameInput),
    createHtml(
      "p.muted",
      "A slot should have the same participant for every verb: the subject of sell belongs with the from-phrase of buy.",
    ),
    renderPairingEditor(frames, pairing),
  ];
  const title = `${isMerge ? "Merge" : "Pair the slots of"} ${frames.map(({ name }) => name).join(" and ")}`;
  openDialog(title, renderForm(fields, isMerge ? "Merge" : "Apply", submitPairing)).classList.add("wide");
}
