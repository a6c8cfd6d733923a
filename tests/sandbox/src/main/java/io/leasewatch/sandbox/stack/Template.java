package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Hashes;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Resources;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.process.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** A SAM template, as the real translator expands it. */
public final class Template {
    private Template() {}

    /** The CloudFormation JSON. It is cached by content, as the translator takes a second or two to load. */
    public static synchronized JsonNode expand(Processes processes, Path template) {
        String script = Resources.text(Template.class, "expand.py");
        String key = Tools.get().bin() + script + Directories.read(template);
        Path cached =
                Tools.cache().resolve("template-" + Hashes.shortHash(key.getBytes(StandardCharsets.UTF_8)) + ".json");
        if (!Files.exists(cached)) {
            String json = processes
                    .tool("python", "-c", script, template.toString())
                    .env("AWS_DEFAULT_REGION", Account.REGION)
                    .run()
                    .orThrow();
            try {
                Path partial = Directories.write(Path.of(cached + "." + UUID.randomUUID()), json);
                Files.move(partial, cached, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Json.parse(Directories.read(cached));
    }
}
