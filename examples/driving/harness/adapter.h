/* Tells the harness about the driving system. */
#ifndef ADAPTER_H
#define ADAPTER_H

#include "driving.h"

#define ADAPTER_NAME "ids"
#define ADAPTER_VERSION DRIVING_VERSION

#endif
