# What the bindings and the procedures share. Every object is built through the
# kernel's own services, so a record shows which of them a case relied on.

INFINITE = -1
MAX_OBJECTS = 4
PROCESSES = [1, 2, 3, 4, 5]
CALLER = 1
PENDING = "(not written)"  # the return code of a call that is still waiting

def code(sut, service, **inputs):
    return sut.call(service, **inputs)["RETURN_CODE"]

def do(sut, service, **inputs):
    """Calls a service that has to succeed, and returns its outputs."""
    out = sut.call(service, **inputs)
    check(out["RETURN_CODE"] == "NO_ERROR", service)
    return out

def run_caller(sut, process = CALLER, priority = None):
    sut.set("caller.ID", process)
    if priority != None:
        sut.set("running process.BASE_PRIORITY", priority)

def run_background(sut, process, priority = None):
    values = {"background process.ID": process}
    if priority != None:
        values["running process.BASE_PRIORITY"] = priority
    sut.set(values)

def status_of(sut, process):
    sut.set("background process.ID", process)
    return sut.get("background process.STATUS")

def start_waiting(sut, process, priority, service, **inputs):
    run_background(sut, process, priority)
    check(code(sut, service, **inputs) == PENDING, "process %d waits" % process)

def create_handler(sut):
    do(sut, "CREATE_ERROR_HANDLER", ENTRY_POINT = 0x1000, STACK_SIZE = 512)

def run_handler(sut):
    sut.set("caller.ROLE", "ERROR_HANDLER")

def raise_error(sut, message):
    do(sut, "RAISE_APPLICATION_ERROR", ERROR_CODE = "APPLICATION_ERROR", MESSAGE = message, LENGTH = len(message))

def error(error_code, process, message = "", length = None):
    return {
        "ERROR_CODE": error_code,
        "FAILED_PROCESS_ID": process,
        "MESSAGE": message,
        "LENGTH": len(message) if length == None else length,
    }

def read_errors(sut):
    """Takes all the pending errors, as the error handler."""
    run_handler(sut)
    errors = []
    for _ in range(8):
        out = sut.call("GET_ERROR_STATUS")
        if out["RETURN_CODE"] != "NO_ERROR":
            break
        errors.append(out["ERROR_STATUS"])
    return errors

# How each kind of object is created where nothing else is asked for.
USUAL = {
    "BUFFER": {"MAX_MESSAGE_SIZE": 64, "MAX_NB_MESSAGE": 2, "QUEUING_DISCIPLINE": "FIFO"},
    "BLACKBOARD": {"MAX_MESSAGE_SIZE": 64},
    "SEMAPHORE": {"CURRENT_VALUE": 0, "MAXIMUM_VALUE": 7, "QUEUING_DISCIPLINE": "FIFO"},
    "EVENT": {},
    "MUTEX": {"MUTEX_PRIORITY": 239, "QUEUING_DISCIPLINE": "FIFO"},
}

def try_create(sut, kind, name, **settings):
    return sut.call("CREATE_" + kind, USUAL[kind] | settings | {kind + "_NAME": name})

def create(sut, kind, name, **settings):
    out = try_create(sut, kind, name, **settings)
    check(out["RETURN_CODE"] == "NO_ERROR", "CREATE_" + kind)
    return out[kind + "_ID"]

def status(sut, kind, id):
    return do(sut, "GET_%s_STATUS" % kind, **{kind + "_ID": id})[kind + "_STATUS"]

def hold_mutex(sut):
    do(sut, "ACQUIRE_MUTEX", MUTEX_ID = create(sut, "MUTEX", "held"), TIME_OUT = 0)

def send(sut, buffer, message):
    do(sut, "SEND_BUFFER", BUFFER_ID = buffer, MESSAGE = message, LENGTH = len(message), TIME_OUT = 0)

def receive(sut, buffer):
    out = do(sut, "RECEIVE_BUFFER", BUFFER_ID = buffer, TIME_OUT = 0)
    return [out["MESSAGE"], out["LENGTH"]]

def display(sut, blackboard, message):
    do(sut, "DISPLAY_BLACKBOARD", BLACKBOARD_ID = blackboard, MESSAGE = message, LENGTH = len(message))

def read(sut, blackboard):
    out = do(sut, "READ_BLACKBOARD", BLACKBOARD_ID = blackboard, TIME_OUT = 0)
    return [out["MESSAGE"], out["LENGTH"]]

def with_length(message):
    return [message, len(message)]

def message_sent(sut):
    """The message of the call under test. The harness pads a short one with zeros."""
    length = sut.inputs["LENGTH"]
    return [sut.inputs["MESSAGE"][:length], length]

def set_up_above(*parameters):
    """Marks parameters that an earlier binding has established with the rest of
    their object. dossier still reads each back before the call."""
    for parameter in parameters:
        given(parameter, lambda sut, value: None)
