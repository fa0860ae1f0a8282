#!/usr/bin/env bash
# A Dask cluster that admits only those who hold its key. See docs/deployment.md.
set -euo pipefail

usage="Usage: cluster.sh certificate
       cluster.sh scheduler [--host ADDRESS] [options of dask scheduler]
       cluster.sh worker tls://HOST:8786 [options of dask worker]
       cluster.sh client COMMAND ... --scheduler tls://HOST:8786"

folder=${WSD_TLS:-$HOME/.config/wsd-dask/tls}
cert=$folder/cert.pem key=$folder/key.pem
# Dask gives every role the same rights, so one certificate serves all, as its own authority.
tls=(--tls-ca-file "$cert" --tls-cert "$cert" --tls-key "$key")

fail() { echo "$1" >&2; exit 2; }

role=${1:-}
case $role in
certificate) [ ! -e "$key" ] || fail "$key exists already. Remove it to make a new one." ;;
scheduler | worker | client)
    [ -r "$key" ] || fail "Cannot read $key. Run 'cluster.sh certificate', or set WSD_TLS." ;;
*) fail "$usage" ;;
esac
shift

# The last value of an option wins, so the caller's override these. TLS does not cover Dask's HTTP
# servers, which run even with --no-dashboard: they stay on loopback.
case $role in
certificate)
    umask 077
    mkdir -p "$folder"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 365 \
        -subj /CN=wsd-dask -keyout "$key" -out "$cert"
    echo "Wrote $cert and $key, valid for a year." ;;
scheduler)
    exec dask scheduler --protocol tls "${tls[@]}" \
        --host 127.0.0.1 --dashboard-address 127.0.0.1:8787 "$@" ;;
worker)
    [[ ${1:-} =~ ^tls://(.+):[0-9]+$ ]] || fail "$usage"
    # With no --host, a worker listens on every interface. Take the one that leads to the scheduler.
    host=$(python3 -c 'import sys, distributed.utils as u; print(u.get_ip(sys.argv[1]))' \
        "${BASH_REMATCH[1]}")
    # As for local workers: see "What every cluster needs" in docs/deployment.md.
    export DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE=False
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432
    GLIBC_TUNABLES+=:glibc.malloc.top_pad=67108864:glibc.malloc.trim_threshold=134217728
    # -1 is a process for each core.
    exec dask worker --protocol tls "${tls[@]}" --nworkers -1 --nthreads 1 \
        --host "$host" --no-dashboard --dashboard-address 127.0.0.1:0 "$@" ;;
client) exec wsd "$@" "${tls[@]}" ;;
esac
