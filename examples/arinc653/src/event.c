/* Events: a flag for which any number of processes can wait. */
#include "kernel.h"

/* @implements LLR-DIR-1 */
static EVENT *event_at(APEX_INTEGER id)
{
    return directory_has(&partition.event_names, id) ? &partition.events[id - 1] : NULL;
}

/* @implements LLR-EVT-1 */
void CREATE_EVENT(const char *name, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_admit(&partition.event_names, name);
    if (*code == NO_ERROR)
        *id = directory_add(&partition.event_names, name);
}

/* @implements LLR-EVT-2 */
void SET_EVENT(APEX_INTEGER id, RETURN_CODE_TYPE *code)
{
    EVENT *event = event_at(id);
    if (event == NULL) {
        *code = INVALID_PARAM;
        return;
    }
    event->state = UP;
    while (event->waiting.first != NULL)
        resume(event->waiting.first, NO_ERROR);
    *code = NO_ERROR;
}

/* @implements LLR-EVT-2 */
void RESET_EVENT(APEX_INTEGER id, RETURN_CODE_TYPE *code)
{
    EVENT *event = event_at(id);
    if (event == NULL) {
        *code = INVALID_PARAM;
        return;
    }
    event->state = DOWN;
    *code = NO_ERROR;
}

/* @implements LLR-EVT-3 */
void WAIT_EVENT(APEX_INTEGER id, SYSTEM_TIME_TYPE time_out, RETURN_CODE_TYPE *code)
{
    EVENT *event = event_at(id);
    if (event == NULL || !time_out_valid(time_out))
        *code = INVALID_PARAM;
    else if (event->state == DOWN)
        *code = wait_in(&event->waiting, time_out);
    else
        *code = NO_ERROR;
}

/* @implements LLR-DIR-2 */
void GET_EVENT_ID(const char *name, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_find(&partition.event_names, name, id);
}

/* @implements LLR-EVT-4 */
void GET_EVENT_STATUS(APEX_INTEGER id, EVENT_STATUS_TYPE *status, RETURN_CODE_TYPE *code)
{
    const EVENT *event = event_at(id);
    if (event == NULL) {
        *code = INVALID_PARAM;
        return;
    }
    status->EVENT_STATE = event->state;
    status->WAITING_PROCESSES = queue_length(&event->waiting);
    *code = NO_ERROR;
}
