package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Processes;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A container's process under bubblewrap, in user, mount and PID namespaces of its own and on the host's network. It
 * is there so that paths and PID 1 are as they would be on ECS, with no need for root. It is no security boundary.
 */
final class Jail {
    private static final List<String> SYSTEM = List.of(
            "/usr",
            "/bin",
            "/sbin",
            "/lib",
            "/lib64",
            "/etc/alternatives",
            "/etc/group",
            "/etc/hosts",
            "/etc/ld.so.cache",
            "/etc/nsswitch.conf",
            "/etc/passwd",
            "/etc/ssl");

    private static final Path TMP = Path.of("/tmp");

    private record Mount(Path inside, Path outside, boolean readOnly) {}

    private final Processes processes;
    private final Container container;
    private final Image image;
    private final Map<String, String> environment;
    private final List<Mount> mounts = new ArrayList<>();
    private final Path log;
    private volatile @Nullable Child child;
    private volatile @Nullable ProcessHandle init;
    private volatile Instant startedAt = Instant.now();

    Jail(Processes processes, Container container, Image image, Map<String, String> environment) {
        this.processes = processes;
        this.container = container;
        this.image = image;
        this.environment = Map.copyOf(environment);
        Path own = container.task().directory().resolve("containers").resolve(container.name());
        log = own.resolve("output.log");
        mounts.add(new Mount(TMP, Directories.make(own.resolve("tmp")), false));
        for (JsonNode point : container.definition().path("mountPoints")) {
            mounts.add(new Mount(
                    Path.of(point.path("containerPath").asText()),
                    container.task().volume(point.path("sourceVolume").asText()),
                    point.path("readOnly").asBoolean()));
        }
        mounts.sort(Comparator.comparing(mount -> mount.inside().getNameCount()));
    }

    /** Returns once the command runs, or has already ended. */
    void start() {
        kill();
        init = null;
        Child started = processes
                .launch("container", arguments())
                .env(environment)
                .logTo(log)
                .start();
        child = started;
        startedAt = Instant.now();
        // Until it has run the command, bubblewrap's child still sees the host's files, so nothing may enter it.
        Wait.until(container + " to start", () -> {
            init = started.handle()
                    .children()
                    .filter(Jail::hasLeftBubblewrap)
                    .findFirst()
                    .orElse(null);
            return init != null || !started.isAlive();
        });
        if (init == null && output().matches("(?s).*bwrap: [^\n]*(namespace|uid map).*")) {
            throw new IllegalStateException("CannotStartContainerError: the sandbox needs unprivileged user namespaces,"
                    + " which this machine has switched off. " + output());
        }
    }

    Optional<ProcessHandle> init() {
        return Optional.ofNullable(init).filter(ProcessHandle::isAlive);
    }

    Instant startedAt() {
        return startedAt;
    }

    /** The exit code of its last run, once that has ended. */
    Optional<Integer> exitCode() {
        return Optional.ofNullable(child).filter(process -> !process.isAlive()).map(Child::awaitExit);
    }

    Map<String, String> environment() {
        return environment;
    }

    String output() {
        return Directories.read(log);
    }

    void stop(Duration patience) {
        Child running = child;
        if (running != null && init().filter(ProcessHandle::destroy).isPresent()) {
            running.exitsWithin(patience);
        }
        kill();
    }

    void kill() {
        Optional.ofNullable(child).ifPresent(Child::kill);
    }

    List<String> enter() {
        long pid = init().orElseThrow(() -> new IllegalStateException(container + " is not running."))
                .pid();
        String nsenter = Files.isExecutable(Path.of("/usr/bin/nsenter")) ? "/usr/bin/nsenter" : "nsenter";
        return List.of(
                nsenter,
                "--target",
                "" + pid,
                "--user",
                "--preserve-credentials",
                "--mount",
                "--pid",
                "--root",
                "--wd",
                "--");
    }

    Launch exec(List<String> command) {
        return processes
                .launch(
                        "exec",
                        Stream.concat(enter().stream(), command.stream()).toList())
                .env(environment);
    }

    Path hostPath(String containerPath) {
        Path path = Path.of(containerPath);
        return mounts.stream()
                .filter(mount -> path.startsWith(mount.inside()))
                .reduce((outer, inner) -> inner)
                .map(mount -> mount.outside().resolve(mount.inside().relativize(path)))
                .orElseThrow(() -> new IllegalArgumentException(containerPath + " is in no volume of " + container));
    }

    private List<String> arguments() {
        String uid = "" + image.userId(container.definition());
        List<String> line = new ArrayList<>(List.of(
                Tools.get().program("bwrap").toString(),
                "--unshare-user",
                "--uid",
                uid,
                "--gid",
                uid,
                "--unshare-pid",
                "--as-pid-1",
                "--die-with-parent",
                "--new-session",
                "--cap-drop",
                "ALL",
                "--proc",
                "/proc"));
        SYSTEM.forEach(path -> Collections.addAll(line, "--ro-bind-try", path, path));
        // Bubblewrap's own /dev would nest a second user namespace, which nsenter could not get through.
        Stream.of("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
                .forEach(device -> Collections.addAll(line, "--dev-bind-try", device, device));
        Map.of("fd", "", "stdin", "/0", "stdout", "/1", "stderr", "/2")
                .forEach((name, fd) -> Collections.addAll(line, "--symlink", "/proc/self/fd" + fd, "/dev/" + name));
        Collections.addAll(line, "--tmpfs", "/usr/local/bin", "--dir", "/root", "--dir", container.workingDirectory());
        for (Mount mount : mounts.stream().flatMap(this::asPermitted).toList()) {
            Collections.addAll(
                    line,
                    mount.readOnly() ? "--ro-bind" : "--bind",
                    mount.outside().toString(),
                    mount.inside().toString());
        }
        String tools = Tools.get().bin().resolve("..").normalize().toString();
        Collections.addAll(line, "--ro-bind", tools, tools);
        image.files()
                .forEach((inside, outside) -> Collections.addAll(
                        // A conda program finds its libraries from its own real path, so it is linked and not mounted.
                        line, outside.startsWith(tools) ? "--symlink" : "--ro-bind", outside.toString(), inside));
        if (container.definition().path("readonlyRootFilesystem").asBoolean()) {
            Collections.addAll(line, "--remount-ro", "/");
        }
        Collections.addAll(line, "--chdir", container.workingDirectory(), "--");
        line.addAll(image.commandLine(container.definition()));
        return line;
    }

    /**
     * ECS gives a task's volume to root, with mode 0755. Here every user is the same one to the kernel, so a volume that
     * this container's user could not write is mounted read-only, but for the folders in it that are open to all.
     */
    private Stream<Mount> asPermitted(Mount mount) {
        if (mount.readOnly()
                || mount.inside().equals(TMP)
                || image.userId(container.definition()) == 0
                || image.user().folders().contains(mount.inside().toString())
                || isOpenToAll(mount.outside())) {
            return Stream.of(mount);
        }
        Stream<Mount> open = Stream.of(
                        Objects.requireNonNull(mount.outside().toFile().listFiles(File::isDirectory)))
                .filter(folder -> isOpenToAll(folder.toPath()))
                .map(folder -> new Mount(mount.inside().resolve(folder.getName()), folder.toPath(), false));
        return Stream.concat(Stream.of(new Mount(mount.inside(), mount.outside(), true)), open);
    }

    private static boolean isOpenToAll(Path folder) {
        try {
            return Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean hasLeftBubblewrap(ProcessHandle process) {
        return process.info()
                .command()
                .filter(command -> !command.endsWith("/bwrap"))
                .isPresent();
    }
}
