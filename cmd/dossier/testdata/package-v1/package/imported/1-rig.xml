<testsuite name="rig"><testcase name="LLR-1 on the rig"/></testsuite>
