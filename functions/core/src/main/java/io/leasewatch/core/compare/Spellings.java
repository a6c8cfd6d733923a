package io.leasewatch.core.compare;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.VaultPath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which Vault's CLI, its API and its policies spell the path that a task read. */
final class Spellings {
    private static final Pattern ROLE = Pattern.compile("(.+?)/(?:issuer/[^/]+/)?(?:creds|sts|issue|sign|roles?)/(.+)");
    private static final Pattern STATIC_ROLE = Pattern.compile("(.+?)/static-(?:cred|role)s?/(.+)");

    private Spellings() {}

    static Set<String> of(CredentialCheck.Kind kind, String path, Answer answer) {
        Set<String> spellings = new HashSet<>(List.of(path, VaultPath.decode(path)));
        if (kind == CredentialCheck.Kind.KV2 || kind == CredentialCheck.Kind.UNKNOWN) {
            spellings.addAll(ofKv2(VaultPath.decode(path), kv2Name(path, answer)));
        }
        if (kind != CredentialCheck.Kind.KV2 && kind != CredentialCheck.Kind.KV1) {
            spellings.addAll(ofRole(ROLE, path, "creds", "sts", "issue", "sign", "roles", "role"));
            spellings.addAll(ofRole(STATIC_ROLE, path, "static-creds", "static-cred", "static-roles", "static-role"));
        }
        return spellings;
    }

    /** The path as {@code vault kv} takes it. */
    static String kv2Name(String path, Answer answer) {
        return answer instanceof Answer.Kv2 kv ? kv.name() : path.replaceFirst("/(data|metadata)/", "/");
    }

    /** A mount can have slashes in it. If the task's own spelling does not show where it ends, each place is tried. */
    private static List<String> ofKv2(String path, String name) {
        List<Integer> slashes = IntStream.range(0, name.length())
                .filter(at -> name.charAt(at) == '/')
                .boxed()
                .toList();
        List<Integer> mountEnds = slashes.stream()
                .filter(at -> apiPaths(name, at).anyMatch(path::equals))
                .findFirst()
                .map(List::of)
                .orElse(slashes);
        return Stream.concat(Stream.of(name), mountEnds.stream().flatMap(at -> apiPaths(name, at)))
                .toList();
    }

    private static Stream<String> apiPaths(String name, int mountEnd) {
        return Stream.of("/data", "/metadata")
                .map(word -> name.substring(0, mountEnd) + word + name.substring(mountEnd));
    }

    private static List<String> ofRole(Pattern shape, String path, String... words) {
        Matcher parts = shape.matcher(path);
        return parts.matches()
                ? Stream.of(words)
                        .map(word -> parts.group(1) + "/" + word + "/" + parts.group(2))
                        .toList()
                : List.of();
    }
}
