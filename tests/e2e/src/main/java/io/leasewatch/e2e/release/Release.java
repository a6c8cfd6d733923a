package io.leasewatch.e2e.release;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Hashes;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.stack.Template;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** {@code ./leasewatch release}. The files keep the paths that they have in a checkout, which the manual names. */
public final class Release {
    private static final String JAR = "leasewatch-lambda.jar";
    private static final String BUILT_JAR = "functions/lambda/target/" + JAR;
    private static final List<String> AS_THEY_ARE =
            List.of("CHANGELOG.md", "infra/agent", "infra/hook", "infra/terraform", "infra/vault");

    private Release() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 0) {
            System.err.println("leasewatch: release takes no argument; it writes target/release");
            System.exit(2);
        }
        Path directory = Checkout.root().resolve("target/release");
        Directories.delete(directory);
        copy(Checkout.file("target/bom.json"), directory.resolve("bom.json"));
        try (Processes processes = new Processes()) {
            System.out.println("leasewatch " + write(processes, directory) + " is in " + directory);
        }
    }

    /** Adds the built files to a directory, and the checksums of all that it then has. Returns the version. */
    static String write(Processes processes, Path directory) throws IOException {
        String version;
        try (FileSystem jar = FileSystems.newFileSystem(Checkout.file(BUILT_JAR))) {
            version = Files.readString(jar.getPath("io/leasewatch/adapters/version.txt"))
                    .strip();
        }
        String archive = "leasewatch-" + version + ".tar.gz";
        copy(Checkout.file(BUILT_JAR), directory.resolve(JAR));
        copy(Checkout.file("functions/cli/target/" + archive), directory.resolve(archive));
        for (String path : AS_THEY_ARE) {
            for (Path file : filesIn(Checkout.file(path))) {
                copy(file, directory.resolve(Checkout.root().relativize(file)));
            }
        }
        String jarKey = "leasewatch-" + version + "/" + JAR;
        writeTemplate(processes, Checkout.file("template.yaml"), directory, jarKey);
        for (Path template : filesIn(Checkout.file("infra/stacks"))) {
            writeTemplate(processes, template, directory, jarKey);
        }
        var sums = new StringBuilder();
        for (Path file : filesIn(directory)) {
            sums.append(Hashes.sha256(Files.readAllBytes(file)) + "  " + directory.relativize(file) + "\n");
        }
        Files.writeString(directory.resolve("SHA256SUMS"), sums);
        return version;
    }

    /** A SAM template gets a plain one beside it, in JSON. */
    private static void writeTemplate(Processes processes, Path template, Path directory, String jarKey) {
        String name = Checkout.root().relativize(template).toString();
        String text = Directories.read(template);
        Directories.write(directory.resolve(name), text.replace(BUILT_JAR, JAR));
        if (text.contains("Transform: AWS::Serverless")) {
            Directories.write(
                    directory.resolve(name.replaceFirst("\\.yaml$", ".json")),
                    PlainTemplate.of(Template.expand(processes, template), jarKey)
                                    .toPrettyString() + "\n");
        }
    }

    /** Without hidden files, such as Terraform's cache. */
    private static List<Path> filesIn(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> !("/" + top.relativize(file)).contains("/."))
                    .sorted()
                    .toList();
        }
    }

    private static void copy(Path file, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        Files.copy(file, to, StandardCopyOption.COPY_ATTRIBUTES);
    }
}
