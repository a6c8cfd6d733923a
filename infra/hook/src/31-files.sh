# ---- The reporter: what the files hold, and what was loaded

# json: $1 as a JSON string in ASCII. SQS refuses a whole message for one byte that is not UTF-8.
quote() {
    case $1 in
        *[!\ -~]* | *[\"\\]*) ;;
        *) json=\"$1\" && return ;;
    esac
    json=\"$(printf %s "$1" | od -An -v -tu1 | awk '
        function emit(c) {
            if (c > 65535) printf "\\u%04x\\u%04x", 55232 + int(c / 1024), 56320 + c % 1024
            else if (c < 32 || c > 126 || c == 34 || c == 92) printf "\\u%04x", c
            else printf "%c", c
        }
        { for (i = 1; i <= NF; i++) {
            b = $i + 0
            if (more && b >= 128 && b < 192) { code = code * 64 + b % 64; if (!--more) emit(code); continue }
            if (more) { more = 0; emit(65533) }
            if (b < 128) emit(b)
            else if (b < 194 || b > 244) emit(65533)
            else { more = b < 224 ? 1 : b < 240 ? 2 : 3; code = b % (more == 1 ? 32 : more == 2 ? 16 : 8) }
        } }
        END { if (more) emit(65533) }')\"
}

# fields: the current record as JSON members. described: gains its digest.
describe() {
    described="$described $digest" facts=
    [ ! -f "$home/content.$digest" ] || read -r facts <"$home/content.$digest"
    fields="\"digest\":\"$digest\",\"at\":$at$facts"
    [ "$pairing" != unpaired ] || return 0
    list='' count=0 rest=${sources#"$lw_newline"}${sources:+$lw_newline}
    while [ -n "$rest" ]; do
        # An earlier leasewatch refuses the whole receipt for a 201st line.
        [ $((count += 1)) -le 200 ] || { list='"too-many-lines"' && break; }
        quote "${rest%%"$lw_newline"*}"
        list=$list,$json rest=${rest#*"$lw_newline"}
    done
    fields="$fields,\"sources\":[${list#,}]"
}

# Gives the current record the sources of the record in the file $1, if that one paired with the same content.
borrow_sources() {
    [ "$pairing" != paired ] && [ -f "$1" ] || return 1
    {
        read -r _ their_digest _ their_pairing _
        [ "$their_digest $their_pairing" = "$digest paired" ] || return 1
        pairing=paired sources=
        while IFS= read -r line; do sources=$sources$lw_newline$line; done
    } <"$1"
}

# Brings the record in the file $1, a load or the first render, up to date with what is rendered.
follow() {
    restore "$1" || return 1
    if borrow_sources "$home/rendered" || borrow_sources "$home/previous"; then save "$1"; fi
    if [ "$changed" = false ] && [ "${rendered:-$digest}" != "$digest" ]; then
        changed=true
        save "$1"
    fi
    describe
}

# rendered, members: the digest of the file $1 and its JSON, both empty while it is missing.
note_render() {
    rendered='' members='' last_digest='' last_at='' last=''
    if restore "$home/rendered"; then last_digest=$digest last_at=$at last=$pairing$sources; fi
    if ! sight_file "$1"; then
        [ ! -e "$1" ] || warn "can't read $1. Run the reporter as root, or as a user that may read the secret files."
        return 0
    fi
    rendered=$digest
    note_content "$1"
    if [ "$digest" = "$last_digest" ]; then
        at=$last_at
        # The sources file is written first, so for a moment it belongs to the next render.
        borrow_sources "$home/rendered"
        [ "$pairing$sources" = "$last" ] || save "$home/rendered"
    else
        [ -f "$home/first" ] || save "$home/first"
        [ -z "$last_digest" ] || cp "$home/rendered" "$home/previous" 2>/dev/null || written=false
        save "$home/rendered"
    fi
    describe
    members=",\"rendered\":{$fields}"
}

# entry: the JSON of the file whose records are in the directory $1. loaded: how many loads it has.
# drift: gains its digest if the app may not hold it.
scan_file() {
    home=$1 notes='' loads='' loaded=0 described='' behind=false
    file=$(cat "$home/path" && echo .) || return 1
    file=${file%??}
    # Notes are read before the file, so a difference is always a change *since* the note. Pending ones come first,
    # so that one committed meanwhile is not missed.
    for stage in pending loads; do
        for note in "$lw_state/$stage/${home##*/}".*; do
            restore "$note" || continue
            [ -f "$home/note.$id" ] || save "$home/note.$id"
            notes="$notes $stage/$id/${note##*.}"
        done
    done
    note_render "$file"
    if follow "$home/first"; then members="$members,\"first\":{$fields,\"changed\":$changed}" behind=$changed; fi
    for note in "$home"/note.*; do
        case $notes in */"${note##*.}"/*) ;; *) [ ! -e "$note" ] || rm -f "$note" ;; esac
    done
    set -f
    for note in $notes; do
        stage=${note%%/*} note=${note#*/}
        follow "$home/note.${note%/*}" && [ "$stage" = loads ] || continue
        quote "${note#*/}"
        if [ "$loaded" -eq 0 ] || [ "$changed" = true ]; then behind=$changed; fi
        [ "$use" != env ] || fields="$fields,\"env\":true"
        loads="$loads,{$fields,\"by\":$json,\"changed\":$changed}" loaded=$((loaded + 1))
    done
    set +f
    [ "$behind" = false ] || drift="$drift $rendered"
    if [ "${rendered:-$last_digest}" != "$last_digest" ]; then
        for kept in "$home"/content.*; do
            case "$described $last_digest" in *"${kept##*.}"*) ;; *) rm -f "$kept" ;; esac
        done
    fi
    quote "$file"
    entry="{\"path\":$json$members,\"loads\":[${loads#,}]}"
}

# A file that is first seen long after the start is marked late: an unwrapped app did not load it when it started.
enrol() {
    key_of "$1" || return 1
    [ ! -f "$own/files/$key/path" ] || return 0
    mkdir -p "$own/files/$key" 2>/dev/null
    put "$own/files/$key/path" "$1" || return 1
    if [ -f "$lw_state/ready" ] && read -r ready_at <"$lw_state/ready" && [ $((now - ready_at)) -gt "$forget_after" ]; then
        put "$own/files/$key/late" "$now"
    fi
}

# Forgets the missing file in home if it has been gone for long enough. If it has not, sets when to look again.
forget() {
    gone_at=$now
    if [ -f "$home/gone" ]; then read -r gone_at <"$home/gone"; else put "$home/gone" "$now"; fi
    left=$((gone_at + forget_after - now))
    [ $left -ge 0 ] || { rm -rf "$home" && return 0; }
    [ -n "$rescan_at" ] && [ "$rescan_at" -le $((clock + left)) ] || rescan_at=$((clock + left + 1))
    return 1
}

# files: the JSON of the files that are there, and then of as many missing ones as fit, those that were loaded first.
# problem: why there are none.
scan() {
    now=$(date +%s) files='' drift='' listed=0 problem='' rescan_at='' gone_loaded='' gone_early='' gone_late=''
    each_file enrol
    for directory in "$own"/files/*; do
        [ -f "$directory/path" ] || continue
        scan_file "$directory" || continue
        [ "$loaded" -le 200 ] || problem=too-large
        if [ -e "$file" ]; then
            [ ! -e "$home/gone" ] || rm -f "$home/gone"
            files=$files,$entry listed=$((listed + 1))
        elif [ -n "$notes" ]; then
            gone_loaded=$gone_loaded$entry$lw_newline
        elif [ ! -e "$home/late" ]; then
            gone_early=$gone_early$entry$lw_newline
        elif ! forget; then
            gone_late=$gone_late$entry$lw_newline
        fi
    done
    [ $listed -le 200 ] || problem=too-large
    add_missing
    files=${files#,}
    if $found_all && [ ! -e "$lw_state/ready" ]; then put "$lw_state/ready" "$now"; fi
}

add_missing() {
    set -f
    IFS=$lw_newline
    for entry in $gone_loaded $gone_early $gone_late; do
        # The rest of 128 KiB is for the receipt's other members.
        if [ $((listed += 1)) -le 200 ] && [ $((${#files} + ${#entry})) -lt 130000 ]; then
            files=$files,$entry
        else
            $trimmed || warn "some files that no longer exist are left out of the receipt, which has no room for them."
            trimmed=true
        fi
    done
    unset IFS
    set +f
}

# No tidy path holds three slashes in a row.
list_file() { listed=$listed$1///$1.sources///; }

# Prints something that differs whenever a scan would, for the price of one process.
fingerprint() {
    listed=
    each_file list_file
    set -- "$lw_state"/pending/* "$lw_state"/loads/* "$lw_state"/relays/* "$own/served"
    while [ -n "$listed" ]; do
        set -- "$@" "${listed%%///*}"
        listed=${listed#*///}
    done
    for name; do
        shift
        [ ! -f "$name" ] || set -- "$@" "$name"
    done
    exec sha256sum /dev/null "$@" 2>&1
}
