# ---- The reporter: what is inside a file

# For awk: byte(i) of the base64 text in body.
lw_base64='
    function sextet(i) { return index(alphabet, substr(body, i + 1, 1)) - 1 }
    function byte(i,  k, at, scale) {
        k = i % 3; at = (i - k) / 3 * 4 + k
        scale = k == 0 ? 4 : k == 1 ? 16 : 64
        return (sextet(at) * scale + int(sextet(at + 1) * scale / 64)) % 256
    }
    BEGIN { alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" }'

# Prints the serials and dates of the PEM certificates on its input as JSON objects, with {} for a broken one.
# Nothing else of the input is ever printed. docs/receipts.md says which certificates are chosen.
read_certificates() {
    tr -d '\000' | awk "$lw_base64"'
        function hex(from, to,  text) { while (from < to) text = text sprintf("%02x", byte(from++)); return text }
        # Whether the DER element at i has the tag and is whole. Its content runs from start to end.
        function element(i, tag,  n, size) {
            if (i + 2 > bytes || byte(i) != tag) return 0
            size = byte(i + 1); start = i + 2
            if (size > 131) return 0
            if (size > 127) { n = size - 128; size = 0; while (n--) size = size * 256 + byte(start++) }
            end = start + size
            return end <= bytes
        }
        function moment(i,  t) {
            if (!element(i, 23) && !element(i, 24) || end - start > 15) return ""
            for (i = start; i < end; i++) t = t sprintf("%c", byte(i))
            if (length(t) == 13) t = (t ~ /^[0-4]/ ? "20" : "19") t
            if (length(t) != 15 || t !~ /^[0-9]+Z$/) return ""
            return substr(t, 1, 4) "-" substr(t, 5, 2) "-" substr(t, 7, 2) "T" substr(t, 9, 2) ":" substr(t, 11, 2) ":" substr(t, 13)
        }
        # Whether the extensions at i have basicConstraints (2.5.29.19) with CA:TRUE.
        function authority(i,  last) {
            if (!element(i, 163) || !element(start, 48)) return 0
            last = end
            for (i = start; i < last && element(i, 48); i = end)
                if (hex(start, start + 5) == "0603551d13") return hex(start + 5, end) ~ /^(0101..)?04..30..0101ff/
            return 0
        }
        function certificate(  versioned, serial, from, until, issuer, issuer_end, ca, entry) {
            gsub(/\\+u002[bB]/, "+", body); gsub(/\\+(u00[0-9a-fA-F][0-9a-fA-F]|[nrt])/, "", body)
            gsub("[^A-Za-z0-9+/]", "", body)
            bytes = int(length(body) * 3 / 4)
            if (!element(0, 48) || !element(start, 48)) return 0
            versioned = element(start, 160)
            if (!element(versioned ? end : start, 2) || end - start > 40) return 0
            serial = hex(start + (end - start > 1 && byte(start) == 0), end)
            if (!element(end, 48) || !element(end, 48)) return 0
            issuer = start; issuer_end = end
            if (!element(end, 48) || (from = moment(start)) == "" || (until = moment(end)) == "" || !element(end, 48)) return 0
            # The oldest roots have no extensions, and are known by having issued themselves.
            ca = versioned ? element(end, 48) && authority(end) : hex(issuer, issuer_end) == hex(start, end)
            entry = "{\"until\":\"" until "\",\"from\":\"" from "\",\"serial\":\"" serial "\"" (ca ? ",\"ca\":true}" : "}")
            if (seen[entry]++) return 1
            if (!ca) leaves[entry] = 1
            else if (++authorities <= 4) chain = chain "," entry
            return 1
        }
        BEGIN { RS = "-" }
        $0 == "" { next }
        /^BEGIN (TRUSTED |X509 )?CERTIFICATE$/ { if (stage) broken = 1; stage = 1; next }
        stage == 1 { body = $0; stage = 2; next }
        stage == 2 { if ($0 !~ /^END (TRUSTED |X509 )?CERTIFICATE/ || !certificate()) broken = 1; stage = 0 }
        END {
            for (n = 0; n < 8; n++) {
                first = ""
                for (leaf in leaves) if (first == "" || leaf < first) first = leaf
                if (first == "") break
                list = list "," first; delete leaves[first]
            }
            print substr(list (authorities > 4 ? "" : chain) (broken || stage ? ",{}" : ""), 2)
        }'
}

# Prints as PEM whatever is shaped like a certificate in the binary file $1. DER, JKS and JCEKS all hold them in clear.
embedded_certificates() {
    head -c 1048576 "$1" | od -An -v -tx1 | tr -d ' \n' | awk "$lw_base64"'
        function number(digits,  i, n) {
            for (i = 1; i <= length(digits); i++) n = n * 16 + index("123456789abcdef", substr(digits, i, 1))
            return n
        }
        { while (match($0, /30(82....|81..)30(82....|81..)(a0030201..)?02/)) {
            text = substr($0, RSTART); size = 1
            if ((skipped + RSTART) % 2) {
                size = text ~ /^3082/ ? 8 + 2 * number(substr(text, 5, 4)) : 6 + 2 * number(substr(text, 5, 2))
                der = substr(text, 1, size) "00"
                print "-----BEGIN CERTIFICATE-----"
                for (i = 1; i <= size; i += 3) {
                    n = number(substr(der, i, 3))
                    printf "%s%s", substr(alphabet, int(n / 64) + 1, 1), substr(alphabet, n % 64 + 1, 1)
                }
                print "\n-----END CERTIFICATE-----"
            }
            skipped += RSTART - 1 + size; $0 = substr(text, size + 1)
        } }'
}

# Prints the hash of its input without the SSH certificates and JWTs that have an end, and then the start and the end of
# the one that ends first. Prints no times if there is none.
read_expiring() {
    tr -d '\000' | awk "$lw_base64"'
        function number(at, size,  n) { while (size--) n = n * 256 + byte(at++); return n }
        function skip(at, strings) { while (strings-- && at + 4 <= bytes) at += 4 + number(at, 4); return at }
        function ssh(type,  at) {
            bytes = int(length(body) * 3 / 4)
            # The type, a nonce and the public key; the serial and the kind; the id and the principals.
            at = skip(0, 3 + (type ~ /dss/ ? 3 : type !~ /ed25519/) + (type ~ /^sk-/))
            at = skip(at + 12, 2)
            if (at + 16 <= bytes) { from = number(at, 8); until = number(at + 8, 8) }
        }
        function claim(claims, name,  least, n) {
            while (match(claims, "\"" name "\" *: *[0-9]+")) {
                n = substr(claims, RSTART, RLENGTH); claims = substr(claims, RSTART + RLENGTH); sub(/.*:/, "", n)
                if (!least || n + 0 < least) least = n + 0
            }
            return least + 0
        }
        function jwt(  i, claims) {
            gsub(/-/, "+", body); gsub(/_/, "/", body)
            for (i = 0; i < int(length(body) * 3 / 4); i++) claims = claims sprintf("%c", byte(i))
            from = claim(claims, "iat"); until = claim(claims, "exp")
        }
        { while (match($0, /eyJ[A-Za-z0-9_-]+\.eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*|(sk-|ssh-|ecdsa-)[a-z0-9-]+-cert-v01@openssh\.com [A-Za-z0-9+\/=]+/)) {
            before = substr($0, 1, RSTART - 1); found = substr($0, RSTART, RLENGTH); $0 = substr($0, RSTART + RLENGTH)
            until = 0; split(found, part, found ~ / / ? " " : "."); body = part[2]
            if (found ~ / /) ssh(part[1]); else jwt()
            ends = until > 0 && until < 253402300800
            if (ends && (!first || until < first)) { first = until; since = from < until ? from : 0 }
            printf "%s%s", before, (ends ? "" : found) | "sha256sum"
          }
          print | "sha256sum" }
        END { close("sha256sum"); if (first) printf "%.0f %.0f\n", since, first }'
}

# facts: the JSON members that say what the file $1 holds, each after a comma.
# tls_only: whether it holds nothing but certificates and keys.
read_content() {
    facts='' certificates='' tls_only=true
    magic=$(od -An -tx1 -N12 "$1" | tr -d ' \n')
    case $magic in
        308[0-3]* | feedfeed* | cececece*)
            # Much else is DER too, such as a key or a CRL, so what can't be read here is not a broken certificate.
            certificates=$(embedded_certificates "$1" | read_certificates | sed 's/,*{}$//')
            case $magic in
                3080020103* | 3081??020103* | 3082????020103* | 3083??????020103*)
                    [ -n "$certificates" ] || facts=',"store":"pkcs12"'
                    ;;
                30*) ;;
                *) [ "$(wc -c <"$1")" -le 1048576 ] || facts=',"store":"jks"' ;;
            esac
            ;;
        *)
            if grep -q 'BEGIN .*CERTIFICATE' "$1"; then certificates=$(read_certificates <"$1") || certificates='{}'; fi
            if grep -q 'BEGIN .*PRIVATE KEY' "$1"; then facts=',"key":true'; fi
            if [ -z "$facts$certificates" ] || sed '/^-----BEGIN/,/^-----END/d' "$1" | grep -q '[^[:space:]]'; then tls_only=false; fi
            if grep -q -e '\.eyJ' -e '-cert-v01@openssh' "$1"; then note_expiring "$1"; fi
            ;;
    esac
    facts=$facts${certificates:+,\"certificates\":[$certificates]}
}

note_expiring() {
    # shellcheck disable=SC2046 # The hash, a dash, and two times.
    set -- $(read_expiring <"$1")
    [ $# -eq 4 ] && hash_text "$salt $1" && facts="$facts,\"expiring\":{\"from\":$3,\"until\":$4,\"rest\":\"$hex\"}"
}

# Keeps the facts about the file $1 under the current record's digest, where every record of that content finds them.
note_content() {
    [ ! -f "$home/content.$digest" ] || return 0
    read_content "$1"
    # If the file was replaced meanwhile, they are another content's.
    hex=$(sha256sum <"$1") && hash_text "$salt ${hex%% *}" && [ "$hex" = "$digest" ] || return 0
    put "$home/content.$digest" "$facts$lw_newline$tls_only"
}
