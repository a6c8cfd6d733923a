package io.leasewatch.cli.onboard;

import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Words;
import java.util.List;

/**
 * A secret to onboard.
 *
 * @param file where the app sees it
 * @param commonName empty unless it is a certificate
 */
record Secret(String name, VaultPath path, Kind kind, String file, boolean env, String commonName) {
    /** One rendered file, with the name that its labels use and the template that renders it. */
    record Part(String name, String file, String template, String fileVariable) {}

    /** A certificate has two: itself, and its key beside it. */
    List<Part> parts() {
        var main = new Part(name, file, Words.of(kind), kind.variablePrefix + "_FILE");
        String key = file.replaceFirst("\\.(crt|cer|pem)$", "") + ".key";
        return kind == Kind.PKI
                ? List.of(main, new Part(name + "-key", key, "pki-key", "PKI_KEY_FILE"))
                : List.of(main);
    }
}
