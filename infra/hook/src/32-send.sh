# ---- The reporter: sending

# value: the first string member named $1 in the JSON text $2. Keys, tokens and names hold no quote.
member() {
    case $2 in *\""$1"\"*) ;; *) value= && return 1 ;; esac
    value=${2#*\""$1"\"} value=${value#*\"} value=${value%%\"*}
    case $value in *\\*) value=$(printf %s "$value" | sed 's|\\/|/|g; s|\\u003[dD]|=|g; s|\\u002[bB]|+|g') ;; esac
}

# Asks the ECS agent for $1, with the authorization $2.
ask_agent() {
    printf '%s\n' "${2:+header = \"Authorization: $2\"}" | curl -q -fsS --noproxy '*' --max-time 5 -K - --url "$1"
}

# origin: the JSON members that say where the task runs. They are optional, so a failure only leaves them out.
find_origin() {
    origin=
    if [ -f "$own/origin" ]; then
        read -r origin <"$own/origin"
    elif [ -n "${ECS_CONTAINER_METADATA_URI_V4:-}" ]; then
        member Cluster "$(ask_agent "$ECS_CONTAINER_METADATA_URI_V4/task")" || return 0
        quote "$value" && origin=",\"cluster\":$json"
        member Name "$(ask_agent "$ECS_CONTAINER_METADATA_URI_V4")" || return 0
        quote "$value" && origin="$origin,\"reporter\":$json"
        put "$own/origin" "$origin"
    fi
}

# access, secret, token: AWS credentials, from where the SDKs look for them and in the same order.
find_credentials() {
    access=${AWS_ACCESS_KEY_ID:-} secret=${AWS_SECRET_ACCESS_KEY:-} token=${AWS_SESSION_TOKEN:-}
    [ -z "$access" ] || [ -z "$secret" ] || return 0
    address=${AWS_CONTAINER_CREDENTIALS_RELATIVE_URI:+http://169.254.170.2$AWS_CONTAINER_CREDENTIALS_RELATIVE_URI}
    address=${address:-${AWS_CONTAINER_CREDENTIALS_FULL_URI:-}}
    if [ -z "$address" ]; then
        warn "no AWS credentials. Give the task a role (taskRoleArn) that may call sqs:SendMessage on the receipt queue."
        return 1
    fi
    answer=$(ask_agent "$address" "${AWS_CONTAINER_AUTHORIZATION_TOKEN:-}")
    member Token "$answer"
    token=$value
    member AccessKeyId "$answer" && access=$value && member SecretAccessKey "$answer" && secret=$value && return 0
    warn "the container credentials endpoint gave no credentials."
    return 1
}

# Runs in the background, so that a slow SQS delays neither polling nor shutdown. It needs no volume to report a problem.
# Exits with 0 if SQS took the message, and with 3 if it did but the files had to be left out for want of space.
send() {
    run=$run-sender outcome=0
    find_credentials || exit 1
    find_origin
    head="{\"v\":1,\"seq\":$seq,\"heartbeat\":$heartbeat$origin$orders"
    [ -n "$problem" ] || [ $((${#head} + ${#files} + 12)) -le 131072 ] || problem=too-large
    if [ -z "$problem" ] && ! { printf %s "$head,\"files\":[$files]}" >"$own/message"; } 2>/dev/null; then
        warn_unwritable "the receipt goes without its files"
        problem=state-unwritable outcome=3
    fi
    [ "$problem" != too-large ] ||
        warn "the receipt is over 128 KiB or 200 files, so it goes without its files. Name fewer in LEASEWATCH_FILES."
    # An empty receipt makes the task unknown. Sending none would leave the last one standing.
    body=@$own/message
    [ -z "$problem" ] || body="=$head,\"problem\":\"$problem\",\"files\":[]}"
    reply=$(printf 'user = "%s"\n%s\n' "$access:$secret" "${token:+header = \"X-Amz-Security-Token: $token\"}" |
        curl -q -sS --connect-timeout 5 --max-time 15 -K - --aws-sigv4 "aws:amz:$region:sqs" \
            -d Action=SendMessage -d Version=2012-11-05 --data-urlencode "QueueUrl=$queue" \
            --data-urlencode "MessageBody$body" -w '\n%{http_code}' --url "${endpoint%/}/") || exit 1
    status=${reply##*"$lw_newline"}
    [ "$status" != 200 ] || exit $outcome
    # Only the code: the rest of an error can quote the request.
    code=$(printf '%s\n' "$reply" | sed -n 's|.*<Code>\([A-Za-z.]*\)</Code>.*| \1|p')
    warn "SQS answered $status$code. Check LEASEWATCH_QUEUE_URL, and that the task role has sqs:SendMessage on it."
    exit 1
}

# Learns how the send ended, and sets when the next may start.
collect() {
    wait "$sender"
    status=$? sender=
    if [ $status -eq 0 ]; then
        [ "$backoff" -eq 0 ] && [ -n "$sent" ] || warn "sent receipt $seq."
        sent=$sending backoff=0 beat_at=$((started + heartbeat - ${poll%.*} - 1))
        [ "$beat_at" -gt "$started" ] || beat_at=$((started + 1))
        return
    fi
    # The message may have arrived all the same, so the next one goes even if the files change back.
    sent='' backoff=$((backoff == 0 ? 1 : backoff >= 30 ? 60 : backoff * 2))
    pause=$((backoff + 0x$(random_hex 1) % (backoff / 2 + 1)))
    retry_at=$((clock + pause))
    if [ $status -eq 3 ]; then outcome='went without its files'; else outcome='was not sent'; fi
    warn "receipt $seq $outcome; next try in ${pause}s."
}
