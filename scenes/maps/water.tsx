<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="water" tilewidth="16" tileheight="16" tilecount="64" columns="16">
 <image source="../art/water.png" width="256" height="64"/>
 <tile id="1">
  <animation>
   <frame tileid="1" duration="100"/>
   <frame tileid="17" duration="100"/>
   <frame tileid="33" duration="100"/>
   <frame tileid="49" duration="100"/>
  </animation>
 </tile>
 <tile id="2">
  <animation>
   <frame tileid="2" duration="100"/>
   <frame tileid="18" duration="100"/>
   <frame tileid="34" duration="100"/>
   <frame tileid="50" duration="100"/>
  </animation>
 </tile>
 <tile id="3">
  <animation>
   <frame tileid="3" duration="100"/>
   <frame tileid="19" duration="100"/>
   <frame tileid="35" duration="100"/>
   <frame tileid="51" duration="100"/>
  </animation>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="100"/>
   <frame tileid="20" duration="100"/>
   <frame tileid="36" duration="100"/>
   <frame tileid="52" duration="100"/>
  </animation>
 </tile>
 <tile id="8">
  <animation>
   <frame tileid="8" duration="100"/>
   <frame tileid="24" duration="100"/>
   <frame tileid="40" duration="100"/>
   <frame tileid="56" duration="100"/>
  </animation>
 </tile>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="100"/>
   <frame tileid="28" duration="100"/>
   <frame tileid="44" duration="100"/>
   <frame tileid="60" duration="100"/>
  </animation>
 </tile>
</tileset>
