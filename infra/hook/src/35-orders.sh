# ---- The reporter: orders, which the sweep leaves in a DynamoDB table under the task's id

# Runs in the background, and prints the task's item every $1 seconds for five minutes, a line each. One curl keeps its
# connection, where one for each read would spend far more on handshakes. It would hold a line's end back on stdout.
read_orders() {
    find_credentials || exit 1
    exec curl -q -s -N --connect-timeout 5 --max-time 15 -K - --aws-sigv4 "aws:amz:$region:dynamodb" \
        -H 'Content-Type: application/x-amz-json-1.0' -H 'X-Amz-Target: DynamoDB_20120810.GetItem' \
        -d "{\"TableName\":\"$orders_table\",\"Key\":{\"task\":{\"S\":\"$task_id\"}}}" -w '%{stderr} %{http_code}\n' \
        --rate "$((3600 / $1))/h" --url "${orders_endpoint%/}/#[0-$((300 / $1))]" 2>&1 <<CONFIG
user = "$access:$secret"
${token:+header = \"X-Amz-Security-Token: $token\"}
CONFIG
}

# value: the text attribute named $1 of the item.
attribute_of() {
    case $item in *\""$1"\"*) member S "${item#*\""$1"\"}" ;; *) value= && return 1 ;; esac
}

# Takes in the replies that have come. reached: whether the table answers; it takes three failures to lose it.
take_replies() {
    while IFS= read -r line <&3 || { partial=$partial$line && false; }; do
        line=$partial$line partial=
        if [ "${line##* }" = 200 ]; then
            item=$line failures=0 reached=true
        elif [ $((failures += 1)) -eq 3 ]; then
            reached=false
            warn "can't read the orders table (HTTP ${line##* }), so a reload must take another route." \
                "Check LEASEWATCH_ORDERS_TABLE, and that the task role has dynamodb:GetItem on it."
        fi
    done
}

# pace: the seconds between reads. An order follows a render, so they are frequent only while one is not loaded.
choose_pace() {
    pace=$every age=$((clock - changed_at))
    if [ -n "$commands" ] && [ -n "$drift" ] && [ "$drift" != "$answered" ] && [ $age -lt 1800 ]; then
        pace=$((age < 60 ? 1 : age < 300 ? 5 : 15))
    elif [ $((clock - born_at)) -lt 90 ] || { [ "$failures" -gt 0 ] && [ "$failures" -lt 3 ]; }; then
        # The first sweep that sees the task says how often to read.
        pace=5
    fi
    [ "$pace" -le "$every" ] || pace=$every
}

poll_orders() {
    [ -z "$reading" ] || take_replies
    choose_pace
    if [ -n "$poller" ] && kill -0 "$poller" 2>/dev/null; then
        [ "$pace" != "$reading" ] || return 0
        kill "$poller"
    elif [ -n "$poller" ]; then
        # It has made all its reads, or could make none, as with no credentials or an old curl.
        wait "$poller" || [ -s "$own/replies" ] || reached=false
        poller='' poll_at=$((clock + pace))
    fi
    [ "$pace" != "$reading" ] || [ "$clock" -ge "$poll_at" ] || return 0
    rm -f "$own/replies"
    { true >"$own/replies"; } 2>/dev/null || return 0
    exec 3<"$own/replies"
    read_orders "$pace" >>"$own/replies" &
    poller=$! reading=$pace partial=
}

# Starts the first order that is new. An order is its expiry, which also tells it from others, and a time limit.
# It is noted before it runs, so that not even a restart of the reporter runs it twice.
start_order() {
    for name in $commands; do
        attribute_of "$name" || continue
        order=${value% *} seconds=${value#* } last=0
        case $order$seconds in '' | *[!0-9]*) continue ;; esac
        [ ! -f "$own/done/$name" ] || read -r last _ <"$own/done/$name"
        [ "$order" -gt "$last" ] || continue
        if [ "$(date +%s)" -gt "$order" ]; then
            note_outcome expired
        elif note_outcome started; then
            obey "$name" 3<&- &
            worker=$! obeying=true answered=$drift
            return 0
        fi
    done
}

note_outcome() {
    put "$own/done/$name" "$order {\"command\":\"$name\",\"order\":$order,\"outcome\":\"$1\"${2:-}}"
}

# Runs in the background. The reporter opens no file meanwhile, so that any open is another process's.
obey() {
    run=$run-order command=$1
    read_command "$1" && eval "set -- $lw_words" || exit 1
    watch_opens
    trap '[ -z "$watcher" ] || kill "$watcher" 2>/dev/null' EXIT
    trap exit TERM
    if [ "$2" = http ]; then post "$3"; else pass_on "$1"; fi
    if [ "$outcome" = delivered ]; then
        give_up=$(($(date +%s) + proof_seconds))
        while prove "$1" && find_unopened "$1" && [ -n "$outdated$unopened" ] && [ "$(date +%s)" -lt $give_up ]; do
            sleep 0.3
        done
        code=",\"outdated\":\"${outdated# }\",\"unopened\":\"${unopened# }\""
    fi
    name=$command
    note_outcome "$outcome" "$code"
}

# outcome, code: of a POST to $1, which is :PORT/PATH. The reply may hold a secret, so it is dropped.
post() {
    status=$(curl -q -s -g --noproxy '*' --max-time "$seconds" -X POST -H 'Content-Type: application/json' -d '' \
        -o /dev/null -w '%{http_code}' --url "http://127.0.0.1$1")
    case $?:$status in
        *:2??) outcome=delivered code= ;;
        *:[1-9]??) outcome=refused code=",\"code\":$status" ;;
        7:*) outcome=not-listening code= ;;
        28:*) outcome=timed-out code= ;;
        *) outcome=unknown code= ;;
    esac
}

# outcome, code: of the command, which the relay of the container $1 runs. With no relay, writing to its pipe blocks.
pass_on() {
    result=$lw_state/relays/$1.$name begun=$(date +%s) outcome=no-relay code=
    # shellcheck disable=SC2016 # The inner shell expands them.
    timeout 3 sh -c 'echo "$1" >"$2"' sh "$name $order $seconds" "$own/pipes/$1" 2>/dev/null || return 0
    outcome=unknown
    until [ -f "$result" ] && read -r answered_order status <"$result" && [ "$answered_order" = "$order" ]; do
        [ "$(date +%s)" -le $((begun + seconds + 5)) ] || return 0
        sleep 0.1
    done
    case $status in
        0) outcome=delivered ;;
        [1-9] | [1-9][0-9] | [12][0-9][0-9]) outcome=failed code=",\"code\":$status" ;;
    esac
    if [ "$status" = 137 ] && [ "$(date +%s)" -ge $((begun + seconds)) ]; then outcome=timed-out code=; fi
}

# Tells the template of the file $1 which KV versions to read now. The Agent fails if that file is missing or is not its
# own, and would go back to an older version if it saw it half written, so a copy takes its place in one step.
pass_wanted() {
    request=$1.wanted.sources
    [ -f "$request" ] && [ ! -L "$request" ] && [ -w "$request" ] || return 0
    renders=true
    [ -n "$wanted" ] || return 0
    # shellcheck disable=SC2086 # A line for each. The last eight of a path are kept.
    lines=$({ cat "$request" && printf '%s\n' $wanted; } | awk -F= '
        !seen[$0]++ { line[++n] = $0; path[n] = $1; left[$1]++ }
        END { for (i = 1; i <= n; i++) if (left[path[i]]-- <= 8) print line[i] }')
    [ "$lines" != "$(cat "$request")" ] || return 0
    cp -p "$request" "$1.tmp.$run" && chown "$(stat -c %u:%g "$request")" "$1.tmp.$run" &&
        printf '%s\n' "$lines" >"$1.tmp.$run" && mv -f "$1.tmp.$run" "$request"
    rm -f "$1.tmp.$run"
}

# Follows what the item says beside its orders. renders: whether any template takes a request.
follow_item() {
    attribute_of every
    case $value in [1-9] | [1-5][0-9] | 60) every=$value ;; esac
    attribute_of wanted
    case $value in *[!A-Za-z0-9_./@+=\ -]*) wanted= ;; *) wanted=$value ;; esac
    renders=false
    each_file pass_wanted 2>/dev/null
}

# orders: the receipt's member that says what this task can be ordered to do, and what came of the last orders.
tend_orders() {
    orders=
    [ -n "$orders_table" ] && [ -n "$task_id" ] && $written || return 0
    if [ -n "$commands" ] || $renders; then poll_orders; fi
    if [ "$item $changed_at" != "$followed" ]; then
        followed="$item $changed_at"
        follow_item
    fi
    [ -n "$worker" ] || start_order
    list=
    for name in $commands; do
        if [ -f "$own/done/$name" ] && read -r _ line <"$own/done/$name"; then
            case $line in *'"started"'*) ;; *) list=$list,$line ;; esac
        fi
    done
    if $reached; then orders="\"commands\":\"$commands\",\"renders\":$renders,\"every\":$every,"; fi
    [ -z "$orders$list" ] || orders=",\"orders\":{$orders\"done\":[${list#,}]}"
}
