/* The controller as an FMI 2 co-simulation FMU. It spells out the standard's few
 * types, so that it builds without the standard's headers. */
#include <stdlib.h>

#include "headlights.h"

enum { OK = 0, DISCARD = 2, ERROR = 3 };

/* The value references of modelDescription.xml. */
enum { SWITCH = 1, SENSOR, HEADLIGHT };

typedef struct {
    headlights state;
    switch_position position;
    double lux;
} model;

const char *fmi2GetTypesPlatform(void) { return "default"; }
const char *fmi2GetVersion(void) { return "2.0"; }

model *fmi2Instantiate(const char *name, int type, const char *guid, const char *resources,
                       const void *callbacks, int visible, int logging)
{
    return calloc(1, sizeof(model));
}

void fmi2FreeInstance(model *m) { free(m); }

int fmi2Reset(model *m)
{
    static const model at_start;
    *m = at_start;
    return OK;
}

int fmi2DoStep(model *m, double now, double step, int no_roll_back)
{
    headlights_cycle(&m->state, m->position, m->lux, (long)(step * 1e6 + 0.5));
    return OK;
}

#define ACCESSOR(name, type, reference, statement)                        \
    int name(model *m, const unsigned references[], size_t n, type values[]) \
    {                                                                     \
        for (size_t i = 0; i < n; i++) {                                  \
            if (references[i] != reference)                               \
                return ERROR;                                             \
            statement;                                                    \
        }                                                                 \
        return OK;                                                        \
    }

/* The items of an enumeration count from 1. */
ACCESSOR(fmi2SetInteger, const int, SWITCH, m->position = (switch_position)(values[i] - 1))
ACCESSOR(fmi2GetInteger, int, SWITCH, values[i] = (int)m->position + 1)
ACCESSOR(fmi2SetReal, const double, SENSOR, m->lux = values[i])
ACCESSOR(fmi2GetReal, double, SENSOR, values[i] = m->lux)
ACCESSOR(fmi2GetBoolean, int, HEADLIGHT, values[i] = m->state.lit)

/* An FMU must have every function. These have nothing to do, and read no argument. */
#define ANSWERS(status, name) int name(model *m) { return status; }

ANSWERS(OK, fmi2SetDebugLogging)
ANSWERS(OK, fmi2SetupExperiment)
ANSWERS(OK, fmi2EnterInitializationMode)
ANSWERS(OK, fmi2ExitInitializationMode)
ANSWERS(OK, fmi2Terminate)
ANSWERS(DISCARD, fmi2GetStatus)
ANSWERS(DISCARD, fmi2GetRealStatus)
ANSWERS(DISCARD, fmi2GetIntegerStatus)
ANSWERS(DISCARD, fmi2GetBooleanStatus)
ANSWERS(DISCARD, fmi2GetStringStatus)
ANSWERS(ERROR, fmi2SetBoolean)
ANSWERS(ERROR, fmi2GetString)
ANSWERS(ERROR, fmi2SetString)
ANSWERS(ERROR, fmi2GetFMUstate)
ANSWERS(ERROR, fmi2SetFMUstate)
ANSWERS(ERROR, fmi2FreeFMUstate)
ANSWERS(ERROR, fmi2SerializedFMUstateSize)
ANSWERS(ERROR, fmi2SerializeFMUstate)
ANSWERS(ERROR, fmi2DeSerializeFMUstate)
ANSWERS(ERROR, fmi2GetDirectionalDerivative)
ANSWERS(ERROR, fmi2SetRealInputDerivatives)
ANSWERS(ERROR, fmi2GetRealOutputDerivatives)
ANSWERS(ERROR, fmi2CancelStep)
