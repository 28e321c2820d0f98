/* Counting semaphores. */
#include "kernel.h"

/* @implements LLR-DIR-1 */
static SEMAPHORE *semaphore_at(APEX_INTEGER id)
{
    return directory_has(&partition.semaphore_names, id) ? &partition.semaphores[id - 1] : NULL;
}

/* @implements LLR-SEM-1 */
void CREATE_SEMAPHORE(const char *name, APEX_INTEGER current_value, APEX_INTEGER maximum_value,
                      QUEUING_DISCIPLINE_TYPE discipline, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_admit(&partition.semaphore_names, name);
    if (*code != NO_ERROR)
        return;
    if (current_value < 0 || current_value > maximum_value || maximum_value > MAX_SEMAPHORE_VALUE ||
        !discipline_valid(discipline)) {
        *code = INVALID_PARAM;
        return;
    }
    *id = directory_add(&partition.semaphore_names, name);
    SEMAPHORE *semaphore = semaphore_at(*id);
    semaphore->value = current_value;
    semaphore->maximum = maximum_value;
    semaphore->waiting.discipline = discipline;
}

/* @implements LLR-SEM-2 */
void WAIT_SEMAPHORE(APEX_INTEGER id, SYSTEM_TIME_TYPE time_out, RETURN_CODE_TYPE *code)
{
    SEMAPHORE *semaphore = semaphore_at(id);
    if (semaphore == NULL || !time_out_valid(time_out)) {
        *code = INVALID_PARAM;
    } else if (semaphore->value == 0) {
        *code = wait_in(&semaphore->waiting, time_out);
    } else {
        semaphore->value--;
        *code = NO_ERROR;
    }
}

/* @implements LLR-SEM-3 */
void SIGNAL_SEMAPHORE(APEX_INTEGER id, RETURN_CODE_TYPE *code)
{
    SEMAPHORE *semaphore = semaphore_at(id);
    if (semaphore == NULL) {
        *code = INVALID_PARAM;
    } else if (semaphore->waiting.first != NULL) {
        resume(semaphore->waiting.first, NO_ERROR);
        *code = NO_ERROR;
    } else if (semaphore->value == semaphore->maximum) {
        *code = NO_ACTION;
    } else {
        semaphore->value++;
        *code = NO_ERROR;
    }
}

/* @implements LLR-DIR-2 */
void GET_SEMAPHORE_ID(const char *name, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_find(&partition.semaphore_names, name, id);
}

/* @implements LLR-SEM-4 */
void GET_SEMAPHORE_STATUS(APEX_INTEGER id, SEMAPHORE_STATUS_TYPE *status, RETURN_CODE_TYPE *code)
{
    const SEMAPHORE *semaphore = semaphore_at(id);
    if (semaphore == NULL) {
        *code = INVALID_PARAM;
        return;
    }
    status->CURRENT_VALUE = semaphore->value;
    status->MAXIMUM_VALUE = semaphore->maximum;
    status->WAITING_PROCESSES = queue_length(&semaphore->waiting);
    *code = NO_ERROR;
}
