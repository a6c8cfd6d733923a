package io.leasewatch.adapters.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.leasewatch.core.reload.Command;
import java.util.ArrayList;
import java.util.List;

/**
 * The command line that ECS Exec is given. Exec reports no exit status, so a shell wraps the command and prints
 * {@code MARKER:WORD:} for {@link Transcript} to find.
 *
 * <p>The agent splits the line as a shell would, and Systems Manager expands double braces in it. So the wrappers are
 * fixed text with no single quote, and everything from a label follows them as escaped, printable ASCII.
 */
final class ExecLine {
    /**
     * Signals the oldest process that shares our mounts (or, if it has left them by chroot, our cgroup). That is the
     * container's first process even where PID 1 is the task's pause container or the host's init. Only shell builtins
     * and world-readable files are used, since root in a container may not inspect another user's processes.
     */
    private static final String SIGNAL = """
            marker=$1; signal=$(printf %b "$2"); first=; oldest=;
            echo "$marker:started:";
            whole() { while read -r line; do echo "$line"; done <"$1"; };
            read -r mounts </proc/self/mountinfo; cgroups=$(whole /proc/self/cgroup);
            for dir in /proc/[0-9]*; do
              if read -r line <"$dir/mountinfo"; then [ "$line" = "$mounts" ] || continue;
              else [ "$(whole "$dir/cgroup")" = "$cgroups" ] || continue; fi;
              read -r line <"$dir/stat" || continue;
              set -- ${line##*) }; pid=${dir##*/};
              if [ -z "$first" ] || [ "${20}" -lt "$oldest" ]; then first=$pid; oldest=${20};
              elif [ "${20}" -eq "$oldest" ] && [ "$pid" -lt "$first" ]; then first=$pid; fi;
            done 2>/dev/null;
            if [ -z "$first" ] || [ "$first" = $$ ]; then echo "$marker:no-process:"; exit; fi;
            kill -s "${signal#SIG}" "$first";
            echo "$marker:$?:"
            """;

    /** Races the script against a timer. The wrapper leads the terminal's process group, so it can end all of it. */
    private static final String SCRIPT = """
            marker=$1; seconds=$2; shift 2;
            for word do word=$(printf "%b." "$word"); shift; set -- "$@" "${word%.}"; done;
            echo "$marker:started:";
            sleep "$seconds" & timer=$!;
            ( (exec "$@"); echo "$marker:$?:"; kill -KILL "$timer" 2>/dev/null ) </dev/null &
            if wait "$timer" 2>/dev/null; then echo "$marker:timed-out:"; kill -KILL -$$; fi;
            wait
            """;

    private ExecLine() {}

    static String of(Command command, String marker) {
        List<String> words = new ArrayList<>(List.of(marker));
        String wrapper = SCRIPT;
        if (command instanceof Command.Signal signal) {
            wrapper = SIGNAL;
            words.add(signal.name());
        } else if (command instanceof Command.Script script) {
            words.add(Long.toString(Math.max(1, script.timeout().plusMillis(999).toSeconds())));
            words.addAll(script.arguments());
        }
        return "/bin/sh -c '" + wrapper.lines().map(String::strip).collect(joining(" ")) + "' leasewatch "
                + words.stream().map(ExecLine::quote).collect(joining(" "));
    }

    /** In the octal escapes of {@code printf %b}. */
    private static String quote(String word) {
        var quoted = new StringBuilder("'");
        for (byte b : word.getBytes(UTF_8)) {
            boolean plain = b > 0 && (Character.isLetterOrDigit(b) || " -_./=:,".indexOf(b) >= 0);
            quoted.append(plain ? Character.toString(b) : "\\0%03o".formatted(b & 0xff));
        }
        return quoted.append('\'').toString();
    }
}
