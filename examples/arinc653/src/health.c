/* Health monitoring: the log, the error handler and partition recovery. */
#include "kernel.h"

/* @implements LLR-HM-1 */
void REPORT_APPLICATION_MESSAGE(const APEX_BYTE *message, APEX_INTEGER length, RETURN_CODE_TYPE *code)
{
    if (length < 0 || length > MAX_ERROR_MESSAGE_SIZE) {
        *code = INVALID_PARAM;
        return;
    }
    board_log(message, length);
    *code = NO_ERROR;
}

/* @implements LLR-HM-2 */
void CREATE_ERROR_HANDLER(SYSTEM_ADDRESS_TYPE entry_point, STACK_SIZE_TYPE stack_size, RETURN_CODE_TYPE *code)
{
    HANDLER *handler = &partition.handler;
    if (handler->stack != NULL) {
        *code = NO_ACTION;
    } else if (stack_size < MIN_STACK_SIZE || stack_size > MAX_STACK_SIZE ||
               (APEX_INTEGER)stack_size > partition.free_memory) {
        *code = INVALID_CONFIG;
    } else if (partition.mode == NORMAL) {
        *code = INVALID_MODE;
    } else {
        handler->stack = memory_take((APEX_INTEGER)stack_size);
        handler->entry_point = entry_point;
        *code = NO_ERROR;
    }
}

/* @implements LLR-HM-3 */
void CONFIGURE_ERROR_HANDLER(CONCURRENCY_CONTROL_TYPE control, APEX_INTEGER core, RETURN_CODE_TYPE *code)
{
    HANDLER *handler = &partition.handler;
    if (handler->stack == NULL || core < 0 || core > LAST_CORE) {
        *code = INVALID_CONFIG;
    } else if (control != PROCESSES_PAUSE && control != PROCESSES_SCHEDULED) {
        *code = INVALID_PARAM;
    } else if (partition.mode == NORMAL) {
        *code = INVALID_MODE;
    } else {
        handler->control = control;
        handler->core = core;
        *code = NO_ERROR;
    }
}

/* @implements LLR-HM-4 */
static void recover(void)
{
    if (partition.recovery_action == STOP_PARTITION)
        partition.mode = IDLE;
    else if (partition.recovery_action == RESTART_PARTITION)
        partition.mode = WARM_START;
}

/* @implements LLR-HM-5 */
void health_raise(const PROCESS *process, ERROR_CODE_TYPE error, const APEX_BYTE *message, APEX_INTEGER length)
{
    HANDLER *handler = &partition.handler;
    ERROR_STATUS_TYPE status = {error, process->id, length, ""};
    if (handler->stack == NULL || handler->pending == MAX_PENDING_ERRORS) {
        recover();
        return;
    }
    if (message != NULL)
        memcpy(status.MESSAGE, message, (size_t)length);
    handler->errors[handler->pending++] = status;
}

/* @implements LLR-HM-6 */
void fault_interrupt(ERROR_CODE_TYPE error)
{
    health_raise(partition.current, error, NULL, 0);
}

/* @implements LLR-HM-7 */
void RAISE_APPLICATION_ERROR(ERROR_CODE_TYPE error, const APEX_BYTE *message, APEX_INTEGER length, RETURN_CODE_TYPE *code)
{
    if (error != APPLICATION_ERROR || length < 0 || length > MAX_ERROR_MESSAGE_SIZE) {
        *code = INVALID_PARAM;
        return;
    }
    health_raise(partition.current, error, message, length);
    *code = NO_ERROR;
}

/* @implements LLR-HM-8 */
void GET_ERROR_STATUS(ERROR_STATUS_TYPE *status, RETURN_CODE_TYPE *code)
{
    HANDLER *handler = &partition.handler;
    if (!in_handler()) {
        *code = INVALID_CONFIG;
    } else if (handler->pending == 0) {
        *code = NO_ACTION;
    } else {
        *status = handler->errors[0];
        handler->pending--;
        memmove(&handler->errors[0], &handler->errors[1], (size_t)handler->pending * sizeof *status);
        *code = NO_ERROR;
    }
}
