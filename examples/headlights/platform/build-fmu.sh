#!/bin/sh
# Completes the unpacked FMU in fmu/ with its library for this system.
set -e
case $(uname) in
Darwin) library=fmu/binaries/darwin64/headlights.dylib ;;
*) library=fmu/binaries/linux64/headlights.so ;;
esac
mkdir -p "$(dirname $library)"
cc -std=c99 -shared -fPIC -Isrc -o $library src/headlights.c platform/fmi2.c
