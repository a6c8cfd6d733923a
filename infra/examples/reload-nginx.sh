#!/bin/sh
# A change script that reloads nginx, verifies that it serves the new certificate, and only then confirms the load.
#   leasewatch.change-script = ["/usr/local/bin/reload-nginx.sh"]
# nginx answers a reload with success even if it then keeps the old certificate, so the wire is the only proof.
# It needs openssl. Arguments go to nginx, such as -c FILE.
set -eu

hook=${LEASEWATCH_STATE:-/leasewatch}/leasewatch-hook
certificate=${TLS_CERTIFICATE:-/secrets/tls.crt}
key=${TLS_KEY:-/secrets/tls.key}
address=${TLS_ADDRESS:-127.0.0.1:443}

# The note comes first: a render that lands during the reload must not count as loaded.
ticket=$("$hook" loaded --file "$certificate" --file "$key" --begin)
wanted=$(openssl x509 -in "$certificate" -noout -serial)

nginx "$@" -t -q
nginx "$@" -s reload

for _ in 1 2 3 4 5 6 7 8 9 10; do
    served=$(openssl s_client -connect "$address" </dev/null 2>/dev/null | openssl x509 -noout -serial 2>/dev/null) || :
    if [ "$served" = "$wanted" ]; then
        exec "$hook" loaded --commit "$ticket"
    fi
    sleep 1
done
echo "nginx serves ${served:-no certificate} on $address, not $wanted" >&2
exit 1
