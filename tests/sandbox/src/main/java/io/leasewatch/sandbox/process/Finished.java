package io.leasewatch.sandbox.process;

/** What a process left behind. */
public record Finished(int exitCode, String stdout, String stderr) {
    /** Its standard output, provided that it exited 0. */
    public String orThrow() {
        if (exitCode != 0) {
            throw new IllegalStateException("Exit code " + exitCode + ":\n" + stderr + stdout);
        }
        return stdout;
    }
}
