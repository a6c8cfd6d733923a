# ---- The reporter: proof that the app has taken a file, or has not

# leaves: the serials of the certificates, other than a CA's, in the JSON $1.
find_leaves() {
    leaves='' rest=$1
    while case $rest in *'"serial":"'*) ;; *) false ;; esac do
        rest=${rest#*\"serial\":\"}
        case ${rest#*\"} in ,\"ca\"*) ;; *) leaves="$leaves ${rest%%\"*}" ;; esac
    done
}

# facts, leaves, tls_only: what note_content kept about the content with the digest $1 of the file in home.
recall_content() {
    facts='' tls_only=false
    [ ! -f "$home/content.$1" ] || { read -r facts && read -r tls_only; } <"$home/content.$1"
    find_leaves "$facts"
}

# held: the digest of what the container $1 holds of the file in home, which is then the current record.
find_held() {
    held=
    if restore "$lw_state/loads/${home##*/}.$1" || restore "$home/first"; then held=$digest; fi
}

# Prints the JSON of the certificate on the loopback port $1, if three new connections in a row get the same one.
# The exit code of curl says nothing: it has the certificate before it finds that the server speaks no HTTP.
ask_port() {
    [ ! -e "$own/plain.$1" ] || return 0
    agreed=
    for _ in 1 2 3; do
        chain=$(curl -q -sk --noproxy '*' --head --max-time 1 -o /dev/null -w '%{certs}' "https://127.0.0.1:$1/")
        # A port that fails the handshake is left alone from then on, as it would log each try.
        [ $? -ne 35 ] || [ -n "$chain" ] || [ -e "$own/tls.$1" ] || put "$own/plain.$1" ''
        answer=$(printf '%s\n' "$chain" | sed '/END CERTIFICATE/q' | read_certificates)
        [ -n "$answer" ] && [ "$answer" = "${agreed:-$answer}" ] || return 0
        agreed=$answer
    done
    put "$own/tls.$1" ''
    echo "$agreed"
}

# served, serials: the certificates on the ports of the container $1.
ask_container() {
    served=
    for port in $ports; do
        [ "${port%:*}" != "$1" ] || served=$served$(ask_port "${port#*:}")
    done
    find_leaves "$served"
    serials=$leaves
}

serves_any() {
    for serial; do
        case "$serials " in *" $serial "*) return 0 ;; esac
    done
    return 1
}

# Notes the record in the file $2, a render of the file in home, as loaded by the container $1.
confirm() {
    if restore "$lw_state/loads/${home##*/}.$1" && [ "$use" = env ]; then return 0; fi
    restore "$2" && id=$(random_hex 8) && at=$(date +%s) && save "$lw_state/loads/${home##*/}.$1"
}

# A server can't present a certificate without its key. That key's file has the same sources, or both have none.
confirm_key() {
    restore "$2"
    pair=$sources
    for home in "$own"/files/*; do
        if restore "$home/rendered" && [ "$sources" = "$pair" ] && { [ -n "$pair" ] || alone_has '"key":true'; }; then
            recall_content "$digest"
            [ "$facts $tls_only" != ',"key":true true' ] || confirm "$1" "$home/rendered"
        fi
    done
}

# Whether the file in home is the only one with a fact that matches the pattern $1.
alone_has() {
    [ "$(grep -lE "$1" "$own"/files/*/content.* | sed 's|/content[^/]*$||' | sort -u)" = "$home" ]
}

# Gives what is served to the content with the digest $1, a key store that can't be read, if nothing else can be its origin.
attribute() {
    case $served in '' | *'}{'*) return 1 ;; esac
    alone_has '"(store|served)":' || return 1
    ! grep -qF "$served" "$own"/files/*/content.* && put "$home/content.$1" ",\"served\":true,\"certificates\":[$served]${lw_newline}true"
}

# Compares the file in home with what the container $1 serves. Fails if that is the certificate from before a render.
# shellcheck disable=SC2086 # One argument for each serial.
prove_file() {
    # A render can come while the ports are asked, and it is this one that they may prove.
    cp "$home/rendered" "$own/proving" 2>/dev/null && restore "$own/proving" || return 0
    current=$digest
    find_held "$1"
    recall_content "$held"
    old=$leaves
    recall_content "$current"
    new=$leaves whole=$tls_only
    case $facts in *'"store":'*) sealed=true ;; *) sealed=false ;; esac
    $sealed || { [ -n "$old" ] && [ -n "$new" ] && [ "$old" != "$new" ]; } || return 0
    $asked || ask_container "$1"
    asked=true
    for serial in $old; do
        case "$new " in *" $serial "*) ;; *) ! serves_any "$serial" || return 1 ;; esac
    done
    if $sealed; then
        # With a render in between, a new certificate could be that one's.
        [ "$held" = "$current" ] || { [ -n "$old" ] && restore "$home/previous" && [ "$digest" = "$held" ]; } || return 0
        attribute "$current" && put "$own/served" "$current" && [ "$held" != "$current" ] || return 0
    else
        # The wire says nothing of a password in the same file, or of a certificate that is served elsewhere.
        $whole || return 0
        for serial in $new; do serves_any "$serial" || return 0; done
    fi
    confirm "$1" "$own/proving"
    confirm_key "$1" "$own/proving"
    return 0
}

# Confirms each certificate that the container $1 serves. outdated: the digests of the renders that it has not taken.
prove() {
    outdated='' asked=false
    case $ports in *"$1":*) ;; *) return 0 ;; esac
    for home in "$own"/files/*; do
        prove_file "$1" || outdated="$outdated $current"
    done
}

# Runs in the background, ever more seldom after a change. It finds an app that reloads by itself.
survey() {
    run=$run-survey
    learn_task 2>/dev/null
    recall_task
    for owner in $(for port in $ports; do echo "${port%:*}"; done | sort -u); do prove "$owner"; done
}

# Starts to record which files are opened. watcher: its process; empty if opens can't be seen here.
# A render is a rename, so it watches the directories.
watch_opens() {
    watcher=
    command -v inotifywait >/dev/null || return 0
    for home in "$own"/files/*; do
        dirname "$(readlink -f "$(cat "$home/path")")"
    done >"$own/directories"
    : >"$own/opens"
    inotifywait -m -e open -e access --format '%w%f' --fromfile "$own/directories" >>"$own/opens" 2>&1 &
    watcher=$!
    until grep -q '^Watches established' "$own/opens"; do
        kill -0 "$watcher" 2>/dev/null || { watcher= && return 0; }
        sleep 0.05
    done
}

# unopened: the digests of the renders that the container $1 does not hold, and that nobody has opened.
find_unopened() {
    unopened=
    [ -n "$watcher" ] || return 0
    for home in "$own"/files/*; do
        find_held "$1"
        restore "$home/rendered" && [ "$digest" != "$held" ] || continue
        grep -qxF "$(readlink -f "$(cat "$home/path")")" "$own/opens" || unopened="$unopened $digest"
    done
}
