package io.leasewatch.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout that the sandbox takes the template, the hook and the packaged jar from. */
public final class Checkout {
    private Checkout() {}

    /** The top directory, named by the system property {@code leasewatch.root}. */
    public static Path root() {
        String root = System.getProperty("leasewatch.root", "");
        if (root.isEmpty() || !Files.isRegularFile(Path.of(root, "template.yaml"))) {
            throw new IllegalStateException(
                    "Set the system property leasewatch.root to the directory that holds template.yaml.");
        }
        return Path.of(root).toAbsolutePath().normalize();
    }

    /** A file that must exist, by its path from the top directory. */
    public static Path file(String path) {
        Path file = root().resolve(path);
        if (!Files.exists(file)) {
            throw new IllegalStateException(
                    file + " does not exist." + (path.contains("/target/") ? " Build it with `mvn package`." : ""));
        }
        return file;
    }
}
