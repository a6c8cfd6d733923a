package io.leasewatch.sandbox.ssm;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Resources;
import io.leasewatch.sandbox.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs of a host and its agents, unpacked on first use. */
final class Programs {
    /** A host's PATH has these and our docker, and nothing else, so a real Docker client is out of its reach. */
    private static final List<String> HOST_TOOLS = List.of(
            "sh", "base64", "cat", "cut", "grep", "head", "mktemp", "rm", "sed", "sleep", "tail", "timeout", "tr");

    private final Path home;
    private boolean unpacked;

    Programs(Path home) {
        this.home = home;
    }

    /** A new directory for one command's files. */
    Path scratch(String name) {
        return Directories.make(home.resolve(name));
    }

    Path hostPath() {
        unpack();
        return home.resolve("bin");
    }

    /** Starts a command line on a terminal in the container. Closing the process's stdin hangs the terminal up. */
    Process terminal(String session, Reachable container, String line) throws IOException {
        unpack();
        Path scratch = scratch(session);
        var builder = new ProcessBuilder(
                python(),
                "-S",
                home.resolve("enter.py").toString(),
                Directories.write(
                                scratch.resolve("container.json"),
                                Json.tree(container).toString())
                        .toString(),
                Directories.write(scratch.resolve("line"), line).toString());
        builder.environment().clear();
        return builder.start();
    }

    private synchronized void unpack() {
        if (unpacked) {
            return;
        }
        try {
            for (String name : List.of("enter.py", "docker.py")) {
                Directories.write(home.resolve(name), Resources.text(Programs.class, name));
            }
            Path docker = Directories.write(
                    home.resolve("bin/docker"),
                    "#!/bin/sh\nexec '" + python() + "' -S '" + home.resolve("docker.py") + "' \"$@\"\n");
            Files.setPosixFilePermissions(docker, PosixFilePermissions.fromString("rwxr-xr-x"));
            for (String tool : HOST_TOOLS) {
                Optional<Path> found = Stream.of(Path.of("/usr/bin", tool), Path.of("/bin", tool))
                        .filter(Files::isExecutable)
                        .findFirst();
                if (found.isPresent()) {
                    Files.createSymbolicLink(docker.resolveSibling(tool), found.get());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unpacked = true;
    }

    private static String python() {
        return Tools.get().program("python3").toString();
    }
}
