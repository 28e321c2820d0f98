<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Pump" tests="2" failures="1" errors="0" skipped="0">
 <testsuite name="imported from results.xml" tests="2" failures="1" errors="0" skipped="0">
  <testcase name="pump.HLR-1 starts" classname="pump" file="results.xml" line="2">
   <properties>
    <property name="verdict" value="passed"></property>
    <property name="requirements" value="HLR-1"></property>
    <property name="imported_sha256" value="4dd57ea4e407edb8511d2f6a5dd2cc51213ac52488f19f9b1548d1ea079dfd9c"></property>
   </properties>
  </testcase>
  <testcase name="pump.HLR-2 stops" classname="pump" file="results.xml" line="3">
   <properties>
    <property name="verdict" value="failed"></property>
    <property name="requirements" value="HLR-2"></property>
    <property name="imported_sha256" value="4dd57ea4e407edb8511d2f6a5dd2cc51213ac52488f19f9b1548d1ea079dfd9c"></property>
   </properties>
   <failure message="failed: it ran on"></failure>
  </testcase>
 </testsuite>
</testsuites>
