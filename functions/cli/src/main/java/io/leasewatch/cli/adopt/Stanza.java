package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One {@code template} stanza of an Agent's configuration. */
record Stanza(Hcl.Block block) {
    private static final int MOST = 500;
    private static final List<String> NEEDED = List.of(
            "writeToFile", "executeTemplate", "scratch", "sha256Hex", "base64Encode", "regexMatch", "regexReplaceAll");

    static List<Stanza> allIn(Hcl.Block root) {
        if (root.all("env_template").findAny().isPresent()) {
            throw new UserError("env_template renders no file, so there is nothing to adopt. In this mode the Agent"
                    + " restarts the app itself; to have a KV secret or a static role watched too, tag the service"
                    + " with leasewatch.secret.NAME.vault");
        }
        if (root.blocks("template").count() > MOST) {
            throw new UserError("it has more than " + MOST + " templates; split it");
        }
        return root.blocks("template").map(Stanza::new).toList();
    }

    Optional<String> source() {
        return block.text("source");
    }

    /** The template itself, if it is inline. */
    Optional<Hcl.Scalar> contents() {
        Optional<Hcl.Scalar> contents = block.scalar("contents");
        if (contents.isPresent() == source().isPresent()) {
            throw new UserError("a template needs either source or contents; give it one of the two");
        }
        return contents;
    }

    String destination() {
        return block.text("destination")
                .orElseThrow(() -> new UserError("the template has no destination; give it one"));
    }

    Delimiters delimiters() {
        return new Delimiters(
                block.text("left_delimiter").orElse(Delimiters.USUAL.left()),
                block.text("right_delimiter").orElse(Delimiters.USUAL.right()));
    }

    /** Refuses a stanza under which the sources file could not be written. */
    Target target() {
        List.of("function_denylist", "function_blacklist").stream()
                .flatMap(block::scalars)
                .map(Hcl.Scalar::text)
                .filter(denied -> NEEDED.stream().anyMatch(function -> matches(denied, function)))
                .findFirst()
                .ifPresent(denied -> {
                    throw new UserError("function_denylist forbids " + denied
                            + ", which writing the sources file needs; take it off the list");
                });
        block.text("sandbox_path")
                .filter(folder -> !destination().startsWith(folder.replaceFirst("/*$", "/")))
                .ifPresent(folder -> {
                    throw new UserError("the destination is outside sandbox_path, where a template may be barred from"
                            + " writing; widen sandbox_path to hold it");
                });
        int mode = block.scalar("perms")
                .map(perms -> Target.mode(
                        perms.text(),
                        perms.style() != Hcl.Style.BARE || perms.text().startsWith("0") ? 8 : 10))
                .orElse(Target.USUAL_MODE);
        boolean restricted = Stream.of("function_denylist", "function_blacklist", "sandbox_path")
                .anyMatch(setting -> block.scalar(setting).isPresent());
        return new Target(destination(), mode, delimiters(), restricted);
    }

    private static boolean matches(String denied, String function) {
        return denied.endsWith("*")
                ? function.startsWith(denied.substring(0, denied.length() - 1))
                : function.equals(denied);
    }
}
