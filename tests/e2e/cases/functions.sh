# shellcheck shell=bash
# What the cases may call.
T='[01/Jan/2024:00:00:00 +0000]'

hit() { # IP URL STATUS BYTES [TIME]: a line of an access log
  local time=${5:+[$5]}
  echo "$1 - - ${time:-$T} \"GET $2 HTTP/1.1\" $3 $4 \"-\" \"x\""
}

keys() { # LINES DISTINCT: random keys, a tenth of them from a few hot ones
  awk -v lines="$1" -v distinct="$2" 'BEGIN {
    srand(1)
    while (lines--) print "key" int(rand() < 0.1 ? 50 * rand() * rand() : distinct * rand())
  }'
}

ranked() { # What `tallyho --all` must print for standard input.
  LC_ALL=C sort | uniq -c | awk '{ count = $1; sub(/^ *[0-9]+ /, ""); print count "\t" $0 }' | sort -s -k1,1nr
}

in_1m() { prlimit --data=$((1 << 20)) --stack=$((256 << 10)) "$@"; }
