# shellcheck shell=bash
# How Grantline starts Java, from an archive or from the source tree.
# Written for bash 3.2 and BSD tools, which is what macOS has.

fail() {
  echo "grantline: $1" >&2
  exit 2
}

# Sets $java, $java_version (17.0.15) and $java_release (17).
find_java() {
  local release version
  if [[ -n ${JAVA_HOME:-} ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || fail "JAVA_HOME ($JAVA_HOME) has no bin/java; point it at a JDK 17 or newer, or unset it"
  else
    java=$(command -v java) || fail "Java was not found; install a JDK 17 or newer, or set JAVA_HOME"
  fi
  # Reading the release file saves starting a JVM just to ask.
  release=$(readlink -f "$java")
  release=${release%/*}/../release
  if [[ -r $release ]]; then version=$(<"$release"); else version=$("$java" -version 2>&1) || true; fi
  local pattern='(JAVA_VERSION=|version )"(([0-9]+)[^"]*)"'
  [[ $version =~ $pattern ]] || fail "$java does not run; install a JDK 17 or newer, or set JAVA_HOME"
  java_version=${BASH_REMATCH[2]}
  java_release=${BASH_REMATCH[3]}
  ((java_release >= 17)) || fail "$java is Java $java_version; install a JDK 17 or newer, or set JAVA_HOME"
}

# Sets $jvm_flags for a command line.
choose_flags() {
  # The heap grows only as needed, up to 70% of the machine or container. Without compressed
  # pointers, which Java would give up on a large machine, it would need half as much again.
  jvm_flags=(-XX:+UseSerialGC -XX:MaxRAMPercentage=70 -XX:+UseCompressedOops
    -Djava.util.concurrent.ForkJoinPool.common.parallelism=2
    -Xlog:disable '-Xlog:all=warning,cds*=off:stderr')
  # The embedded broker unmaps its indexes that way, and newer JVMs would warn of it.
  ((java_release < 24)) || jvm_flags+=(--sun-misc-unsafe-memory-access=allow)
  case ${1:-} in
    # A server is restarted rather than left half alive. A short command says what did not fit.
    run | bridge | topology | sink | serve | broker | demo) jvm_flags+=(-XX:+ExitOnOutOfMemoryError) ;;
  esac
  case ${1:-} in
    # Revocations are rare, so by default their path would still be interpreted when one comes.
    run | bridge | sink | broker) jvm_flags+=(-XX:CompileThresholdScaling=0.02) ;;
  esac
  case ${1:-} in
    # These hold whole clusters. By default the heap would grow to 2.5 times what is in use.
    run | bridge | topology | sink | ingest | restore | scan) jvm_flags+=(-XX:MinHeapFreeRatio=20 -XX:MaxNewSize=64m) ;;
  esac
  case "${1:-} ${2:-}" in
    # These compute for long, so the optimising compiler and a roomy young generation pay.
    "topology "* | "audit verify") jvm_flags+=(-Xms256m -Xmn128m) ;;
    # These are short or very long, by their input. Only code that stays hot is optimised.
    "ingest "* | "restore "*) jvm_flags+=(-Xms48m -XX:Tier4InvocationThreshold=15000 -XX:Tier4MinInvocationThreshold=2000 -XX:Tier4CompileThreshold=40000) ;;
    # It holds two versions of a repository, and would spend a sixth of its time growing the heap.
    "gate "*) jvm_flags+=(-Xms256m -Xmn128m -XX:TieredStopAtLevel=1) ;;
    # The rest mostly wait or soon end. That compiler would cost them more than it saves.
    *) jvm_flags+=(-Xms48m -XX:TieredStopAtLevel=1) ;;
  esac
}

# Saves the classes that a short command loads, ready to be mapped. Java runs without them too.
archive_classes() {
  [[ -d ${classes%/*} ]] || mkdir -p "${classes%/*}" 2>/dev/null || return 0
  [[ -w ${classes%/*} ]] || return 0
  "$java" "${jvm_flags[@]}" -XX:ArchiveClassesAtExit="$classes.$$" -cp "$jar" \
    dev.grantline.cli.Rehearsal "$examples" </dev/null >/dev/null 2>&1 || true
  [[ ! -f $classes.$$ ]] || mv -f "$classes.$$" "$classes"
}

# Sets $program to what starts $jar. An operator's jars come after Grantline's own, so they replace
# none of its classes, and the saved classes still fit.
choose_program() {
  local entry entries added=
  [[ ! -d ${jar%/*}/plugins ]] || added=":${jar%/*}/plugins/*"
  IFS=: read -ra entries <<<"${GRANTLINE_CLASSPATH:-}"
  for entry in ${entries[@]+"${entries[@]}"}; do
    [[ -n $entry ]] || continue
    [[ -r ${entry%\*} ]] || fail "GRANTLINE_CLASSPATH names $entry, which cannot be read; give jars or FOLDER/*, with colons"
    added+=:$entry
  done
  program=(-jar "$jar")
  if [[ -n $added ]]; then
    program=(-cp "$jar$added" dev.grantline.cli.Grantline)
    # Only -jar reads this permission from the jar's manifest.
    ((java_release < 24)) || program=(--enable-native-access=ALL-UNNAMED "${program[@]}")
  fi
}

# launch JAR EXAMPLES CACHE ARGUMENT...: after find_java, becomes Grantline.
launch() {
  local jar=$1 examples=$2 classes=$3/classes-$java_version.jsa
  shift 3
  choose_flags "$@"
  choose_program
  [[ $classes -nt $jar ]] || archive_classes
  # glibc would keep eight pools of native memory for each core, and seldom give any back.
  export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-4}
  set -f
  # shellcheck disable=SC2086 # The options are meant to be split into words. They come last, to win.
  exec "$java" "${jvm_flags[@]}" -XX:SharedArchiveFile="$classes" ${GRANTLINE_JAVA_OPTS:-} "${program[@]}" "$@"
}
