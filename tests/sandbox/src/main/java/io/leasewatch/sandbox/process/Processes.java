package io.leasewatch.sandbox.process;

import com.sun.net.httpserver.HttpHandler;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Owns all that a sandbox starts, and ends it in reverse order on {@link #close} or on Ctrl-C. If the JVM is killed
 * outright, the kernel kills the children.
 */
public final class Processes implements AutoCloseable {
    private final Deque<Runnable> cleanups = new ConcurrentLinkedDeque<>();
    private final Thread onExit = new Thread(this::cleanUp, "sandbox-cleanup");
    private final AtomicInteger names = new AtomicInteger();
    private final Object cleaning = new Object();
    private final Map<List<Object>, ClassArchive> archives = new ConcurrentHashMap<>();
    private final Path root;
    private volatile boolean closed;
    private volatile boolean archivesClasses;

    // The kernel ties a child to the thread that forked it, so one thread that outlives them forks them all.
    private final ExecutorService forker = Executors.newSingleThreadExecutor(work -> daemon("fork", work));

    public Processes() {
        try {
            // Others may pass through, as PostgreSQL's user must, but may not list it.
            Path parent = Path.of(Tools.isRoot() ? "/tmp" : System.getProperty("java.io.tmpdir"));
            root = Files.createTempDirectory(parent, "leasewatch-");
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** A new, empty directory that only this user can read. */
    public Path directory(String name) {
        requireOpen();
        try {
            return Files.createDirectory(
                    root.resolve(name + "-" + names.incrementAndGet()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Describes a process. It inherits nothing from this JVM's environment. */
    public Launch launch(String name, List<String> command) {
        return new Launch(this, name, command);
    }

    /** Describes a process that runs one of the {@link Tools}. */
    public Launch tool(String program, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Tools.get().program(program).toString()));
        command.addAll(List.of(arguments));
        return launch(program, command);
    }

    /** Has {@link #archiveOptions} use a {@link ClassArchive}, which pays only where many JVMs start. */
    public void archiveClasses() {
        archivesClasses = true;
    }

    /** The options for one more JVM with this class path. */
    public List<String> archiveOptions(Path java, String classPath) {
        return archivesClasses
                ? archives.computeIfAbsent(List.of(java, classPath), key -> new ClassArchive(this, java, classPath))
                        .options()
                : List.of();
    }

    /** Serves HTTP on a free loopback port. */
    public Server serve(String name, HttpHandler handler) {
        Server server = new Server(name, handler);
        onClose(server::close);
        return server;
    }

    /** Starts a thread, which is interrupted on close. */
    public Thread thread(String name, Runnable work) {
        Thread thread = daemon(name, () -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                if (!closed) { // While closing, whatever the thread was using is being taken away.
                    throw e;
                }
            }
        });
        onClose(thread::interrupt);
        thread.start();
        return thread;
    }

    /** Adds a step to the cleanup. */
    public synchronized void onClose(Runnable cleanup) {
        if (closed) {
            cleanup.run();
        }
        requireOpen();
        cleanups.push(cleanup);
    }

    /** Whether the cleanup has begun. */
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        cleanUp();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to do.
        }
    }

    synchronized Child fork(String name, ProcessBuilder builder, Path log, String stopSignal) {
        requireOpen();
        Process process =
                CompletableFuture.supplyAsync(() -> start(builder), forker).join();
        Child child = new Child(name, process, log, stopSignal);
        Runnable cleanup = child::close;
        cleanups.push(cleanup);
        var unused = process.onExit().thenRun(() -> cleanups.remove(cleanup));
        return child;
    }

    Path logFor(String name) {
        return root.resolve(name + "-" + names.incrementAndGet() + ".log");
    }

    Path root() {
        return root;
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, "sandbox-" + name);
        thread.setDaemon(true);
        return thread;
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException("The sandbox needs Linux, with coreutils and util-linux.", e);
        }
    }

    private void cleanUp() {
        synchronized (this) {
            closed = true;
        }
        synchronized (cleaning) {
            for (Runnable next = cleanups.poll(); next != null; next = cleanups.poll()) {
                try {
                    next.run();
                } catch (RuntimeException e) {
                    System.err.println("A step of the sandbox's cleanup failed: " + e);
                }
            }
            forker.shutdown();
            Wait.until("the removal of " + root, () -> Directories.delete(root));
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The sandbox is closed.");
        }
    }
}
