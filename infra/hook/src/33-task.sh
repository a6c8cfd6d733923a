# ---- The reporter: what the task definition allows, from the labels in the task's metadata

# Reads the task's metadata, and prints a call of add_task_id, add_port or add_command for each thing that it finds.
# Each argument is quoted, so no label's text is ever read as shell.
read_task() {
    tr '\n' ' ' | awk '
        function character(c) {
            if (c < 128) return sprintf("%c", c)
            if (c < 2048) return sprintf("%c%c", 192 + int(c / 64), 128 + c % 64)
            return sprintf("%c%c%c", 224 + int(c / 4096), 128 + int(c / 64) % 64, 128 + c % 64)
        }
        function unescape(text,  out, at, c, i, n) {
            text = substr(text, 2, length(text) - 2)
            while ((at = index(text, "\\"))) {
                out = out substr(text, 1, at - 1); c = substr(text, at + 1, 1); text = substr(text, at + 2)
                if (c == "u") {
                    for (n = i = 0; ++i <= 4;) n = n * 16 + index("123456789abcdef", tolower(substr(text, i, 1)))
                    c = character(n); text = substr(text, 5)
                } else if (index("nrtbf", c)) c = substr("\n\r\t\b\f", index("nrtbf", c), 1)
                out = out c
            }
            return out text
        }
        function word(text,  at, out) {
            while ((at = index(text, "\047"))) { out = out substr(text, 1, at) "\\\047\047"; text = substr(text, at + 1) }
            return " \047" out text "\047"
        }
        function script(text,  words) {
            if (text !~ /^\[[ \t\r\n]*".*"[ \t\r\n]*\]$/ || text ~ /^\[\[? .* \]\]? *(&&|\|\||;)/) return " sh -c" word(text)
            while (match(text, /"([^"\\]|\\.)*"/)) {
                words = words word(unescape(substr(text, RSTART, RLENGTH))); text = substr(text, RSTART + RLENGTH)
            }
            return words
        }
        function label(key, text,  n, part) {
            gsub(/^[ \t\r\n]+|[ \t\r\n]+$/, "", text); key = tolower(key); gsub(/_/, "-", key)
            if (key !~ /^leasewatch\./) return
            if (key ~ /\.change-signal$/) { text = toupper(text); sub(/^SIG */, "", text); relayed[++relays] = "signal" word("SIG" text) }
            if (key ~ /\.change-script$/) relayed[++relays] = "script" script(text)
            if (key ~ /\.change-url$/ && text ~ /^:[0-9]+\/[!-~]*$/) urls[++posts] = word(text)
            if (key ~ /\.tls-port$/) { named = ""; for (n = split(text, part, /[ ,]+/); n; n--) named = named " " part[n] + 0 }
        }
        function container(  i) {
            if (name ~ /^[A-Za-z0-9_-]+$/) {
                relayed[++relays] = "signal SIGHUP"
                for (i = 1; i <= relays; i++) print "add_command " name " " relayed[i]
                # In bridge mode each container has a loopback of its own.
                for (i = 1; i <= posts && !bridged; i++) print "add_command " name " http" urls[i]
                if (!bridged) print "add_ports " name (named == "" ? mapped : named)
            }
            name = named = mapped = ""; relays = posts = bridged = 0
        }
        { while (match($0, /"([^"\\]|\\.)*"( *:)?|[][{}]|[0-9]+/)) {
            token = substr($0, RSTART, RLENGTH); $0 = substr($0, RSTART + RLENGTH)
            if (token ~ /^[[{]$/) keys[++depth] = ""
            else if (token ~ /^[]}]$/) { if (depth-- == 3 && keys[1] == "Containers") container() }
            else if (token ~ /:$/) { sub(/ *:$/, "", token); keys[depth] = unescape(token) }
            else if (depth == 1 && keys[1] == "TaskARN") { token = unescape(token); sub(/.*\//, "", token); print "add_task_id" word(token) }
            else if (keys[1] != "Containers") continue
            else if (depth == 3 && keys[3] == "Name") name = unescape(token)
            else if (depth == 4 && keys[3] == "Labels") label(keys[4], unescape(token))
            else if (keys[depth] == "ContainerPort") mapped = mapped " " token + 0
            else if (keys[depth] == "NetworkMode") bridged = token == "\"bridge\""
        } }'
}

add_task_id() { found_id=$1; }

add_ports() {
    owner=$1
    shift
    for port; do found_ports="$found_ports $owner:$port"; done
}

# A command is named by the hash of its words, so an order can choose among them and can't spell one.
add_command() {
    [ "$2" = http ] || [ -p "$own/pipes/$1" ] || return 0
    name=$(printf '%s\0' "$@" | sha256sum | cut -c 1-16) words=
    case $found_commands in *"$name"*) return 0 ;; esac
    found_commands="$found_commands $name"
    [ ! -f "$own/commands/$name" ] || return 0
    for word; do
        word=$(printf '%s.\n' "$word" | sed "s/'/'\\\\''/g")
        words="$words '${word%.}'"
    done
    put "$own/commands/$name" "$words"
}

# Saves the task's id, its commands and its ports. It is read again and again, as a container's labels show only once
# that container has been created.
learn_task() {
    [ -n "${ECS_CONTAINER_METADATA_URI_V4:-}" ] && mkdir -p "$own/pipes" "$own/commands" "$own/done" || return 1
    for name in "$lw_state"/relays/*; do
        name=${name##*/}
        case $name in *[!A-Za-z0-9_-]*) ;; *) [ -p "$own/pipes/$name" ] || mkfifo -m 644 "$own/pipes/$name" ;; esac
    done
    found_id='' found_commands='' found_ports=''
    eval "$(ask_agent "$ECS_CONTAINER_METADATA_URI_V4/task" | read_task)"
    [ -z "$found_id" ] || put "$own/task" "$found_id$lw_newline$found_commands$lw_newline$found_ports"
}

# task_id, commands, ports: what learn_task saved.
recall_task() {
    task_id='' commands='' ports=''
    [ ! -f "$own/task" ] || { read -r task_id && read -r commands && read -r ports; } <"$own/task"
}
