<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="hand (in).v" POS="V" ID="7" frame="Handing">
  <header>
    <frame><FE type="Core" name="Giver"/><FE type="Core" name="Gift"/><FE type="Peripheral" name="Time"/></frame>
  </header>
  <subCorpus name="invented">
    <sentence ID="70">
      <text>Nobody hands anything in . </text>
      <annotationSet status="UNANN"><layer rank="1" name="Target"><label name="Target" start="7" end="11"/></layer></annotationSet>
    </sentence>
    <sentence ID="71">
      <text>She handed in  the keys today . </text>
      <annotationSet status="MANUAL">
        <layer rank="1" name="Target">
          <label name="Target" start="11" end="12"/>
          <label name="Target" start="4" end="9"/>
        </layer>
        <layer rank="1" name="FE">
          <label name="Giver" start="0" end="2"/>
          <label name="Gift" start="15" end="22"/>
          <label name="Time" start="24" end="28"/>
          <label name="Taker" itype="DNI"/>
        </layer>
        <layer rank="2" name="FE"><label name="Giver" start="24" end="28"/></layer>
      </annotationSet>
    </sentence>
  </subCorpus>
</lexUnit>
