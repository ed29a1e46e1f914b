<?xml version="1.0" encoding="UTF-8"?>
<corpus corpusname="invented">
  <head>
    <frames xmlns="http://www.clt-st.de/framenet/frame-database"><frame name="Opening"/></frames>
  </head>
  <body>
    <s id="s1">
      <graph root="s1_501">
        <terminals>
          <t id="s1_1" word="Jörg" lemma="" pos="NE"/>
          <t id="s1_2" word="macht" lemma="machen" pos="VVFIN"/>
          <t id="s1_3" word="die" lemma="" pos="ART"><secedge label="NK" idref="s1_501"/></t>
          <t id="s1_4" word="Haustür" lemma="Haustür" pos="NN"/>
          <t id="s1_5" word="auf" lemma="auf" pos="PTKVZ"/>
          <t id="s1_6" word="." lemma="--" pos="$."/>
        </terminals>
        <nonterminals>
          <nt id="s1_500" cat="NP"><edge label="NK" idref="s1_3"/><edge label="NK" idref="s1_4"/></nt>
          <nt id="s1_501" cat="S">
            <edge label="SB" idref="s1_1"/><edge label="HD" idref="s1_2"/>
            <edge label="OA" idref="s1_500"/><edge label="SVP" idref="s1_5"/>
          </nt>
        </nonterminals>
      </graph>
      <sem>
        <splitwords>
          <splitword idref="s1_4"><part word="Haus" id="s1_4_s0"/><part word="tür" id="s1_4_s1"/></splitword>
        </splitwords>
        <frames>
          <frame name="Opening" id="f1">
            <target lemma="aufmachen"><fenode idref="s1_2"/><fenode idref="s1_5"/></target>
            <fe name="Agent" id="f1_e1"><fenode idref="s1_1"/></fe>
            <fe name="Portal" id="f1_e2"><fenode idref="s1_500"/></fe>
            <fe name="Instrument" id="f1_e3"><flag name="Indefinite"/></fe>
          </frame>
          <frame name="Buildings" id="f2"><target><fenode idref="s1_4_s0"/></target></frame>
        </frames>
      </sem>
    </s>
  </body>
</corpus>
