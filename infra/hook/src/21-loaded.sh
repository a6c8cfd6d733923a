# ---- In the app's container: noting a reload

note_reload() {
    key_of "$1" || return 1
    # No reload changes a process's environment.
    if restore "$lw_state/loads/$key.$container" && [ "$use" = env ]; then return 0; fi
    if sight_file "$1"; then save "$lw_state/pending/$key.$container.$run"; fi
}

# Notes the files as pending, and prints the ticket.
begin() (
    if ! open_notes; then
        warn_unwritable "this reload is not noted"
        exit 1
    fi
    find "$lw_state/pending" -type f -mmin +1440 -exec rm -f {} + 2>/dev/null
    [ "${1:-}" = --file ] || each_file note_reload
    while [ "${1:-}" = --file ]; do
        tidy "$2"
        note_reload "$path"
        shift 2
    done
    $written || warn_unwritable "this reload is not noted"
    echo "$run"
)

commit() (
    for note in "$lw_state"/pending/*."$1"; do
        if [ ! -f "$note" ]; then
            warn "nothing to commit: the ticket is unknown or used, or LEASEWATCH_FILES names no file that a reload reads."
            exit 1
        fi
        name=${note##*/}
        mv -f "$note" "$lw_state/loads/${name%.*}" || exit 1
    done
)

# lw_skip, lw_form: how many arguments are --file options, and the one that follows them.
parse_loaded() {
    lw_skip=0
    while [ "${1:-}" = --file ] && [ $# -ge 2 ]; do
        shift 2
        lw_skip=$((lw_skip + 2))
    done
    lw_form=${1:-}:$#
}

run_loaded() {
    parse_loaded "$@"
    case $lw_form in
        --begin:1) begin "$@" ;;
        --commit:2) shift $lw_skip && commit "$2" ;;
        --:1) refuse "loaded needs the reload command after --." ;;
        --:*)
            lw_ticket=$(begin "$@" </dev/null)
            shift $((lw_skip + 1))
            "$@"
            lw_status=$?
            if [ -z "$lw_ticket" ]; then
                :
            elif [ $lw_status -eq 0 ]; then
                commit "$lw_ticket"
            else
                rm -f "$lw_state"/pending/*."$lw_ticket"
            fi
            return $lw_status
            ;;
        *) refuse "loaded must see the files before the app reads them: give it -- CMD, or --begin and then --commit." ;;
    esac
}
