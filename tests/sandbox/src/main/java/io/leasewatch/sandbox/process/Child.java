package io.leasewatch.sandbox.process;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A started process and all that descends from it. */
public final class Child implements AutoCloseable {
    private final String name;
    private final Process process;
    private final Path log;
    private final String stopSignal;

    Child(String name, Process process, Path log, String stopSignal) {
        this.name = name;
        this.process = process;
        this.log = log;
        this.stopSignal = stopSignal;
    }

    /** Sends a signal, such as {@code HUP}, to a process that the sandbox started. Says whether it was there. */
    public static boolean signal(ProcessHandle target, String signal) {
        var kill = new ProcessBuilder(
                        "/bin/sh", "-c", "kill -s \"$0\" \"$1\"", signal.replaceFirst("^SIG", ""), "" + target.pid())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        kill.environment().clear();
        try {
            return target.isAlive() && kill.start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** All that it has printed so far. */
    public String output() {
        return Directories.read(log);
    }

    /** Waits until it is ready, and fails at once, with its output, if it exits first. */
    public Child awaitReady(BooleanSupplier ready) {
        Wait.until(() -> name + " to start. It printed:\n" + output(), () -> {
            if (!isAlive()) {
                throw new IllegalStateException(name + " exited with " + process.exitValue() + ":\n" + output());
            }
            return ready.getAsBoolean();
        });
        return this;
    }

    /** Waits for its end, and gives the exit code. */
    public int awaitExit() {
        if (!exitsWithin(Duration.ofMinutes(20))) {
            throw new IllegalStateException(name + " did not exit. It printed:\n" + output());
        }
        return process.exitValue();
    }

    /** Waits a while for its end, and says whether it came. */
    public boolean exitsWithin(Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Kills the whole tree, and returns when the process is gone. */
    public void kill() {
        if (isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            exitsWithin(Duration.ofSeconds(10));
        }
    }

    @Override
    public void close() {
        if (!stopSignal.equals("KILL") && signal(handle(), stopSignal)) {
            exitsWithin(Duration.ofSeconds(5));
        }
        kill();
    }
}
