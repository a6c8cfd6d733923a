package io.leasewatch.sandbox;

import io.leasewatch.sandbox.process.Processes;
import java.nio.file.Path;

/** Finds {@code inotifywait}, which the reporter's image has. */
public final class Inotifywait {
    private Inotifywait() {}

    /** A folder to put on the path. Debian's program needs its library, so a script of that name starts it. */
    public static Path folder(Processes processes) {
        return DebianPackages.onPath("inotifywait").map(Path::getParent).orElseGet(() -> {
            Path root = DebianPackages.unpack(processes, "inotify-tools");
            Path script = Directories.write(
                    processes.directory("inotify").resolve("inotifywait"),
                    "#!/bin/sh\nLD_LIBRARY_PATH='%s/libraries' exec '%1$s/usr/bin/inotifywait' \"$@\"\n"
                            .formatted(root));
            script.toFile().setExecutable(true, false);
            return script.getParent();
        });
    }
}
