<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Resting">
  <FE coreType="Core" name="Sleeper"/>
  <FE coreType="Peripheral" name="Time"/>
</frame>
