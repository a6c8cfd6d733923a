# ---- In the app's container: starting it

# container, now: who is noting, and when.
open_notes() {
    written=true
    open_state && now=$(date +%s) || return 1
    container=${LEASEWATCH_CONTAINER:-}
    case $container in
        '')
            # Containers of one task share a host name, but not a metadata address or a mount namespace.
            key_of "${ECS_CONTAINER_METADATA_URI_V4:-$(readlink /proc/self/ns/mnt)}" && container=-$key
            ;;
        *[!A-Za-z0-9_-]*) container=$(printf %s "$container" | tr -c 'A-Za-z0-9_-' _) ;;
    esac
}

note_start() {
    key_of "$1" || return 1
    case $env_keys in *$key*) return 0 ;; esac
    if sight_file "$1"; then save "$lw_state/loads/$key.$container"; fi
}

# Notes the env file $1, and prints it for the function variables. Both come from one read.
note_env() {
    if [ -f "$1" ] && encoded=$(base64 <"$1"); then
        content=$(printf '%s\n' "$encoded" | base64 -d | sha256sum)
        passed=$(printf '%s\n' "$encoded" | base64 -d | variables "$1")
        # The last line is the room that is left.
        room=$(printf '%s\n' "$passed" | tail -n 1)
        printf '%s\n' "${passed%"$room"}"
    else
        # No file has this hash, so the task shows as stale as soon as the file is there.
        content=missing
        warn "can't read the env file $1, so the app starts without it. Start the app after the file is rendered."
    fi
    $noting && key_of "$1" && env_keys="$env_keys $key" && sight "$1" "${content%% *}" &&
        use='env' && save "$lw_state/loads/$key.$container"
}

# Prints the NAME=VALUE lines that can be passed on, and then the room that they leave.
# Each prefix or suffix is tested before it is cut, since a cut that finds nothing takes quadratic time.
variables() {
    number=0 return=$(printf '\r') mark=$(printf '\357\273\277')
    while IFS= read -r line || [ -n "$line" ]; do
        number=$((number + 1))
        case $line in *"$return") line=${line%?} ;; esac
        case $line in "$mark"*) line=${line#"$mark"} ;; esac
        case $line in [[:space:]]*) line=${line#"${line%%[![:space:]]*}"} ;; esac
        case $line in 'export '*) line=${line#export } ;; esac
        case $line in '' | '#'*) continue ;; *=*) name=${line%%=*} value=${line#*=} ;; *) name= ;; esac
        case $name in
            '' | [0-9]* | *[!A-Za-z0-9_]*)
                warn "skipped line $number of $1: expected NAME=VALUE, with a name of letters, digits and _."
                continue
                ;;
        esac
        case $value in
            [\"\']*[[:space:]])
                quoted=$value
                while case $quoted in *[[:space:]]) ;; *) false ;; esac do quoted=${quoted%?}; done
                case $quoted in \"*\" | \'*\') value=$quoted ;; esac
                ;;
        esac
        case $value in \"*\" | \'*\') value=${value#?} value=${value%?} ;; esac
        if find_obstacle; then
            warn "skipped $name, line $number of $1: $obstacle."
        else
            room=$((room - size - 8))
            printf '%s=%s\n' "$name" "$value"
        fi
    done
    echo "$room"
}

# obstacle: why the app could not start with name set to value, or would not get it. size: the bytes that it takes.
find_obstacle() {
    size=$((${#name} + ${#value} + 2)) obstacle=
    if [ $size -gt 131072 ]; then
        obstacle="Linux allows a variable 128 KiB. Give the value a file of its own"
    elif [ $((size + 8)) -gt "$room" ]; then
        obstacle="the environment is full. Give large values files of their own"
    else
        case $name in
            # Setting OPTIND to text ends dash.
            lw_* | OPTIND) obstacle="the shell or the hook uses that name. Rename it" ;;
            LINENO | RANDOM | SECONDS | EPOCHSECONDS | EPOCHREALTIME)
                case $lw_newline$(export "$name=$value" && env)$lw_newline in
                    *"$lw_newline$name=$value$lw_newline"*) ;;
                    *) obstacle="this shell gives that name a value of its own. Rename it" ;;
                esac
                ;;
            PATH)
                (PATH=$value && command -v sh && command -v -- "$program") >/dev/null ||
                    obstacle="with it, sh or the app's command would not be found. Rename it"
                ;;
        esac
    fi
    [ -n "$obstacle" ]
}

# room: the bytes that Linux leaves for more variables, given the arguments. It allows a quarter of the stack's limit,
# between 128 KiB and 6 MiB, and each string costs a pointer too. 16 KiB is kept for what the app's own scripts add.
measure_room() {
    # shellcheck disable=SC3045 # dash, busybox and bash all have it.
    stack=$(ulimit -s)
    case $stack in '' | *[!0-9]*) stack=24576 ;; esac
    room=$((stack > 24576 ? 6291456 : stack < 512 ? 131072 : stack * 256))
    taken=$({ env && printf '%s\n' "$@"; } | sed 's/^/12345678/' | wc -c)
    room=$((room - ${taken:-0} - 16384))
}

find_program() {
    while [ "${1:-}" = --env-file ] && [ $# -ge 2 ]; do shift 2; done
    [ "${1:-}" != -- ] || shift
    program=${1:-}
}

start_notes() {
    [ "${1:-}" != --env-file ] || measure_room "$@"
    export LC_ALL=C
    noting=true env_keys=
    open_notes || noting=false
    find_program "$@"
    while [ "${1:-}" = --env-file ] && [ $# -ge 2 ]; do
        tidy "$2"
        note_env "$path"
        shift 2
    done
    if $noting; then each_file note_start; fi
    if ! $noting || ! $written; then warn_unwritable "this start is not noted"; fi
}

# dash and some busybox versions drop the variables whose names are not shell names, such as spring.profiles.active.
# Each is carried in a variable lw_N, from which GNU env -S puts it back, so that no value is ever on a command line.
# lw_env, lw_unset, lw_carried: that program, and the two halves of its argument.
carry_dropped_variables() {
    lw_count=0 lw_unset='' lw_carried=''
    lw_names=$(odd_names 2>/dev/null </proc/self/environ)
    [ -n "$lw_names" ] || return 0
    case $lw_newline$(env) in *"$lw_newline${lw_names%% *}="*) return 0 ;; esac
    if lw_env=$(command -v env) && env -S true 2>/dev/null; then
        eval "$(carry_commands </proc/self/environ)"
    else
        warn "skipped ${lw_names% }: this image's sh drops such names. Rename them with letters, digits and _."
    fi
}

odd_names() {
    tr '\n\000' ' \n' | LC_ALL=C sed -n '/^[A-Za-z_][A-Za-z0-9_]*=/d; s/=.*/ /p' | tr -d '\n'
}

carry_commands() {
    LC_ALL=C sed -zn "/^[A-Za-z_][A-Za-z0-9_]*=/d; /^[^=][^=]*=/!d; s/'/'\\\\''/g; s/.*/carry '&';/p" | tr -d '\000'
}

carry() {
    lw_count=$((lw_count + 1))
    export "lw_$lw_count=$1"
    lw_unset="$lw_unset -u lw_$lw_count" lw_carried="$lw_carried \${lw_$lw_count}"
}

export_each() {
    IFS=$lw_separators
    for lw_variable; do
        command export "${lw_variable?}" 2>/dev/null ||
            warn "skipped ${lw_variable%%=*}: this shell does not let it be set. Rename it."
    done
}

run_exec() {
    carry_dropped_variables
    # In a subshell, so that no failure can keep the app from starting.
    lw_variables=$(start_notes "$@" </dev/null)
    while [ "${1:-}" = --env-file ] && [ $# -ge 2 ]; do shift 2; done
    case ${1:-} in --) shift ;; -*) refuse "exec does not know the option $1." ;; esac
    [ $# -gt 0 ] || refuse "exec needs the app's command after --. An entryPoint in a task definition drops the image's CMD."
    start_relay
    lw_separators=$IFS IFS=$lw_newline
    set -f
    # shellcheck disable=SC2086 # One argument for each line.
    export_each $lw_variables
    set +f
    # env would take a command that has = in its name for a variable.
    case $1 in *=*) ;; *) [ -z "$lw_carried" ] || exec "$lw_env" -S "$lw_unset -- $lw_carried" "$@" ;; esac
    exec "$@"
}
