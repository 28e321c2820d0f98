# Hand-written tests of the low-level requirements. Where a generated case makes
# one call, these follow a sequence: the order of checks, of queues and of time.

load(
    "kernel.star",
    "CALLER", "INFINITE", "PROCESSES",
    "code", "create", "create_handler", "display", "do", "error", "hold_mutex", "raise_error", "read", "read_errors",
    "receive", "run_background", "run_caller", "run_handler", "send", "start_waiting", "status", "status_of",
    "try_create", "with_length",
)

HOUR = 3600 * 1000000000

def refusal(sut, kind, name, **settings):
    return try_create(sut, kind, name, **settings)["RETURN_CODE"]

def states(sut, *processes):
    return [status_of(sut, process)["STATE"] for process in processes]

def now(sut):
    return do(sut, "GET_TIME")["SYSTEM_TIME"]

# Partition and directories

def start(sut):
    hold_mutex(sut)
    sut.set(OPERATING_MODE = "NORMAL", FREE_MEMORY = 1)
    sut.reset()
    check(sut.get("OPERATING_MODE") == "COLD_START")
    check(sut.get("FREE_MEMORY") == 4096)
    check(sut.get("MUTEX_COUNT") == 0)
    for process in PROCESSES:
        run_caller(sut, process)
        check(sut.get("caller.ID") == process)
        check(sut.get("caller.DEADLINE") == INFINITE)
        check(do(sut, "GET_PROCESS_MUTEX_STATE", PROCESS_ID = process)["MUTEX_ID"] == -2)
    for process in [0, 6]:
        check(code(sut, "GET_PROCESS_MUTEX_STATE", PROCESS_ID = process) == "INVALID_PARAM")

test("TP-PAR-1", verifies = ["LLR-PAR-1", "LLR-PAR-3"], run = start)

def allocation(sut):
    sut.set(FREE_MEMORY = 17)
    first = create(sut, "BUFFER", "first", MAX_MESSAGE_SIZE = 4)
    check(refusal(sut, "BUFFER", "second", MAX_MESSAGE_SIZE = 5) == "INVALID_CONFIG")
    check(refusal(sut, "BUFFER", "second", MAX_MESSAGE_SIZE = 65) == "INVALID_PARAM")
    check(refusal(sut, "BUFFER", "first", MAX_MESSAGE_SIZE = 65) == "NO_ACTION")
    check(sut.get("FREE_MEMORY") == 9)
    second = create(sut, "BUFFER", "second", MAX_MESSAGE_SIZE = 4)
    check(sut.get("FREE_MEMORY") == 1)
    traffic = [(first, "aaaa"), (second, "bbbb"), (first, "cccc"), (second, "dddd")]
    for buffer, message in traffic:
        send(sut, buffer, message)
    for buffer, message in traffic:
        check(receive(sut, buffer) == with_length(message))

test("TP-PAR-2", verifies = ["LLR-PAR-2", "LLR-BUF-1"], run = allocation, robustness = True)

def directory(sut):
    names = ["a", "ab", "x" * 31 + "1", "x" * 31 + "2"]
    create(sut, "MUTEX", "a")
    check(code(sut, "GET_EVENT_ID", EVENT_NAME = "a") == "INVALID_CONFIG")
    for count, name in enumerate(names):
        check(code(sut, "SET_EVENT", EVENT_ID = count + 1) == "INVALID_PARAM")
        check(create(sut, "EVENT", name) == count + 1)
    for count, name in enumerate(names):
        check(do(sut, "GET_EVENT_ID", EVENT_NAME = name)["EVENT_ID"] == count + 1)
    check(do(sut, "GET_EVENT_ID", EVENT_NAME = names[3] + " and more")["EVENT_ID"] == 4)
    check(code(sut, "SET_EVENT", EVENT_ID = 0) == "INVALID_PARAM")
    do(sut, "SET_EVENT", EVENT_ID = 3)
    check([status(sut, "EVENT", id)["EVENT_STATE"] for id in [1, 2, 3, 4]] == ["DOWN", "DOWN", "UP", "DOWN"])

test("TP-DIR-1", verifies = ["LLR-DIR-1", "LLR-DIR-2", "LLR-DIR-4", "LLR-EVT-1"], run = directory)

def admission(sut):
    create(sut, "EVENT", "a")
    sut.set(OPERATING_MODE = "NORMAL")
    check(refusal(sut, "EVENT", "a") == "NO_ACTION")
    check(refusal(sut, "EVENT", "b") == "INVALID_MODE")
    sut.set(OPERATING_MODE = "WARM_START")
    for name in ["b", "c", "d"]:
        create(sut, "EVENT", name)
    sut.set(OPERATING_MODE = "NORMAL")
    check(refusal(sut, "EVENT", "a") == "INVALID_CONFIG")

test("TP-DIR-2", verifies = ["LLR-DIR-3", "LLR-EVT-1"], run = admission, robustness = True)

# Waiting, shown on semaphores

def order_of_service(sut, discipline):
    id = create(sut, "SEMAPHORE", discipline, QUEUING_DISCIPLINE = discipline)
    for process, priority in [(2, 10), (3, 30), (4, 20), (5, 30)]:
        start_waiting(sut, process, priority, "WAIT_SEMAPHORE", SEMAPHORE_ID = id, TIME_OUT = INFINITE)
    order = []
    for remaining in [3, 2, 1, 0]:
        run_caller(sut)
        do(sut, "SIGNAL_SEMAPHORE", SEMAPHORE_ID = id)
        check(status(sut, "SEMAPHORE", id) == {"CURRENT_VALUE": 0, "MAXIMUM_VALUE": 7, "WAITING_PROCESSES": remaining})
        order += [p for p in PROCESSES[1:] if p not in order and states(sut, p) == ["READY"]]
    return order

def disciplines(sut):
    check(order_of_service(sut, "FIFO") == [2, 3, 4, 5])
    check(order_of_service(sut, "PRIORITY") == [3, 5, 4, 2])
    check(refusal(sut, "SEMAPHORE", "bad", QUEUING_DISCIPLINE = "OUT_OF_RANGE") == "INVALID_PARAM")

test("TP-WAIT-1", verifies = ["LLR-WAIT-1", "LLR-WAIT-4", "LLR-SEM-3", "LLR-SEM-4"], run = disciplines)

def time_outs(sut):
    id, start = create(sut, "SEMAPHORE", "s"), now(sut)
    for process, time_out in [(2, INFINITE), (3, 10), (4, HOUR), (5, 10)]:
        start_waiting(sut, process, 10, "WAIT_SEMAPHORE", SEMAPHORE_ID = id, TIME_OUT = time_out)
    sut.set(CLOCK = start + 9)
    check(states(sut, 2, 3, 4, 5) == ["WAITING"] * 4)
    sut.set(CLOCK = start + 10)
    check(states(sut, 2, 3, 4, 5) == ["WAITING", "READY", "WAITING", "READY"])
    check(status_of(sut, 3)["RESULT"] == "TIMED_OUT")
    check(status(sut, "SEMAPHORE", id)["WAITING_PROCESSES"] == 2)
    sut.set(CLOCK = start + 100 * HOUR)
    check(states(sut, 2, 4) == ["WAITING", "READY"])
    run_caller(sut)
    for time_out in [-2, HOUR + 1]:
        check(code(sut, "WAIT_SEMAPHORE", SEMAPHORE_ID = id, TIME_OUT = time_out) == "INVALID_PARAM")
    do(sut, "SIGNAL_SEMAPHORE", SEMAPHORE_ID = id)
    check(status_of(sut, 2)["RESULT"] == "NO_ERROR")

test("TP-WAIT-2", verifies = ["LLR-WAIT-2", "LLR-WAIT-6", "LLR-TIME-1"], run = time_outs)

def who_may_wait(sut):
    id = create(sut, "SEMAPHORE", "s")
    wait = lambda time_out: code(sut, "WAIT_SEMAPHORE", SEMAPHORE_ID = id, TIME_OUT = time_out)
    hold_mutex(sut)
    check([wait(0), wait(1)] == ["NOT_AVAILABLE", "INVALID_MODE"])
    do(sut, "RELEASE_MUTEX", MUTEX_ID = 1)
    check([wait(0), wait(1), wait(INFINITE)] == ["NOT_AVAILABLE", "TIMED_OUT", "NO_ERROR"])
    create_handler(sut)
    run_handler(sut)
    check([wait(0), wait(1)] == ["NOT_AVAILABLE", "INVALID_MODE"])

test("TP-WAIT-3", verifies = ["LLR-WAIT-3", "LLR-WAIT-5"], run = who_may_wait, robustness = True)

def counting(sut):
    check(refusal(sut, "SEMAPHORE", "s", CURRENT_VALUE = 3, MAXIMUM_VALUE = 2) == "INVALID_PARAM")
    id = create(sut, "SEMAPHORE", "s", CURRENT_VALUE = 1, MAXIMUM_VALUE = 2)
    check(refusal(sut, "SEMAPHORE", "s", CURRENT_VALUE = 3, MAXIMUM_VALUE = 2) == "NO_ACTION")
    check([code(sut, "SIGNAL_SEMAPHORE", SEMAPHORE_ID = id) for _ in range(2)] == ["NO_ERROR", "NO_ACTION"])
    check(status(sut, "SEMAPHORE", id) == {"CURRENT_VALUE": 2, "MAXIMUM_VALUE": 2, "WAITING_PROCESSES": 0})
    codes = [code(sut, "WAIT_SEMAPHORE", SEMAPHORE_ID = id, TIME_OUT = 0) for _ in range(3)]
    check(codes == ["NO_ERROR", "NO_ERROR", "NOT_AVAILABLE"])
    check(code(sut, "GET_SEMAPHORE_STATUS", SEMAPHORE_ID = id + 1) == "INVALID_PARAM")

test("TP-SEM-1", verifies = ["LLR-SEM-1", "LLR-SEM-2", "LLR-SEM-3", "LLR-SEM-4"], run = counting)

# Health monitoring

def log(sut):
    do(sut, "REPORT_APPLICATION_MESSAGE", MESSAGE = "first and more", LENGTH = 5)
    for length in [-1, 129]:
        check(code(sut, "REPORT_APPLICATION_MESSAGE", MESSAGE = "second", LENGTH = length) == "INVALID_PARAM")
    check(sut.get("log.MESSAGE") == "first")

test("TP-HM-1", verifies = ["LLR-HM-1"], run = log, robustness = True)

def handler(sut):
    make = lambda entry, stack: code(sut, "CREATE_ERROR_HANDLER", ENTRY_POINT = entry, STACK_SIZE = stack)
    configure = lambda control, core: code(sut, "CONFIGURE_ERROR_HANDLER", CONCURRENCY_CONTROL = control, PROCESSOR_CORE_ID = core)
    sut.set(OPERATING_MODE = "NORMAL", FREE_MEMORY = 300)
    check([make(1, 255), make(1, 301), make(1, 300)] == ["INVALID_CONFIG", "INVALID_CONFIG", "INVALID_MODE"])
    check(configure("OUT_OF_RANGE", 0) == "INVALID_CONFIG")
    sut.set(OPERATING_MODE = "COLD_START")
    check([make(2, 300), make(3, 0)] == ["NO_ERROR", "NO_ACTION"])
    check([sut.get("error handler.ENTRY_POINT"), sut.get("FREE_MEMORY")] == [2, 0])
    check(configure("PROCESSES_SCHEDULED", 1) == "NO_ERROR")
    sut.set(OPERATING_MODE = "NORMAL")
    codes = [configure("OUT_OF_RANGE", 2), configure("OUT_OF_RANGE", 0), configure("PROCESSES_PAUSE", 0)]
    check(codes == ["INVALID_CONFIG", "INVALID_PARAM", "INVALID_MODE"])
    check([sut.get("error handler.CONCURRENCY_CONTROL"), sut.get("error handler.CORE")] == ["PROCESSES_SCHEDULED", 1])

test("TP-HM-2", verifies = ["LLR-HM-2", "LLR-HM-3"], run = handler, robustness = True)

def recovery(sut):
    for action, mode in [("IGNORE", "NORMAL"), ("STOP_PARTITION", "IDLE"), ("RESTART_PARTITION", "WARM_START")]:
        sut.set({"OPERATING_MODE": "NORMAL", "partition.RECOVERY_ACTION": action})
        sut.set("fault.ERROR_CODE", "POWER_FAIL")
        check(sut.get("OPERATING_MODE") == mode, action)

test("TP-HM-3", verifies = ["LLR-HM-4", "LLR-HM-5"], run = recovery, robustness = True)

def error_queue(sut):
    create_handler(sut)
    sut.set({"OPERATING_MODE": "NORMAL", "partition.RECOVERY_ACTION": "STOP_PARTITION"})
    raise_error(sut, "a long first message")
    check(code(sut, "RAISE_APPLICATION_ERROR", ERROR_CODE = "POWER_FAIL", MESSAGE = "", LENGTH = 0) == "INVALID_PARAM")
    check(code(sut, "RAISE_APPLICATION_ERROR", ERROR_CODE = "APPLICATION_ERROR", MESSAGE = "", LENGTH = 129) == "INVALID_PARAM")
    run_caller(sut, 4)
    sut.set("fault.ERROR_CODE", "STACK_OVERFLOW")
    raise_error(sut, "third")
    raise_error(sut, "x" * 128)
    check(sut.get("OPERATING_MODE") == "NORMAL")
    raise_error(sut, "one too many")
    check(sut.get("OPERATING_MODE") == "IDLE")
    check(code(sut, "GET_ERROR_STATUS") == "INVALID_CONFIG")
    check(read_errors(sut) == [
        error("APPLICATION_ERROR", CALLER, "a long first message"),
        error("STACK_OVERFLOW", 4),
        error("APPLICATION_ERROR", 4, "third"),
        error("APPLICATION_ERROR", 4, "x" * 128),
    ])

test("TP-HM-4", verifies = ["LLR-HM-5", "LLR-HM-6", "LLR-HM-7", "LLR-HM-8"], run = error_queue, robustness = True)

# Time

def clock(sut):
    for time in [0, 1, 1 << 32, 1 << 62]:
        sut.set(CLOCK = time)
        check(now(sut) == time)

test("TP-TIME-1", verifies = ["LLR-TIME-3"], run = clock)

def deadlines(sut):
    create_handler(sut)
    sut.set(OPERATING_MODE = "NORMAL")
    start = now(sut)
    for process, budget in [(1, 10), (3, 11), (5, 10)]:
        run_caller(sut, process)
        do(sut, "REPLENISH", BUDGET_TIME = budget)
    for time, pending in [(9, 0), (10, 2), (10, 2), (HOUR, 3)]:
        sut.set(CLOCK = start + time)
        check(sut.get("error handler.PENDING_ERRORS") == pending)
    check(read_errors(sut) == [error("DEADLINE_MISSED", process) for process in [1, 5, 3]])

test("TP-TIME-2", verifies = ["LLR-TIME-2"], run = deadlines, robustness = True)

def periods(sut):
    start = now(sut)
    check(code(sut, "PERIODIC_WAIT") == "INVALID_MODE")
    sut.set({"caller.PERIODIC": True, "caller.PERIOD": 100, "caller.TIME_CAPACITY": 40, "caller.TIME_TO_RELEASE": 7})
    for cycle, work in enumerate([0, 39, 13]):
        do(sut, "PERIODIC_WAIT")
        release = start + 7 + 100 * cycle
        check([now(sut), sut.get("caller.DEADLINE")] == [release, release + 40])
        do(sut, "TIMED_WAIT", DELAY_TIME = work)
        check(now(sut) == release + work)
    check(code(sut, "TIMED_WAIT", DELAY_TIME = -1) == "INVALID_PARAM")
    hold_mutex(sut)
    check([code(sut, "TIMED_WAIT", DELAY_TIME = -1), code(sut, "PERIODIC_WAIT")] == ["INVALID_MODE"] * 2)

test("TP-TIME-3", verifies = ["LLR-TIME-4", "LLR-TIME-5"], run = periods)

def budget(sut):
    replenish = lambda time: code(sut, "REPLENISH", BUDGET_TIME = time)
    sut.set({"caller.PERIODIC": True, "caller.TIME_TO_RELEASE": 100})
    check(replenish(-2) == "NO_ACTION")
    sut.set(OPERATING_MODE = "NORMAL")
    do(sut, "TIMED_WAIT", DELAY_TIME = 30)
    check([replenish(HOUR + 1), replenish(71), replenish(INFINITE)] == ["INVALID_PARAM", "INVALID_MODE", "INVALID_MODE"])
    check(replenish(70) == "NO_ERROR")
    check(sut.get("caller.DEADLINE") == now(sut) + 70)

test("TP-TIME-4", verifies = ["LLR-TIME-6"], run = budget, robustness = True)

# Buffers and blackboards

def ring(sut):
    id = create(sut, "BUFFER", "b", MAX_MESSAGE_SIZE = 5, MAX_NB_MESSAGE = 3)
    messages = ["abcdefghijklmnop"[i:i + 1 + i % 5] for i in range(11)]
    for message in messages[:2]:
        send(sut, id, message)
    for i, message in enumerate(messages[2:]):
        send(sut, id, message)
        check(status(sut, "BUFFER", id) == {"NB_MESSAGE": 3, "MAX_NB_MESSAGE": 3, "MAX_MESSAGE_SIZE": 5, "WAITING_PROCESSES": 0})
        check(code(sut, "SEND_BUFFER", BUFFER_ID = id, MESSAGE = "!", LENGTH = 1, TIME_OUT = 0) == "NOT_AVAILABLE")
        check(receive(sut, id) == with_length(messages[i]))
    check(code(sut, "GET_BUFFER_STATUS", BUFFER_ID = id + 1) == "INVALID_PARAM")

test("TP-BUF-1", verifies = ["LLR-BUF-2", "LLR-BUF-5"], run = ring)

def hand_over_of_messages(sut):
    id = create(sut, "BUFFER", "b", MAX_NB_MESSAGE = 1)
    out = sut.call("RECEIVE_BUFFER", BUFFER_ID = id, TIME_OUT = 1)
    check([out["RETURN_CODE"], out["LENGTH"]] == ["TIMED_OUT", 0])
    start_waiting(sut, 2, 10, "RECEIVE_BUFFER", BUFFER_ID = id, TIME_OUT = INFINITE)
    run_caller(sut)
    send(sut, id, "handed over")
    send(sut, id, "stored")
    for process, message in [(3, "held back"), (4, "held longer")]:
        start_waiting(sut, process, 10, "SEND_BUFFER", BUFFER_ID = id, MESSAGE = message, LENGTH = len(message), TIME_OUT = INFINITE)
    check(status_of(sut, 2)["MESSAGE"] == "handed over")
    check(status(sut, "BUFFER", id)["WAITING_PROCESSES"] == 2)
    check(receive(sut, id) == with_length("stored"))
    check(states(sut, 3, 4) == ["READY", "WAITING"])
    check([receive(sut, id), receive(sut, id)] == [with_length("held back"), with_length("held longer")])

test("TP-BUF-2", verifies = ["LLR-BUF-3", "LLR-BUF-4", "LLR-BUF-5", "LLR-WAIT-7"], run = hand_over_of_messages)

def blackboard(sut):
    sut.set(FREE_MEMORY = 8)
    check(refusal(sut, "BLACKBOARD", "b", MAX_MESSAGE_SIZE = 65) == "INVALID_PARAM")
    check(refusal(sut, "BLACKBOARD", "b", MAX_MESSAGE_SIZE = 9) == "INVALID_CONFIG")
    id = create(sut, "BLACKBOARD", "b", MAX_MESSAGE_SIZE = 8)
    check(refusal(sut, "BLACKBOARD", "b", MAX_MESSAGE_SIZE = 65) == "NO_ACTION")
    for process in [2, 3]:
        start_waiting(sut, process, 10, "READ_BLACKBOARD", BLACKBOARD_ID = id, TIME_OUT = INFINITE)
    run_caller(sut)
    check(status(sut, "BLACKBOARD", id) == {"EMPTY_INDICATOR": "EMPTY", "MAX_MESSAGE_SIZE": 8, "WAITING_PROCESSES": 2})
    display(sut, id, "the long")
    display(sut, id, "new")
    check([status_of(sut, process)["MESSAGE"] for process in [2, 3]] == ["the long"] * 2)
    check([read(sut, id), read(sut, id)] == [with_length("new")] * 2)
    check(status(sut, "BLACKBOARD", id) == {"EMPTY_INDICATOR": "OCCUPIED", "MAX_MESSAGE_SIZE": 8, "WAITING_PROCESSES": 0})
    do(sut, "CLEAR_BLACKBOARD", BLACKBOARD_ID = id)
    check(code(sut, "READ_BLACKBOARD", BLACKBOARD_ID = id, TIME_OUT = 0) == "NOT_AVAILABLE")

test("TP-BB-1", verifies = ["LLR-BB-1", "LLR-BB-2", "LLR-BB-3", "LLR-BB-4"], run = blackboard)

# Events

def event(sut):
    id = create(sut, "EVENT", "e")
    for process in [2, 3]:
        start_waiting(sut, process, 10, "WAIT_EVENT", EVENT_ID = id, TIME_OUT = INFINITE)
    run_caller(sut)
    do(sut, "RESET_EVENT", EVENT_ID = id)
    check(status(sut, "EVENT", id) == {"EVENT_STATE": "DOWN", "WAITING_PROCESSES": 2})
    do(sut, "SET_EVENT", EVENT_ID = id)
    check(states(sut, 2, 3) == ["READY"] * 2)
    do(sut, "WAIT_EVENT", EVENT_ID = id, TIME_OUT = 0)
    check(status(sut, "EVENT", id) == {"EVENT_STATE": "UP", "WAITING_PROCESSES": 0})
    do(sut, "RESET_EVENT", EVENT_ID = id)
    check(code(sut, "WAIT_EVENT", EVENT_ID = id, TIME_OUT = 0) == "NOT_AVAILABLE")
    check(code(sut, "GET_EVENT_STATUS", EVENT_ID = id + 1) == "INVALID_PARAM")

test("TP-EVT-1", verifies = ["LLR-EVT-2", "LLR-EVT-3", "LLR-EVT-4"], run = event)

# Mutexes

def check_owner(sut, id, owner, locks, waiting):
    check(status(sut, "MUTEX", id) == {
        "MUTEX_OWNER": owner,
        "MUTEX_STATE": "OWNED" if owner else "AVAILABLE",
        "MUTEX_PRIORITY": 50,
        "LOCK_COUNT": locks,
        "WAITING_PROCESSES": waiting,
    })
    for process in [1, 2, 3]:
        state = status_of(sut, process)
        check(state["CURRENT_PRIORITY"] == (50 if process == owner else state["BASE_PRIORITY"]))
        check(do(sut, "GET_PROCESS_MUTEX_STATE", PROCESS_ID = process)["MUTEX_ID"] == (id if process == owner else -2))

def locking(sut):
    check(refusal(sut, "MUTEX", "m", MUTEX_PRIORITY = 240) == "INVALID_PARAM")
    id, other = create(sut, "MUTEX", "m", MUTEX_PRIORITY = 50), create(sut, "MUTEX", "other")
    check(refusal(sut, "MUTEX", "m", MUTEX_PRIORITY = 240) == "NO_ACTION")
    acquire = lambda mutex: code(sut, "ACQUIRE_MUTEX", MUTEX_ID = mutex, TIME_OUT = 0)
    run_background(sut, 2, 51)
    check(acquire(id) == "INVALID_MODE")
    run_caller(sut)
    check([acquire(id) for _ in range(17)] == ["NO_ERROR"] * 16 + ["INVALID_CONFIG"])
    check(acquire(other) == "INVALID_MODE")
    run_background(sut, 3, 50)
    check([acquire(id), code(sut, "RELEASE_MUTEX", MUTEX_ID = id)] == ["NOT_AVAILABLE", "INVALID_MODE"])
    for locks in range(16, 0, -1):
        if locks in [16, 1]:
            check_owner(sut, id, CALLER, locks, 0)
        run_caller(sut)
        do(sut, "RELEASE_MUTEX", MUTEX_ID = id)
    check_owner(sut, id, 0, 0, 0)

test("TP-MUT-1", verifies = ["LLR-MUT-1", "LLR-MUT-2", "LLR-MUT-4", "LLR-MUT-5", "LLR-MUT-7"], run = locking, robustness = True)

def succession(sut):
    id = create(sut, "MUTEX", "m", MUTEX_PRIORITY = 50, QUEUING_DISCIPLINE = "PRIORITY")
    for _ in range(3):
        do(sut, "ACQUIRE_MUTEX", MUTEX_ID = id, TIME_OUT = 0)
    for process, priority in [(2, 10), (3, 30)]:
        start_waiting(sut, process, priority, "ACQUIRE_MUTEX", MUTEX_ID = id, TIME_OUT = INFINITE)
    run_caller(sut, 4)
    check(code(sut, "RESET_MUTEX", MUTEX_ID = id, PROCESS_ID = 2) == "INVALID_MODE")
    do(sut, "RESET_MUTEX", MUTEX_ID = id, PROCESS_ID = CALLER)
    check_owner(sut, id, 3, 1, 1)
    run_caller(sut, 3)
    do(sut, "RELEASE_MUTEX", MUTEX_ID = id)
    check_owner(sut, id, 2, 1, 0)
    do(sut, "RESET_MUTEX", MUTEX_ID = id, PROCESS_ID = 2)
    check_owner(sut, id, 0, 0, 0)

test("TP-MUT-2", verifies = ["LLR-MUT-2", "LLR-MUT-3", "LLR-MUT-6", "LLR-MUT-7"], run = succession)
