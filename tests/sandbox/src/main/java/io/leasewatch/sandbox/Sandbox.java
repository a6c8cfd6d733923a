package io.leasewatch.sandbox;

import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.ecs.Ecs;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.ssm.SystemsManager;
import org.jspecify.annotations.Nullable;

/** Everything, behind one object to close. Each server starts when it is first needed. */
public final class Sandbox implements AutoCloseable {
    private static @Nullable Sandbox shared;

    private final Processes processes = new Processes();
    private final Gateway aws = new Gateway(processes);
    private final Ecs ecs = new Ecs(processes, aws);
    private final SystemsManager ssm = SystemsManager.of(processes, aws, ecs);

    /** The one sandbox that the tests of a JVM share. It closes when the JVM exits. */
    public static synchronized Sandbox shared() {
        if (shared == null) {
            shared = new Sandbox();
        }
        return shared;
    }

    public Processes processes() {
        return processes;
    }

    public Gateway aws() {
        return aws;
    }

    public Ecs ecs() {
        return ecs;
    }

    public SystemsManager ssm() {
        return ssm;
    }

    @Override
    public void close() {
        processes.close();
    }
}
