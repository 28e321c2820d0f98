<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="headlights" version="1.0" guid="headlights-1.0">
  <CoSimulation modelIdentifier="headlights" canHandleVariableCommunicationStepSize="true"
                canNotUseMemoryManagementFunctions="true"/>
  <TypeDefinitions>
    <SimpleType name="SWITCH_TYPE">
      <Enumeration>
        <Item name="OFF" value="1"/>
        <Item name="ON" value="2"/>
        <Item name="AUTO" value="3"/>
      </Enumeration>
    </SimpleType>
  </TypeDefinitions>
  <DefaultExperiment startTime="0" stopTime="17" stepSize="0.01"/>
  <ModelVariables>
    <ScalarVariable name="SWITCH" valueReference="1" causality="input" variability="discrete">
      <Enumeration declaredType="SWITCH_TYPE" start="1"/>
    </ScalarVariable>
    <ScalarVariable name="SENSOR" valueReference="2" causality="input" description="ambient light in lux">
      <Real start="0"/>
    </ScalarVariable>
    <ScalarVariable name="HEADLIGHT" valueReference="3" causality="output" variability="discrete" initial="exact">
      <Boolean start="false"/>
    </ScalarVariable>
  </ModelVariables>
  <ModelStructure>
    <Outputs>
      <Unknown index="3" dependencies=""/>
    </Outputs>
  </ModelStructure>
</fmiModelDescription>
