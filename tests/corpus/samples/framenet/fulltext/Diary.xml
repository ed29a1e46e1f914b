<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <header><corpus name="invented"/></header>
  <sentence ID="80">
    <text>The baby slept today .</text>
    <annotationSet status="MANUAL" luName="baby.n" frameName="People">
      <layer rank="1" name="Target"><label name="Target" start="4" end="7"/></layer>
    </annotationSet>
    <annotationSet status="MANUAL" luName="sleep.v" frameName="Resting">
      <layer rank="1" name="Target"><label name="Target" start="9" end="13"/></layer>
      <layer rank="1" name="FE">
        <label name="Sleeper" start="0" end="7"/>
        <label name="Time" start="15" end="19"/>
      </layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
