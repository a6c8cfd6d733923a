package io.leasewatch.core.source;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A path as a template or the CLI spells it. Only Vault knows where its mount ends.
 *
 * @param pinned the KV version that {@code ?version=N} asks for, or 0 for the newest
 */
public record VaultPath(String path, int pinned) {
    public static final int LONGEST = 1024;
    private static final Pattern DATA = Pattern.compile("/data(?=/)");
    private static final Pattern QUERY = Pattern.compile("\\?(\\w+)=([^/?]*)$");

    public static VaultPath parse(String text) {
        if (text.length() > LONGEST) {
            throw new UserError("a Vault path may have up to " + LONGEST + " characters");
        }
        String path = text.strip();
        int pinned = 0;
        Matcher query = QUERY.matcher(path);
        if (query.find()) {
            if (!query.group(1).equalsIgnoreCase("version") || !query.group(2).matches("\\d{1,9}")) {
                throw new UserError(Words.quote(query.group()) + " is not understood; pin a version with ?version=N");
            }
            pinned = Integer.parseInt(query.group(2));
            path = path.substring(0, query.start()).strip();
        }
        String tidy = tidy(path)
                .orElseThrow(() -> new UserError(
                        Words.quote(text) + " is not a Vault path; write the mount and the name, like secret/app"));
        return new VaultPath(tidy, pinned);
    }

    /** Drops spare slashes from a decoded path. The result is empty if the path is not a mount and a name. */
    public static Optional<String> tidy(String path) {
        List<String> segments = Arrays.stream(path.split("/"))
                .filter(segment -> !segment.isEmpty())
                .toList();
        if (segments.size() < 2
                || segments.contains(".")
                || segments.contains("..")
                || path.chars().anyMatch(Character::isISOControl)) {
            return Optional.empty();
        }
        return Optional.of(String.join("/", segments));
    }

    /** Decodes a path once, as Vault Agent does. A plus stays a plus, and so does a percent sign that begins no escape. */
    public static String decode(String path) {
        return URLDecoder.decode(
                path.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return pinned == 0 ? path : path + "?version=" + pinned;
    }

    /** The names that a KV v2 path may have without its {@code data/}. There are several if a mount or a folder is named so too. */
    public static Stream<String> withoutData(String path) {
        return DATA.matcher(path).results().map(word -> path.substring(0, word.start()) + path.substring(word.end()));
    }

    /** The paths at which the API may have a KV v2 secret that a template names. A template can leave out {@code data/}. */
    public static Stream<String> apiPaths(String path) {
        return path.contains("/data/")
                ? Stream.of(path)
                : IntStream.range(0, path.length())
                        .filter(at -> path.charAt(at) == '/')
                        .limit(3)
                        .mapToObj(at -> path.substring(0, at) + "/data" + path.substring(at));
    }
}
