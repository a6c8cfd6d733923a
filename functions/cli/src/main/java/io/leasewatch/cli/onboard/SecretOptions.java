package io.leasewatch.cli.onboard;

import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Mount;
import io.leasewatch.core.UserError;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code onboard} that describe the secrets. */
final class SecretOptions {
    @Option(
            names = "--secret",
            paramLabel = "NAME=PATH",
            description = "Write a new Agent template for the secret at this Vault path. Repeat it for each secret.")
    private List<String> paths = new ArrayList<>();

    @Option(
            names = "--kind",
            paramLabel = "NAME=KIND",
            description =
                    "The kind of secret, if its path does not show it: database, static-role, lease, pki, kv2 or kv1.")
    private List<String> kinds = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "NAME=FILE",
            description = "The file from which the app reads the secret. Default: /secrets/NAME.env, .json or .crt.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "NAME",
            split = ",",
            description = "Load the secret's file into the app's environment variables when it starts.")
    private List<String> envs = new ArrayList<>();

    @Option(
            names = "--common-name",
            paramLabel = "NAME=HOST",
            description = "The common name to request for a certificate.")
    private List<String> commonNames = new ArrayList<>();

    boolean given() {
        return !paths.isEmpty();
    }

    boolean isEnv(String name) {
        return envs.stream().map(SecretOptions::name).anyMatch(name::equals);
    }

    /** The hook's list of files is separated by colons. */
    static boolean isWatchable(String file) {
        return file.matches("(/[^/:\\p{Cntrl}]+){2,}") && !file.contains("/../");
    }

    /** @param learned the files that the Agent renders already, which {@code --env} may name too */
    List<Secret> secrets(List<AgentFiles.File> learned) {
        Map<String, String> pathOf = byName("--secret", paths);
        Map<String, String> kindOf = byName("--kind", kinds);
        Map<String, String> fileOf = byName("--file", files);
        Map<String, String> hostOf = byName("--common-name", commonNames);
        List<String> inEnv = envs.stream().map(SecretOptions::name).toList();
        Set<String> names = new TreeSet<>(pathOf.keySet());
        learned.forEach(file -> names.add(file.name()));
        inEnv.stream().filter(name -> !names.contains(name)).findFirst().ifPresent(name -> {
            throw new UserError("no secret is named %s; did you mean %s?".formatted(name, Words.nearest(name, names)));
        });
        Stream.of(kindOf.keySet(), fileOf.keySet(), hostOf.keySet())
                .flatMap(Collection::stream)
                .forEach(name -> {
                    if (!pathOf.containsKey(name)) {
                        throw new UserError(
                                pathOf.isEmpty()
                                        ? "--kind, --file and --common-name are about a --secret; leave them out"
                                        : "no --secret is named %s; did you mean %s?"
                                                .formatted(name, Words.nearest(name, pathOf.keySet())));
                    }
                });
        List<Secret> secrets = new ArrayList<>();
        pathOf.forEach((name, text) -> {
            VaultPath path = path(name, text);
            Kind kind = kind(name, path, kindOf.get(name));
            String file = Mount.tidy(fileOf.getOrDefault(name, Hook.SECRETS + "/" + name + "." + kind.extension));
            secrets.add(
                    checked(new Secret(name, path, kind, file, inEnv.contains(name), hostOf.getOrDefault(name, ""))));
        });
        Set<String> seen = new TreeSet<>();
        learned.forEach(file -> seen.addAll(List.of(file.name(), file.path())));
        secrets.stream()
                .flatMap(secret -> secret.parts().stream())
                .flatMap(part -> Stream.of(part.name(), part.file()))
                .forEach(taken -> {
                    if (!seen.add(taken)) {
                        throw new UserError(
                                "two secrets would both use " + taken + "; rename one, or give it its own --file");
                    }
                });
        return secrets;
    }

    private static VaultPath path(String name, String text) {
        if (text.contains(",")) {
            throw new UserError("--secret " + name + " has a comma; give each Vault path its own --secret");
        }
        return VaultPath.parse(text);
    }

    private static Kind kind(String name, VaultPath path, @Nullable String chosen) {
        if (chosen != null) {
            return Words.parse(Kind.class, chosen);
        }
        return Kind.of(path)
                .orElseThrow(() -> new UserError(
                        "the path %s does not show its kind; for KV v2 write MOUNT/data/NAME, else add --kind %s=KIND"
                                        .formatted(path, name)
                                + " (database, static-role, lease, pki or kv1)"));
    }

    private static Secret checked(Secret secret) {
        String name = secret.name();
        if (secret.kind() == Kind.KV2 && !secret.path().path().contains("/data/")) {
            throw new UserError(
                    "--secret " + name + ": only Vault knows where the mount ends, so write MOUNT/data/NAME");
        }
        if (secret.kind() != Kind.KV2 && secret.path().pinned() != 0) {
            throw new UserError("--secret " + name + ": only KV v2 has versions; remove ?version");
        }
        if (secret.kind() == Kind.PKI && secret.commonName().isEmpty()) {
            throw new UserError(name + " is a certificate; add --common-name " + name + "=HOST");
        }
        if (secret.kind() != Kind.PKI && !secret.commonName().isEmpty()) {
            throw new UserError(name + " is not a certificate; remove its --common-name");
        }
        if (secret.env() && !secret.kind().rendersVariables()) {
            throw new UserError(
                    name + " is not rendered as NAME=VALUE lines; remove --env " + name + " and read its file");
        }
        if (!isWatchable(secret.file())) {
            throw new UserError("--file " + name + ": write an absolute path with no colon, like /secrets/app.env");
        }
        return secret;
    }

    private static Map<String, String> byName(String option, List<String> pairs) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || parts[1].isBlank() || parts[0].contains("/")) {
                throw new UserError("%s %s: start it with the secret's name, as in %s db=..."
                        .formatted(option, Words.quote(pair), option));
            }
            if (values.put(name(parts[0]), parts[1].strip()) != null) {
                throw new UserError(option + " is given twice for " + name(parts[0]) + "; remove one");
            }
        }
        return values;
    }

    private static String name(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!name.matches("\\w[\\w.-]{0,99}")) {
            throw new UserError(Words.quote(typed) + ": name a secret with up to 100 letters, digits, _ . or -");
        }
        return name;
    }
}
