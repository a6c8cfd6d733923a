package io.leasewatch.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of labels. Each method throws a {@link UserError} that says how to write the value. */
final class Values {
    static final int MOST_PATHS = 50;
    static final int MOST_SCRIPT_BYTES = 4096;
    private static final Duration LONGEST_SCRIPT = Duration.ofMinutes(10);
    private static final Duration LONGEST_CONFIRM = Duration.ofMinutes(10);
    private static final int MOST_RESTARTS = 60;
    private static final Pattern LOOPBACK_URL = Pattern.compile(":(\\d+)/[!-~]{0,1000}");
    private static final Pattern SHELL_TEST = Pattern.compile("\\[\\[? .* ]]?\\s*(&&|\\|\\||;)");
    /** Not KILL or STOP, which no process can answer with a reload. */
    private static final List<String> SIGNALS =
            List.of("HUP USR1 USR2 INT QUIT TERM WINCH ALRM CONT TTIN TTOU URG IO PWR".split(" "));

    private Values() {}

    static List<VaultPath> paths(Label label) {
        List<VaultPath> paths = Arrays.stream(label.value().split(label.tag() ? "[\\s,]+" : ",", -1))
                .filter(path -> !path.isBlank())
                .limit(MOST_PATHS + 1)
                .map(VaultPath::parse)
                .toList();
        if (paths.isEmpty() || paths.size() > MOST_PATHS) {
            throw new UserError("name from 1 to " + MOST_PATHS + " Vault paths");
        }
        return paths.stream().distinct().toList();
    }

    static String file(String text) {
        if (!text.startsWith("/") || text.endsWith("/") || text.length() > 4096) {
            throw new UserError(Words.quote(text) + " is not a file's absolute path; write it like /secrets/app.env");
        }
        return text.replaceAll("/{2,}", "/");
    }

    static boolean flag(String text) {
        return Words.choose(List.of("true", "false", "yes", "no"), text) % 2 == 0;
    }

    static String group(String text) {
        if (text.isEmpty() || text.length() > 128) {
            throw new UserError("name the group with 1 to 128 characters");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    static String signal(String text) {
        String name = text.toUpperCase(Locale.ROOT).replaceFirst("^SIG\\s*", "");
        if (!SIGNALS.contains(name)) {
            throw new UserError("%s is not one of %s; did you mean SIG%s?"
                    .formatted(Words.quote(text), String.join(", ", SIGNALS), Words.nearest(name, SIGNALS)));
        }
        return "SIG" + name;
    }

    /** It has no host, so that it can name only the task's own loopback. */
    static String url(String text) {
        Matcher parts = LOOPBACK_URL.matcher(text);
        if (!parts.matches() || !isPort(parts.group(1))) {
            throw new UserError("write the port and the path on the task's own loopback, like :9090/-/reload");
        }
        return text;
    }

    static List<String> ports(String text) {
        List<String> ports = List.of(text.split("[ ,]+", -1));
        if (!ports.stream().allMatch(Values::isPort)) {
            throw new UserError(Words.quote(text) + " is not a list of ports; write it like 8443 or 443,8443");
        }
        return ports;
    }

    private static boolean isPort(String text) {
        return text.matches("[1-9]\\d{0,4}") && Integer.parseInt(text) <= 65535;
    }

    static Duration scriptTimeout(String text) {
        Duration timeout = Times.parse(text);
        if (timeout.toSeconds() < 1 || timeout.compareTo(LONGEST_SCRIPT) > 0) {
            throw new UserError("a script may take from 1s to 10m");
        }
        return timeout;
    }

    static Duration rolloutTimeout(String text) {
        Duration timeout = Times.parse(text);
        if (timeout.toSeconds() < 1) {
            throw new UserError(
                    "every rollout would time out at once; allow it as long as the slowest takes, like 30m");
        }
        return timeout;
    }

    static Duration confirm(String text) {
        Duration time = Times.parse(text);
        if (time.toSeconds() < 1 || time.compareTo(LONGEST_CONFIRM) > 0) {
            throw new UserError("allow the app from 1s to 10m to note a load, like 30s");
        }
        return time;
    }

    static int maxRestarts(String text) {
        int rounds = text.matches("\\d{1,2}") ? Integer.parseInt(text) : 0;
        if (rounds < 1 || rounds > MOST_RESTARTS) {
            throw new UserError(Words.quote(text) + " is not a count from 1 to " + MOST_RESTARTS
                    + "; to restart nothing, set change-mode=noop");
        }
        return rounds;
    }

    /** The only value is {@code none}. */
    static boolean noSources(String text) {
        if (!text.equalsIgnoreCase("none")) {
            throw new UserError(
                    Words.quote(text)
                            + " is not understood; write none if the file has no Vault source, or name its paths in a vault label");
        }
        return true;
    }

    static List<String> script(String text) {
        if (text.getBytes(StandardCharsets.UTF_8).length > MOST_SCRIPT_BYTES) {
            throw new UserError("a script may have up to 4 KiB; put a longer one in the image, and name it here");
        }
        // Broken JSON must not run as a shell line, and a shell line may start with a test: "[ ... ] && ...".
        boolean array = text.startsWith("[") && !SHELL_TEST.matcher(text).lookingAt();
        Optional<JsonNode> json = Json.tree(text).filter(JsonNode::isArray);
        List<String> arguments = json.map(node -> node.valueStream().allMatch(JsonNode::isTextual)
                        ? node.valueStream().map(JsonNode::asText).toList()
                        : List.<String>of())
                .orElse(array || text.isEmpty() ? List.of() : List.of("sh", "-c", text));
        if (arguments.isEmpty()
                || arguments.get(0).isBlank()
                || arguments.stream().anyMatch(a -> a.contains("\0"))) {
            throw new UserError(
                    "write a JSON array of strings, like [\"nginx\", \"-s\", \"reload\"], or a line for sh -c");
        }
        return arguments;
    }
}
