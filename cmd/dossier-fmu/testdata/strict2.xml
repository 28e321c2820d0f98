<?xml version="1.0" encoding="ISO-8859-1"?>
<fmiModelDescription fmiVersion="2.0" modelName="strict" guid="token">
  <CoSimulation modelIdentifier="strict"/>
  <TypeDefinitions>
    <SimpleType name="Plan"><Enumeration>
      <Item name="GO_ON" value="1"/><Item name="END_AFTER" value="2"/><Item name="END_MIDWAY" value="3"/>
      <Item name="REFUSE" value="4"/><Item name="FAIL" value="5"/><Item name="DIE" value="6"/>
    </Enumeration></SimpleType>
  </TypeDefinitions>
  <ModelVariables>
    <ScalarVariable name="in.u" valueReference="1" causality="input"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="gain" valueReference="2" causality="parameter" variability="fixed"><Real start="1"/></ScalarVariable>
    <ScalarVariable name="y" valueReference="3" causality="output"><Real/></ScalarVariable>
    <ScalarVariable name="plan" valueReference="4" causality="input" variability="discrete"><Enumeration declaredType="Plan" start="1"/></ScalarVariable>
    <ScalarVariable name="minus" valueReference="5" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="label" valueReference="6" causality="output" variability="discrete"><String/></ScalarVariable>
  </ModelVariables>
</fmiModelDescription>
