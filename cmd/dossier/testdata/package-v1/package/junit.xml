<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Valve" tests="9" failures="1" errors="0" skipped="0">
 <testsuite name="OPEN" tests="6" failures="1" errors="0" skipped="0">
  <testcase name="OPEN-1bf3501e1f" classname="OPEN" file="high.md" line="8">
   <properties>
    <property name="verdict" value="failed"></property>
    <property name="requirements" value="HLR-2"></property>
   </properties>
   <failure message="failed: HLR-2: RESULT: expected DONE, got REFUSED">ANGLE = 90&#xA;failed: HLR-2 RESULT: expected DONE, got REFUSED&#xA;</failure>
  </testcase>
  <testcase name="OPEN-1d01d6814c" classname="OPEN" file="high.md" line="8">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-2"></property>
   </properties>
  </testcase>
  <testcase name="OPEN-3b2952621e" classname="OPEN" file="high.md" line="16">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-3"></property>
   </properties>
  </testcase>
  <testcase name="OPEN-6c0bb50112" classname="OPEN" file="high.md" line="8">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-2"></property>
   </properties>
  </testcase>
  <testcase name="OPEN-ad4ddbff13" classname="OPEN" file="high.md" line="8">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-2"></property>
   </properties>
  </testcase>
  <testcase name="OPEN-ee9a06747d" classname="OPEN" file="high.md" line="16">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-3"></property>
   </properties>
  </testcase>
 </testsuite>
 <testsuite name="imported from results.xml" tests="2" failures="0" errors="0" skipped="0">
  <testcase name="valve.test_shut" classname="test/test_valve.c:test_shut" file="results.xml" line="2">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="LLR-1"></property>
    <property name="imported_sha256" value="51dd096cec6a279ddc1d713806130dcdf3e1a4facedc934e8020b14aced3197c"></property>
   </properties>
  </testcase>
  <testcase name="valve.test_open" classname="test/test_valve.c:test_open" file="results.xml" line="3">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="LLR-2"></property>
    <property name="imported_sha256" value="51dd096cec6a279ddc1d713806130dcdf3e1a4facedc934e8020b14aced3197c"></property>
   </properties>
  </testcase>
 </testsuite>
 <testsuite name="imported from rig.xml" tests="1" failures="0" errors="0" skipped="0">
  <testcase name="rig.LLR-1 on the rig" classname="rig.LLR-1 on the rig" file="rig.xml" line="1">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="LLR-1"></property>
    <property name="imported_sha256" value="40a884ed412ec11fb75491ce141ecd6a6ac711f65253a5ce006988b0d6ef2d82"></property>
   </properties>
  </testcase>
 </testsuite>
</testsuites>
