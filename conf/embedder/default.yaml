name: auto # a Hugging Face encoder, or a directory; auto is English BERT or multilingual MiniLM, by language
precision: auto # the fastest of bfloat16, int8 and float32 that the hardware supports
masks: riding # masks share the sentence's forward pass; exact costs one more pass per verb
