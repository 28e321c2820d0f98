<?xml version="1.0" encoding="UTF-8"?>
<input-space-models schema="1">
  <model name="OPEN" section="Software">
    <requirement>HLR-2</requirement>
    <requirement>HLR-3</requirement>
    <parameter name="ANGLE" abstraction="data input" data-type="DEGREES" rules="R1 R3 R4 R5">
      <requirement>HLR-2</requirement>
      <requirement>HLR-3</requirement>
      <condition>HLR-2.C1</condition>
      <condition>HLR-3.C1</condition>
      <value text="-1" level="value" invalid="true">
        <satisfies>HLR-3.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
      <value text="0" level="value">
        <satisfies>HLR-2.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
      <value text="1" level="value">
        <satisfies>HLR-2.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
      <value text="89" level="value">
        <satisfies>HLR-2.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
      <value text="90" level="value">
        <satisfies>HLR-2.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
      <value text="91" level="value" invalid="true">
        <satisfies>HLR-3.C1</satisfies>
        <origin rule="R4" source="HLR-2.C1"></origin>
        <origin rule="R5" source="HLR-3.C1"></origin>
      </value>
    </parameter>
  </model>
</input-space-models>
