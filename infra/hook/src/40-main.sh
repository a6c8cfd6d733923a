# ---- The reporter's loop, and the commands

# seconds: the setting named $1, whose text is $2 and whose default is $3. leasewatch refuses a heartbeat over a week.
read_seconds() {
    seconds=${2:-$3}
    case $seconds in 0* | *[!0-9]*) warn "$1 must be whole seconds above 0; using $3." && seconds=$3 ;; esac
    if [ ${#seconds} -gt 6 ] || [ "$seconds" -gt 604800 ]; then
        warn "$1 may be a week at most; using 604800."
        seconds=604800
    fi
}

read_orders_settings() {
    read_seconds LEASEWATCH_PROOF_SECONDS "${LEASEWATCH_PROOF_SECONDS:-}" 10
    proof_seconds=$seconds orders_table=${LEASEWATCH_ORDERS_TABLE:-}
    case $region in cn-*) domain=amazonaws.com.cn ;; *) domain=amazonaws.com ;; esac
    orders_endpoint=${AWS_ENDPOINT_URL_DYNAMODB:-${AWS_ENDPOINT_URL:-https://dynamodb.$region.$domain}}
    case $orders_table in
        *[!A-Za-z0-9_.-]*) warn "LEASEWATCH_ORDERS_TABLE must be the stack's OrdersTableName output." && orders_table= ;;
    esac
}

# A mistake here is logged and never fatal, because the app waits for the reporter to be healthy.
read_settings() {
    poll=${LEASEWATCH_POLL:-2} queue=${LEASEWATCH_QUEUE_URL:-}
    case $poll in *[!0-9.]* | *.*.* | .* | *. | 0[0-9]*) valid=false ;; *[1-9]*) valid=true ;; *) valid=false ;; esac
    $valid || { warn "LEASEWATCH_POLL must be seconds above 0, such as 2 or 0.5; using 2." && poll=2; }
    read_seconds LEASEWATCH_FORGET_AFTER "${LEASEWATCH_FORGET_AFTER:-}" 300
    forget_after=$seconds
    read_seconds LEASEWATCH_HEARTBEAT "${LEASEWATCH_HEARTBEAT:-}" 3600
    heartbeat=$seconds seconds=${poll%.*}
    if [ ${#seconds} -gt 6 ] || [ "$seconds" -gt "$heartbeat" ]; then
        warn "LEASEWATCH_POLL is longer than the heartbeat, which would be missed; using $heartbeat."
        poll=$heartbeat
    fi
    host=${queue#*://} host=${host%%/*} region=${AWS_REGION:-${AWS_DEFAULT_REGION:-}}
    case $host in sqs.*.amazonaws.com*) region=${host#sqs.} region=${region%%.*} ;; esac
    endpoint=${AWS_ENDPOINT_URL_SQS:-${AWS_ENDPOINT_URL:-${queue%%://*}://$host}}
    read_orders_settings
    case $queue in
        http://?*/?* | https://?*/?*) [ -n "$region" ] && return 0 ;;
        *) warn "no receipt will be sent: set LEASEWATCH_QUEUE_URL to the stack's ReceiptQueueUrl output." && return 1 ;;
    esac
    warn "no receipt will be sent: set AWS_REGION to the queue's Region."
    return 1
}

install_copy() {
    [ -x "$lw_state/leasewatch-hook" ] && cmp -s "$0" "$lw_state/leasewatch-hook" && return 0
    cp "$0" "$lw_state/.$run" && chmod 755 "$lw_state/.$run" && mv -f "$lw_state/.$run" "$lw_state/leasewatch-hook" && return 0
    rm -f "$lw_state/.$run"
    return 1
}

# Scans if anything has changed. While the state volume can't be written, it tries again on each call.
look() {
    if ! $written; then
        { open_state && install_copy && mkdir -p "$own/files"; } 2>/dev/null && written=true
        settled=
    fi
    if $written; then
        seen=$(fingerprint)
        [ "$seen" != "$settled" ] || [ "$clock" -ge "${rescan_at:-$((clock + 1))}" ] || return 0
        # A file can change under a scan, so scans go on until one finds nothing new.
        before=$files settled='' known=$problem
        scan
        [ "$files" != "$before" ] || settled=$seen
        changed_at=$clock survey_at=$clock
    else
        known=$problem
    fi
    $written && return 0
    files='' problem=state-unwritable
    [ "$known" = $problem ] || warn_unwritable "no file is watched, and the task is reported as unknown"
}

# Keeps one job going in the background: an order if there is one, or else a survey when that is due.
tend_task() {
    if [ -n "$worker" ] && ! kill -0 "$worker" 2>/dev/null; then
        wait "$worker"
        worker='' obeying=false
    fi
    recall_task
    tend_orders
    if [ -z "$worker" ] && $written && [ "$clock" -ge "$survey_at" ] && [ -n "${ECS_CONTAINER_METADATA_URI_V4:-}" ]; then
        survey 3<&- &
        worker=$! age=$((clock - changed_at))
        survey_at=$((clock + (age > 600 ? 300 : age / 2)))
    fi
}

stop() {
    for job in $sender $sleeper $poller $worker; do kill "$job" 2>/dev/null; done
    exit 0
}

run_report() {
    export LC_ALL=C
    own=$lw_state/reporter sender='' sleeper='' sent='' files='' settled='' seq=0 backoff=0 retry_at=0 beat_at=0
    written=false trimmed=false problem='' rescan_at=''
    worker='' obeying=false changed_at=0 survey_at=0 drift='' answered='' item='' followed='' renders=false
    born_at='' poller='' reading='' poll_at=0 every=60 failures=0 reached=false
    trap stop TERM INT
    # Counting from the clock keeps the number growing across a restart even if it could not be saved.
    [ ! -f "$own/seq" ] || read -r seq <"$own/seq"
    now=$(date +%s)
    [ "$seq" -gt "$now" ] 2>/dev/null || seq=$now
    if read_settings; then connected=true; else connected=false; fi
    while :; do
        # Uptime costs no process, and never jumps.
        if [ -r /proc/uptime ]; then IFS=. read -r clock _ </proc/uptime; else clock=$(date +%s); fi
        born_at=${born_at:-$clock}
        $obeying || look
        tend_task
        if [ -n "$sender" ] && ! kill -0 "$sender" 2>/dev/null; then collect; fi
        if $connected && [ -z "$sender" ] && [ "$clock" -ge "$retry_at" ] &&
            { [ "${problem}[$files]$orders" != "$sent" ] || [ "$clock" -ge "$beat_at" ]; }; then
            seq=$((seq + 1)) sending="${problem}[$files]$orders" started=$clock
            put "$own/seq" "$seq"
            send &
            sender=$!
        fi
        sleep "$poll" &
        sleeper=$!
        wait "$sleeper"
        sleeper=
    done
}

# Once true it stays true, so a reporter that dies later, or can't reach SQS, takes nothing down.
run_health() {
    [ -f "$lw_state/ready" ] && [ -x "$lw_state/leasewatch-hook" ] && return 0
    each_file :
    if $found_all && ! has_room 2>/dev/null; then
        # The reporter may never be ready, and the app must not wait for it. The receipt tells leasewatch.
        warn_unwritable "the app starts unwatched"
        return 0
    fi
    warn "not ready: the reporter has not yet seen a file in each of ${LEASEWATCH_FILES:-/secrets}."
    return 1
}

# Whether the state volume takes a file as large as this script.
has_room() {
    umask 022
    probe=$lw_state/.$(random_hex 8)
    mkdir -p "$lw_state" && cp "$0" "$probe"
    status=$?
    rm -f "$probe"
    return $status
}

lw_command=${1:-}
[ $# -eq 0 ] || shift
case $lw_command in
    exec) run_exec "$@" ;;
    loaded) run_loaded "$@" ;;
    report) run_report ;;
    health) run_health ;;
    help | --help | -h) usage ;;
    *) refuse "expected exec, loaded, report or health." ;;
esac
