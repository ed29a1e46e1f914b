<?xml version="1.0" encoding="UTF-8"?>
<luIndex xmlns="http://framenet.icsi.berkeley.edu">
  <lu name="hand (in).v" ID="7"/>
  <lu name="baby.n" ID="8"/>
</luIndex>
