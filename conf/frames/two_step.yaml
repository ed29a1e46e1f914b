# Senses within a lemma, then communities of senses.
name: two_step
threshold: 0.51 # distance, corrected for corpus size, within which senses share a frame; lower gives finer frames
split: 0.2 # a verb's instances form two senses if their contexts' cosine is below this; higher gives more senses
layers: [0.5, 0.67] # for the verb; summed; a fraction is relative to the encoder's depth
mask_layers: [-2, -1] # for a mask token that replaces the verb
align_slots: true # match slots across a frame's verbs; false pairs the frame with the unaligned roles
