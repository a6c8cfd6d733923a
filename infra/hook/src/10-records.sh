#!/bin/sh
# The leasewatch hook: notes what a task's secret files hold and what its processes loaded, and reports both.
# docs/hook.md is the manual, and docs/receipts.md has the formats.
#
# It is one file because it copies itself into images that we don't build; infra/hook/join makes it from infra/hook/src.
# The commands that run there (exec, loaded) need only coreutils or busybox. They work in subshells, and name their own
# variables lw_*, so that the app's environment and umask reach it untouched.
#
# The state volume:
#   leasewatch-hook, salt, ready
#   loads/KEY.CONTAINER            a container's last load of the file whose path hashes to KEY
#   pending/KEY.CONTAINER.ID       a note that is not yet committed
#   reporter/seq, reporter/files/KEY/{path,rendered,previous,first,note.ID,content.DIGEST,late,gone}
#   relays/CONTAINER[.COMMAND]     that the container has a relay; the exit code of its last run of a command
#   reporter/{task,pipes/CONTAINER,commands/COMMAND,done/COMMAND}   what can be ordered, and what came of it
# loads/, pending/ and relays/ are open to every user. Only the reporter writes the rest.

lw_state=${LEASEWATCH_STATE:-/leasewatch}
lw_newline='
'

usage() {
    cat <<'USAGE'
Usage: leasewatch-hook COMMAND
  exec [--env-file F]... -- CMD...   note the secret files as loaded, then become CMD
  loaded [--file F]... -- CMD...     note the files, run CMD, and commit the note if it succeeds
  loaded [--file F]... --begin       note the files and print a ticket: call it before reading them
  loaded --commit TICKET             commit that note: call it once the new values are in use
  report                             watch the files and send receipts to LEASEWATCH_QUEUE_URL
  health                             succeed once the first renders are noted
Example: /leasewatch/leasewatch-hook exec --env-file /secrets/app.env -- java -jar app.jar
USAGE
}

warn() { printf 'leasewatch-hook: %s\n' "$*" >&2; }

refuse() {
    warn "$@"
    usage >&2
    exit 2
}

# ---- Files and records. Functions answer in variables, since a subshell costs a fork.

random_hex() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }

# hex: the SHA-256 of a string.
hash_text() {
    hex=$(printf %s "$1" | sha256sum) && hex=${hex%% *}
}

# key: a name for the path $1 that is safe in a file name.
key_of() {
    hash_text "$1" && key=${hex%????????????????????????????????????????}
}

# path: $1 in the one spelling that the app's container and the reporter agree on.
tidy() {
    case $1 in /*) path=$1 ;; *) path=$PWD/$1 ;; esac
    while :; do
        case $path in
            *//*) path=${path%%//*}/${path#*//} ;;
            */./*) path=${path%%/./*}/${path#*/./} ;;
            ?*/) path=${path%/} ;;
            *) return 0 ;;
        esac
    done
}

# Calls the function $1 with each watched file. found_all: whether every entry of LEASEWATCH_FILES gave one.
each_file() {
    entries=${LEASEWATCH_FILES:-/secrets}: found_all=true
    while [ -n "$entries" ]; do
        entry=${entries%%:*} entries=${entries#*:} found=false
        [ -n "$entry" ] || continue
        tidy "$entry"
        if [ -d "$path" ]; then
            walk "$1" "$path" ""
        elif [ -f "$path" ]; then
            found=true
            "$1" "$path"
        fi
        $found || found_all=false
    done
}

# real: the directory $1 with its links resolved, and a slash at its end.
resolve() { real=$(cd -P "$1" 2>/dev/null && echo "${PWD%/}/"); }

# Calls the function $1 with each file under $2. $3 lists the directories in which a link was followed to get here.
walk() {
    for child in "$2"/* "$2"/.[!.]*; do
        case ${child##*/} in
            *.sources | *.tmp | *.tmp.*) continue ;;
            *[!0-9]*) ;;
            ?????*) continue ;; # Vault Agent renders into a file named by a random number, then renames it.
        esac
        if [ -f "$child" ]; then
            found=true
            "$1" "$child"
        elif [ ! -d "$child" ] || [ "$child" = "$lw_state" ]; then
            continue
        elif [ ! -L "$child" ]; then
            walk "$1" "$child" "$3"
        else
            resolve "$2" || continue
            trail=$3$lw_newline$real
            resolve "$lw_state"
            state=$real
            resolve "$child" || continue
            # A link to one of those directories, or to one above them, is a loop.
            case $trail$lw_newline$state in *"$lw_newline$real"*) ;; *) walk "$1" "$child" "$trail" ;; esac
        fi
    done
}

# salt, run: the task's salt, and a name for this run. Process ids won't do, as they repeat between containers.
open_state() {
    umask 022
    run=$(random_hex 8) && [ -n "$run" ] || return 1
    if [ ! -d "$lw_state/loads" ] || [ ! -d "$lw_state/pending" ] || [ ! -d "$lw_state/relays" ]; then
        mkdir -p "$lw_state" && (umask 0 && mkdir -p "$lw_state/loads" "$lw_state/pending" "$lw_state/relays") || return 1
    fi
    if [ ! -e "$lw_state/salt" ]; then
        # A link fails if its name is taken, so of several creators one wins and nobody reads half a salt.
        salt=$(random_hex 32) && echo "$salt" >"$lw_state/.$run" && ln "$lw_state/.$run" "$lw_state/salt" 2>/dev/null
        rm -f "$lw_state/.$run"
    fi
    read -r salt <"$lw_state/salt" && [ -n "$salt" ]
}

# Replaces the file $1 with the text $2 in one step. written: false once that has failed.
put() {
    { printf '%s\n' "$2" >"${1%/*}/.$run" && mv -f "${1%/*}/.$run" "$1"; } 2>/dev/null && return 0
    rm -f "${1%/*}/.$run" 2>/dev/null
    written=false
    return 1
}

warn_unwritable() {
    warn "can't write to $lw_state, so $1. Mount the state volume there, writable and with free space."
}

# A record is one sighting of a file: id, digest, at, pairing (paired, unpaired or none), changed, use (file or env)
# and sources, a line each.
save() {
    put "$1" "$id $digest $at $pairing $changed $use$sources"
}

restore() {
    [ -f "$1" ] || return 1
    sources=
    {
        read -r id digest at pairing changed use || return 1
        while IFS= read -r line; do sources=$sources$lw_newline$line; done
    } <"$1" || return 1
    case $id$digest in *[!0-9a-f]*) return 1 ;; esac
    case $at in '' | 0* | *[!0-9]*) return 1 ;; esac
    case $changed in true | false) ;; *) return 1 ;; esac
}

# Fills in a record for the file $1 whose content has the hash $2.
sight() {
    hash_text "$salt $2" || return 1
    id=$run digest=$hex at=$now pairing=none changed=false use=file sources=
    [ -e "$1.sources" ] || return 0
    pairing=unpaired
    [ -f "$1.sources" ] && [ -r "$1.sources" ] || return 0
    while read -r line || [ -n "$line" ]; do
        line=${line%[[:cntrl:]]}
        case $line in
            '') ;;
            "sha256 $2" | "sha256 $2 "*) pairing=paired ;;
            sha256*) pairing=unpaired ;;
            *) pairing=unpaired sources=$sources$lw_newline$line ;;
        esac
    done <"$1.sources"
    [ $pairing = paired ] || sources=
}

sight_file() {
    [ -f "$1" ] && [ -r "$1" ] && hex=$(sha256sum <"$1") && sight "$1" "${hex%% *}"
}
