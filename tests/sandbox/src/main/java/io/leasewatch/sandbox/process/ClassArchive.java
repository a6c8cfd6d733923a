package io.leasewatch.sandbox.process;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Shortens the start of the JVMs that share a class path. The first few list the classes that they load, and the later ones
 * map an archive of those. Java 17 leaves out the jars whose path has a space.
 */
final class ClassArchive {
    private static final int LISTING_JVMS = 4;
    /** For the last of them to load its classes. A class that it loads later is only left out of the archive. */
    private static final Duration LOADING = Duration.ofSeconds(10);

    private final Processes processes;
    private final Path java;
    private final String classPath;
    private final Path directory;
    private final Path archive;
    private final List<Path> lists = new ArrayList<>();

    ClassArchive(Processes processes, Path java, String classPath) {
        this.processes = processes;
        this.java = java;
        this.classPath = classPath;
        directory = processes.directory("classes");
        archive = directory.resolve("classes.jsa");
    }

    /** The options for one more JVM. */
    synchronized List<String> options() {
        if (Files.exists(archive)) {
            return List.of("-XX:SharedArchiveFile=" + archive);
        }
        if (lists.size() == LISTING_JVMS) {
            return List.of();
        }
        Path list = directory.resolve(lists.size() + ".list");
        Directories.write(list, "");
        lists.add(list);
        if (lists.size() == LISTING_JVMS) {
            processes.thread("class-archive", this::write);
        }
        return List.of("-XX:DumpLoadedClassList=" + list);
    }

    private void write() {
        if (!Wait.pause(LOADING)) {
            return;
        }
        Path classes = directory.resolve("all.list");
        Directories.write(classes, allClasses());
        Path unfinished = directory.resolve("unfinished.jsa");
        processes
                .launch(
                        "class-archive",
                        List.of(
                                java.toString(),
                                "-Xshare:dump",
                                "-XX:+UseSerialGC",
                                "-XX:SharedClassListFile=" + classes,
                                "-XX:SharedArchiveFile=" + unfinished,
                                "-cp",
                                classPath))
                .run()
                .orThrow();
        try {
            Files.move(unfinished, archive);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * A JVM that still runs may be halfway through a line. Each numbers its classes in its own way, so the numbers are
     * dropped, and with them the lines with a source, which refer to other lines by number.
     */
    private String allClasses() {
        return lists.stream()
                .map(Directories::read)
                .flatMap(text -> text.substring(0, text.lastIndexOf('\n') + 1).lines())
                .filter(line -> !line.contains(" source: "))
                .map(line -> line.replaceFirst(" id: \\d+$", "") + "\n")
                .distinct()
                .collect(Collectors.joining());
    }
}
