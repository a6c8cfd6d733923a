# ---- In the app's container: the relay, which signals the app or runs a script when the reporter says so

# Forks twice, so that a shell which is the app does not wait for it.
start_relay() {
    [ "${LEASEWATCH_RELAY:-}" = true ] && [ -n "${LEASEWATCH_CONTAINER:-}" ] || return 0
    (relay </dev/null &)
}

# The reporter makes the pipe, in a directory that only it can write, so no other user can give an order.
relay() {
    # A signal to the app's whole group must not end the relay. A handler, unlike ignoring, is not inherited by a script.
    trap : HUP USR1 USR2 ALRM
    lw_pipe=$lw_state/reporter/pipes/$LEASEWATCH_CONTAINER
    { true >"$lw_state/relays/$LEASEWATCH_CONTAINER"; } 2>/dev/null || return 0
    while kill -0 $$ 2>/dev/null; do
        if [ ! -p "$lw_pipe" ] || [ ! -r "$lw_pipe" ]; then
            sleep 1
        elif { read -r lw_name lw_order lw_seconds <"$lw_pipe"; } 2>/dev/null; then
            (run_command "$lw_name")
            echo "$lw_order $?" >"$lw_state/relays/$LEASEWATCH_CONTAINER.$lw_name"
        fi
    done
}

run_command() {
    read_command "$1" && eval "set -- $lw_words" || exit 127
    [ "$2" != signal ] || { kill -s "${3#SIG}" $$; exit; }
    shift 2
    exec timeout -s KILL "$lw_seconds" "$@"
}

# lw_words: the command named $1, quoted for the shell: its container, its kind, and its arguments.
read_command() { lw_words=$(cat "$lw_state/reporter/commands/$1"); }
