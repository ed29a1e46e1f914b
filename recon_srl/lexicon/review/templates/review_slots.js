// The controls of slots and roles.

/** Return the correction that gives `name` to the slots or slot parts `references` of `frame`. */
const buildSlotRound = (frame, name, references) => ({ slots: { [frame.id]: { [name]: references } } });

/** Open the dialog that merges `slot` with other slots of its frame. */
function openSlotMergeDialog(slot) {
  const { frame } = slot;
  const otherSlots = frame.slots.filter((otherSlot) => otherSlot !== slot);
  const group = createCheckboxGroup("Merge with", otherSlots, ({ name, fillers }) => [
    renderText(name),
    createHtml("small", renderWordList(getKeys(fillers), 3)),
  ]);
  const nameInput = renderNameInput({ value: slot.name, required: "" });
  function mergeSlots() {
    const [slots, name] = [[slot, ...group.getSelection()], nameInput.value.trim()];
    return applyEdit(
      `Merged the slots ${slots.map(({ name }) => name).join(", ")} of ${frame.name} as ${name}`,
      buildSlotRound(
        frame,
        name,
        slots.map(({ id }) => id),
      ),
    );
  }
  const fields = [group.element, renderField("Name of the merged slot", nameInput)];
  openDialog(`Merge the slot ${slot.name} of ${frame.name}`, renderForm(fields, "Merge", mergeSlots));
}

/** Open the dialog that moves a part of `slot` to a new slot: those of `counts` after the reference's `keyword`. */
function openSlotSplitDialog(slot, { term, keyword, counts }) {
  const group = createCheckboxGroup(`Arguments to move, by ${term}`, counts, (pair) =>
    renderCountLabel(...pair),
  );
  const nameInput = renderNameInput({ required: "" });
  function splitSlot() {
    const [words, name] = [getKeys(group.getSelection()), nameInput.value.trim()];
    return applyEdit(
      `Split ${words.join(", ")} from the slot ${slot.name} of ${slot.frame.name} as ${name}`,
      buildSlotRound(
        slot.frame,
        name,
        words.map((word) => `${slot.id} ${keyword} ${word}`),
      ),
    );
  }
  const fields = [group.element, renderField("Name of the new slot", nameInput)];
  openDialog(`Split the slot ${slot.name} of ${slot.frame.name}`, renderForm(fields, "Split", splitSlot));
}

/** Return the menu actions for `slot`. */
function listSlotActions(slot) {
  const { frame } = slot;
  const verbCounts = frame.senses.flatMap(({ verb, slots }) =>
    slots.filter((part) => part.slot === slot).map(({ count }) => [verb, count]),
  );
  const fillerCounts = frame.fillers
    .filter(([, slotIndex]) => frame.slots[slotIndex] === slot)
    .map(([filler, , count]) => [filler, count]);
  const splitActions = [
    { term: predicateTerm, keyword: "of", counts: verbCounts },
    { term: "function", keyword: "as", counts: slot.functions },
    { term: "filler", keyword: "with", counts: sumCountsByKey(fillerCounts) },
  ]
    .filter(({ counts }) => counts.length > 1)
    .map((criterion) => ({
      label: `Split by ${criterion.term}…`,
      hint: getKeys(criterion.counts).slice(0, 6).join(", "),
      onSelect: () => openSlotSplitDialog(slot, criterion),
    }));
  const mergeAction = {
    label: "Merge with…",
    hint: "Other slots of this frame",
    onSelect: () => openSlotMergeDialog(slot),
  };
  return frame.slots.length > 1 ? [mergeAction, ...splitActions] : splitActions;
}

addControls("slot", ({ frame, slot }) => {
  const actions = listSlotActions(slot);
  const renameSlot = createRenameHandler(slot, `Renamed the slot ${slot.name} of ${frame.name}`, (name) =>
    buildSlotRound(frame, name, [slot.id]),
  );
  return [
    renderIconButton("✎", `Rename the slot ${slot.name}`, `rename:${slot.id}`, renameSlot),
    actions.length > 0 &&
      renderMenuButton(`Merge or split the slot ${slot.name}`, `menu:${slot.id}`, actions),
  ];
});
addControls("role", ({ role }) =>
  renderIconButton(
    "✎",
    `Rename the role ${role.name}`,
    `rename:${role.id}`,
    createRenameHandler(role, `Renamed the role ${role.name}`, (name) => ({
      role_names: { [name]: [role.name] }, // the id of a seeded role can be another role's name
    })),
  ),
);
